"""What the text of a link says of the page behind it."""

import re
from enum import Enum, auto
from functools import lru_cache

from extraction.text.normalising import CJK, NOT_ALPHANUMERIC, fold, has_cjk
from extraction.text.wordlists import folded, folded_pattern

LONGEST_LABEL = 50  # characters; anything longer is a headline
_PADDING = re.compile(f"(?<=[{CJK}]) (?=[{CJK}])")
_COUNT = re.compile(r"[(（]\d{1,4}人?[)）]")
_AND = re.compile(r"[、,，/&及与和]|\band\b")
_INITIAL = re.compile(r"[^\W\d_](?: [^\W\d_])?")


class LinkKind(Enum):
    SECTION = auto()  # 师资队伍, People
    LIST = auto()  # 副教授, Faculty by name
    MIXED = auto()  # 物理系教师, Robotics Faculty
    UNIT = auto()  # 软件研究所, Theory Group
    INITIAL = auto()
    ALL = auto()
    MORE = auto()
    SITE_MAP = auto()
    UNITS = auto()  # 机构设置, Research groups
    OTHERS = auto()  # students, administrators
    OTHER_MATTER = auto()  # news, jobs
    DOUBTFUL = auto()  # 项目管理, Development Economics: a word for other matter, in what may be a subject
    UNKNOWN = auto()


PEOPLE_KINDS = (LinkKind.SECTION, LinkKind.LIST)
_WHOLE_LABELS = {"all": LinkKind.ALL, "more": LinkKind.MORE, "site-map": LinkKind.SITE_MAP, "units": LinkKind.UNITS}


@lru_cache(maxsize=4096)
def link_kind(text: str) -> LinkKind:
    label = _words(text)
    if len(text) > LONGEST_LABEL or (text and not any(map(str.isalpha, label))):
        return LinkKind.OTHER_MATTER
    if kind := next((kind for name, kind in _WHOLE_LABELS.items() if label in folded("list-links", name)), None):
        return kind
    if _INITIAL.fullmatch(label) and not has_cjk(label):
        return LinkKind.INITIAL
    if kind := _pure_label(label):
        return kind
    if label.endswith(folded("list-links", "unit")) and not label.endswith(folded("list-links", "not-unit")):
        return LinkKind.UNIT
    return _other_label(label, text)


def _other_label(label: str, text: str) -> LinkKind:
    matter = list(_pattern("other").finditer(label))
    if is_site_entry(text, whole=True) or (matter and matter[-1].end() == len(label)):
        return LinkKind.OTHER_MATTER
    if _pattern("others").search(label):  # 讲师及博士后 lists mentors too
        kinds = (_pure_label(_words(part)) for part in _AND.split(text))
        return LinkKind.LIST if LinkKind.LIST in kinds and not matter else LinkKind.OTHERS
    if has_cjk(label) and not matter:
        is_group = label.endswith(folded("list-links", "group"))
    else:
        is_group = bool((_pattern("group").match if matter else _pattern("group").search)(label)) and not has_cjk(label)
    if (matter or _pattern("doubtful").search(label)) and not is_group:
        return LinkKind.DOUBTFUL
    if _pattern("people").search(label):
        return LinkKind.MIXED
    return LinkKind.UNIT if is_group else LinkKind.UNKNOWN


def is_site_entry(text: str, whole: bool = False) -> bool:
    """Return whether it is, or has, one of the words that a site's main menu is made of."""
    label = _words(text[:LONGEST_LABEL])
    entries = folded("page", "menu")
    return label in entries or (not whole and has_cjk(label) and any(entry in label for entry in entries))


def says(text: str, kind: str) -> bool:
    """Return whether the label has a word of this kind in `list-links.txt`."""
    return bool(_pattern(kind).search(_words(text)))


def says_only(text: str, kind: str) -> bool:
    """Return whether the label has nothing but such words and numbers."""
    return not any(map(str.isalpha, _pattern(kind).sub("", _words(text))))


def names_everyone(text: str) -> bool:
    """Whether it speaks of the teachers as a body (教师名录, Robotics Faculty), and not of a rank or of one person."""
    label = _words(text[:LONGEST_LABEL])
    *before, after = _pattern("body").split(label)
    return (
        bool(before) and not _pattern("section", "beside").sub("", after).strip() and not _pattern("part").search(label)
    )


def _words(text: str) -> str:
    return _PADDING.sub("", NOT_ALPHANUMERIC.sub(" ", fold(_COUNT.sub("", text))).strip())


def _pure_label(label: str) -> LinkKind | None:
    """The kind of a label that has no word but ours for people."""
    if _pattern("section", "people", "beside").sub("", label).strip():
        return None
    if _pattern("section").fullmatch(label):
        return LinkKind.SECTION
    if _pattern("people").search(label) or label.startswith(("按", "by ")):
        return LinkKind.LIST
    return LinkKind.SECTION if _pattern("section").search(label) else None


def _pattern(*kinds: str) -> re.Pattern[str]:
    return folded_pattern("list-links", *kinds, plural=True)
