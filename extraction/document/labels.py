"""Labels such as `职称：` or a heading "Research interests", and what stands after them."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from extraction.document.lines import Line
from extraction.text.normalising import HAN, LETTER_CHARACTER, squeeze, starts_cjk
from extraction.text.wordlists import folded, words


class Label(StrEnum):
    """What a label announces. Each has its words in `data/labels.txt`."""

    EMAIL = "email"
    TITLE = "title"
    RESEARCH = "research"
    RESEARCH_BROAD = "research-broad"
    PAPERS = "papers"
    DEPARTMENT = "department"
    BIOGRAPHY = "biography"
    NAME = "name"
    GIVEN = "given"
    SURNAME = "surname"
    RELATION = "relation"
    POST = "post"
    OTHER = "other"
    SECTION = "section"


NAME_LABELS = (Label.NAME, Label.GIVEN, Label.SURNAME)
UNREAD_LABELS = (*NAME_LABELS, Label.RELATION, Label.POST, Label.OTHER, Label.SECTION)  # these only end a value
_SECTION_LABELS = (Label.PAPERS, Label.BIOGRAPHY, Label.SECTION)


class LabelledValue(NamedTuple):
    """A label and the rest of its line. `place` is the index of that line among those that were given."""

    label: Label
    value: str
    place: int


NUMBERING = (
    r"(?:[\[(（【]?(?:\d{1,3}(?:\.\d{1,2})?|[一二三四五六七八九十]{1,2})(?:[\])）】、.．,，:：]| )|[①-⑳⑴-⒛]"
    r"|[-–—*»•·●○◆◇■□▪▶►★☆※◎➢✓>\ue000-\uf8ff]{1,3}) ?"
)
_OPENS = re.compile(rf"(?:{NUMBERING})?[【\[]? ?")
_JOINS = re.compile(r" ?(?:[/&、|与及和]|and )? ?")
_TAIL = re.compile(r"[与及和][^\W\d]{2,6}|情况|一览|[一二三四五\d](?=[:：])| (?:and|&) [A-Za-z]{3,16}")
_CLOSES = re.compile(r" ?[】\]]? ?(?:[(（][^()（）]{0,40}[)）])? ?(?:[:：︰∶] ?|(?:\+? ?(?:更多|(?i:more))\W{0,3})?$)")
_FREE_HEADING = re.compile(rf"{_OPENS.pattern}([{HAN}][{HAN}\d]{{3,17}}){_CLOSES.pattern}")
_ENGLISH_HEADING = re.compile(
    r"(?:(?P<research>(?:Research|Scholarly)(?: [\w&/,]{1,14}){1,3} (?:[Ii]nterests|[Aa]reas))"
    r"|(?!All|More|View|See|Full|Our)[A-Z][\w-]{1,14}(?: [\w&-]{1,14}){0,2} [Pp]ublications)(?:: ?|$)"
)
_INNER_START = re.compile(r"[ ,，;；。|\d](?=[^\d ][^:：]{0,30}[:：])")
_COLON = re.compile(" ?[:：] ?")
_IS_LETTER = LETTER_CHARACTER.match
_LONGEST_LABEL = 60
_MOST_QUALIFIERS = 3
_SECOND_WINS = (Label.RESEARCH, Label.PAPERS, Label.TITLE)  # over an unread label, as in 学科及研究方向
_REMARK = re.compile(r"[(（].*")


class _Match(NamedTuple):
    label: Label
    end: int


class _Vocabulary(NamedTuple):
    kinds: dict[str, Label]
    qualifiers: frozenset[str]  # words such as "selected" and 主要, which may come before a label
    beginnings: frozenset[str]  # every prefix of the other two, so that a search can stop early


def labelled_values(lines: Sequence[Line]) -> list[LabelledValue]:
    return [LabelledValue(label, value, place) for place, line in enumerate(lines) for label, value in _fields(line)]


@lru_cache(maxsize=4096)  # a site's menus and labels come back on every page
def label_of(text: str) -> Label | None:
    """Return the kind of a text that is a label and nothing more."""
    found = _opening(text)
    closed = (found and _closed(text, found)) or _by_last_word(text)
    return closed.label if closed and closed.end == len(text) else None


def field_label(text: str) -> Label | None:
    """Return what a column's header, or the words before a colon in a record, announce.

    >>> field_label("姓 名（拼音）"), field_label("Teaching")
    (<Label.NAME: 'name'>, None)
    """
    label = _vocabulary().kinds.get(squeeze(_REMARK.sub("", text))) if len(text) <= _LONGEST_LABEL else None
    return None if label in _SECTION_LABELS else label


def split_at_labels(text: str) -> list[str]:
    """Return the fields of a text that has lost its line breaks.

    >>> split_at_labels("姓名：林望舒职称：教授E-mail：lws@example.edu")
    ['姓名：林望舒', '职称：教授', 'E-mail：lws@example.edu']
    """
    starts = [0]
    for colon in _COLON.finditer(text):
        places = range(max(starts[-1], colon.start() - _LONGEST_LABEL), colon.start())
        whole_words = (n for n in places if not (n and _IS_LETTER(text, n - 1) and _IS_LETTER(text, n)))
        starts += [n for n in whole_words if (found := _longest_label(text, n)[0]) and found.end == colon.start()][:1]
    return list(filter(None, (text[start:end].strip() for start, end in pairwise([*starts, len(text)]))))


def _fields(line: Line) -> Iterator[tuple[Label, str]]:
    """Yield each label of the line with its value. There may be several: `姓名：王芳 职称：教授`."""
    text = line.text
    current = _first_label(line)
    start = current.end if current else 0
    if text.find("：", start) >= 0 or text.find(":", start) >= 0:
        for gap in _INNER_START.finditer(text, start):
            inner = _label_at(text, gap.end()) if gap.end() > start else None
            if inner and (colon := _COLON.match(text, inner.end)):
                if current:
                    yield current.label, text[start : gap.end()].strip(" ,，;；|")
                current, start = inner, colon.end()
    if current:
        yield current.label, text[start:].strip(" 】]")


def _first_label(line: Line) -> _Match | None:
    found = _opening(line.text)
    known = found and (_closed(line.text, found) or (found if _stands_apart(line, found.end) else None))
    return known or _by_last_word(line.text)


def _by_last_word(text: str) -> _Match | None:
    """Return the label of a freely worded heading by its last word: `主持或参与的科研项目`, "New Publications"."""
    if text.isascii():
        english = _ENGLISH_HEADING.match(text) if len(text) <= _LONGEST_LABEL else None
        return english and _Match(Label.RESEARCH if english["research"] else Label.PAPERS, english.end())
    heading = _FREE_HEADING.match(text)
    if not heading:
        return None
    kinds = _vocabulary().kinds
    for start in range(len(heading[1]) - 1):
        label = kinds.get(ending := heading[1][start:])
        is_research = label in (Label.RESEARCH, Label.RESEARCH_BROAD) and ending.endswith(("方向", "领域", "兴趣"))
        if label and (is_research or label is Label.PAPERS):
            return _Match(label, heading.end())
    return _Match(Label.SECTION, heading.end()) if heading[1].endswith(folded("labels", "heads")) else None


def _opening(text: str) -> _Match | None:
    opens = _OPENS.match(text)
    return _label_at(text, opens.end() if opens else 0)


def _closed(text: str, found: _Match) -> _Match | None:
    """Return the label up to its colon or the end, with a second label or a translation that is joined to it."""
    joins, tail = _JOINS.match(text, found.end), _TAIL.match(text, found.end)
    second = _label_at(text, joins.end()) if joins else None
    readings = [found]
    if second:
        wins = found.label in UNREAD_LABELS and second.label in _SECOND_WINS
        readings.append(second if wins else found._replace(end=second.end))
    if tail and (found.label not in UNREAD_LABELS or found.end > 2):  # 课程与教学论 is a subject
        readings.append(found._replace(end=tail.end()))
    for reading in readings:
        # "职称 教授" and "Interests Education" are a label and its value; a translation is of the same kind.
        is_value = second and reading.end == second.end and joins and joins[0] == " " and second.label != found.label
        if not is_value and (closes := _CLOSES.match(text, reading.end)):
            return reading._replace(end=closes.end())
    return None


def _stands_apart(line: Line, end: int) -> bool:
    """Return whether a label with no colon has an element of its own, or a space after it in an unspaced script."""
    label, following = line.text[:end], line.text[end : end + _LONGEST_LABEL]
    if following.startswith(("】", "]")) or (starts_cjk(label[-1]) and following.startswith(" ")):
        return True
    if following.startswith(("为", "是", "包括", "主要", "的", "，", "、")) or re.match(" ?[a-z]+ ", following):
        return False
    pieces = ("".join(piece.text.split()) for piece in line.pieces[:end])
    return label.replace(" ", "") in accumulate(pieces)


def _label_at(text: str, start: int) -> _Match | None:
    """Return the label that starts here, after any words such as "selected" or 主要."""
    for _ in range(_MOST_QUALIFIERS + 1):
        label, qualifier_end = _longest_label(text, start)
        if label or not qualifier_end:
            return label
        start = qualifier_end + text.startswith(" ", qualifier_end)
    return None


def _longest_label(text: str, start: int) -> tuple[_Match | None, int]:
    """Return the longest label here, and the end of the longest qualifier. Spaces don't count, as in `职 称`."""
    kinds, qualifiers, beginnings = _vocabulary()
    key, label, qualifier_end = "", None, 0
    for end, character in enumerate(text[start : start + _LONGEST_LABEL], start + 1):
        if character == " ":
            continue
        key += character.lower()
        if key not in beginnings:
            break
        if (key in kinds or key in qualifiers) and not (_IS_LETTER(character) and _IS_LETTER(text, end)):
            label = _Match(kinds[key], end) if key in kinds else label
            qualifier_end = end if key in qualifiers else qualifier_end
    return label, qualifier_end


@cache
def _vocabulary() -> _Vocabulary:
    kinds = {
        key: label
        for label in reversed(Label)
        for word in words("labels", label)
        for key in (word.replace(" ", ""), squeeze(word))
    }
    qualifiers = words("labels", "qualifiers")
    beginnings = frozenset(word[:end] for word in [*kinds, *qualifiers] for end in range(1, len(word) + 1))
    return _Vocabulary(kinds, qualifiers, beginnings)
