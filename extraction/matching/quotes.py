"""A line that matched, with its matching words marked."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.words import SHORTEST_STEM, Key
from extraction.text.normalising import fold, has_cjk

MOST_QUOTES = 3  # for one person


class Quote(NamedTuple):
    """`marks` are the starts and ends of the matching words."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()

    def around_marks(self, length: int) -> "Quote":
        """Return the quote cut down to about this many characters, among them its first mark."""
        start = max(0, min(self.marks[0][0] - length // 3, len(self.text) - length)) if self.marks else 0
        end, lead = start + length, "…" * (start > 0)
        marks = tuple((a - start + len(lead), b - start + len(lead)) for a, b in self.marks if start <= a and b <= end)
        return Quote(f"{lead}{self.text[start:end]}{'…' * (end < len(self.text))}", marks)

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """Yield the text in pieces, each with whether it is marked."""
        done = 0
        for start, end in self.marks:
            yield from ((self.text[done:start], False), (self.text[start:end], True))
            done = end
        yield self.text[done:], False


def pattern_for(keys: Iterable[Key]) -> re.Pattern[str]:
    phrases = (r"[\W_]*".join(map(_token, key)) for key in sorted(set(keys), key=lambda key: (-len(key), key)))
    return re.compile("|".join(phrases) or "(?!)")


def _token(token: str) -> str:
    if has_cjk(token):
        return token
    return rf"(?<![a-z]){re.escape(token)}{'[a-z]*' if len(token) >= SHORTEST_STEM else 's?(?![a-z])'}"


def marked(text: str, pattern: re.Pattern[str]) -> Quote:
    """The pattern is for folded and simplified text, so each character is folded to just one."""
    plain = "".join(fold(character)[:1] or " " for character in dictionary().simplified(text))
    return Quote(text, tuple(found.span() for found in pattern.finditer(plain)))
