"""Excel's sheets as rows of the text that people see in them."""

import datetime
import io
import re
import warnings
from collections import defaultdict

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from extraction.document.attachments.rows import Row, is_blank

_HYPERLINK = re.compile(r'(?i)=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]')
_PLAIN_NUMBER = re.compile(r"(?P<whole>[#,]*0+)(?:\.(?P<decimals>0+))?(?P<percent>%)?(?:_.)?")


def visible_sheets(data: bytes) -> dict[str, list[Row]]:
    """Return the rows of each visible sheet, by its name. Raises whatever openpyxl's parsers raise."""
    with warnings.catch_warnings(action="ignore"):  # of styles and extensions that don't bear on the text
        shown, typed = (load_workbook(io.BytesIO(data), data_only=values) for values in (True, False))
    visible = (sheet for sheet in shown.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: _rows(sheet, typed[sheet.title]) for sheet in visible}


def _rows(shown: Worksheet, typed: Worksheet) -> list[Row]:
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    links: dict[int, list[tuple[int, str]]] = defaultdict(list)
    # Only the cells that exist: one stray format in a far corner makes `iter_rows` walk billions.
    for cell in list(typed._cells.values()):
        if cell.value is not None:
            link = _link(cell)
            texts[cell.row][cell.column] = _text(shown.cell(cell.row, cell.column)) or link  # type: ignore[arg-type]
            links[cell.row] += [(cell.column - 1, link)] if link else []
    last_line = max(texts, default=0)
    for merged in typed.merged_cells.ranges:
        if text := texts.get(merged.min_row, {}).get(merged.min_col):
            for line in range(merged.min_row + 1, min(merged.max_row, last_line) + 1):
                if line in texts:
                    texts[line][merged.min_col] = text
    rows = (
        Row(line, tuple(cells.get(column, "") for column in range(1, max(cells) + 1)), tuple(links[line]))
        for line, cells in sorted(texts.items())
    )
    return [row for row in rows if not is_blank(row)]


def _link(cell: Cell) -> str:
    if cell.hyperlink and cell.hyperlink.target:
        return cell.hyperlink.target + (f"#{cell.hyperlink.location}" if cell.hyperlink.location else "")
    formula = _HYPERLINK.match(str(cell.value)) if cell.data_type == "f" else None
    return formula[1] if formula else ""


def _text(cell: Cell) -> str:
    match cell.value:
        case None:
            return ""
        case bool(value):
            return str(value).upper()
        case datetime.datetime() as moment:
            return moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
        case int(number) | float(number):
            return _number(number, cell.number_format)
        case value:
            return unescape(str(value))


def _number(number: float, number_format: str) -> str:
    """Return it with the zeros, decimals and percent sign that the cell shows, or else with Excel's 15 digits."""
    shape = _PLAIN_NUMBER.fullmatch(number_format.partition(";")[0])
    if not shape:
        return str(int(number)) if number == int(number) else f"{number:.15g}"
    decimals, grouping = len(shape["decimals"] or ""), "," * ("," in shape["whole"])
    width = shape["whole"].count("0") + (decimals + 1 if decimals else 0)
    return format(number, f"0{width}{grouping}.{decimals}{shape['percent'] or 'f'}")
