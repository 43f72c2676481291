"""The part of a page that is about one person, or why no part is."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from extraction.document.footer import footer_start
from extraction.document.labels import LabelledValue, label_of, labelled_values
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.scripts import has_placeholders, is_shell
from extraction.profiles.displaced_labels import with_labels_rejoined, with_tabs_unfolded
from extraction.profiles.knowledge import SiteKnowledge
from extraction.profiles.line_shapes import HEADINGS, leads_away
from extraction.records import Empty
from extraction.text.likeness import spells_name
from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import clean_name, find_name
from extraction.text.normalising import HAN, width
from extraction.text.wordlists import pattern

_HEADING_WIDTH = 90  # a name with its degrees and title
_PADDING_WIDTH = 6  # of spaces or a bullet round a bare name
_HONORIFICS_WIDTH = 24  # beside the name that opens a biography
_NAME_REACH = 60  # a sentence about someone names them within so many characters
_SIDE_LINES = 14  # above the name, where a side column may give title and email
_SHORTEST_ARTICLE = 7  # lines
_NOTICE_WIDTH = 400  # of text outside links; a page with more is no mere notice
_BREADCRUMB = re.compile(
    r"[>»›→＞].{1,40}[>»›→＞]|当前位置|所在的?位置|现在的位置|您的位置|^首页|^Home ?[>»/›]|[上下]一[篇条]"
)
_NEWS = re.compile(
    r"荣获|获得|获批|应邀|参加|出席|举办|举行|讲座|报告会|祝贺|喜报|当选|入选|(?i:\b(?:wins?|receives?|named|awarded)\b)"
)
_NAME_FIELD = re.compile(r"(?:教师|导师)?姓 ?名 ?[:：] ?(\S.{1,20})")
_THIRD_CHARACTER = re.compile(rf"(?![男女的副])[{HAN}](?![{HAN}])|(?!副)[{HAN}](?:副?教授|老师|的?个人|博士)")
_NEXT_ARTICLE = re.compile(r"[上下]一[篇条个]|相关(?:文章|新闻|教师)|Related (?:[Nn]ews|[Cc]ontent|[Pp]eople)")


@dataclass(frozen=True)
class Body:
    """`lines` run from the line that names the person to the site's footer; `side` are those just above."""

    outline: Outline
    lines: list[Line]
    side: list[Line]
    is_own_page: bool  # its title names the person, or it is a part of such a page
    is_shared: bool  # it presents colleagues too

    @cached_property
    def entries(self) -> list[LabelledValue]:
        return [
            entry for entry in labelled_values(self.lines) if entry.value or not leads_away(self.lines[entry.place])
        ]

    @cached_property
    def side_entries(self) -> list[LabelledValue]:
        return labelled_values(self.side)


def body_of(outline: Outline, name: str, site: SiteKnowledge, *, part: bool = False) -> Body | Empty:
    """Return the person's lines, or why there are none. A `part`, such as a frame, need not name them again."""
    menus = outline.menus
    is_own_page = part or _has_name(name, outline.title)
    heading = _heading(outline, name, site)
    if heading is None and is_own_page and not _is_notice(outline):
        heading = next((line for line in outline.lines if line.number not in menus and not line.is_link), None)
    if heading is None:
        return Empty.NEEDS_BROWSER if needs_browser(outline) else Empty.PROFILE_WRONG
    if not is_own_page and _is_anothers(outline, heading, name, site):
        return Empty.PROFILE_WRONG
    before = [line for line in outline.lines[: heading.number] if line.number not in menus]
    after = outline.lines[heading.number + 1 : _end(outline, heading)]
    after = [line for line in after if line.number not in menus]
    is_shared = not is_own_page and any(_is_colleague(line, heading, name, site) for line in (*before, *after))
    if is_shared:  # each person's part ends at the next one's name
        after = list(takewhile(lambda line: not _is_colleague(line, heading, name, site), after))
        before = [] if any(_is_colleague(line, heading, name, site) for line in before) else before
    side = [line for line in before[-_SIDE_LINES:] if not leads_away(line)]
    lines = with_tabs_unfolded(outline, [*side, heading, *with_labels_rejoined(after)], keep=heading)
    return Body(outline, lines[lines.index(heading) :], lines[: lines.index(heading)], is_own_page, is_shared)


def needs_browser(outline: Outline) -> bool:
    is_unfilled = is_shell(outline, expects_people=True) or has_placeholders(outline)
    return is_unfilled and not outline.rendered and not _is_notice(outline)


def _heading(outline: Outline, name: str, site: SiteKnowledge) -> Line | None:
    """Return the first line that presents the person. Skip links, breadcrumbs, lists of names and mere mentions."""
    opening = None
    for line in outline.lines:
        if line.number in outline.menus and line.element.tag != "h1":
            continue
        is_named = _has_name(name, _whole_heading(outline, line)[:_NAME_REACH])
        if not is_named or _BREADCRUMB.search(line.text[:_HEADING_WIDTH]):
            continue
        if leads_away(line) and not (line.element.tag in HEADINGS and _has_name(name, outline.title)):
            continue
        neighbours = outline.lines[max(0, line.number - 1) : line.number + 2]
        is_bare = width(line.text) <= width(name) + _PADDING_WIDTH
        if is_bare and any(_is_colleague(each, line, name, site) for each in neighbours):
            continue
        if width(line.text) <= _HEADING_WIDTH and not _NEWS.search(line.text):
            return opening or line
        if opening is None and _introduces(name, line.text):
            opening = line
    return opening


def _whole_heading(outline: Outline, line: Line) -> str:
    """Return the line's text, with the next line if a heading has the name on two lines."""
    lines = outline.lines[line.number : line.number + 2] if line.element.tag in HEADINGS else [line]
    return " ".join(each.text for each in lines if each.element is line.element)


def _has_name(name: str, text: str) -> bool:
    if not find_name(name, text):
        return spells_name(text, name)
    start = -1 if name.isascii() else text.find(name)
    return start < 0 or len(name) > 2 or not _THIRD_CHARACTER.match(text, start + len(name))  # 王芳 is not 王芳菲


def _introduces(name: str, text: str) -> bool:
    """Return whether a long line begins with the person, as a biography does."""
    opening = re.split(r"[，。(（]|, |\b(?:is|was|has|received|joined|earned|holds)\b", text[: 2 * _NAME_REACH])[0]
    return _has_name(name, opening) and width(opening) <= width(name) + _HONORIFICS_WIDTH and not _NEWS.search(opening)


def _is_anothers(outline: Outline, heading: Line, name: str, site: SiteKnowledge) -> bool:
    """Return whether this is someone else's page, which lists the person as a student or a team member."""
    if any(part in site.colleagues for part in re.split(r"[-|_–—:：]", outline.title)[:2]):
        return True
    above = outline.lines[: heading.number]
    stated = next(filter(None, (_NAME_FIELD.match(line.text) for line in above)), None)
    others = (line for line in above if line.element.tag in HEADINGS and line.path != heading.path)
    if stated and not _has_name(name, stated[1]) and not _NAME_FIELD.match(heading.text):
        return True
    return any(not line.is_link and line.text in site.colleagues and not _has_name(name, line.text) for line in others)


def _is_notice(outline: Outline) -> bool:
    """Return whether the page is only a login form, or a notice that nothing is there."""
    unlinked = " ".join(line.text for line in outline.lines if not line.is_link)
    if width(unlinked) > _NOTICE_WIDTH:
        return False
    return (
        bool(pattern("page", "missing").search(f"{outline.title} {unlinked}"))
        or outline.root.find(".//input[@type='password']") is not None
    )


def _is_colleague(line: Line, heading: Line, name: str, site: SiteKnowledge) -> bool:
    """Return whether the line presents someone else in the way that the heading presents this person."""
    if line.path != heading.path or line is heading or width(line.text) > _HEADING_WIDTH:
        return False
    stated = _NAME_FIELD.match(line.text)
    other = clean_name(stated[1] if stated else line.text)
    is_name = other in site.colleagues or ((stated or line.element.tag in HEADINGS) and shape_of(other) is Shape.STRONG)
    return bool(is_name) and not _has_name(name, line.text) and label_of(other) is None


def _end(outline: Outline, heading: Line) -> int:
    """Return where the article ends: at the link to the next one, or where the site's footer begins."""
    below = outline.lines[heading.number + _SHORTEST_ARTICLE :]
    return min([footer_start(outline, heading), *(line.number for line in below if _NEXT_ARTICLE.match(line.text))])
