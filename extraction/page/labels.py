"""Labels such as `职称：` or a heading "Research interests", and what stands after them."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.page.outline import Line
from extraction.page.phrases import CJK, any_of
from extraction.wordlists import words


class Label(StrEnum):
    """Each has its words in `data/labels-VALUE.txt`."""

    EMAIL = "email"
    TITLE = "title"
    RESEARCH = "research"
    RESEARCH_BROAD = "research-broad"
    PAPERS = "papers"
    DEPARTMENT = "department"
    BIOGRAPHY = "biography"
    OTHER = "other"


class Entry(NamedTuple):
    """A label and the rest of its line. `place` is the index of that line among those that were given."""

    label: Label
    value: str
    place: int


NUMBERING = (
    r"(?:[\[(（【]?(?:\d{1,3}(?:\.\d{1,2})?|[一二三四五六七八九十]{1,2})(?:[\])）】、.．,，:：]| )|[①-⑳⑴-⒛]"
    r"|[-–—*•·●○◆◇■□▪▶►★☆※◎➢✓>\ue000-\uf8ff]{1,3}) ?"
)
_AFTER_LABEL = re.compile(r" ?[】\]]? ?(?:[(（][^()（）]{0,40}[)）])? ?(?:[:：︰∶] ?|$)")
_IS_CJK = re.compile(f"[{CJK}]").match
_LONGEST_LABEL = 60


def entries_in(lines: Sequence[Line]) -> list[Entry]:
    return [Entry(label, value, place) for place, line in enumerate(lines) for label, value in _fields(line)]


@lru_cache(maxsize=4096)  # a site's menus and labels come back on every page
def label_of(text: str) -> Label | None:
    """The kind of a text that is a label and nothing more."""
    found = _opening().match(text, 0, _LONGEST_LABEL)
    rest = found and _AFTER_LABEL.match(text, found.end())
    return _kind(found["label"]) if found and rest and rest.end() == len(text) else None


def _fields(line: Line) -> Iterator[tuple[Label, str]]:
    """One line may hold several: `姓名：王芳 职称：教授`."""
    text = line.text
    label, start = _first(line)
    if text.find("：", start) >= 0 or text.find(":", start) >= 0:
        for found in _inside().finditer(text, start):
            if label:
                yield label, text[start : found.start()].strip(" ,，;；|")
            label, start = _kind(found["label"]), found.end()
    if label:
        yield label, text[start:].strip()


def _first(line: Line) -> tuple[Label | None, int]:
    found = _opening().match(line.text, 0, _LONGEST_LABEL)
    if not found:
        return None, 0
    label = _kind(found["label"])
    if label is Label.OTHER and found["second"] and _kind(found["second"]) is Label.RESEARCH:
        label = Label.RESEARCH
    if rest := _AFTER_LABEL.match(line.text, found.end()):
        return label, rest.end()
    return (label, found.end()) if _stands_apart(line, found) else (None, 0)


def _stands_apart(line: Line, found: re.Match[str]) -> bool:
    """With no colon, a label has an element of its own, or a space after it in a script that needs none."""
    following = line.text[found.end() :]
    if following.startswith(("】", "]")) or (_IS_CJK(found["label"]) and following.startswith(" ")):
        return True
    if following.startswith(("为", "是", "包括", "主要", "的", "，", "、")) or re.match(" ?[a-z]+ ", following):
        return False
    label, shown = found[0].replace(" ", ""), ""
    for piece in line.pieces[: len(label)]:
        shown += "".join(piece.text.split())
        if shown == label:
            return True
    return False


def _kind(label: str) -> Label:
    return _kinds().get(label.casefold().replace(" ", ""), Label.OTHER)


@cache
def _kinds() -> dict[str, Label]:
    return {word.casefold().replace(" ", ""): label for label in reversed(Label) for word in words(f"labels-{label}")}


@cache
def _any_label() -> str:
    return any_of((word for label in Label for word in words(f"labels-{label}")), padded=True)


@cache
def _opening() -> re.Pattern[str]:
    """A label may be numbered and qualified, and joined to a second one or to its translation."""
    qualifiers = rf"(?:{any_of(words('label-qualifiers'))} ?){{0,3}}?"
    joined = rf"(?: ?(?:[/&、|与及和]|and )? ?{qualifiers}(?P<second>{_any_label()})(?:情况)?(?= ?(?:[:：(（】]|$)))?"
    tail = r"(?:[与及和][^\W\d]{2,6}(?= ?(?:[:：]|$))|情况|一览)?"
    label = rf"(?P<label>{_any_label()}){joined}{tail}"
    return re.compile(rf"(?:{NUMBERING})?[【\[]? ?{qualifiers}{label}", re.IGNORECASE)


@cache
def _inside() -> re.Pattern[str]:
    return re.compile(rf"(?<=[ ,，;；。|\d])(?=[^:：]{{1,30}}[:：])(?:主要)?(?P<label>{_any_label()}) ?[:：] ?", re.I)
