"""The year of a person's own doctorate. A profile also dates their students' degrees and their other posts."""

import re
from collections.abc import Sequence

from extraction.document.elements import and_ancestors
from extraction.document.labels import label_of
from extraction.document.lines import Line
from extraction.fields.careers import YEAR
from extraction.fields.doctorate import DOCTORATE, INSTITUTION, doctorate_years
from extraction.profiles.body import Body
from extraction.profiles.line_shapes import table_row
from extraction.profiles.sections import CAREER_WORDS, About, section_at
from extraction.text.names import find_name
from extraction.text.normalising import width
from extraction.text.quoted import QuotedValue

_SPEAKS_OF_SELF = re.compile(r"\b(?:I|[Mm]y|[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b|本人")
_OPENING = 30  # characters, in which a line has its label or names its subject
_HEAD_LINES = 8  # below the name, where degrees stand with no heading
_ROW_WIDTH = 170
_DATE_WIDTH = 36
_ITEM_LINES = 5  # a degree, its subject, its university and its dates may each have a line
_ITEM_DEPTH = 3
_MOST_MENTIONS = 20  # the later ones on a long page are students'


def phd_year_of(body: Body, name: str) -> QuotedValue[int] | None:
    """Return the year, unless the page gives two. Their CV and their own words count before other lines."""
    lines = [*body.side, *body.lines]
    sure, unsure = dict[int, str](), dict[int, str]()
    for place in [n for n, line in enumerate(lines) if DOCTORATE.search(line.text)][:_MOST_MENTIONS]:
        if not YEAR.search(text := _record(lines, place)) and not re.search(r"['’‘]\d\d|\d\d年", text):
            continue
        about, is_named = section_at(lines, place), find_name(name, text[:_OPENING])
        is_head = about is None and 0 <= place - len(body.side) <= _HEAD_LINES
        is_cv = about is About.CAREER or is_head or bool(CAREER_WORDS.search(text[:_OPENING].partition("：")[0][:8]))
        if about is About.OTHER_PEOPLE and not is_named and not _SPEAKS_OF_SELF.match(text):
            continue
        is_row = width(text) <= _ROW_WIDTH and "。" not in text[:-1]
        for year, quote in doctorate_years(text, is_row and (is_cv or (not about and bool(INSTITUTION.search(text))))):
            if is_cv or is_named or _SPEAKS_OF_SELF.search(quote):
                sure.setdefault(year, quote)
            elif INSTITUTION.search(quote):
                unsure.setdefault(year, quote)
    years = sure or unsure
    return QuotedValue(*years.popitem()) if len(years) == 1 else None


def _record(lines: Sequence[Line], place: int) -> str:
    """Return the line, with the other cells of its row or the other lines of its item if it has no date itself."""
    line = lines[place]
    if YEAR.search(line.text) or width(line.text) > _ROW_WIDTH:
        return line.text
    near = lines[max(0, place - _ITEM_LINES) : place + _ITEM_LINES + 1]
    if (row := table_row(line)) is not None:
        return " ".join(each.text for each in near if table_row(each) is row)
    for block in and_ancestors(line.element, _ITEM_DEPTH):
        item = [each for each in near if block in and_ancestors(each.element, _ITEM_DEPTH)]
        if len(item) > _ITEM_LINES or any(label_of(each.text) or re.search("[:：]", each.text) for each in item):
            break
        if sum(bool(YEAR.search(each.text)) for each in item) == 1:
            return " ".join(each.text for each in item)
    return _with_date_line(lines, place)


def _with_date_line(lines: Sequence[Line], place: int) -> str:
    """Return the line with the date on the line above, in a flat list whose every item opens with its date."""
    start = place
    while start > 0 and _is_date(lines[start - 1]):
        start -= 2
    opens_list = 0 <= start < place and label_of(lines[start].text) is not None
    return f"{lines[place - 1].text} {lines[place].text}" if opens_list else lines[place].text


def _is_date(line: Line) -> bool:
    return width(line.text) <= _DATE_WIDTH and bool(YEAR.search(line.text)) and not INSTITUTION.search(line.text)
