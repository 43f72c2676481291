"""Whether two different spellings may be one person's name."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from itertools import combinations

from extraction.text.likeness import pinyin_spellings
from extraction.text.name_shapes import surname_length
from extraction.text.names import name_key
from extraction.text.normalising import fold, starts_cjk

_ALIKE = 0.85  # of their letters. Jon and John reach it, and Anna and Anne don't
_ALIKE_ROMANISED = 0.8  # there are many ways to romanise
_MOST_SPELLINGS = 3
_CYRILLIC = re.compile("[а-я]")
_LATIN = "a b v g d e zh z i i k l m n o p r s t u f kh ts ch sh shch - y - e yu ya"
_ROMANISED = {ord("а") + n: letters.strip("-") for n, letters in enumerate(_LATIN.split())} | {ord("і"): "i"}


def script_of(name: str) -> str:
    """Return a key for the script that the name is written in."""
    return "cjk" if starts_cjk(name) else "latin" if fold(name[:1]) < "\u0370" else "other"


def are_variants(first: str, second: str) -> bool:
    """Return whether two names that share a link or an email are one person's. Without that, it proves nothing.

    >>> are_variants("Nora Whitlock", "Nora J. Whitlock Vance"), are_variants("Nora Whitlock", "Tom Whitlock")
    (True, False)
    """
    if script_of(first) != script_of(second):
        return _may_transcribe(*sorted((first, second), key=lambda name: script_of(name) != "latin"))
    if starts_cjk(first):
        return not pinyin_spellings(first).isdisjoint(pinyin_spellings(second))
    short, long = sorted((name_key(first).split(), name_key(second).split()), key=len)
    return bool(set(short) & set(long)) and all(any(_is_form_of(one, other) for other in long) for one in short)


def are_one_person(names: Collection[str]) -> bool:
    """Return whether the names that share a link or an email are all variants of one."""
    return len(names) <= _MOST_SPELLINGS and all(are_variants(*pair) for pair in combinations(names, 2))


def romanises(latin: str, name: str) -> bool:
    """Return whether the first is a Chinese or Cyrillic name in Latin letters.

    >>> romanises("Zhiyuan Lin", "林知远"), romanises("Igor Vetlugin", "Ветлугин Игорь Петрович")
    (True, True)
    """
    parts = re.findall("[a-z]+", fold(latin))
    if starts_cjk(name):
        return any("".join(parts[n:] + parts[:n]) in pinyin_spellings(name) for n in range(len(parts)))
    own = fold(name).translate(_ROMANISED).split() if _CYRILLIC.search(name) else []
    return sum(bool(get_close_matches(part, own, 1, _ALIKE_ROMANISED)) for part in parts) >= 2


def _may_transcribe(latin: str, name: str) -> bool:
    """Return false where we can tell that it doesn't. Someone with an English given name still has their surname."""
    if _CYRILLIC.search(name):
        return romanises(latin, name)
    surnames = pinyin_spellings(name[0]) if surname_length(name) == 1 and len(name) <= 3 else frozenset()
    return not surnames or any(part[0] == each[0] for part in name_key(latin).split() for each in surnames)


def _is_form_of(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one) or bool(get_close_matches(one, [other], 1, _ALIKE))
