"""What a label says about a unit of a university, and which school a typed name means."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from enum import Enum, auto

from extraction.text.normalising import fold, has_cjk, plain, squeeze, width
from extraction.text.wordlists import folded, folded_pattern

_WORDS = "school-words"
MARKS = " *·•>»›→-|/、"  # bullets and arrows around a name
_LONGEST_NAME = 100  # bytes
_BRACKETS = re.compile(r"[(（【\[].*?(?:[)）】\]]|$)")
_FIRST_OF_SEVERAL = re.compile(r"(?<=[院系部])\s*[/、|｜ ].*")
_NUMBER = re.compile(r"^\d{1,2}[.、)） ]+")
_TRANSLATION = re.compile(r"(?<=[院系部所心]) ?[A-Za-z][A-Za-z ,&'’.-]*$")
_SENTENCE = re.compile(r"\d{2}|[!?:“”\"《，。]")
_LITTLE_WORDS = re.compile(r"\b(?:the|of|for|and|de|fur)\b")
_PARTS = re.compile(r"[与和及與暨、,&/(（]|\band\b")
_SHORTEST_STEM = 4  # bytes: two Chinese characters


class UnitKind(Enum):
    SCHOOL = auto()
    DEPARTMENT = auto()
    INSTITUTE = auto()
    CENTRE = auto()


def unit_kind(label: str) -> UnitKind | None:
    """Return the kind of unit that the label names by a word such as 学院 or "Department".

    >>> [unit_kind(each) is UnitKind.SCHOOL for each in ("法学院（筹）", "School of Law", "专业学院", "法学院召开会议")]
    [True, True, False, False]
    """
    if not may_be_name(label):
        return None
    text = _main_name(label)
    for kind in UnitKind:
        words = folded(_WORDS, kind.name.lower())
        if text.endswith(words) if has_cjk(text) else folded_pattern(_WORDS, kind.name.lower()).search(text):
            return kind
    return None


def may_be_name(label: str) -> bool:
    """Return whether the label may be a unit's name. It may be a bare subject, such as "Physics"."""
    text = _main_name(label)
    is_short = len(text) > 1 and width(text) <= _LONGEST_NAME and not _SENTENCE.search(text)
    return is_short and not (is_office(text) or names_list(text) or is_label(text, "not-a-name", "near", "centres"))


def is_office(label: str) -> bool:
    text = fold(label)
    has_unit = folded_pattern(_WORDS, "school", "department", "list").search(text)
    return bool(folded_pattern(_WORDS, *(["office"] if has_unit else ["office", "service"])).search(text))


def names_list(label: str) -> bool:
    """Return whether the label stands for the list of schools.

    >>> names_list("院系设置"), names_list("Colleges & Schools"), names_list("文学院")
    (True, True, False)
    """
    return _is_made_of(label, "list")


def names_part(label: str) -> bool:
    """Return whether the label stands for some of the schools.

    >>> names_part("人文社科类"), names_part("理学部")
    (True, False)
    """
    return _is_made_of(label, "part") and not unit_kind(label)


def _is_made_of(label: str, kind: str) -> bool:
    text = fold(label)
    has_word = folded_pattern(_WORDS, kind).search(text)
    return bool(has_word) and not squeeze(folded_pattern(_WORDS, kind, "filler").sub("", text))


def is_label(label: str, *kinds: str) -> bool:
    """Return whether the whole label is one of the words of these kinds."""
    return " ".join(fold(label).replace("&", "and").split()) in folded(_WORDS, *kinds)


def says_visit(label: str) -> bool:
    return bool(folded_pattern(_WORDS, "visit").search(fold(label))) or label.startswith(("http", "www."))


def says_more(label: str) -> bool:
    return bool(folded_pattern(_WORDS, "more").search(fold(label)))


def bare_name(label: str) -> str:
    """Return a unit's name without its number, its translation and its padding.

    >>> bare_name("03 法 学 院 Law School"), bare_name("12. School of Law")
    ('法学院', 'School of Law')
    """
    text = _NUMBER.sub("", plain(label)).strip(MARKS)
    name = _TRANSLATION.sub("", text).replace(" ", "")
    return name if has_cjk(name) and unit_kind(name) else text


def may_hold_departments(name: str) -> bool:
    return unit_kind(name) is UnitKind.SCHOOL and not _main_name(name).endswith(folded(_WORDS, "self-contained"))


def names_meant(typed: str, names: Sequence[str]) -> list[str]:
    """Return the names that fit best: the same name, else the same subject, else those that begin with it.

    >>> names_meant("计算机", ["计算机科学与技术学院", "法学院"]), names_meant("医学院", ["生物医学工程学院"])
    (['计算机科学与技术学院'], [])
    """
    stems = _stems(typed)
    starts = tuple(stem for stem in stems if width(stem) >= _SHORTEST_STEM)
    parts = {name: [stem for part in (name, *_PARTS.split(name)) for stem in _stems(part)] for name in names}
    return (
        [name for name in names if squeeze(name) == squeeze(typed)]
        or [name for name in names if stems & _stems(name)]
        or [name for name in names if any(stem.startswith(starts) for stem in parts[name])]
    )


def nearest_names(typed: str, names: Sequence[str]) -> list[str]:
    holding = [name for name in names if any(stem in squeeze(name) for stem in _stems(typed))]
    return list(dict.fromkeys([*holding, *get_close_matches(typed, names, cutoff=0.7)]))


def _main_name(label: str) -> str:
    return _FIRST_OF_SEVERAL.sub("", _BRACKETS.sub("", fold(label))).strip(MARKS)


def _stems(name: str) -> set[str]:
    """Return the name without its word for a unit. 法学院 may be 法 + 学院 or 法学 + 院, so it gives both."""
    text, kinds = _main_name(name), ("school", "department", "institute")
    if has_cjk(text):
        endings = [ending for ending in (*folded(_WORDS, *kinds), "院") if text.endswith(ending)]
        return {squeeze(text.removesuffix(ending)) for ending in endings or [""]} - {""}
    return {squeeze(_LITTLE_WORDS.sub("", folded_pattern(_WORDS, *kinds).sub("", text)))} - {""}
