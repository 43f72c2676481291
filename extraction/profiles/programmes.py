"""The degree programmes and directions in which a mentor admits students: 招生专业 and 招生方向, with their codes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from extraction.document.labels import NUMBERING, label_of
from extraction.document.lines import Line
from extraction.fields.details import is_empty
from extraction.profiles.body import Body
from extraction.profiles.citations import unnumbered
from extraction.profiles.line_shapes import HEADINGS, cell_of, ends_in_colon, leads_away, table_row
from extraction.text.normalising import width
from extraction.text.quoted import Placement, QuotedValue

_LEVEL = r"(?:学术型?|专业型?|学位|[博硕]士|研究生|生|[学专]硕|[、/和及与])"
_LABEL = re.compile(
    rf"(?:^(?:{NUMBERING})?[【\[]?|(?<=[ ，。；])){_LEVEL}{{0,5}}招生(?:专业|方向|学科|领域)"
    r"(?:[与及和、/](?:研究|招生)?(?:方向|专业|领域))?(?:[(（][^()（）]{1,12}[)）])?[】\]]?"
    r"(?: ?[:：] ?|[为是][:：]?| |$)"
)
_LEVEL_LABEL = re.compile(rf"{_LEVEL}{{1,5}}(?:招生)?(?:专业|方向)? ?(?:[:：] ?|$)")
_CODE = r"(?<![\dA-Z])(?:0[1-9]|1[0-4])\d\d(?:[\dZJ]\d)?(?![\d年])"
_BREAK = re.compile(rf"[；;，,、](?![^(（]*[)）])|(?<=[^\d\W]{{2}}|.[)）]) (?={_CODE} ?[-—]?\w)")
_NOT_A_PROGRAMME = re.compile(
    r"欢迎|联系|要求|邮[箱件]|电话|招[收生]|每年|名额|\d ?[名人年]|[@！!?？:：]|http|请|具[有备]|以上|同学"
    r"|^(?:专业|方向|代码|名称|序号)|^(?:[博硕]士|学[术位]|专业学位|研究生|学硕|专硕|全日制|类[别型])+$|(?:学院|研究院|更多)$"
)
_ADMITS_IN = re.compile(r"在([^，,；;。]{2,60}?)(?:等?(?:研究)?方向|[一二]?级?学科|专业|领域)招[收生]")
_WIDTH = range(4, 70)
_LONGEST = 400  # characters
_MOST_LINES = 12
_MOST_PROGRAMMES = 12


def programmes_of(body: Body) -> QuotedValue[tuple[str, ...]] | None:
    """Return what stands after each such label, on its line or else below it."""
    lines, found, quotes = [*body.side, *body.lines], list[str](), []
    for place, line in enumerate(lines):
        if "招生" in line.text and (label := _LABEL.search(line.text)) and not leads_away(line):
            rest = re.split(r"。| \S{2,6}[:：]", line.text[label.end() :])[0]
            texts = [rest] if rest else list(_below(line, lines[place + 1 : place + 1 + _MOST_LINES]))
            if programmes := [each for text in texts for each in _programmes(text)]:
                found += programmes
                quotes.append(" ".join([label[0].strip(), *texts]))
    value = tuple(dict.fromkeys(found))[:_MOST_PROGRAMMES]
    return QuotedValue(value, " … ".join(quotes), Placement.LABEL) if value else None


def _below(label: Line, lines: Sequence[Line]) -> Iterator[str]:
    """Yield the lines under a label, up to the first that is of another kind."""
    if table_row(label) is not None and not ends_in_colon(label.text):
        yield from _column(label, lines)
        return
    for line in lines:
        text = line.text
        text = text[level.end() :] if (level := _LEVEL_LABEL.match(text)) else text
        is_heading = line.element.tag in HEADINGS or label_of(line.text) or _LABEL.search(line.text)
        if text and (is_heading or leads_away(line) or _is_in_next_row(line, label) or not _programmes(text)):
            return
        yield text


def _is_in_next_row(line: Line, label: Line) -> bool:
    """Return whether the label is a cell of a form, and the line is outside its row."""
    row = label.element.getparent()
    return label.element.tag in ("td", "th") and all(each is not row for each in line.element.iterancestors())


def _column(label: Line, lines: Sequence[Line]) -> Iterator[str]:
    """Yield the cells under a table's header, or else the cell beside the label."""
    header, cell = table_row(label), cell_of(label)
    if header is None or cell is None:
        return
    if any(_is_header(line) for line in lines[:1]) or not lines or table_row(lines[0]) is not header:
        for row, cells in groupby(lines, table_row):
            if row is not None and row is not header and len(row) == len(header):
                yield from (line.text for line in cells if cell_of(line) is row[header.index(cell)])
    else:
        yield lines[0].text


def _is_header(line: Line) -> bool:
    return bool(label_of(line.text) or _NOT_A_PROGRAMME.search(line.text))


def _programmes(text: str) -> list[str]:
    if len(text) > _LONGEST:
        return []
    text = text[level.end() :] if (level := _LEVEL_LABEL.match(text)) else text
    text = "、".join(_ADMITS_IN.findall(text)) or re.sub(r"^(\d\d)方向[:：] ?", r"\1", text)
    if _NOT_A_PROGRAMME.search(text.rstrip("。")) or "。" in text[:-1]:
        return []
    parts = (part.strip(" 。.") for part in _BREAK.split(text))
    named = (part if re.match(_CODE, part) else unnumbered(part) for part in parts)
    return [part.removesuffix("等") for part in named if width(part) in _WIDTH and not is_empty(part)]
