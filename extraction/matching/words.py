"""Texts as rows of tokens: each Chinese character is one, and each other word without its ending."""

import re
from functools import lru_cache

from extraction.text.normalising import CJK, fold

TOKEN = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
SHORTEST_STEM = 5  # letters; a shorter one begins too many other words
_ENDINGS = ("ically", "ical", "ics", "ies", "ing", "ic", "es", "ed", "s", "y", "e")

Key = tuple[str, ...]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Return what the forms of an English word share.

    >>> [stem(word) for word in ("Robotics", "communities", "communication", "cells", "gas")]
    ['robot', 'communit', 'communication', 'cell', 'gas']
    """
    word = fold(word)
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "is", "us")) else word


def key_of(text: str) -> Key:
    return tuple(map(stem, TOKEN.findall(text)))
