"""A person's present title, whom they may supervise, and their department. Profiles also tell of past posts."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from extraction.document.labels import Entry, Label
from extraction.document.outline import Line
from extraction.fields.names import find_name
from extraction.fields.phrases import width
from extraction.fields.roles import role_in
from extraction.fields.titles import find_rank, find_title, is_band, supervision
from extraction.profiles.body import Body, is_link
from extraction.records import Role, Supervises

Value = TypeVar("Value")

_HEAD_LINES = 8  # below the name, where a title stands alone
_SHORT = 130  # the width of a line that is a title and no sentence
_OPENING_LINES = 60  # in which a biography or a CV's current post begins
_PARAGRAPH = 2000  # characters of one line that are weighed
_LONGEST_DEPARTMENT = 90
_DATED = re.compile(r"(?:19|20)\d\d")
_PERIOD = re.compile(r"(?:19|20)\d\d[\d./年月 ]{0,6}(?:[-–—~～－]{1,2}|至|到| to ) ?(?:\w{3,9} )?(?:19|20)\d\d")
_BORN = re.compile(r"生[于人]|出生|[年月]生|(?i:born)")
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
    r"|(?:与|在|随|导师)[\u3400-\u9fff]{2,3}(?<![任为聘副院系学所])(?:教授|研究员)"
    r"|(?i:\b(?:was(?! promoted| appointed)|were|previously|formerly|former|prior to"
    r"|before|served|worked|advised|supervised|under|advisor|with prof))"
)
_PROMOTED = re.compile(r"晋升|晋级|升任|聘为|聘任为|评为|任命为|破格|起任|遴选|加入|入职|留校|(?i:promoted to|joined)")
_SIDE_POST = re.compile(r"访问|客座|兼职|博士后|(?i:visiting|postdoc|post-doc|guest)")
_CHAIR = re.compile(r"(?:(?:[A-Z][\w.'’-]{0,20}|and|&) ){1,8}")
_ANSWERS = ("是", "否", "无", "Yes", "No")
_HONORIFIC = re.compile(r"^Prof(?:essor|\.)? (?:Dr\.? )?(\w+)")
_AWARD = re.compile(r"奖|称号|计划$|(?i:award|prize)")


class Source(StrEnum):
    LABEL = "label"
    HEAD = "head"  # alone, beside the name
    PROSE = "prose"


class Found(NamedTuple, Generic[Value]):
    value: Value
    quote: str
    source: Source


class _Clause(NamedTuple):
    text: str
    year: int  # the last that its sentence has named so far, or 0


def title_of(body: Body, name: str) -> Found[str] | None:
    """The surest rank; or else a band or a post. Many name a past 博士后 post as if it were a degree."""
    lesser = None
    for found in _titles(body, name):
        passing = is_band(found.value) if found.source is Source.LABEL else found.value == "博士后"
        if find_rank(found.value) and not passing:
            return found
        lesser = lesser or found
    return lesser


def supervises(body: Body) -> Found[Supervises] | None:
    """Links never count: a menu has 博士生导师 on every page."""
    stated = []
    lines = [*(line for line in body.side if line.element.tag != "li"), *body.lines]
    for line, below in zip(lines, [*lines[1:], None], strict=True):
        text = f"{line.text} {below.text}" if below and below.text in _ANSWERS else line.text
        if supervision(text) and not is_link(line):
            clauses = (clause.text for sentence in _SENTENCES.split(text) for clause in _own_clauses(sentence))
            stated += [Found(level, clause, Source.PROSE) for clause in clauses if (level := supervision(clause))]
    return min(stated, key=lambda found: found.value is not Supervises.DOCTORAL, default=None)


def former_role(title: Found[str] | None) -> Found[Role] | None:
    """A title such as "Professor Emeritus" tells what a list of bare names could not."""
    if title and title.source is not Source.PROSE and role_in(title.value) is Role.EMERITUS:
        return Found(Role.EMERITUS, title.quote, title.source)
    return None


def department_of(body: Body) -> Found[str] | None:
    values = _labelled(body, Label.DEPARTMENT)
    return next((found for found in values if 1 < width(found.value) <= _LONGEST_DEPARTMENT), None)


def _titles(body: Body, name: str) -> Iterator[Found[str]]:
    for found in _labelled(body, Label.TITLE):
        if title := find_title(found.value):
            yield found._replace(value=title)
    for line in filter(_is_caption, _head(body)):
        titles = filter(None, map(find_title, re.split("[，、；]", _without_honorific(line.text, name))))
        yield from (Found(_with_chair(title, line, name), line.text, Source.HEAD) for title in titles)
    yield from _in_prose(body.lines[:_OPENING_LINES], name)
    beside = {rank: line.text for line in filter(_is_caption, body.side) if (rank := find_rank(line.text))}
    if len(beside) == 1:  # several would be a menu
        yield Found(*beside.popitem(), Source.HEAD)
    for text in (body.lines[0].text, body.outline.title):
        if width(text) <= _SHORT and (title := find_title(text)) and find_name(name, text) and not _PAST.search(text):
            yield Found(title, text, Source.PROSE)


def _without_honorific(text: str, name: str) -> str:
    """Every rank is addressed as "Professor Lee", so that counts only where nothing else does."""
    return _HONORIFIC.sub(lambda found: found[1] if found[1] in name else found[0], text)


def _is_caption(line: Line) -> bool:
    return width(line.text) <= _SHORT and not any(each.search(line.text) for each in (_DATED, _PAST, _AWARD))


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
    named = _CHAIR.fullmatch(before)
    return (
        before + title
        if named and find_rank(title) and not find_name(name, before) and len(line.pieces) == 1
        else title
    )


def _in_prose(lines: Sequence[Line], name: str) -> list[Found[str]]:
    """What the introduction says, then what is said to hold now, then the latest appointment."""
    claims: list[tuple[tuple[bool, int, int], Found[str]]] = []
    texts = [text for line in lines if not is_link(line) and find_rank(text := line.text[:_PARAGRAPH])]
    for text in texts:
        for n, sentence in enumerate(_SENTENCES.split(text)):
            opens = n == 0 and (find_name(name, sentence) or text is texts[0])
            for clause in [] if _is_about_another(sentence, name) else _own_clauses(sentence):
                if (rank := find_rank(_without_honorific(clause.text, name))) and (
                    tier := _tier(clause, sentence, opens)
                ):
                    order = (bool(_SIDE_POST.search(rank)), tier, -clause.year)
                    claims.append((order, Found(rank, sentence, Source.PROSE)))
    return [found for _, found in sorted(claims, key=lambda claim: claim[0])]


def _tier(clause: _Clause, sentence: str, opens: bool) -> int | None:
    if (opens and not clause.year) or _NOW.search(clause.text):
        return 1
    if _NOW.search(sentence):
        return 2
    return 3 if clause.year or opens else None


def _is_about_another(sentence: str, name: str) -> bool:
    """As in a list of alumni: "Bo Chen, PhD 2020, now Assistant Professor at …"."""
    return bool(re.search(r"(?i)\bnow (?:an? |at )?|[（(]现[为任]|毕业去向", sentence)) and not (
        find_name(name, sentence) or re.match(r"I\b|He\b|She\b", sentence)
    )


def _own_clauses(sentence: str) -> Iterator[_Clause]:
    """The clauses that may hold for this person today: not those of a past post, nor of their own supervisor."""
    past, year = False, 0
    for text in _CLAUSES.split(sentence):
        ended = _PAST.search(text) or _PERIOD.search(text)
        past = (past or bool(ended)) and not (_NOW.search(text) and not _PAST.search(text))
        if (dated := _DATED.search(text)) and not _BORN.search(text):
            year = int(dated[0])
            past = past and (bool(ended) or not _PROMOTED.search(text))
        if not past:
            yield _Clause(text.strip(), year)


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
