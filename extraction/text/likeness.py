"""Whether an email is made from a person's name."""

import json
import re
import unicodedata
from enum import IntEnum
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import islice, product
from pathlib import Path

from extraction.text.normalising import HAN, fold

_HAN_RUN = re.compile(f"[{HAN}]{{2,}}")
_LATIN_WORD = re.compile("[a-z]+")
_HONORIFICS = frozenset(["dr", "prof", "professor", "mr", "mrs", "ms", "phd", "jr"])
_MOST_READINGS = 12  # of a name whose characters each have several
_TELLING = 4  # letters from which a form can't turn up inside another word by chance
_LONGEST_NAME = 60
_LONGEST_HEADING = 10  # words
_TWO_CAPITALISED = re.compile(r"[A-ZÀ-Þ][\w.-]{0,30},? \(?[A-ZÀ-Þ]")


class Likeness(IntEnum):
    NONE = 0
    SOME = 1  # initials, or one part of the name
    CLEAR = 2


def likeness(email: str, name: str) -> Likeness:
    local = email.partition("@")[0]
    parts = _LATIN_WORD.findall(local)
    letters = "".join(parts)
    clear, slight = forms_of(name)
    # Only the whole name counts inside a longer word: per.anders ends like r.anders.
    whole = max(_TELLING + 1, max(map(len, clear), default=0) - 1)
    if letters in clear or clear.intersection(parts) or any(form in letters for form in clear if len(form) >= whole):
        return Likeness.CLEAR
    if (
        letters in slight
        or slight.intersection(parts)
        or any(f in letters for f in slight | clear if len(f) >= _TELLING)
    ):
        return Likeness.SOME
    return Likeness.NONE


def spells_name(text: str, name: str) -> bool:
    """Return whether the text has the name in another form: in pinyin, or with a given name cut short or left out."""
    latin = _latin_words(text) if _TWO_CAPITALISED.search(text) else []
    if not 2 <= len(latin) <= _LONGEST_HEADING:
        return False
    runs = {"".join(latin[n : n + size]) for size in (2, 3) for n in range(len(latin) - size + 1)}
    if _HAN_RUN.search(name):
        return any({family + "".join(given), "".join(given) + family} & runs for family, given in _name_splits(name))
    own = _latin_words(" ".join(reversed(name.split(","))))
    if len(own) < 2 or own[-1] not in latin[1:]:
        return False
    before = latin[: latin.index(own[-1], 1)][-3:]
    return any(_shortens(one, other) for one in before for other in own[:-1] if len(one) > 1 or len(before) == 1)


@lru_cache(maxsize=4096)
def pinyin_spellings(name: str) -> frozenset[str]:
    """Return the ways to spell a Chinese name in pinyin, with no spaces. Other scripts have none."""
    return frozenset(filter(str.isascii, map("".join, _pinyin(name[:_LONGEST_NAME]))))


def _shortens(one: str, other: str) -> bool:
    """Return whether one is short for the other, as Chris or C is for Christopher. Wei is not short for Weiming."""
    short, long = sorted((one, other), key=len)
    return (
        short == long
        or (long.startswith(short) and len(short) not in (2, 3))
        or (len(short) > 3 and long[:4] == short[:4])
    )


def _latin_words(text: str) -> list[str]:
    return [word for word in _LATIN_WORD.findall(fold(text)) if word not in _HONORIFICS]


def may_be_a_name(email: str) -> bool:
    """Return whether the local part has a vowel, as each clear form of a name does. This needs no pinyin."""
    return not set(letters_of(email)).isdisjoint("aeiouv")


def letters_of(email: str) -> str:
    return "".join(_LATIN_WORD.findall(email.partition("@")[0]))


@lru_cache(maxsize=256)
def forms_of(name: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the letters that people make of this name: those that clearly mean it, and those that may."""
    clear: set[str] = set()
    slight: set[str] = set()
    for family, given in _name_splits(name[:_LONGEST_NAME]):
        whole, initials = "".join(given), "".join(part[0] for part in given)
        for short in {whole, initials, given[0] + initials[1:], initials[:-1] + given[-1], given[0], initials[0]}:
            pair = {family + short, short + family}
            (clear if len(family + short) >= _TELLING or short == whole else slight).update(pair)
        (clear if len(given) > 1 else slight).update({whole + family[0], family[0] + whole})
        slight |= {family, whole, family[0] + initials, initials + family[0], (initials[0] + family)[:6]}
    return frozenset(clear), frozenset(form for form in slight if len(form) > 1)


@lru_cache(maxsize=256)
def _name_splits(name: str) -> list[tuple[str, list[str]]]:
    """Return each way to take the name as a family name and the parts of a given name."""
    splits = []
    if han := _HAN_RUN.search(name.replace(" ", "").replace("\u3000", "")):
        for syllables in _pinyin(han[0]):
            cuts = (1, 2) if len(syllables) > 2 else (1,)
            splits += [("".join(syllables[:cut]), list(syllables[cut:])) for cut in cuts]
    latin = _latin_words(name)
    if len(latin) > 1:
        splits += [(word, latin[:n] + latin[n + 1 :]) for n, word in enumerate(latin) if len(word) > 1]
    return splits


def _sounds(character: str) -> list[str]:
    """Return the character's readings without tones, commonest first.

    >>> _sounds("曾"), _sounds("吕")
    (['ceng', 'zeng'], ['lv'])
    """
    toned = unicodedata.normalize("NFD", _pinyin_table().get(str(ord(character)), character))
    return list(dict.fromkeys(fold(toned.replace("u\u0308", "v")).split(",")))


@cache
def _pinyin_table() -> dict[str, str]:
    """Return pypinyin's table of characters. Importing it would load its phrases too, which takes 0.3 s and 60 MB."""
    table = Path(str(distribution("pypinyin").locate_file("pypinyin/pinyin_dict.json")))
    return dict(json.loads(table.read_bytes()))


def _pinyin(characters: str) -> list[tuple[str, ...]]:
    sounds = [_sounds(character)[:3] for character in characters]
    typed = [
        [*each, *(sound.replace("v", u) for sound in each if "v" in sound for u in ("u", "yu"))] for each in sounds
    ]
    return list(islice(product(*typed), _MOST_READINGS))
