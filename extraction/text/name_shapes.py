"""How much a text looks like a name, taken alone. Where it stands on the page is judged elsewhere."""

import re
from enum import IntEnum
from functools import cache, lru_cache

from extraction.text.normalising import fold, starts_cjk
from extraction.text.vocabulary import usage_of
from extraction.text.wordlists import words

_HANGUL = re.compile("[\uac00-\ud7af]+")
_KANA = re.compile("[\u3041-\u30fa]")
_UNIT_ENDINGS = tuple("系部处室所组院会馆办网站类级奖班版表篇届委局厅省市县区楼们的與与及")
_NOUN_ENDING = re.compile(
    r"(?:tion|ssion|olog(?:y|ie|ia)|graphy|nomy|metry|(?:at|et|st|ot|on|an|am|om|ys|ph|pt)ics|ement|ility|ivity|ities|ship"
    r"|ical|ional|ware|[^aeiou]{2}ating|izing|cion|coes|cao|zione|zioni|schaft|ungen|idad|idade)(?:s|es)?$"
)
_SHORTEST_NOUN = 7  # below it, endings such as -cao and -ship are surnames
_SHORTEST_FOREIGN = 10  # letters. A shorter word of a language other than English is too often a surname as well
FREQUENT, _VERY_FREQUENT = 4, 5  # Zipf values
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


@lru_cache(maxsize=4096)
def is_common_word(word: str) -> bool:
    """Return whether the word alone shows that a text is hardly a name, or that the name before it has ended."""
    word = word.strip(".,'’")
    key, usage = fold(word), usage_of(word)
    if key in words("names", "given"):
        return False
    if key in words("names", "common", "word-surnames") and (word.isascii() or len(key) > 3):  # Thế is no "the"
        return True
    is_long = len(key) >= _SHORTEST_FOREIGN and usage.zipf >= FREQUENT
    is_noun = len(key) >= _SHORTEST_NOUN and bool(_NOUN_ENDING.search(key))
    return not usage.is_name and (usage.is_english or is_long or is_noun)


def is_plain_word(word: str) -> bool:
    """Return whether it is a word of some language, and no name that we know. One such word may be a rare surname."""
    usages = [usage_of(part) for part in word.strip(".,'’").split("-") if len(part) > 3]
    is_listed = bool(usages) and usages[-1].zipf > 0 and not any(each.is_name for each in usages)
    return (is_listed and not is_given_name(word)) or (is_common_word(word) and not is_word_surname(word))


def is_known_name(word: str) -> bool:
    return not is_common_word(word) and (is_given_name(word) or usage_of(word.partition("-")[0]).is_name)


def is_word_surname(word: str) -> bool:
    return fold(word) in words("names", "word-surnames")


def is_given_name(word: str) -> bool:
    return fold(word).partition("-")[0] in words("names", "given")


def is_particle(word: str) -> bool:
    return word.lower().strip(".'’") in words("honorifics", "particle")


def is_initial(word: str) -> bool:
    return word[0].isupper() and (len(word) == 1 or ("." in word and all(len(part) <= 2 for part in word.split("."))))


def has_chinese_surname(text: str) -> bool:
    """Return whether it begins with a frequent surname that Japanese names hardly begin with."""
    return text[0] in _characters("only-chinese")


def is_japanese_surname(text: str) -> bool:
    """Return whether it ends as Japanese surnames do. 王山 does too, but is a whole Chinese name."""
    is_chinese = has_chinese_surname(text) or (surname_length(text) == 1 and len(text) == 3)
    return 2 <= len(text) <= 3 and text[-1] in _characters("japanese-endings") and not is_chinese


def surname_length(name: str) -> int:
    return next((size for size in (3, 2, 1) if name[:size] in words("names", "surnames-han") and len(name) >= size), 0)


@lru_cache(maxsize=4096)
def common_word_at(name: str) -> int | None:
    """Return where the first word of two or three characters begins in a Chinese, Japanese or Korean text."""
    starts = range(min(len(name), _LONGEST_TRANSCRIPTION) - 1)
    return next((i for i in starts if is_han_word(name[i : i + 2]) or is_han_word(name[i : i + 3])), None)


def is_han_word(text: str) -> bool:
    """Return whether it is a word. One whose characters are all usual in names must be very frequent to count."""
    if text in words("names", "common-han"):
        return True
    usage = usage_of(text)
    if not usage.zipf or usage.is_name or text in words("names", "surnames-han"):
        return False
    return usage.zipf >= _VERY_FREQUENT or not _characters("given-characters", "surnames-han").issuperset(text)


@cache
def _characters(*kinds: str) -> frozenset[str]:
    return frozenset("".join(words("names", *kinds)))


def _han(name: str) -> Shape:
    if "·" in name:
        is_words = any(is_han_word(part[:2]) and not _is_transcribed(part[:2]) for part in name.split("·"))
        return Shape.NONE if is_words or len(name) > _LONGEST_TRANSCRIPTION else Shape.FAIR
    if not 2 <= len(name) <= 6:
        return Shape.NONE
    surname, word_at = surname_length(name), common_word_at(name)
    if len(name) > 3 and surname < 2 and not usage_of(name).zipf and (_is_transcribed(name) or _is_japanese(name)):
        return Shape.FAIR
    given = name[surname:]
    usual = _characters("given-characters").issuperset(given) and (surname > 1 or not _KANA.search(given))
    if word_at is not None or name.endswith(_UNIT_ENDINGS):
        if not surname or len(given) > 2:
            is_slight = 0 < usage_of(name[:2]).zipf < (_VERY_FREQUENT if _KANA.match(name[-1]) else FREQUENT)
            is_rare = word_at == 0 and is_slight and common_word_at(name[1:]) is None
            return Shape.WEAK if is_rare and not name.endswith(_UNIT_ENDINGS) else Shape.NONE
        is_given = word_at in (1, surname)  # a given name may be a word: 王建设
        return Shape.FAIR if is_given and usual and not usage_of(name).zipf else Shape.WEAK
    if surname and 1 <= len(given) <= 2:
        return Shape.STRONG if usual else Shape.FAIR
    transcribed = len(name) > 2 and _is_transcribed(name)
    return Shape.FAIR if transcribed or (surname > 1 and len(given) == 3) else Shape.WEAK


def _is_japanese(name: str) -> bool:
    """Return whether it is a Japanese surname and a given name. A word that only spans the two doesn't count."""
    halves = ((name[:cut], name[cut:]) for cut in (2, 3) if is_japanese_surname(name[:cut]) and len(name) - cut <= 3)
    is_free = any(common_word_at(given) is None and common_word_at(surname[:2]) is None for surname, given in halves)
    return is_free and not name.endswith(_UNIT_ENDINGS)


def _is_transcribed(text: str) -> bool:
    return _characters("transcribed-characters").issuperset(text)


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
    if not any(map(is_initial, parts)) and len(full) > 1 and all(map(is_plain_word, full)):
        return Shape.WEAK
    if len(parts) == 1:
        return Shape.WEAK if len(parts[0]) > 3 else Shape.NONE
    return Shape.STRONG if known else Shape.FAIR
