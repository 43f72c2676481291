"""A line that matched, with its matching words marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.words import SHORTEST_PREFIX, TOKEN, Key, stem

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


class Marker:
    """Marks the words of a text that the index would find under these keys."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._keys: dict[str, list[Key]] = defaultdict(list)
        for key in sorted(set(keys), key=len, reverse=True):
            self._keys[key[0][:SHORTEST_PREFIX]].append(key)

    def marked(self, text: str) -> Quote:
        tokens = list(TOKEN.finditer(dictionary().simplified(text)))
        stems = [stem(token[0]) for token in tokens]
        marks: list[tuple[int, int]] = []
        for place, first in enumerate(stems):
            keys = self._keys.get(first[:SHORTEST_PREFIX], ())
            if key := next((key for key in keys if _begins(stems[place : place + len(key)], key)), None):
                start, end = tokens[place].start(), tokens[place + len(key) - 1].end()
                if marks and start <= marks[-1][1]:
                    start, end = marks[-1][0], max(end, marks.pop()[1])
                marks.append((start, end))
        return Quote(text, tuple(marks))


def _begins(stems: Sequence[str], key: Key) -> bool:
    return len(stems) == len(key) and all(
        each.startswith(token) if len(token) >= SHORTEST_PREFIX else each == token
        for each, token in zip(stems, key, strict=True)
    )
