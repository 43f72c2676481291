"""The posts that a record gives, and the title that follows from them and from the headings above."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from extraction.document.captions import caption_text, is_other_topic, names_people
from extraction.document.labels import Label, field_label, label_of
from extraction.fields.careers import before_the_past
from extraction.fields.emails import without_emails
from extraction.records import Role
from extraction.roles.own_post import own_post, supervisor_in
from extraction.roles.phrases import SURE, group_role, heading_role, title_says
from extraction.roles.titles import find_rank, find_title, is_band, is_rank
from extraction.text.names import find_name
from extraction.text.normalising import HAN, has_cjk, starts_cjk, width
from extraction.text.quoted import QuotedValue
from extraction.text.wordlists import words

_LONGEST_POST = 200  # characters; a longer line is a biography, which tells of past posts and other people's
_LONGEST_POST_IN_IDEOGRAPHS = 40
_LONGEST_MARK = 30
_LONGEST_REMARK = 4  # ideographs
_LONGEST_GROUP = 12
_LONGEST_TITLE = 80  # bytes
_OPENING = 100  # of a biography, where the present title stands
_LABELLED = re.compile(r"([^:：]{1,24})[:：] ?(.*)")
# Words about students and degrees, which make nobody a student.
_OF_STUDENTS = re.compile(r"招|指导|培养|课程|学历|研究生(?:$|\W+[博硕]士)")
_SEVERAL = re.compile(r" (?:and|und|et|y|e|&) ")
_ALTERNATIVES = re.compile("[、/／,，和或]|及(?!以)")
_PROSE = re.compile(r"\b(?:was|has|have|had|[Ss]he|[Hh]e|[Hh]er|[Hh]is) [a-z]|\((?:19|20)\d\d\)[.:]")
_ENDED = re.compile(
    r"(?:曾担?任|历任)(?:(?!现)[^。；;])+"
    r"|^(?:19|20)\d\d[\d./年月 ]{0,6}[-–—~～－至]{1,2} ?(?:19|20)\d\d[^。；;]{0,20}大学[^。；;]*"
)
_DOCTORATE = re.compile("博士(?![后生研])")
# A stay as a postdoc or a visitor, with the separator before it. Beside a degree or a rank, it lies in the past.
_STAY = re.compile(r"[，,、；; ][^，,、；; 现]{0,20}(?:学|研究[院所])(?:博士后|(?:高级)?访问学者)(?=[，,、；;。 ]|$)")
_TODAY = re.compile("现(?:任|为|是|聘)[^，,；;。兼]*")
# A job that is all of someone's work. Their rank, if they have one, is only their pay grade.
_WHOLE_JOB = re.compile(rf"(?:专职|^岗位(?:类别|类型)?[:：] ?)([{HAN}]{{2,6}})(?![{HAN}])")
_LIST_WORD = re.compile("名单|名录|一览表?|列表|简介|介绍")


def posts_in(texts: Iterable[str]) -> list[str]:
    """Return the texts that give present titles and marks."""
    posts = [post for text in texts if text for post in _posts(text)]
    own = [post for post in posts if not _STAY.fullmatch(f" {post}")]
    return own if any(map(find_rank, own)) else posts


def groups_in(units: Iterable[str], texts: Sequence[str]) -> list[str]:
    """Return the Chinese texts that give an office or a group, as `所属部门：学院办公室` and `行政人员` do."""
    own = (_value(text) for above, text in pairwise(["", *texts]) if not label_of(above))
    groups = (text for text in own if text.isalpha() and group_role(text) and not field_label(text))
    found = (text for text in (*units, *groups) if starts_cjk(text) and len(text) <= _LONGEST_GROUP)
    others = (text for text in found if heading_role(text) not in (None, Role.FACULTY) and not title_says(text))
    jobs = (found[1] for found in map(_WHOLE_JOB.search, texts) if found and heading_role(found[1]) is Role.STAFF)
    return [*(text for text in others if text not in words("titles", "office-or-subject")), *jobs]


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


def supervisor_line(name: str, texts: Iterable[str]) -> str:
    """Return the text that names the person's own supervisor, as on a student's card."""
    return next((said for said in map(supervisor_in, texts) if said and not find_name(name, said)), "")


def without_list_words(heading: str) -> str:
    """Return the text without words such as 名单: `博士生导师名单` becomes `博士生导师`."""
    return _LIST_WORD.sub("", caption_text(heading))


def _posts(text: str) -> list[str]:
    text = without_emails(_value(own_post(text)))
    parts, in_ideographs = _present_parts(text), has_cjk(text[:_OPENING])
    if len(text) > (_LONGEST_POST_IN_IDEOGRAPHS if in_ideographs else _LONGEST_POST) or _PROSE.search(text):
        return list(filter(None, [_present_rank("".join(parts)[:_OPENING])]))
    is_mark = len(text) <= _LONGEST_MARK and not _OF_STUDENTS.search(text)
    return [part for part in parts if find_title(part) or ((is_mark or not in_ideographs) and title_says(part))]


def _present_parts(text: str) -> list[str]:
    """Return what stands around the posts that have ended, and around the stays that follow a doctorate.

    >>> _present_parts("博士，示例大学博士后，讲师，曾任辅导员")
    ['博士', '，讲师，']
    """
    parts = _ENDED.split(text)
    if _DOCTORATE.search(text):
        parts = [each for part in parts for each in _STAY.split(part)]
    return list(filter(None, parts))


def _present_rank(biography: str) -> str | None:
    """Return the rank that it gives for today, or else the one that it opens with."""
    today = _TODAY.search(biography)
    return (today and find_rank(before_the_past(today[0]))) or find_rank(before_the_past(biography))


def _is_unsure(post: str) -> bool:
    return all(said.strength < SURE for said in title_says(post))


def _may_be_title(text: str) -> bool:
    """Return whether it is short, and no mere mark such as 兼职 or 博导, which have columns of their own."""
    roles = {said.role for said in title_says(text)}
    is_mark = roles & {Role.EMERITUS, Role.ADJUNCT} or (has_cjk(text) and roles - {Role.STAFF, Role.STUDENT})
    return width(text) <= _LONGEST_TITLE and not is_mark


def _value(text: str) -> str:
    """Return the text without its label, or "" where the label announces something other than a post."""
    field = _LABELLED.fullmatch(text)
    if not field:
        return text
    is_other_post = any(said.role != Role.FACULTY for said in title_says(field[2]))
    if is_other_post and starts_cjk(text) and label_of(field[1]) is Label.SECTION:
        return ""  # 工作经历 and 社会兼职 tell of posts that are past or elsewhere
    kind = field_label(field[1])
    if kind is None and find_title(field[1]):
        return text
    is_mark = kind is None and len(field[2]) <= _LONGEST_MARK and not is_other_topic(field[1])
    is_misfiled = kind is Label.OTHER and _is_rank_or_mark(field[2])
    return field[2] if kind in (Label.TITLE, Label.POST) or is_mark or is_misfiled else ""


def _is_rank_or_mark(value: str) -> bool:
    """Return whether it says what someone is under any label, as in `Degree: Professor` and `备注：已退休`."""
    if heading_role(value) is Role.FACULTY:
        return find_rank(value) == value
    return heading_role(value) in (Role.EMERITUS, Role.ADJUNCT) and len(value) <= _LONGEST_REMARK and has_cjk(value)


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
