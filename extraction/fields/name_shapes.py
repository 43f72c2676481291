"""How much a text looks like a name, taken alone. Where it stands on the page is judged elsewhere."""

import re
from enum import IntEnum
from functools import cache

from extraction.fields.text import fold, starts_cjk
from extraction.fields.wordlists import words

_HANGUL = re.compile("[\uac00-\ud7af]+")
_KANA = re.compile("[\u3041-\u30fa]")
_UNIT_ENDINGS = tuple("系部处室所组院会馆办网站类级奖班版表篇届委局厅省市县区楼们的與与及")
_NOUN_ENDING = re.compile(
    r"(?:tion|ssion|olog(?:y|ie|ia)|graphy|nomy|metry|(?:at|et|st|ot|on|an|am|om|ys|ph|pt)ics|ement|ility|ivity|ities|ship"
    r"|ical|ional|ware|[^aeiou]{2}ating|izing|cion|coes|cao|zione|zioni|schaft|ungen|idad|idade)(?:s|es)?$"
)
_SHORTEST_NOUN = 7  # below it, endings such as -cao and -ship are surnames
_MOST_WORDS = 7
_LONGEST_TRANSCRIPTION = 16


class Shape(IntEnum):
    NONE = 0
    WEAK = 1  # a name only in the company of names: a rare surname, one word, or one that is also a common word
    FAIR = 2  # has the shape of a name, and nothing speaks against it
    STRONG = 3  # and is made of known parts


def shape_of(name: str) -> Shape:
    """Return how much a text, already cleaned of honorifics and marks, looks like a name."""
    if _HANGUL.fullmatch(name):
        return _korean(name)
    return _han(name.replace(" ", "")) if starts_cjk(name) else _alphabetic(name.split())


def is_rare_name(name: str) -> bool:
    """Return whether all that speaks against it is an unknown surname, or that it is also a word.

    >>> is_rare_name("乜知远"), is_rare_name("Oluwaseun Hall"), is_rare_name("Lecture Hall")
    (True, True, False)
    """
    if starts_cjk(name):
        is_usual = 2 <= len(name) <= 3 and _characters("given-characters").issuperset(name[1:])
        is_usual = is_usual and name not in words("page", "menu")
        return is_usual and shape_of(name) is Shape.WEAK and (surname_length(name) > 0 or common_word_at(name) is None)
    *given, surname = name.split() or [""]
    return bool(given) and is_word_surname(surname) and not any(map(is_common_word, given))


def is_common_word(word: str) -> bool:
    key, common = fold(word).strip(".,'’"), words("names", "common")
    if key in words("names", "given"):
        return False
    listed = key in common or key.removesuffix("s") in common or key.replace("ies", "y") in common
    return listed or (len(key) >= _SHORTEST_NOUN and bool(_NOUN_ENDING.search(key)))


def is_word_surname(word: str) -> bool:
    return fold(word) in words("names", "word-surnames")


def is_given_name(word: str) -> bool:
    return fold(word).partition("-")[0] in words("names", "given")


def is_particle(word: str) -> bool:
    return word.lower().rstrip(".'’") in words("honorifics", "particle")


def is_initial(word: str) -> bool:
    return word[0].isupper() and (len(word) == 1 or ("." in word and all(len(part) <= 2 for part in word.split("."))))


def surname_length(name: str) -> int:
    return next((size for size in (3, 2, 1) if name[:size] in words("names", "surnames-han") and len(name) >= size), 0)


def common_word_at(name: str) -> int | None:
    common = words("names", "common-han")
    return next((i for i in range(len(name) - 1) if name[i : i + 2] in common or name[i : i + 3] in common), None)


@cache
def _characters(name: str) -> frozenset[str]:
    return frozenset("".join(words("names", name)))


def _han(name: str) -> Shape:
    word_at = common_word_at(name)
    if "·" in name:
        return Shape.FAIR if word_at is None and len(name) <= _LONGEST_TRANSCRIPTION else Shape.NONE
    if not 2 <= len(name) <= 6:
        return Shape.NONE
    surname = surname_length(name)
    given = name[surname:]
    usual = _characters("given-characters").issuperset(given) and (surname > 1 or not _KANA.search(given))
    if word_at is not None or name.endswith(_UNIT_ENDINGS):
        if not surname or len(name) > 3:
            return Shape.NONE
        return Shape.FAIR if word_at == 1 and usual else Shape.WEAK  # a given name may be a word: 王建设
    if surname and 1 <= len(given) <= 2:
        return Shape.STRONG if usual else Shape.FAIR
    transcribed = len(name) > 2 and _characters("transcribed-characters").issuperset(name)
    return Shape.FAIR if transcribed or (surname > 1 and len(given) == 3) else Shape.WEAK


def _korean(name: str) -> Shape:
    surnames = words("names", "surnames-korean")
    if not 2 <= len(name) <= 5 or common_word_at(name) is not None:
        return Shape.WEAK if len(name) == 3 and name[0] in surnames else Shape.NONE
    if (len(name) == 3 and name[0] in surnames) or name[:2] in surnames:
        return Shape.STRONG
    return Shape.FAIR if len(name) == 2 and name[0] in surnames else Shape.WEAK


def _alphabetic(parts: list[str]) -> Shape:
    full = [word for word in parts if not is_initial(word) and not (is_particle(word) and word.islower())]
    if not full or len(parts) > _MOST_WORDS or full[0].islower():
        return Shape.NONE
    common = [word for word in full if is_common_word(word)]
    known = any(map(is_given_name, full)) or any("." in word for word in parts if is_initial(word))
    if common:
        if known and len(common) == 1 and is_word_surname(common[0]):
            return Shape.FAIR
        return Shape.WEAK if len(common) == 1 and len(parts) > 1 else Shape.NONE
    if len(parts) == 1:
        return Shape.WEAK if len(parts[0]) > 3 else Shape.NONE
    return Shape.STRONG if known else Shape.FAIR
