"""Changing some cells of an XLSX file, and nothing else.

openpyxl can't do this: it loses shapes, threaded comments, pictures in cells, and much of each chart. So we edit the
sheet's XML, and copy the file's other parts as they are. No row or column ever moves, so every reference stays right.
"""

import io
import posixpath
import re
import zipfile
from copy import deepcopy
from datetime import date
from itertools import count, takewhile
from math import ceil
from typing import NamedTuple
from urllib.parse import quote, unquote

from lxml import etree
from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.cell import column_index_from_string, get_column_letter, range_boundaries
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from extraction.document.elements import Element
from extraction.document.office import attribute, part, relations, tag_of
from extraction.document.workbooks.rows import shown_width
from extraction.document.workbooks.xlsx import YES, is_from_1904, main_part, number_formats

_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_IN_URLS = "%/:?#@!$&'()*+,;=~"
_SHORT_DATE = "14"  # the built-in format, which follows the user's region
_WIDTH, _LINE_POINTS, _MOST_LINES = 9, 15, 8  # a plain column, a line of text, and the tallest row that we make
_LAST_LINE, _LAST_COLUMN = 1_048_576, 16_384
# Excel calls a sheet damaged unless its links come before these.
_AFTER_LINKS = (
    *("printOptions", "pageMargins", "pageSetup", "headerFooter", "rowBreaks", "colBreaks", "customProperties"),
    *("cellWatches", "ignoredErrors", "smartTags", "drawing", "legacyDrawing", "legacyDrawingHF", "drawingHF"),
    *("picture", "oleObjects", "controls", "AlternateContent", "webPublishItems", "tableParts", "extLst"),
)


class Area(NamedTuple):
    """A range of cells. Lines count from 1 and columns from 0, as in a `Row`."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, element: Element) -> "Area":
        left, top, right, bottom = range_boundaries(element.get("ref", ""))
        return cls((left or 1) - 1, top or 1, (right or _LAST_COLUMN) - 1, bottom or _LAST_LINE)

    def has(self, line: int, column: int) -> bool:
        return self.top <= line <= self.bottom and self.left <= column <= self.right

    def overlaps(self, other: "Area") -> bool:
        corner = max(self.top, other.top), max(self.left, other.left)
        return self.has(*corner) and other.has(*corner)

    def joined(self, other: "Area") -> "Area":
        """Return this area, grown down and to the right as far as the other one reaches."""
        return self._replace(right=max(self.right, other.right), bottom=max(self.bottom, other.bottom))

    @property
    def ref(self) -> str:
        return f"{_ref(self.top, self.left)}:{_ref(self.bottom, self.right)}"


def _ref(line: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{line}"


def _child(parent: Element, tag: str, position: int | None = None, **attributes: str) -> Element:
    """Add an element in its parent's namespace, which differs in strict files."""
    child = parent.makeelement(f"{{{etree.QName(parent).namespace}}}{tag}", attributes)
    parent.insert(len(parent) if position is None else position, child)
    return child


class SheetEditor:
    """One sheet of a workbook. A damaged file may raise any error."""

    def __init__(self, body: bytes, sheet_name: str) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(body))
        self._edited: dict[str, Element] = {}
        self._main = main_part(self._archive)
        book, related = part(self._archive, self._main), relations(self._archive, self._main)
        [listed] = (each for each in book.iterfind("{*}sheets/{*}sheet") if each.get("name") == sheet_name)
        self._name = related[attribute(listed, "id")].target
        self._id_key = next(str(key) for key in listed.attrib if str(key).endswith("}id"))
        self._styles = dict(related.values()).get("styles", "")
        self._formats = number_formats(styles := part(self._archive, self._styles))
        looks = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        self._wrapping = {str(n) for n, look in looks if any(each.get("wrapText") in YES for each in look)}
        self._date_styles: dict[str, str] = {}
        self._epoch = CALENDAR_MAC_1904 if is_from_1904(book) else CALENDAR_WINDOWS_1900
        self._sheet = self._part(self._name)
        [self._data] = self._sheet.iterfind("{*}sheetData")
        self._rows: dict[int, Element] = {}
        self._cells: dict[tuple[int, int], Element] = {}
        self._index()
        self._related = relations(self._archive, self._name)
        self._links = {each.get("ref"): each for each in self._sheet.iterfind("{*}hyperlinks/{*}hyperlink")}
        self._merged = list(map(Area.of, self._sheet.iterfind("{*}mergeCells/{*}mergeCell")))
        self._arrays = [Area.of(each) for each in self._data.iter("{*}f") if each.get("t") in ("array", "dataTable")]
        self._headings: dict[int, str] = {}  # those that were added
        self.is_changed = False

    def _index(self) -> None:
        """Find the rows and cells, and give a position to those that a program left without one."""
        line = 0
        for row in self._data.iterchildren("{*}row"):
            line, column = int(row.get("r") or line + 1), -1
            row.set("r", str(line))
            self._rows[line] = row
            for cell in row.iterchildren("{*}c"):
                letters = cell.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                cell.set("r", _ref(line, column))
                self._cells[line, column] = cell

    def _part(self, name: str) -> Element:
        """Return a part's root, which is saved with any changes."""
        if name not in self._edited:
            self._edited[name] = part(self._archive, name)
        return self._edited[name]

    @property
    def is_signed(self) -> bool:
        return any(name.startswith("_xmlsignatures/") for name in self._archive.namelist())

    def is_computed(self, line: int, column: int) -> bool:
        """Return whether the cell holds a formula, a formula's result or a picture."""
        cell = self._cells.get((line, column))
        is_own = cell is not None and (cell.find("{*}f") is not None or "vm" in cell.attrib)
        return is_own or any(area.has(line, column) for area in self._arrays)

    def is_writable(self, line: int, column: int) -> bool:
        return not self.is_computed(line, column) and not any(area.has(line, column) for area in self._merged)

    def is_blank(self, column: int) -> bool:
        return not any(len(cell) for (_, each), cell in self._cells.items() if each == column)

    def write(self, line: int, column: int, value: str | date) -> None:
        """Replace a cell's value and its link, and keep its look. A text stays text, even if it is like a formula."""
        cell = self._cell(line, column)
        cell[:] = []
        cell.attrib.pop("t", "")
        if isinstance(value, date):
            cell.set("s", self._date_style(cell.get("s", "0")))
            _child(cell, "v").text = str((value - self._epoch.date()).days)
        elif value:
            cell.set("t", "inlineStr")
            text = _child(_child(cell, "is"), "t")
            text.set(_XML_SPACE, "preserve")
            text.text = _LIKE_AN_ESCAPE.sub("_x005F_", value)
            if cell.get("s") in self._wrapping:
                self._make_room(self._rows[line], column, value)
        self._unlink(_ref(line, column))
        self.is_changed = True

    def _make_room(self, row: Element, column: int, text: str) -> None:
        """Make the row tall enough for a wrapped text, unless the user has set its height. LibreOffice doesn't."""
        found = self._column(column)
        room = max(float(_WIDTH if found is None else found.get("width", _WIDTH)), 1)
        lines = min(sum(ceil(shown_width(each) / room) or 1 for each in text.splitlines()), _MOST_LINES)
        if row.get("customHeight") not in YES and lines * _LINE_POINTS > float(row.get("ht", _LINE_POINTS)):
            row.set("ht", str(lines * _LINE_POINTS))

    def add_heading(self, line: int, column: int, text: str, like: int, width: int) -> None:
        """Write a heading that looks like the one in the column `like`. Set the width, unless the user has."""
        self.write(line, column, text)
        self._headings[column] = text
        self._cell(line, column).set("s", self._cell(line, like).get("s", "0"))
        columns = self._sheet.find("{*}cols")
        if columns is not None and self._column(column) is None:
            before, number = sum(int(each.get("min", 0)) <= column for each in columns), str(column + 1)
            _child(columns, "col", before, min=number, max=number, width=str(width), customWidth="1")

    def _cell(self, line: int, column: int) -> Element:
        if line not in self._rows:
            self._rows[line] = _child(self._data, "row", sum(each < line for each in self._rows), r=str(line))
        if (line, column) not in self._cells:
            row = self._rows[line]
            row.attrib.pop("spans", "")
            before = sum((line, each) in self._cells for each in range(column))
            self._cells[line, column] = _child(row, "c", before, r=_ref(line, column), s=self._style_at(row, column))
        return self._cells[line, column]

    def _style_at(self, row: Element, column: int) -> str:
        """Return the style that an empty place shows: its row's, or else its column's."""
        if row.get("customFormat") in YES:
            return row.get("s", "0")
        return "0" if (found := self._column(column)) is None else found.get("style", "0")

    def _column(self, column: int) -> Element | None:
        columns = self._sheet.iterfind("{*}cols/{*}col")
        return next(
            (each for each in columns if int(each.get("min", 0)) <= column + 1 <= int(each.get("max", 0))), None
        )

    def _date_style(self, style: str) -> str:
        """Return the style if it shows a date, or else a copy of it that does."""
        if is_date_format(self._formats.get(style, "")):
            return style
        if style not in self._date_styles:
            [styles] = self._part(self._styles).iterfind("{*}cellXfs")
            styles.append(copy := deepcopy(styles[int(style)]))
            copy.attrib.update({"numFmtId": _SHORT_DATE, "applyNumberFormat": "1"})
            styles.set("count", str(len(styles)))
            self._date_styles[style] = str(len(styles) - 1)
        return self._date_styles[style]

    def links_elsewhere(self, line: int, column: int, url: str) -> bool:
        """Return whether the cell came with a link to another page than this URL's."""
        link = self._links.get(_ref(line, column))
        relation = None if link is None else self._related.get(link.get(self._id_key, ""))
        return relation is not None and len({unquote(each.partition("#")[0]) for each in (relation.target, url)}) > 1

    def link(self, line: int, column: int, url: str) -> None:
        """Make the cell a link to the URL."""
        self._unlink(ref := _ref(line, column))
        if (links := self._sheet.find("{*}hyperlinks")) is None:
            later = (n for n, each in enumerate(self._sheet) if tag_of(each) in _AFTER_LINKS)
            links = _child(
                self._sheet, "hyperlinks", next((n for n in later if n > self._sheet.index(self._data)), None)
            )
        related, kind = self._relations(), f"{etree.QName(self._id_key).namespace}/hyperlink"
        taken = {*self._related, *(each.get("Id") for each in related)}
        key = next(key for n in range(len(taken) + 1) if (key := f"rId{n + 1}") not in taken)
        _child(related, "Relationship", Id=key, Type=kind, Target=quote(url, _IN_URLS), TargetMode="External")
        self._links[ref] = _child(links, "hyperlink", None, ref=ref, **{self._id_key: key})
        self.is_changed = True

    def _relations(self) -> Element:
        folder, file = posixpath.split(self._name)
        name = posixpath.join(folder, "_rels", f"{file}.rels")
        if name not in self._archive.NameToInfo and name not in self._edited:
            self._edited[name] = etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        return self._part(name)

    def _unlink(self, ref: str) -> None:
        if (link := self._links.pop(ref, None)) is None:
            return
        [links], key = self._sheet.iterfind("{*}hyperlinks"), link.get(self._id_key)
        links.remove(link)
        if key and not any(each.get(self._id_key) == key for each in links):
            self._relations()[:] = [each for each in self._relations() if each.get("Id") != key]
        if not len(links):
            self._sheet.remove(links)

    def extend(self, wanted: Area) -> None:
        """Make the filter or the Excel table at this area's corner cover it, so that sorting keeps its rows whole."""
        tables = [self._part(target) for kind, target in self._related.values() if kind == "table"]
        for each in self._sheet.iterfind("{*}autoFilter"):
            _grow(each, wanted)
        for table in (each for each in tables if Area.of(each).has(wanted.top, wanted.left)):
            old, others = Area.of(table), (Area.of(each) for each in tables if each is not table)
            if table.get("totalsRowCount", "0") != "0" or any(area.overlaps(old.joined(wanted)) for area in others):
                continue
            [columns] = table.iterfind("{*}tableColumns")
            added = list(takewhile(self._headings.__contains__, count(old.right + 1)))  # the user's own stay outside
            for column in added:
                number = max(int(each.get("id", 0)) for each in columns) + 1
                _child(columns, "tableColumn", id=str(number), name=self._headings[column])
            columns.set("count", str(len(columns)))
            for each in (table, *table.iterfind("{*}autoFilter")):
                _grow(each, wanted._replace(right=old.right + len(added)))

    def saved(self) -> bytes:
        """Return the workbook's bytes. The spreadsheet is asked to compute its formulas again when it opens them."""
        lines, columns = zip(*self._cells, strict=True)
        for each in self._sheet.iterfind("{*}dimension"):
            each.set("ref", Area(0, 1, max(columns), max(lines)).ref)
        for each in self._part(self._main).iterfind("{*}calcPr"):
            each.set("fullCalcOnLoad", "1")
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in dict.fromkeys((*self._archive.namelist(), *self._edited)):
                archive.writestr(name, _xml(self._edited[name]) if name in self._edited else self._archive.read(name))
        return file.getvalue()


def _grow(element: Element, wanted: Area) -> None:
    if (old := Area.of(element)).has(wanted.top, wanted.left):
        element.set("ref", old.joined(wanted).ref)


def _xml(root: Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
