"""The posts that a record gives, and the title that follows from them and from the headings above."""

import re
from collections.abc import Callable, Iterable, Sequence

from extraction.document.captions import caption_text, names_people
from extraction.document.labels import Label, field_label
from extraction.fields.careers import before_the_past
from extraction.fields.emails import without_emails
from extraction.records import Role
from extraction.roles.phrases import SURE, heading_role, title_says
from extraction.roles.titles import find_rank, find_title, is_band, is_rank, supervision
from extraction.text.normalising import has_cjk, width
from extraction.text.quoted import QuotedValue
from extraction.text.wordlists import words

_LONGEST_POST = 200  # characters; a longer line is a biography, which tells of past posts and other people's
_LONGEST_POST_IN_IDEOGRAPHS = 40
_LONGEST_MARK = 30
_LONGEST_TITLE = 80  # bytes
_OPENING = 100  # of a biography, where the present title stands
_LABELLED = re.compile(r"([^:：]{1,24})[:：] ?(.*)")
_OF_STUDENTS = re.compile("招|指导|培养|课程|学历|研究生$")  # words about students, which make nobody one
_SEVERAL = re.compile(r" (?:and|und|et|y|e|&) ")
_ALTERNATIVES = re.compile("[、/／,，和或]|及(?!以)")
_PROSE = re.compile(r"\b(?:was|has|have|had|[Ss]he|[Hh]e|[Hh]er|[Hh]is) [a-z]|\((?:19|20)\d\d\)[.:]")
_LIST_WORD = re.compile("名单|名录|一览表?|列表|简介|介绍")


def posts_in(texts: Iterable[str]) -> list[str]:
    """Return the texts that give present titles and marks."""
    return [post for text in texts if text and (post := _post(text))]


def title_of(posts: Sequence[str], honorific: str, unknown: str, headings: Sequence[str]) -> QuotedValue[str] | None:
    """Return the title. A rank says more than a post such as dean, and "Prof." before a name says least.

    `unknown` stands where the others have their titles. It is kept as it is, as is a job that has no grammar.
    """
    as_worded = (QuotedValue(text, text) for text in filter(None, [*posts, unknown]) if _may_be_title(text))
    return (
        _first(sorted(posts, key=_is_unsure), find_rank)
        or _heading_title(headings)
        or _first(posts, find_title)
        or next(as_worded, None)
        or _first([honorific], find_title)
    )


def supervisor_line(texts: Iterable[str]) -> str:
    """Return the text that names the person's own supervisor, as on a student's card."""
    return next(filter(_names_supervisor, texts), "")


def without_list_words(heading: str) -> str:
    """Return the text without words such as 名单: `博士生导师名单` becomes `博士生导师`."""
    return _LIST_WORD.sub("", caption_text(heading))


def _post(text: str) -> str | None:
    text = without_emails(_value(text))
    in_ideographs = has_cjk(text[:_OPENING])
    if len(text) > (_LONGEST_POST_IN_IDEOGRAPHS if in_ideographs else _LONGEST_POST) or _PROSE.search(text):
        return find_rank(before_the_past(text[:_OPENING]))
    is_mark = len(text) <= _LONGEST_MARK and not _OF_STUDENTS.search(text)
    return text if find_title(text) or ((is_mark or not in_ideographs) and title_says(text)) else None


def _is_unsure(post: str) -> bool:
    return all(said.strength < SURE for said in title_says(post))


def _may_be_title(text: str) -> bool:
    """Return whether it is short, and no mere mark such as 兼职 or 博导, which have columns of their own."""
    roles = {said.role for said in title_says(text)}
    is_mark = roles & {Role.EMERITUS, Role.ADJUNCT} or (has_cjk(text) and roles - {Role.STAFF, Role.STUDENT})
    return width(text) <= _LONGEST_TITLE and not is_mark


def _names_supervisor(text: str) -> bool:
    field = _LABELLED.fullmatch(text)
    is_labelled = field and field[1].strip().lower() in words("titles", "supervised-by")
    return bool(field and is_labelled and len(field[2]) > 1 and not supervision(field[2]))


def _value(text: str) -> str:
    """Return the text without its label, or "" where the label announces something other than a post."""
    field = _LABELLED.fullmatch(text)
    if not field:
        return text
    if _names_supervisor(text):
        return ""
    kind = field_label(field[1])
    if kind is None and find_title(field[1]):
        return text
    return field[2] if kind in (Label.TITLE, Label.POST) or (kind is None and len(field[2]) <= _LONGEST_MARK) else ""


def _first(posts: Sequence[str], find: Callable[[str], str | None]) -> QuotedValue[str] | None:
    return next((QuotedValue(title, post) for post in posts if (title := find(post))), None)


def _heading_title(headings: Sequence[str]) -> QuotedValue[str] | None:
    """Return the rank that the innermost heading about people names. One that lists several posts names none."""
    heading = next(filter(names_people, reversed(headings)), "")
    text = without_list_words(heading)
    if is_band(text):
        title = text if _is_one_grade(text) else None
    else:
        title = find_rank(text) if heading_role(text) and not _SEVERAL.search(text) else None
    return QuotedValue(title, heading) if title else None


def _is_one_grade(band: str) -> bool:
    """Return whether its parts are the names of one grade, as 副教授/副研究员 are, and not several posts."""
    parts = [without_list_words(part) for part in _ALTERNATIVES.split(band)]
    return all(is_rank(part) and heading_role(part) is not Role.POSTDOC for part in parts)
