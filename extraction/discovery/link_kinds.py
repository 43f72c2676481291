"""What the text of a link says of the page behind it."""

import re
from enum import Enum, auto
from functools import cache, lru_cache

from extraction.fields.text import fold
from extraction.fields.wordlists import word_table

LONGEST_LABEL = 50  # characters; anything longer is a headline
_BREAKS = re.compile(r"[\W_]+")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
_PADDING = re.compile(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")
_COUNT = re.compile(r"[(（]\d{1,4}人?[)）]")
_INITIAL = re.compile(r"[^\W\d_](?: [^\W\d_])?")


class Label(Enum):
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
def label_of(text: str) -> Label:
    if len(text) > LONGEST_LABEL:
        return Label.OTHER
    label = _words(text)
    for kind in (Label.ALL, Label.MORE):
        if label in entries("list-links", kind.name.lower()):
            return kind
    if _INITIAL.fullmatch(label) and not is_unspaced(label):
        return Label.INITIAL
    if label and not _pattern("section", "people", "beside").sub("", label).strip():
        return _pure_label(label)
    if label.endswith(entries("list-links", "unit")) and not label.endswith(entries("list-links", "not-unit")):
        return Label.UNIT
    if not label or _pattern("other").search(label):
        return Label.OTHER
    if _pattern("people").search(label):
        return Label.MIXED
    is_group = label.endswith(entries("list-links", "group")) if is_unspaced(label) else _pattern("group").search(label)
    return Label.UNIT if is_group else Label.UNKNOWN


def names_everyone(text: str) -> bool:
    """Whether it speaks of the teachers as a body (教师名录, Robotics Faculty), and not of a rank or of one person."""
    label = _words(text[:LONGEST_LABEL])
    *before, after = _pattern("body").split(label)
    return (
        bool(before) and not _pattern("section", "beside").sub("", after).strip() and not _pattern("part").search(label)
    )


def heads_other_matter(text: str) -> bool:
    return len(text) <= LONGEST_LABEL and bool(_pattern("elsewhere").search(_words(text)))


def is_unspaced(text: str) -> bool:
    """Whether it has Chinese, Japanese or Korean in it."""
    return bool(_UNSPACED_LETTER.search(text))


@cache
def entries(file: str, kind: str) -> tuple[str, ...]:
    """The words of one kind, in a form that `str.endswith` takes."""
    return tuple(sorted(map(fold, word_table(file)[kind]), key=lambda word: (-len(word), word)))


def _words(text: str) -> str:
    return _PADDING.sub("", _BREAKS.sub(" ", fold(_COUNT.sub("", text))).strip())


def _pure_label(label: str) -> Label:
    """For a label that has no word but ours."""
    if _pattern("section").fullmatch(label):
        return Label.SECTION
    if _pattern("people").search(label) or label.startswith(("按", "by ")):
        return Label.LIST
    return Label.SECTION if _pattern("section").search(label) else Label.OTHER


@cache
def _pattern(*kinds: str) -> re.Pattern[str]:
    found = sorted(
        {word for kind in kinds for word in entries("list-links", kind)}, key=lambda word: (-len(word), word)
    )
    unspaced = "|".join(word for word in found if is_unspaced(word))
    spaced = "|".join(word for word in found if not is_unspaced(word))
    return re.compile(rf"{unspaced}|\b(?:{spaced})s?\b")
