"""Tables as Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING

from extraction.document.urls import web_url
from extraction.messages import Message, message

if TYPE_CHECKING:  # openpyxl is slow to import
    from openpyxl.cell.cell import Cell
    from openpyxl.styles import Font
    from openpyxl.worksheet._write_only import WriteOnlyWorksheet

_CELL_CHARACTERS = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ROWS_MEASURED, _WIDEST = 500, 50
_MOST_LINKS, _LONGEST_LINK = 65_000, 2000  # beyond either, Excel calls the file damaged
_LEGEND = "columns"
_SHEET = re.compile(rb'<(?:\w+:)?sheet\s[^>]*?name="([^"]*)"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
_COLOUR = re.compile(rb'patternType="solid"')


def is_workbook(body: bytes) -> bool:
    return body.startswith(b"PK\x03\x04")


def workbook_bytes(table: Sequence[Sequence[str]], meanings: Sequence[str], are_links: Sequence[bool]) -> bytes:
    """Return the table under a frozen header with filters, and on a second sheet what each column holds."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, bold, blue = Workbook(write_only=True), Font(bold=True), Font(color="0563C1", underline="single")
    sheet, (header, *rows) = book.create_sheet("mentors"), table
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(table)}"
    for number, column in enumerate(zip(*table[:_ROWS_MEASURED], strict=False), start=1):
        sheet.column_dimensions[get_column_letter(number)].width = _width(column)
    sheet.append([_cell(sheet, name, bold) for name in header])
    links = count(1)
    for row in rows:
        cells = [_cell(sheet, text) if text else None for text in row]
        for is_link, text, cell in zip(are_links, row, cells, strict=False):
            if cell and is_link and (url := web_url(text)) and len(url) <= _LONGEST_LINK and next(links) <= _MOST_LINKS:
                cell.hyperlink, cell.font = url, blue
        sheet.append(cells)
    columns = book.create_sheet(_LEGEND)
    columns.column_dimensions["A"].width, columns.column_dimensions["B"].width = 20, 110
    for name, meaning in zip(header, meanings, strict=True):
        columns.append([_cell(columns, name, bold), _cell(columns, meaning)])
    book.save(file := io.BytesIO())
    return file.getvalue()


def _cell(sheet: "WriteOnlyWorksheet", text: str, font: "Font | None" = None) -> "Cell":
    """Return a cell that is text, even if it starts like a formula."""
    from openpyxl.cell.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("", text)[:_CELL_CHARACTERS])
    cell.data_type = "s"
    if font:
        cell.font = font
    return cell


def _width(column: Sequence[str]) -> int:
    """Return room for the header with its filter's button, and for nine cells in ten. Chinese is twice as wide."""
    header, *cells = ((len(text) + len(text.encode(errors="replace"))) // 2 for text in column)
    filled = sorted(filter(None, cells)) or [0]
    return min(max(header + 4, filled[9 * len(filled) // 10] + 2), _WIDEST)


def table_in(body: bytes) -> list[list[str]]:
    """Return the table of a workbook that we wrote."""
    from openpyxl import load_workbook

    rows = load_workbook(io.BytesIO(body), read_only=True).worksheets[0].iter_rows(values_only=True)
    return [[str(cell or "") for cell in row] for row in rows]


def unpacked_text(body: bytes) -> bytes:
    """Return all of a workbook's XML, which can be searched in a fraction of the time that parsing it takes."""
    return b"".join(_parts(body).values())


def users_additions(body: bytes) -> tuple[Message, ...]:
    """Return what a workbook has that no import takes, and that an export in its place would delete."""
    parts = _parts(body) if is_workbook(body) else {}
    tables = [part for name, part in parts.items() if name.startswith("xl/worksheets/")]
    found = {
        message("additions.sheets"): len(set(_SHEET.findall(parts.get("xl/workbook.xml", b""))) - {_LEGEND.encode()})
        > 1,
        message("additions.comments"): any("comment" in name.lower() for name in parts),
        message("additions.pictures"): any(name.startswith(("xl/media/", "xl/charts/")) for name in parts),
        message("additions.formulas"): any(map(_FORMULA.search, tables)),
        message("additions.colours"): bool(_COLOUR.search(parts.get("xl/styles.xml", b""))),
    }
    return tuple(addition for addition, is_there in found.items() if is_there)


def _parts(body: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
