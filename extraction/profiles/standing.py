"""A person's present title, whom they may supervise, and their department. Profiles also tell of past posts."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from extraction.page.labels import Entry, Label
from extraction.page.names import find_name
from extraction.page.outline import Line
from extraction.page.phrases import width
from extraction.page.titles import find_rank, find_title, is_band, supervision
from extraction.profiles.body import Body, is_link
from extraction.records import Supervises

Value = TypeVar("Value")

_HEAD_LINES = 8  # below the name, where a title stands alone
_SHORT = 130  # the width of a line that is a title and no sentence
_OPENING_LINES = 60  # in which a biography or a CV's current post begins
_LONGEST_DEPARTMENT = 90
_DATED = re.compile(r"(?:19|20)\d\d")
_CLAUSES = re.compile(r"[，,；;]|(?<=[a-z]{3}) (?=(?:and was|before|after|prior to|where|under) )")
_SENTENCES = re.compile(r"。|(?<=[a-z)\d]{3})(?<!Prof)(?<!Assoc)(?<!Asst)\. ")
_NOW = re.compile(
    r"现任|现为|现是|現任|現為|现聘|目前|现在|至今|迄今|[-–—~]今"
    r"|(?i:\b(?:is|am|serves as|currently|present|now|since)\b|I['’]m\b"
    r"|\b(?:é|es|est|ist|è|atualmente|actualmente)\b)|\d ?[-–—~]+ ?(?:[,，:：]|$| \D)"
)
_PAST = re.compile(
    r"曾(?:任|经|經|在|于|於|为|為|担任|获|赴|就|是|作|做|以|被|受|聘)"
    r"|历任|歷任|先后|此前|之前|师从|師從|合作导师|导师[为是：:]|指导下|兼任|受邀"
    r"|(?i:\b(?:was|were|previously|formerly|former|prior to"
    r"|before|served|worked|advised|supervised|under|advisor|with prof))"
)
_PROMOTED = re.compile(r"晋升|晋级|升任|聘为|聘任为|评为|任命为|破格|起任|(?i:promoted to)")
_SIDE_POST = re.compile(r"访问|客座|兼职|博士后|(?i:visiting|postdoc|post-doc|guest)")
_AWARD = re.compile(r"奖|称号|计划$|(?i:award|prize)")


class Source(StrEnum):
    LABEL = "label"
    HEAD = "head"  # alone, beside the name
    PROSE = "prose"


class Found(NamedTuple, Generic[Value]):
    value: Value
    quote: str
    source: Source


def title_of(body: Body, name: str) -> Found[str] | None:
    """The surest rank; or else a band or a post."""
    lesser = None
    for found in _titles(body, name):
        if find_rank(found.value) and (found.source is not Source.LABEL or not is_band(found.value)):
            return found
        lesser = lesser or found
    return lesser


def supervises(body: Body) -> Found[Supervises] | None:
    """Links never count: a menu has 博士生导师 on every page."""
    stated = []
    lines = [*body.side[-2:], *body.lines]
    for line, above, below in zip(lines, [None, *lines], [*lines[1:], None], strict=False):
        if not supervision(line.text) or is_link(line) or (above and above.text.endswith("是否")):
            continue
        answer = below.text if below and len(below.text) <= 2 else ""
        for sentence in _SENTENCES.split(f"{line.text} {answer}".strip()):
            stated += [Found(level, c, Source.PROSE) for c in _own_clauses(sentence) if (level := supervision(c))]
    return min(stated, key=lambda found: found.value is not Supervises.DOCTORAL, default=None)


def department_of(body: Body) -> Found[str] | None:
    values = _labelled(body, Label.DEPARTMENT)
    return next((found for found in values if 1 < width(found.value) <= _LONGEST_DEPARTMENT), None)


def _titles(body: Body, name: str) -> Iterator[Found[str]]:
    for found in _labelled(body, Label.TITLE):
        if title := find_title(found.value):
            yield found._replace(value=title)
    head = [line for line in _head(body) if width(line.text) <= _SHORT and not _DATED.search(line.text)]
    for line in head:
        if (title := find_title(line.text)) and not _PAST.search(line.text) and not _AWARD.search(line.text):
            yield Found(_with_chair(title, line, name), line.text, Source.HEAD)
    yield from _in_prose(body.lines[:_OPENING_LINES], name)
    if (title := find_rank(body.outline.title)) and find_name(name, body.outline.title):
        yield Found(title, body.outline.title, Source.PROSE)


def _head(body: Body) -> list[Line]:
    """The lines round the name, up to the first section. A CMS may print the name again above the article."""
    sections = (Label.RESEARCH, Label.PAPERS)
    end = min(
        (entry.place for entry in body.entries if entry.label in sections and not entry.value), default=_HEAD_LINES
    )
    below = [line for line in body.lines[1 : min(max(end, 2), _HEAD_LINES)] if not is_link(line)]
    above = [line for line in body.side[-1:] if line.element.getparent() is body.lines[0].element.getparent()]
    return [body.lines[0], *below, *above]


def _with_chair(title: str, line: Line, name: str) -> str:
    """On a line of its own, the words before "Professor" are the name of the chair."""
    before = line.text.partition(title)[0]
    named = before.isascii() and before[:1].isupper() and not re.search("[,:;|(]", before) and " is " not in before
    return (
        before + title
        if named and find_rank(title) and not find_name(name, before) and len(line.pieces) == 1
        else title
    )


def _in_prose(lines: Sequence[Line], name: str) -> Iterator[Found[str]]:
    """What is said to hold now, then what the introduction says, then the last promotion."""
    now, introduction, promotions = [], [], []
    texts = [line.text for line in lines if not is_link(line) and find_rank(line.text)]
    for text in texts:
        for n, sentence in enumerate(_SENTENCES.split(text)):
            clauses = _own_clauses(sentence)
            ranks = [Found(rank, sentence, Source.PROSE) for clause in clauses if (rank := find_rank(clause))]
            if _NOW.search(sentence) and (n or not _is_about_another(sentence, name)):
                now += ranks
            if n == 0 and (find_name(name, sentence) or (text is texts[0] and not _DATED.match(sentence))):
                introduction += ranks
            if _PROMOTED.search(sentence):
                promotions += ranks
    ordered = [*introduction[:1], *now, *introduction[1:], *reversed(promotions)]
    yield from sorted(ordered, key=lambda found: bool(_SIDE_POST.search(found.value)))


def _is_about_another(sentence: str, name: str) -> bool:
    """As in a list of alumni: "Bo Chen, PhD 2020, now Assistant Professor at …"."""
    return bool(re.search(r"(?i)\bnow (?:an? |at )?|[（(]现[为任]|毕业去向", sentence)) and not (
        find_name(name, sentence) or re.match(r"I\b|He\b|She\b", sentence)
    )


def _own_clauses(sentence: str) -> list[str]:
    """The clauses that speak of this person today: not of a past post, and not of their own supervisor."""
    own, past = [], False
    for clause in _CLAUSES.split(sentence):
        past = bool(_PAST.search(clause)) or (past and not _NOW.search(clause))
        dated = _DATED.search(clause) and not (_NOW.search(clause) or _PROMOTED.search(clause) or "遴选" in clause)
        if not past and not dated:
            own.append(clause.strip())
    return own


def _labelled(body: Body, label: Label) -> Iterator[Found[str]]:
    yield from _values(body.lines, body.entries, label)
    yield from _values(body.side, body.side_entries, label)


def _values(lines: Sequence[Line], entries: Sequence[Entry], label: Label) -> Iterator[Found[str]]:
    taken = {entry.place for entry in entries}
    for entry in entries:
        if entry.label is label and entry.value:
            yield Found(entry.value, lines[entry.place].text, Source.LABEL)
        elif entry.label is label and entry.place + 1 < len(lines) and entry.place + 1 not in taken:
            below = lines[entry.place + 1]
            if width(below.text) <= _SHORT:
                yield Found(below.text, f"{lines[entry.place].text} {below.text}", Source.LABEL)
