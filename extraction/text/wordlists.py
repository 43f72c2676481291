"""Word lists, kept in `data/` so that a new language needs no code. Each line reads `kind: entry, entry`."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import groupby

from extraction.text.normalising import HAN_CHARACTER, LETTER, LETTER_CHARACTER, fold


@cache
def word_list(name: str) -> dict[str, frozenset[str]]:
    """Return the entries of `data/NAME.txt` by kind, in the order of the file."""
    kinds: dict[str, list[str]] = {}
    for line in files("extraction").joinpath("data", f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            kind, _, entries = line.partition(": ")
            kinds.setdefault(kind, []).extend(entries.split(", "))
    return {kind: frozenset(entries) for kind, entries in kinds.items()}


@cache
def words(name: str, *kinds: str) -> frozenset[str]:
    return frozenset(entry for kind in kinds for entry in word_list(name)[kind])


@cache
def folded(name: str, *kinds: str) -> tuple[str, ...]:
    """Return the entries as `fold` writes them, longest first, in a form that `str.endswith` takes."""
    return tuple(sorted(map(fold, words(name, *kinds)), key=lambda word: (-len(word), word)))


@cache
def pattern(name: str, *kinds: str, then: str = "", padded: bool = False) -> re.Pattern[str]:
    """Return a pattern for any of the entries in any case, followed by the pattern `then`."""
    return re.compile(any_of(words(name, *kinds), padded=padded) + then, re.IGNORECASE)


@cache
def folded_pattern(name: str, *kinds: str, plural: bool = False) -> re.Pattern[str]:
    """Return a pattern for any of the entries in a folded text. `plural` allows an -s."""
    entries = folded(name, *kinds)
    return re.compile(any_of([*entries, *(f"{each}s" for each in entries if plural and each[-1].isascii())]))


def any_of(phrases: Iterable[str], *, padded: bool = False) -> str:
    """Return a pattern for the longest of the phrases, as whole words. Every word list is compiled through this.

    `padded` allows spaces between Chinese characters. Phrases are grouped by their first character, because `re`
    tries alternatives one by one.
    """
    ordered = sorted(set(phrases), key=lambda phrase: (phrase[0], -len(phrase), phrase))
    branches = []
    for first, group in groupby(ordered, key=lambda phrase: phrase[0]):
        word_start = f"(?<![{LETTER}].)" if LETTER_CHARACTER.match(first) else ""
        branches.append(f"{re.escape(first)}{word_start}(?:{'|'.join(_rest(each, padded) for each in group)})")
    return f"(?:{'|'.join(branches)})"


def _rest(phrase: str, padded: bool) -> str:
    gap = " ?" if padded and HAN_CHARACTER.match(phrase) else ""
    # \b would not end a word before a Chinese character, and a wide class is slow to compile for every phrase.
    word_end = "(?![a-zß-ÿ])" if phrase[-1] <= "ÿ" and phrase[-1].isalpha() else ""
    return "".join(gap + re.escape(character) for character in phrase[1:]) + word_end
