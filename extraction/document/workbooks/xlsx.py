"""The sheets of an XLSX file, as rows of the text that people see in them.

openpyxl can't do this: it finds no sheets in a strict file, fails on styles that Excel accepts, and takes quadratic
time over links.
"""

import re
import zipfile
from collections.abc import Mapping

from openpyxl.utils.cell import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.utils.escape import unescape

from extraction.document.elements import Element
from extraction.document.office import Relation, attribute, part, relations, streamed, tag_of
from extraction.document.workbooks.cell_formats import FORMATS, moment_text, number_text
from extraction.document.workbooks.rows import Grid, Tab

_MAIN = re.compile(r"xl/workbook\d*\.xml")
_HYPERLINK = re.compile(r'(?i)\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]')
YES = ("1", "true")


def xlsx_tabs(archive: zipfile.ZipFile) -> list[Tab]:
    """Return every sheet of cells, hidden ones too. A damaged file may raise any error."""
    main = main_part(archive)
    root, related = part(archive, main), relations(archive, main)
    book = _Workbook(archive, root, dict(related.values()))
    sheets = ((sheet, related[attribute(sheet, "id")]) for sheet in root.iterfind("{*}sheets/{*}sheet"))
    return [
        Tab(sheet.get("name", ""), book.grid(target).rows(), sheet.get("state", "visible") != "visible")
        for sheet, (kind, target) in sheets
        if kind == "worksheet"
    ]


def main_part(archive: zipfile.ZipFile) -> str:
    [main, *_] = filter(_MAIN.fullmatch, archive.namelist())
    return main


def is_from_1904(workbook: Element) -> bool:
    """Return whether the workbook counts its days from 1904, as old Macs did."""
    return any(each.get("date1904") in YES for each in workbook.iterfind("{*}workbookPr"))


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile, root: Element, parts: Mapping[str, str]) -> None:
        self._archive = archive
        strings = parts.get("sharedStrings", "")
        self._strings = list(map(_string, streamed(archive, strings, "si"))) if strings in archive.NameToInfo else []
        self._formats = number_formats(part(archive, parts.get("styles", "")))
        self._from_1904 = is_from_1904(root)
        # A program that can't calculate sets this, and saves nothing or 0 as each formula's result.
        self._is_uncalculated = any(each.get("fullCalcOnLoad") in YES for each in root.iterfind("{*}calcPr"))

    def grid(self, name: str) -> Grid:
        grid, line, related = Grid(), 0, relations(self._archive, name)
        for element in streamed(self._archive, name, "row", "mergeCell", "hyperlink"):
            if tag_of(element) == "row":
                line = int(element.get("r") or line + 1)
                self._read_row(element, line, grid)
                continue
            left, top, _, bottom = range_boundaries(element.get("ref", ""))
            lines, column = range(top or 1, min(bottom or line, line) + 1), (left or 1) - 1
            if tag_of(element) == "mergeCell" and lines:
                grid.merge(lines, column)
            elif url := _link(element, related):
                grid.link(lines, column, url)
        return grid

    def _read_row(self, row: Element, line: int, grid: Grid) -> None:
        column = -1
        for cell in row.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            inside = {tag_of(each): each for each in cell}
            text = _string(inside["is"]) if "is" in inside else self._text(cell, inside.get("v"))
            if "f" in inside:
                formula, is_text = inside["f"].text or "", cell.get("t") == "str" and "v" in inside
                has_result = is_text or (text and not (self._is_uncalculated and inside["v"].text == "0"))
                if link := _HYPERLINK.match(formula):
                    grid.links[line][column], text = link[1], text if has_result and text else link[1]
                elif not has_result:
                    grid.unsaved[line][column], text = f"={formula}", ""
            if text or "f" in inside:
                grid.texts[line][column] = text

    def _text(self, cell: Element, value: Element | None) -> str:
        if value is None or not value.text:
            return ""
        match cell.get("t", "n"):
            case "s":
                return self._strings[int(value.text)]
            case "n":
                return number_text(float(value.text), self._formats.get(cell.get("s", "0"), ""), self._from_1904)
            case "b":
                return str(value.text in YES).upper()
            case "d":
                return moment_text(from_ISO8601(value.text))
            case _:
                return unescape(value.text)


def _string(holder: Element) -> str:
    """Return a cell's text, without the reading aids that Japanese Excel stores beside it."""
    runs = (each if tag_of(each) == "t" else each.find("{*}t") for each in holder.iterchildren("{*}t", "{*}r"))
    return unescape("".join(run.text or "" for run in runs if run is not None))


def number_formats(styles: Element) -> dict[str, str]:
    """Return each cell style's number format, by the style's number."""
    own = {int(each.get("numFmtId", 0)): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    formats, used = FORMATS | own, styles.iterfind("{*}cellXfs/{*}xf")
    return {str(number): formats.get(int(style.get("numFmtId", 0)), "") for number, style in enumerate(used)}


def _link(element: Element, related: Mapping[str, Relation]) -> str:
    relation, location = related.get(attribute(element, "id")), element.get("location")
    return relation.target + (f"#{location}" if location else "") if relation else ""
