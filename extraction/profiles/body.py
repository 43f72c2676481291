"""The part of a page that is about one person, or why no part is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from extraction.page.labels import Entry, entries_in, label_of
from extraction.page.likeness import spells_name
from extraction.page.menus import menu_lines
from extraction.page.names import find_name, name_key
from extraction.page.outline import Element, Line, Outline
from extraction.page.phrases import HAN, any_of, width
from extraction.page.titles import find_title
from extraction.profiles.knowledge import SiteKnowledge
from extraction.profiles.tabs import with_tabs_unfolded
from extraction.records import Empty
from extraction.wordlists import words

HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
_HEADING_WIDTH = 90  # a name with its degrees and title
_NAME_REACH = 60  # a sentence about someone names them within so many characters
_SIDE_LINES = 14  # above the name, where a side column may give title and address
_SHELL_WIDTH = 400  # of text outside links; a page with less has yet to be filled
_HOME_PAGE_LINKS = 60
_BREADCRUMB = re.compile(
    r"[>»›→＞].{1,40}[>»›→＞]|当前位置|所在的?位置|现在的位置|您的位置|^首页|^Home ?[>»/›]|[上下]一[篇条]"
)
_NEWS = re.compile(
    r"荣获|获得|获批|应邀|参加|出席|举办|举行|讲座|报告会|祝贺|喜报|当选|入选|(?i:\b(?:wins?|receives?|named|awarded)\b)"
)
_NAME_FIELD = re.compile(r"(?:教师|导师)?姓 ?名 ?[:：] ?(\S.{1,20})")
_AFTER_HAN_NAME = re.compile(
    rf"(?![{HAN}])|的|个人|主页|简[介历]|老师|先生|女士|博士|[男女是现系于在]|课题组|实验室|[副特长准助]|教|研|讲|院士"
)
_COPYRIGHT = re.compile(
    r"(?i)©|copyright|all rights reserved|版权所有|版權所有|ICP[备证]|技术支持|derechos reservados|impressum"
)
_FOOT_NAMES = re.compile(r"(?i)(?<![a-z])(?:foot|copyright)|footer")
_FOOT_LINES = 12  # above the copyright notice


@dataclass(frozen=True)
class Body:
    """`lines` run from the line that names the person to the site's footer; `side` are those just above."""

    outline: Outline
    lines: list[Line]
    side: list[Line]

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for entry in entries_in(self.lines) if entry.value or not leads_away(self.lines[entry.place])]

    @cached_property
    def side_entries(self) -> list[Entry]:
        return entries_in(self.side)


def body_of(outline: Outline, name: str, site: SiteKnowledge, *, part: bool = False) -> Body | Empty:
    """A `part` of a profile, such as a frame, need not name the person again."""
    menus = menu_lines(outline)
    heading = _heading(outline, menus, name)
    if heading is None and (part or _names(name, outline.title)) and not _is_missing(outline):
        heading = next((line for line in outline.lines if line.number not in menus and not is_link(line)), None)
    if heading is None or _is_anothers(outline, heading, name, site):
        return Empty.NEEDS_BROWSER if heading is None and is_shell(outline) else Empty.PROFILE_WRONG
    own = [line for line in outline.lines if line.number not in menus or line is heading]
    start = own.index(heading)
    after = own[start:]
    end = min(_foot(after), _next_person(after, name, site))
    alone = not any(_is_colleague(line, heading, name, site) for line in own[:start])
    side = [line for line in own[max(0, start - _SIDE_LINES) : start] if alone and not leads_away(line)]
    return Body(outline, [heading, *with_tabs_unfolded(after[1:end])], side)


def is_link(line: Line) -> bool:
    return all(piece.anchor is not None and piece.anchor.get("href") for piece in line.pieces)


def leads_away(line: Line) -> bool:
    """Whether the line is only a link to another page, and not the switch of a fold or a mail link."""
    targets = ("" if piece.anchor is None else piece.anchor.get("href", "") for piece in line.pieces)
    return all(href and not href.startswith(("#", "javascript", "mailto")) and "@" not in href for href in targets)


def is_shell(outline: Outline) -> bool:
    """Whether a script has yet to fill the page."""
    if outline.rendered or outline.root.find(".//script") is None or _is_missing(outline):
        return False
    texts = [line.text for line in outline.lines if not is_link(line)]
    nearly_empty = sum(map(width, texts)) < _SHELL_WIDTH and len(outline.lines) - len(texts) < _HOME_PAGE_LINKS
    return nearly_empty or any("{{" in text for text in texts)


def _heading(outline: Outline, menus: frozenset[int], name: str) -> Line | None:
    """The first line that presents the person. A link, a breadcrumb or a mention in passing does not."""
    opening = None
    for line in outline.lines:
        if line.number in menus and line.element.tag != "h1":
            continue
        if not _names(name, line.text[:_NAME_REACH]) or _BREADCRUMB.search(line.text[:_HEADING_WIDTH]):
            continue
        if leads_away(line) and not (line.element.tag in HEADINGS and _names(name, outline.title)):
            continue
        if width(line.text) <= _HEADING_WIDTH and not _NEWS.search(line.text):
            return opening or line
        if opening is None and _introduces(name, line.text):
            opening = line
    return opening


def _names(name: str, text: str) -> bool:
    if not find_name(name, text):
        return spells_name(text, name)
    start = -1 if name.isascii() else text.find(name)
    return start < 0 or len(name) > 2 or bool(_AFTER_HAN_NAME.match(text, start + len(name)))  # 王芳 is not 王芳菲


def _introduces(name: str, text: str) -> bool:
    """Whether a long line begins with the person, as a biography does."""
    opening = re.split(r"[，。(（]|, |\b(?:is|was|has|received|joined|earned|holds)\b", text[: 2 * _NAME_REACH])[0]
    return _names(name, opening) and width(opening) <= width(name) + 24 and not _NEWS.search(opening)


def _is_anothers(outline: Outline, heading: Line, name: str, site: SiteKnowledge) -> bool:
    """Someone else's page may well list this person, as a student or a member of the team."""
    if _names(name, outline.title):
        return False
    if any(part in site.colleagues for part in re.split(r"[-|_–—:：]", outline.title)[:2]):
        return True
    above = outline.lines[: heading.number]
    stated = next(filter(None, (_NAME_FIELD.match(line.text) for line in above)), None)
    others = (line for line in above if line.element.tag in HEADINGS and line.path != heading.path)
    if stated and not _names(name, stated[1]) and stated.string != heading.text and not _NAME_FIELD.match(heading.text):
        return True
    return any(not is_link(line) and line.text in site.colleagues and not _names(name, line.text) for line in others)


def _is_missing(outline: Outline) -> bool:
    few = " ".join(line.text for line in outline.lines if not is_link(line))
    if width(few) > _SHELL_WIDTH:
        return False
    return (
        bool(_missing().search(f"{outline.title} {few}")) or outline.root.find(".//input[@type='password']") is not None
    )


def _next_person(lines: Sequence[Line], name: str, site: SiteKnowledge) -> int:
    """Where several people share a page, each one's part ends at the next one's name."""
    return next((n for n, line in enumerate(lines) if n and _is_colleague(line, lines[0], name, site)), len(lines))


def _is_colleague(line: Line, heading: Line, name: str, site: SiteKnowledge) -> bool:
    if line.path != heading.path or width(line.text) > _HEADING_WIDTH or leads_away(line):
        return False
    stated = _NAME_FIELD.match(line.text)
    text = stated[1] if stated else line.text
    text = re.split("[,，|]", text.replace(find_title(text) or "\0", ""))[0].strip()
    return text in site.colleagues and name_key(text) != name_key(name) and label_of(text) is None


def _foot(lines: Sequence[Line]) -> int:
    """Where the site's footer begins: at the widest element round the copyright notice that holds little else."""
    tail = range(max(1, len(lines) - 3 * _FOOT_LINES), len(lines))
    around_name = set(lines[0].element.iterancestors()) | {lines[0].element}
    for n in tail:
        if (block := _footer_at(lines[n], around_name)) is not None:
            inside = set(block.iter())
            first = next(m for m in range(1, n + 1) if lines[m].element in inside or m == n)
            return first if n - first <= _FOOT_LINES else n
    return len(lines)


def _footer_at(line: Line, around_name: set[Element]) -> Element | None:
    blocks = []
    block: Element | None = line.element
    while block is not None and block not in around_name and len(blocks) < _FOOT_LINES:
        blocks.append(block)
        block = block.getparent()
    if width(line.text) < 4 * _HEADING_WIDTH and _COPYRIGHT.search(line.text):
        return blocks[-1] if blocks else line.element.makeelement("p")
    return next((each for each in blocks if _FOOT_NAMES.search(f"{each.get('class')} {each.get('id')}")), None)


@cache
def _missing() -> re.Pattern[str]:
    return re.compile(any_of(words("profile-missing")), re.IGNORECASE)
