"""Writing a table as an Excel workbook."""

import io
import re
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

from extraction.document.urls import web_url
from extraction.document.workbooks.rows import shown_width

_CELL_CHARACTERS = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ROWS_MEASURED, _WIDEST = 500, 50
_MOST_LINKS, _LONGEST_LINK = 65_000, 2000  # beyond either, Excel calls the file damaged
LEGEND = "columns"
TINT = "FFF1C9"  # in no spreadsheet's palette, so we can tell it from the user's colours


class ExtraSheet(NamedTuple):
    name: str
    table: Sequence[Sequence[str | int]]


def workbook_bytes(
    table: Sequence[Sequence[str]],
    meanings: Sequence[str],
    are_links: Sequence[bool],
    doubt: int | None,
    extra: ExtraSheet | None = None,
) -> bytes:
    """Return the table under a frozen header with filters, and on a second sheet what each column holds.

    A row's first cell is tinted if the row has a text in the column `doubt`.
    """
    from xlsxwriter import Workbook  # unlike openpyxl, it writes no temporary file that a full disk could refuse

    book = Workbook(file := io.BytesIO(), {"in_memory": True})
    sheet, bold = book.add_worksheet("mentors"), book.add_format({"bold": True})
    header, *rows = table
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(header) - 1)
    for place, column in enumerate(zip(*table[:_ROWS_MEASURED], strict=False)):
        sheet.set_column(place, place, _width(column))
        sheet.write_string(0, place, fitted(header[place]), bold)
    links, tint = count(1), book.add_format({"bg_color": f"#{TINT}"})
    for number, row in enumerate(rows, start=1):
        for place, text in enumerate(map(fitted, row)):
            url = linkable(text) if are_links[place] else None
            if url and next(links) <= _MOST_LINKS:
                sheet.write_url(number, place, url, string=text)
            elif text:  # it stays text, even if it starts like a formula
                sheet.write_string(number, place, text, tint if place == 0 and doubt and row[doubt] else None)
    write_legend(book, LEGEND, header, meanings)
    if extra:
        _write_extra(book, extra)
    book.close()
    return file.getvalue()


def write_legend(book: Any, name: str, header: Sequence[str], meanings: Sequence[str]) -> None:
    """Add a sheet that says what each column holds."""
    legend, bold = book.add_worksheet(name), book.add_format({"bold": True})
    legend.set_column(0, 0, 20)
    legend.set_column(1, 1, 110)
    for place, (heading, meaning) in enumerate(zip(header, meanings, strict=True)):
        legend.write_string(place, 0, fitted(heading), bold)
        legend.write_string(place, 1, meaning)


def _write_extra(book: Any, extra: ExtraSheet) -> None:
    sheet = book.add_worksheet(extra.name)
    bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    sheet.freeze_panes(1, 1)
    for place, column in enumerate(zip(*extra.table, strict=True)):
        sheet.set_column(place, place, _width(list(map(str, column))))
        for number, cell in enumerate(column):
            if isinstance(cell, int):
                sheet.write_number(number, place, cell, wrapped)
            elif cell:
                sheet.write_string(number, place, fitted(cell), wrapped if number else bold)


def linkable(text: str) -> str | None:
    """Return the URL for a cell's link, if the text is one that Excel accepts."""
    return url if (url := web_url(text)) and len(url) <= _LONGEST_LINK else None


def fitted(text: str) -> str:
    """Return the text as a cell can hold it. XlsxWriter takes `<r>…</r>` for XML, so that gets a trailing space."""
    text = _NOT_IN_XML.sub("", text)[: _CELL_CHARACTERS - 1]
    return f"{text} " if text.startswith("<r>") and text.endswith("</r>") else text


def _width(column: Sequence[str]) -> int:
    """Return a width that fits the header, its filter button and nine cells in ten."""
    header, *cells = map(shown_width, column)
    filled = sorted(filter(None, cells)) or [0]
    return min(max(header + 4, filled[9 * len(filled) // 10] + 2), _WIDEST)
