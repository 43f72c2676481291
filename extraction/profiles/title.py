"""A person's present title, whom they may supervise, and their department. Profiles also tell of past posts."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from extraction.document.labels import Label, LabelledValue, field_label
from extraction.document.lines import Line
from extraction.fields.careers import PAST, PRESENT, SIDE_POST, YEAR, Clause, career_end, present_clauses
from extraction.fields.details import is_empty
from extraction.profiles.body import Body
from extraction.records import Role, Supervises
from extraction.roles.evidence import Sign, signs_of_title
from extraction.roles.own_post import own_post
from extraction.roles.phrases import SURE, title_says
from extraction.roles.titles import find_rank, find_title, highest_degree, is_band, supervision
from extraction.text.clauses import sentences
from extraction.text.names import find_name
from extraction.text.normalising import width
from extraction.text.quoted import Placement, QuotedValue

_HEAD_LINES = 8  # below the name, where a title stands alone
CAPTION_WIDTH = 130  # of a line that is a title and no sentence
_OPENING_LINES = 60  # in which a biography or a CV's current post begins
_LONGEST_PARAGRAPH = 2000  # characters of one line that are weighed
_LONGEST_DEPARTMENT = 90
_CHAIR = re.compile(r"(?:(?:[A-Z][\w.'’-]{0,20}|and|&) ){1,8}")
_ANSWERS = ("是", "否", "无", "Yes", "No")
_HONORIFIC = re.compile(r"^Prof(?:essor|\.)? (?:Dr\.? )?(\w+)")
_WHERE_NOW = re.compile(r"(?i)\bnow (?:an? |at )?|[（(]现[为任]|毕业去向")
_PRONOUN = re.compile(r"I\b|He\b|She\b")
_POST_LINES = 4  # from the name down, where a job with no known title may stand
_INTRODUCTION = re.compile(
    r"(?:\b(?:I am|I['’]m|is) (?:currently |now )?(?:an?|the) |现[为是任]|目前[为是]|我是)(?P<post>.{2,80})"
)
_ENROLLED = re.compile(r"(?<=[，,])(?:20\d\d级[博硕]士(?:研究)?生|在读[博硕]士(?:研究)?生?|[博硕]士生)(?=[，,。])")
_AWARD = re.compile(r"奖|称号|计划$|(?i:award|prize)")


def title_of(body: Body, name: str) -> QuotedValue[str] | None:
    """Return the surest rank, or else a band or a post. 博士后 comes last, since many list it as a past degree."""
    lesser = None
    for found in _titles(body, name):
        is_weak = is_band(found.value) if found.source is Placement.LABEL else found.value == "博士后"
        if find_rank(found.value) and not is_weak:
            return _with_grade(found, body)
        lesser = lesser or found
    return lesser


def _with_grade(title: QuotedValue[str], body: Body) -> QuotedValue[str]:
    """Return a chair's title with its grade, if the biography gives it: "Lee Family Assistant Professor"."""
    chair = title.value.removesuffix(" Professor")
    for line in body.lines[:_OPENING_LINES] if chair != title.value and " " in chair else ():
        for graded in (f"{chair} Assistant Professor", f"{chair} Associate Professor"):
            said = (
                (each.text for s in sentences(line.text) for each in present_clauses(s)) if graded in line.text else ()
            )
            if quote := next((text for text in said if graded in text), None):
                return QuotedValue(graded, quote)
    return title


def supervises(body: Body) -> QuotedValue[Supervises] | None:
    """Return the highest degree that they supervise. Links never count: a menu has 博士生导师 on every page."""
    stated = []
    lines = [*(line for line in body.side if line.element.tag != "li"), *body.lines]
    for line, below in zip_longest(lines, lines[1:]):
        text = f"{line.text} {below.text}" if below and below.text in _ANSWERS else line.text
        if supervision(text) and not line.is_link:
            clauses = (clause.text for sentence in sentences(text) for clause in present_clauses(sentence))
            stated += [QuotedValue(level, clause) for clause in clauses if (level := supervision(clause))]
    return highest_degree(stated)


def role_sign(title: QuotedValue[str] | None, body: Body, name: str) -> Sign | None:
    """Return what the title, or else the biography, says of the person's role. A mere office comes last."""
    offices = []
    for sign in _role_signs(title, body, name):
        if not sign.name.endswith(f"{Role.STAFF}1"):
            return sign
        offices.append(sign)
    return next(iter(offices), None)


def _role_signs(title: QuotedValue[str] | None, body: Body, name: str) -> Iterator[Sign]:
    biography = next((line.text for line in body.lines[:_HEAD_LINES] if _is_biography(line.text, name)), "")
    if ended := career_end(biography):
        yield Sign(f"profile:{Role.EMERITUS}{SURE}", ended)
    if labelled := [found.value for found in _labelled(body, Label.TITLE)]:
        if not (signs := list(signs_of_title(labelled, "profile"))):
            return  # their title is one that the table lacks
        yield from signs
    if title and title.source is Placement.HEAD:
        yield from signs_of_title([title.quote], "profile")
    # Many jobs, such as a doctoral researcher's, are no titles to `title_of`.
    head = (line.text for line in _head(body)[1:_POST_LINES] if _is_caption(line) and not _is_labelled(line.text))
    posts = [text for text in head if text != biography and any(said.strength == SURE for said in title_says(text))]
    posts += [found[0]] if not title and (found := _ENROLLED.search(biography[:CAPTION_WIDTH])) else []
    yield from signs_of_title(posts, "profile")
    openings = (_INTRODUCTION.search(sentences(line.text)[0]) for line in body.lines[:_HEAD_LINES] if not line.is_link)
    for text in (*(found["post"] for found in openings if found), *([title.value] if title else [])):
        yield from signs_of_title([text], "prose")


def _is_biography(text: str, name: str) -> bool:
    return bool(find_name(name, text[: 2 * len(name)])) and text.endswith(("。", "."))


def _is_labelled(text: str) -> bool:
    return bool(field_label(text) or re.search("[:：]", own_post(text)))


def department_of(body: Body) -> QuotedValue[str] | None:
    values = _labelled(body, Label.DEPARTMENT)
    return next(
        (found for found in values if 1 < width(found.value) <= _LONGEST_DEPARTMENT and not is_empty(found.value)), None
    )


def _titles(body: Body, name: str) -> Iterator[QuotedValue[str]]:
    for found in _labelled(body, Label.TITLE):
        if title := find_title(found.value):
            yield found._replace(value=title)
    for line in filter(_is_caption, _head(body)):
        titles = filter(None, map(find_title, re.split("[，、；]", _without_honorific(own_post(line.text), name))))
        yield from (QuotedValue(_with_chair(title, line, name), line.text, Placement.HEAD) for title in titles)
    yield from _in_prose(body.lines[:_OPENING_LINES], name)
    beside = {rank: line.text for line in filter(_is_caption, body.side) if (rank := find_rank(line.text))}
    if len(beside) == 1:  # several would be a menu
        yield QuotedValue(*beside.popitem(), Placement.HEAD)
    for text in (body.lines[0].text, body.outline.title):
        title = find_title(text) if width(text) <= CAPTION_WIDTH else None
        if title and find_name(name, text) and not PAST.search(text):
            yield QuotedValue(title, text)


def _without_honorific(text: str, name: str) -> str:
    """Return the text without "Professor" before the name, since people of every rank are called so."""
    return _HONORIFIC.sub(lambda found: found[1] if found[1] in name else found[0], text)


def _is_caption(line: Line) -> bool:
    if width(line.text) > CAPTION_WIDTH:
        return False
    own = own_post(line.text)
    return not any(each.search(own) for each in (YEAR, PAST, _AWARD))


def _head(body: Body) -> list[Line]:
    """Return the lines round the name, up to the first section."""
    sections = (Label.RESEARCH, Label.PAPERS)
    end = min(
        (entry.place for entry in body.entries if entry.label in sections and not entry.value), default=_HEAD_LINES
    )
    below = [line for line in body.lines[1 : min(max(end, 2), _HEAD_LINES)] if not line.is_link]
    above = [line for line in body.side[-1:] if line.element.getparent() is body.lines[0].element.getparent()]
    return [body.lines[0], *below, *above]


def _with_chair(title: str, line: Line, name: str) -> str:
    """Return the title with the name of its chair, if the two have a line of their own."""
    before = line.text.partition(title)[0]
    is_chair = _CHAIR.fullmatch(before) and find_rank(title) and not find_name(name, before)
    return before + title if is_chair and len(line.pieces) == 1 else title


def _in_prose(lines: Sequence[Line], name: str) -> list[QuotedValue[str]]:
    """Return the ranks in the prose: first the introduction's, then those held now, then the latest appointment."""
    claims: list[tuple[tuple[bool, int, int], QuotedValue[str]]] = []
    texts = [text for line in lines if not line.is_link and find_rank(text := line.text[:_LONGEST_PARAGRAPH])]
    for text in texts:
        for n, sentence in enumerate(sentences(text)):
            opens = n == 0 and (find_name(name, sentence) or text is texts[0])
            if _is_about_another(sentence, name):
                continue
            for clause in present_clauses(sentence):
                rank = find_rank(_without_honorific(own_post(clause.text), name))
                if rank and (tier := _tier(clause, sentence, opens)):
                    order = (bool(SIDE_POST.search(rank)), tier, -clause.year)
                    claims.append((order, QuotedValue(rank, sentence)))
    return [found for _, found in sorted(claims, key=lambda claim: claim[0])]


def _tier(clause: Clause, sentence: str, opens: bool) -> int | None:
    """Return how surely the clause tells of the present post, with 1 as the surest, or None if nothing says so."""
    if (opens and not clause.year) or PRESENT.search(clause.text):
        return 1
    if PRESENT.search(sentence):
        return 2
    return 3 if clause.year or opens else None


def _is_about_another(sentence: str, name: str) -> bool:
    """Return whether it is about someone else, as in "Bo Chen, PhD 2020, now Assistant Professor at …"."""
    return bool(_WHERE_NOW.search(sentence)) and not (find_name(name, sentence) or _PRONOUN.match(sentence))


def _labelled(body: Body, label: Label) -> Iterator[QuotedValue[str]]:
    yield from _values(body.lines, body.entries, label)
    yield from _values(body.side, body.side_entries, label)


def _values(lines: Sequence[Line], entries: Sequence[LabelledValue], label: Label) -> Iterator[QuotedValue[str]]:
    taken = {entry.place for entry in entries}
    for entry in entries:
        if entry.label is label and entry.value:
            yield QuotedValue(entry.value, lines[entry.place].text, Placement.LABEL)
        elif entry.label is label and entry.place + 1 < len(lines) and entry.place + 1 not in taken:
            below = lines[entry.place + 1]
            if width(below.text) <= CAPTION_WIDTH:
                yield QuotedValue(below.text, f"{lines[entry.place].text} {below.text}", Placement.LABEL)
