"""The year of a person's own doctorate. A profile also dates their students' degrees and their other posts."""

import re
from collections.abc import Sequence

from extraction.document.elements import Element
from extraction.document.labels import label_of
from extraction.document.lines import Line
from extraction.fields.careers import YEAR
from extraction.fields.doctorate import DOCTORATE, doctorate_years
from extraction.profiles.body import Body
from extraction.profiles.line_shapes import table_row
from extraction.text.names import find_name
from extraction.text.normalising import width
from extraction.text.quoted import QuotedValue

_OWN_SECTION = re.compile(
    r"教育|[学學][习習历歷歴位]|求学|简历|簡歷|[经經履][历歷]|简介|학력|略歴"
    r"|(?i:educat|degree|qualific|background|biograph|\bbio\b|about|vita|\bcv\b|career|experience|forma[cçzt]|ausbildung)"
)
_OTHERS_SECTION = re.compile(
    r"[学學]生|研究生|[博硕]士生|成员|团队|毕业去向|指导|培养|招生|新闻|动态|奖|荣誉"
    r"|(?i:student|alumni|advis|supervis|member|group|team|people|news|award|hono|theses|postdocs|collaborat|graduates)"
)
_INSTITUTION = re.compile(
    r"大[学學]|[学學]院|研究[所院]|科学院|中科院|대학|(?i:univ|institut|college|school|academy|polyte)|\b[A-Z]{3,5}\b"
)
_SPEAKS_OF_SELF = re.compile(r"\b(?:I|[Mm]y|[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b|本人")
_HEADING_WIDTH = 36
_ROW_WIDTH = 170
_DATE_WIDTH = 36
_ITEM_LINES = 5  # a degree, its subject, its university and its dates may each have a line


def phd_year_of(body: Body, name: str, cited: set[int]) -> QuotedValue[int] | None:
    """Return the year. Where the page gives several, it must be the only one that the CV or a sentence gives."""
    lines = [line for line in (*body.side, *body.lines) if line.number not in cited]
    found: dict[bool, dict[int, str]] = {True: {}, False: {}}
    for place in (n for n, line in enumerate(lines) if DOCTORATE.search(line.text)):
        text, heading = _record(lines, place), _heading_above(lines, place)
        is_cv = bool(_OWN_SECTION.search(heading) or _OWN_SECTION.search(text[:12]))
        if _OTHERS_SECTION.search(heading) and not is_cv and not find_name(name, text[:_HEADING_WIDTH]):
            continue
        is_row = width(text) <= _ROW_WIDTH and "。" not in text[:-1] and (is_cv or bool(_INSTITUTION.search(text)))
        for year, quote in doctorate_years(text, is_row):
            is_sure = is_cv or bool(_SPEAKS_OF_SELF.search(quote)) or find_name(name, text)
            if is_sure or _INSTITUTION.search(quote):
                found[is_sure].setdefault(year, quote)
    years = found[True] or found[False]
    return QuotedValue(*years.popitem()) if len(years) == 1 else None


def _heading_above(lines: Sequence[Line], place: int) -> str:
    short = (line.text for line in reversed(lines[:place]) if width(line.text) <= _HEADING_WIDTH and not line.is_link)
    headings = (text for text in short if _OWN_SECTION.search(text) or _OTHERS_SECTION.search(text))
    return next((text for text in headings if not (YEAR.search(text) or re.search(r"[:：] ?\S|导师", text))), "")


def _record(lines: Sequence[Line], place: int) -> str:
    """Return the line, with the other cells of its row or the other lines of its item if it has no date itself."""
    line = lines[place]
    if YEAR.search(line.text) or width(line.text) > _ROW_WIDTH:
        return line.text
    near = lines[max(0, place - _ITEM_LINES) : place + _ITEM_LINES + 1]
    if (row := table_row(line)) is not None:
        return " ".join(each.text for each in near if table_row(each) is row)
    for block in _blocks(line.element):
        item = [each for each in near if block in _blocks(each.element)]
        if len(item) > _ITEM_LINES:
            break
        if sum(bool(YEAR.search(each.text)) for each in item) == 1:
            return " ".join(each.text for each in item)
    return _with_date_line(lines, place)


def _blocks(element: Element) -> list[Element]:
    return [element, *list(element.iterancestors())[:3]]


def _with_date_line(lines: Sequence[Line], place: int) -> str:
    """Return the line with the date on the line above, in a flat list whose every item opens with its date."""
    start = place
    while start > 0 and _is_date(lines[start - 1]):
        start -= 2
    opens_list = start < place and start >= 0 and label_of(lines[start].text) is not None
    return f"{lines[place - 1].text} {lines[place].text}" if opens_list else lines[place].text


def _is_date(line: Line) -> bool:
    return width(line.text) <= _DATE_WIDTH and bool(YEAR.search(line.text)) and not _INSTITUTION.search(line.text)
