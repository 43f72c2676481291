"""An Excel workbook as HTML: a table for each visible sheet."""

import re
import zipfile
from collections.abc import Sequence

from openpyxl.utils.cell import range_boundaries

from extraction import limits
from extraction.document.attachments.faults import Unreadable
from extraction.document.attachments.markup import table_markup, text_markup
from extraction.document.office import is_xml
from extraction.document.workbooks.rows import Row
from extraction.document.workbooks.xlsx import xlsx_tabs
from extraction.messages import message

_RANGE = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\b[^<>]*?\bref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_UNNAMED = re.compile(r"(?i)(?:sheet|工作表|tabelle|feuil|hoja|planilha|foglio|лист) ?\d*")


def xlsx_markup(archive: zipfile.ZipFile) -> str:
    sheets = (archive.read(name) for name in archive.namelist() if is_xml(name))
    # Each row of a merged or linked range is visited.
    _check(sum(_area(found.decode()) for sheet in sheets for found in _RANGE.findall(sheet)))
    return "".join(_sheet_markup(tab.name, tab.rows) for tab in xlsx_tabs(archive) if not tab.is_hidden)


def _area(cells: str) -> int:
    left, top, right, bottom = (bound or 0 for bound in range_boundaries(cells))
    return (abs(right - left) + 1) * (abs(bottom - top) + 1)


def _check(cells: int) -> None:
    if cells > limits.CELLS:
        raise Unreadable(message("attachment.too_many_cells", n=limits.CELLS))


def _sheet_markup(name: str, rows: Sequence[Row]) -> str:
    """Return the sheet as a table, without the columns that are empty throughout."""
    columns = sorted({column for row in rows for column, text in enumerate(row.cells) if text.strip()})
    _check(len(columns) * len(rows))
    table = table_markup(_cells(row, columns) for row in rows)
    heading = "" if _UNNAMED.fullmatch(name) else f"<h1>{text_markup(name)}</h1>"
    return f"<section>{heading}{table}</section>" if table else ""


def _cells(row: Row, columns: Sequence[int]) -> list[str]:
    links = dict(row.links)
    return [text_markup(row.cells[column], links.get(column, "")) for column in columns if column < len(row.cells)]
