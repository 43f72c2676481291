"""What the text of a link says of the page behind it."""

import re
from enum import Enum, auto
from functools import cache, lru_cache

from extraction.fields.text import CJK, fold, has_cjk
from extraction.fields.wordlists import folded

LONGEST_LABEL = 50  # characters; anything longer is a headline
_BREAKS = re.compile(r"[\W_]+")
_PADDING = re.compile(f"(?<=[{CJK}]) (?=[{CJK}])")
_COUNT = re.compile(r"[(（]\d{1,4}人?[)）]")
_INITIAL = re.compile(r"[^\W\d_](?: [^\W\d_])?")


class LinkKind(Enum):
    SECTION = auto()  # 师资队伍, People
    LIST = auto()  # 副教授, Faculty by name
    MIXED = auto()  # 物理系教师, Robotics Faculty
    UNIT = auto()  # 软件研究所, Theory Group
    INITIAL = auto()
    ALL = auto()
    MORE = auto()
    OTHER = auto()  # news, jobs, students
    UNKNOWN = auto()


@lru_cache(maxsize=4096)
def link_kind(text: str) -> LinkKind:
    if len(text) > LONGEST_LABEL:
        return LinkKind.OTHER
    label = _words(text)
    for kind in (LinkKind.ALL, LinkKind.MORE):
        if label in folded("list-links", kind.name.lower()):
            return kind
    if _INITIAL.fullmatch(label) and not has_cjk(label):
        return LinkKind.INITIAL
    if label and not _pattern("section", "people", "beside").sub("", label).strip():
        return _pure_label(label)
    if label.endswith(folded("list-links", "unit")) and not label.endswith(folded("list-links", "not-unit")):
        return LinkKind.UNIT
    if not label or _pattern("other").search(label):
        return LinkKind.OTHER
    if _pattern("people").search(label):
        return LinkKind.MIXED
    is_group = label.endswith(folded("list-links", "group")) if has_cjk(label) else _pattern("group").search(label)
    return LinkKind.UNIT if is_group else LinkKind.UNKNOWN


def names_everyone(text: str) -> bool:
    """Whether it speaks of the teachers as a body (教师名录, Robotics Faculty), and not of a rank or of one person."""
    label = _words(text[:LONGEST_LABEL])
    *before, after = _pattern("body").split(label)
    return (
        bool(before) and not _pattern("section", "beside").sub("", after).strip() and not _pattern("part").search(label)
    )


def heads_other_matter(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and bool(_pattern("elsewhere").search(_words(text)))


def _words(text: str) -> str:
    return _PADDING.sub("", _BREAKS.sub(" ", fold(_COUNT.sub("", text))).strip())


def _pure_label(label: str) -> LinkKind:
    """For a label that has no word but ours."""
    if _pattern("section").fullmatch(label):
        return LinkKind.SECTION
    if _pattern("people").search(label) or label.startswith(("按", "by ")):
        return LinkKind.LIST
    return LinkKind.SECTION if _pattern("section").search(label) else LinkKind.OTHER


@cache
def _pattern(*kinds: str) -> re.Pattern[str]:
    unspaced = "|".join(filter(has_cjk, folded("list-links", *kinds)))
    spaced = "|".join(word for word in folded("list-links", *kinds) if not has_cjk(word))
    return re.compile(rf"{unspaced}|\b(?:{spaced})s?\b")
