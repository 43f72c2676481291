"""Texts as rows of tokens: each Chinese character is one, and each other word without its ending."""

import re
from collections.abc import Iterable
from functools import lru_cache

from extraction.text.normalising import CJK, fold

TOKEN = re.compile(rf"[{CJK}]|[^\W_{CJK}]+")
SHORTEST_PREFIX = 6  # letters; a stem this long also finds the longer words that begin with it
_LONGEST_WITHOUT_ENDING = 3
_BESIDE_A_CHARACTER = re.compile(rf"(?<=[{CJK}]) | (?=[{CJK}])")
# Applied in order: plurals, British spellings, and then the other endings.
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=..)ies$", "y"),
        (r"(?<=ss|ch|sh|.x)es$|(?<=...s)is$|(?<![siu])s$", ""),
        (r"(?<=....)is(?=(?:e|ed|ing|ation)$)", "iz"),
        (r"(?<=...)our(?=(?:al|hood)?$)", "or"),
        (r"(?<=...)([bdglmnprt])\1(?:ing|ed)$", r"\1"),
        (r"(?<=.{5})(?:ically|ical|ic)$|(?<=.{4})(?:ing|ed|(?<=ss|al)ly|y|e)$", ""),
    )
]
# Without their endings, these would be other words.
_WHOLE = re.compile(r"(?:account|engineer|interpret|market|network|parent|plann|program+)ing|graphic|police|plane")

Key = tuple[str, ...]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Return what the forms of an English word share.

    >>> [stem(word) for word in ("Robotics", "communities", "images", "imaging", "modelling", "gas", "marketing")]
    ['robot', 'communit', 'imag', 'imag', 'model', 'gas', 'marketing']
    """
    word = fold(word)
    for pattern, replacement in _RULES if len(word) > _LONGEST_WITHOUT_ENDING else ():
        if _WHOLE.fullmatch(word):
            break
        word = pattern.sub(replacement, word)
    return word


def key_of(text: str) -> Key:
    return tuple(map(stem, TOKEN.findall(text)))


def parts_of(key: Key) -> list[Key]:
    """Return each unbroken run of the key's tokens."""
    return [key[start:end] for start in range(len(key)) for end in range(start + 1, len(key) + 1)]


def joined(words: Iterable[str]) -> str:
    """Return the words as one text, with spaces only between those that aren't Chinese."""
    return _BESIDE_A_CHARACTER.sub("", " ".join(words))
