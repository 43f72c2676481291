"""Looking a text up in `data/posts.txt`, the table of posts and headings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.records import Role
from extraction.text.normalising import CJK, NOT_ALPHANUMERIC, fold
from extraction.text.wordlists import word_list

ANYONE = "anyone"  # in place of a role, for people at large
UNIT = "unit"
NO_ROLE = "none"

_UNSPACED = f"{CJK}\u0e00-\u0e7f"  # the scripts that put no space between words
_PADDING = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_WORD = re.compile(f"[{_UNSPACED}]|[^ \\d{_UNSPACED}]+")
_REST_OF_WORD = re.compile(f"[^ \\d{_UNSPACED}]*")
_UNSPACED_CHARACTER = re.compile(f"[{_UNSPACED}]")
_OPENING = 3  # letters, by which entries are looked up
_PLURALS = ("", "s", "es")
_SHORTEST_PLURAL = 4  # letters; the plural of a shorter abbreviation is often another word


class Use(StrEnum):
    RANK = "rank"
    BAND = "band"
    POST = "post"
    WORD = "word"
    GROUP = "group"
    LAST = "last"
    WHOLE = "whole"


class Phrase(NamedTuple):
    text: str
    language: str
    role: str
    strength: int
    use: Use


class Match(NamedTuple):
    """A phrase, and where it stands in the text as `normal` writes it."""

    phrase: Phrase
    start: int
    end: int


@cache
def phrases() -> list[Phrase]:
    rows = ((kind.split(), phrases) for kind, phrases in word_list("posts").items())
    return [
        Phrase(phrase, language, role, int(strength), Use(use))
        for (language, role, strength, use), phrases in rows
        for phrase in sorted(phrases)
    ]


def phrases_used_as(use: Use) -> list[str]:
    return [phrase.text for phrase in phrases() if phrase.use is use]


def normal(text: str) -> str:
    """Return the text in lower case, with no accents, punctuation or padding."""
    return (
        _PADDING.sub("", NOT_ALPHANUMERIC.sub(" ", fold(text).replace("ı", "i"))).strip().replace("post doc", "postdoc")
    )


@lru_cache(maxsize=4096)
def matches(text: str, in_heading: bool = False) -> tuple[Match, ...]:
    """Return the entries in a normal text, in its order. Where two overlap, the longer wins.

    >>> [match.phrase.role for match in matches("assistant professor and lab assistant")]
    ['faculty', 'staff']
    """
    usable = (match for match in _all_matches(text) if _is_usable(match, text, in_heading))
    chosen: list[Match] = []
    for match in sorted(usable, key=_precedence):
        if all(match.end <= other.start or other.end <= match.start for other in chosen):
            chosen.append(match)
    return tuple(sorted((match for match in chosen if match.phrase.role != NO_ROLE), key=lambda match: match.start))


def _precedence(match: Match) -> tuple[int, bool, bool, int, bool]:
    """Of two entries for one compound, such as "Gastprofessorin", the one that isn't faculty says more."""
    text, _, role, _, use = match.phrase
    is_open = "*" in text
    return match.start - match.end, is_open, is_open and role == Role.FACULTY, -len(text), use is not Use.WHOLE


def _is_usable(match: Match, text: str, in_heading: bool) -> bool:
    use = match.phrase.use
    if use in (Use.RANK, Use.BAND, Use.POST, Use.WORD):
        return True
    return in_heading and (use is Use.GROUP or (match.end == len(text) and (use is Use.LAST or match.start == 0)))


def _all_matches(text: str) -> Iterator[Match]:
    by_opening, compounds = _index()
    for word in _WORD.finditer(text):
        start = word.start()
        found = [(start, key, phrase) for key, phrase in by_opening.get(word[0][:_OPENING], ())]
        if len(word[0]) > _OPENING:
            found += [(start + word[0].index(key), key, phrase) for key, phrase in compounds if key in word[0]]
        for at, key, phrase in found:
            if text.startswith(key, at) and (end := _end(text, at + len(key), phrase)):
                yield Match(phrase, start, end)


def _end(text: str, at: int, phrase: Phrase) -> int | None:
    """Return where the word ends, if the phrase allows what is left of it."""
    if _UNSPACED_CHARACTER.match(text, at - 1):
        return at
    rest = _REST_OF_WORD.match(text, at)
    ending = rest[0] if rest else ""
    plurals = _PLURALS if len(phrase.text) >= _SHORTEST_PLURAL else _PLURALS[:1]
    return at + len(ending) if phrase.text.endswith("*") or ending in plurals else None


@cache
def _index() -> tuple[dict[str, list[tuple[str, Phrase]]], list[tuple[str, Phrase]]]:
    """Return the entries by how they open, and those that may end a compound."""
    by_opening, compounds = defaultdict(list), []
    for phrase in phrases():
        key = normal(phrase.text)
        if phrase.text.startswith("*"):
            compounds.append((key, phrase))
        else:
            first = key[0] if _UNSPACED_CHARACTER.match(key) else key.partition(" ")[0]
            by_opening[first[:_OPENING]].append((key, phrase))
    return by_opening, compounds
