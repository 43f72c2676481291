"""The sheets of an .xls file, as Excel 97-2003 and WPS save it."""

import io

import xlrd
from xlrd.sheet import Cell, Sheet

from extraction.document.workbooks.cell_formats import FORMATS, number_text
from extraction.document.workbooks.rows import Grid, Row, Tab


def xls_tabs(data: bytes) -> list[Tab]:
    """Return every sheet, hidden ones too. A damaged file may raise any error."""
    book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return [Tab(sheet.name, _rows(book, sheet), bool(sheet.visibility)) for sheet in book.sheets()]


def _rows(book: xlrd.Book, sheet: Sheet) -> list[Row]:
    grid = Grid()
    for line, cells in enumerate(sheet.get_rows(), start=1):
        for column, cell in enumerate(cells):
            if text := _text(book, cell):
                grid.texts[line][column] = text
    for top, below, column, _ in sheet.merged_cells:
        grid.merge(range(top + 1, below + 1), column)
    for link in (link for link in sheet.hyperlink_list if link.type == "url"):
        url = link.url_or_path + (f"#{link.textmark}" if link.textmark else "")
        grid.link(range(link.frowx + 1, link.lrowx + 2), link.fcolx, url)
    return grid.rows()


def _text(book: xlrd.Book, cell: Cell) -> str:
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        key = book.xf_list[cell.xf_index].format_key
        number_format = book.format_map[key].format_str or FORMATS.get(key, "")
        return number_text(float(cell.value), number_format, bool(book.datemode))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    return str(bool(cell.value)).upper() if cell.ctype == xlrd.XL_CELL_BOOLEAN else str(cell.value)
