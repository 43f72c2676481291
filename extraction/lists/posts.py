"""The posts that a record gives, and the title that follows from them and from the headings above."""

import re
from collections.abc import Callable, Iterable, Sequence

from extraction.document.captions import caption_text, names_people
from extraction.document.labels import Label, field_label
from extraction.fields.careers import before_the_past
from extraction.fields.emails import without_emails
from extraction.fields.quoted import QuotedValue
from extraction.fields.roles import heading_role, own_role, role_in
from extraction.fields.text import has_cjk
from extraction.fields.titles import find_rank, find_title, is_band
from extraction.records import Role

_LONGEST_POST = 200  # characters; a longer line is a biography, which tells of past posts and other people's
_LONGEST_POST_IN_IDEOGRAPHS = 40
_LONGEST_MARK = 30
_OPENING = 100  # of a biography, where the present title stands
_LABELLED = re.compile(r"([^:：]{1,24})[:：] ?(.*)")
_OF_STUDENTS = re.compile("招|指导|培养|课程|学历|研究生$")  # words about students, which make nobody one
_SEVERAL = re.compile(r" (?:and|und|et|y|e|&) ")
_LIST_WORD = re.compile("名单|名录|一览表?|列表|简介|介绍")


def posts_in(texts: Iterable[str]) -> list[str]:
    """The texts that give present titles and marks."""
    return [post for text in texts if text and (post := _post(text))]


def title_of(posts: Sequence[str], honorific: str, headings: Sequence[str]) -> QuotedValue[str] | None:
    """Return the title. A rank says more than a post such as dean, and "Prof." before a name says least."""
    return _first(posts, find_rank) or _heading_title(headings) or _first([*posts, honorific], find_title)


def without_list_words(heading: str) -> str:
    """`博士生导师名单` as `博士生导师`."""
    return _LIST_WORD.sub("", caption_text(heading))


def _post(text: str) -> str | None:
    text = without_emails(_value(text))
    in_ideographs = has_cjk(text[:_OPENING])
    if len(text) > (_LONGEST_POST_IN_IDEOGRAPHS if in_ideographs else _LONGEST_POST):
        return find_rank(before_the_past(text[:_OPENING]))
    is_mark = len(text) <= _LONGEST_MARK and role_in(text) not in (None, Role.STAFF) and not _OF_STUDENTS.search(text)
    return text if is_mark or find_title(text) or (not in_ideographs and own_role([text])) else None


def _value(text: str) -> str:
    """Return the text without its label, or "" where the label announces something other than a post."""
    field = _LABELLED.fullmatch(text)
    if not field:
        return text
    kind = field_label(field[1])
    if kind is None and find_title(field[1]):
        return text
    return field[2] if kind in (Label.TITLE, Label.POST) or (kind is None and len(field[2]) <= _LONGEST_MARK) else ""


def _first(posts: Sequence[str], find: Callable[[str], str | None]) -> QuotedValue[str] | None:
    return next((QuotedValue(title, post) for post in posts if (title := find(post))), None)


def _heading_title(headings: Sequence[str]) -> QuotedValue[str] | None:
    """The rank that the innermost heading about people names. "Professors and lecturers" names none."""
    heading = next(filter(names_people, reversed(headings)), "")
    text = without_list_words(heading)
    if is_band(text):
        return QuotedValue(text, heading)
    title = find_rank(text) if heading_role(text) and not _SEVERAL.search(text) else None
    return QuotedValue(title, heading) if title else None
