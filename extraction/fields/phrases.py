"""Matching and measuring text across scripts."""

import re
from collections.abc import Iterable
from itertools import groupby

HAN = "\u3400-\u9fff"
CJK = f"\u3040-\u30ff{HAN}\uac00-\ud7af"
LETTER = "a-zA-Z\u00c0-\u024f\u0370-\u052f\u1e00-\u1eff"  # of the scripts that put spaces between words

_IS_LETTER = re.compile(f"[{LETTER}]").match
_IS_HAN = re.compile(f"[{HAN}]").match


def width(text: str) -> int:
    """A length that means the same in every script: a Chinese character says as much as three letters."""
    return len(text.encode(errors="replace"))


def any_of(phrases: Iterable[str], *, padded: bool = False) -> str:
    """A pattern for the longest of the phrases, as whole words. `padded` allows spaces between Chinese characters.

    Phrases are grouped by their first character, because `re` tries alternatives one by one.
    """
    ordered = sorted(set(phrases), key=lambda phrase: (phrase[0], -len(phrase), phrase))
    branches = []
    for first, group in groupby(ordered, key=lambda phrase: phrase[0]):
        word_start = f"(?<![{LETTER}].)" if _IS_LETTER(first) else ""
        branches.append(f"{re.escape(first)}{word_start}(?:{'|'.join(_rest(phrase, padded) for phrase in group)})")
    return f"(?:{'|'.join(branches)})"


def _rest(phrase: str, padded: bool) -> str:
    gap = " ?" if padded and _IS_HAN(phrase) else ""
    # \b would not end a word before a Chinese character, and a wide class is slow to compile for every phrase.
    word_end = "(?![a-zß-ÿ])" if phrase[-1] <= "ÿ" and phrase[-1].isalpha() else ""
    return "".join(gap + re.escape(character) for character in phrase[1:]) + word_end
