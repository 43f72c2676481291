"""Reading an export that the user has edited: the rows of its tables, and the text outside them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extraction.document.workbooks.rows import Row
from extraction.messages import message, term
from extraction.people.shortlist import column_name, same_form
from extraction.text.normalising import plain, visible
from scraper.catalogue import entries
from scraper.inputs.headers import Table, header_key, table_in
from scraper.inputs.tables import read_tabs
from scraper.output.chinese_sheets import chinese_headings, style_of
from storage.errors import UserError
from storage.people.columns import COLUMNS, DOUBT, EXPORT_ID, STATUS_COLUMNS
from storage.sheets.formats import JSON_FORMATS, unguarded
from storage.sheets.imported_rows import Cell, Place, SheetRow
from storage.sheets.imports import Refusal

_OURS = {header_key(column): column for column in (*COLUMNS, *STATUS_COLUMNS, EXPORT_ID, DOUBT)}
PERSON_ID = re.compile(r"p[0-9a-f]{16}")


class EditedSheet(NamedTuple):
    rows: list[SheetRow]
    outside: list[Cell]


def read_edited(file: Path) -> EditedSheet:
    """Read the main table, and any other visible tab that has people's ids."""
    if file.suffix.lower() in JSON_FORMATS:
        raise UserError(message("import.json_lines", file=file))
    keys = header_keys()
    tabs = [tab._replace(rows=[row for row in tab.rows if not _is_legend(row)]) for tab in read_tabs(file, keys)]
    tables = [None if tab.is_hidden else table_in(tab.rows, keys) for tab in tabs]
    main = max(filter(id_column, filter(None, tables)), key=lambda table: table.known, default=None)
    if not main and any(tab.rows and "??" in tab.rows[0].cells for tab in tabs):
        raise UserError(message("import.headers_lost", file=file, why=term(Refusal.DAMAGED)))
    if not main:
        raise UserError(message("import.no_ids", file=file))
    sheet = EditedSheet([], [])
    for tab, table in zip(tabs, tables, strict=True):
        if table and (table.header.cells == main.header.cells or any(_has_id(row, table) for row in tab.rows)):
            _read_table(file, "" if table is main else tab.name, table, sheet)
        else:
            sheet.outside.extend(_cells(tab.name, tab.rows))
    return sheet


def header_keys() -> set[str]:
    return set(map(header_key, (*COLUMNS, *chinese_headings())))


@cache
def _meanings() -> frozenset[str]:
    return frozenset(plain(text) for code, texts in entries().items() if code.startswith("column.") for text in texts)


def _is_legend(row: Row) -> bool:
    """Return whether the row is from our sheet that explains the columns."""
    return len(row.cells) == 2 and plain(row.cells[1]) in _meanings()


def id_column(table: Table) -> list[int]:
    style = style_of(table.header.cells)
    return [n for n, cell in enumerate(table.header.cells) if header_key(style.column(cell.strip())) == "id"][:1]


def _has_id(row: Row, table: Table) -> bool:
    return any(PERSON_ID.fullmatch(cell.strip()) for n in id_column(table) for cell in row.cells[n : n + 1])


def _read_table(file: Path, tab: str, table: Table, sheet: EditedSheet) -> None:
    style, columns = style_of(table.header.cells), column_names(file, table.header)
    sheet.outside.extend(_cells(tab, [row for row in table.above if not _has_id(row, table)]))
    for row in (*(row for row in table.above if _has_id(row, table)), *table.below):
        place = Place(tab, row.line)
        if any(map(str.strip, row.cells[len(columns) :])):
            raise UserError(message("import.extra_cells", file=file, place=place.named))
        texts = {
            column: same_form(column, unguarded(text.strip())) for column, text in zip(columns, row.cells, strict=False)
        }
        unsaved = {columns[n]: formula for n, formula in row.unsaved if n < len(columns)}
        cells = {column: style.our_value(column, text) for column, text in texts.items() if column}
        sheet.rows.append(SheetRow(place, cells, unsaved))
        sheet.outside.extend(Cell(place, "", text) for text in _not_in_columns(row, columns))


def _not_in_columns(row: Row, columns: Sequence[str]) -> Iterator[str]:
    """Yield the texts that have no header, and the links in the user's own columns."""
    yield from (text for column, text in zip(columns, row.cells, strict=False) if not column and text.strip())
    for number, url in row.links:
        is_users = number < len(columns) and columns[number] not in COLUMNS
        if is_users and url.removeprefix("mailto:").rpartition("://")[2].rstrip("/") not in row.cells[number]:
            yield url


def column_names(file: Path, header: Row) -> list[str]:
    """Return the name of each column: our own name for our columns, and the heading for the others."""
    style = style_of(header.cells)
    typed = [_OURS.get(header_key(cell)) or style.column(unguarded(visible(cell).strip())) for cell in header.cells]
    columns = [name if column_name(name) in typed else column_name(name) for name in typed]
    if twice := next((column for column in columns if column and columns.count(column) > 1), None):
        if "??" in twice:
            raise UserError(message("import.headers_lost", file=file, why=term(Refusal.DAMAGED)))
        raise UserError(message("import.column_twice", file=file, column=twice))
    return columns


def _cells(tab: str, rows: Sequence[Row]) -> Iterator[Cell]:
    for row in rows:
        texts = (*row.cells, *(formula for _, formula in row.unsaved))
        typed = (text for text in texts if text.strip() and plain(text) not in _meanings())
        yield Cell(Place(tab, row.line), "", "  ".join(typed))
