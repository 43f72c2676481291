"""Reading a tracker, or starting one, and bringing it in step with the database."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from extraction.document.office import ZIP
from extraction.document.workbooks.editor import SheetEditor
from extraction.document.workbooks.reader import workbook_tabs
from extraction.document.workbooks.rows import Row, Tab
from extraction.messages import message
from extraction.people.shortlist import DAYS, WHAT_CHANGED
from scraper.catalogue import LANGUAGES, words
from scraper.inputs.edited_sheets import PERSON_ID, column_names, header_keys, id_column
from scraper.inputs.headers import Table, header_key, table_in
from scraper.inputs.tables import read_tabs
from scraper.output.chinese_sheets import style_for, style_of
from storage.db.store import Store
from storage.errors import UserError, WrongUsage
from storage.files import bytes_of
from storage.paths import resolved
from storage.people.columns import EXPORT_ID, own_columns_of
from storage.people.people import everyone
from storage.reports.news import Timelines
from storage.sheets.baselines import last_written
from storage.sheets.imported_rows import Place, SheetRow
from storage.sheets.tracker import Tracked, synchronise
from storage.sheets.tracker_edits import Tracker
from storage.sheets.tracker_layout import blank_tracker


def track(store: Store, file: Path, by: str, language: str, news: Timelines | None = None) -> Tracked:
    """Take the file's edits in, and update it. A new file is in this `language`, and an old one keeps its own."""
    if file.suffix.lower() not in (".xlsx", ".xlsm"):
        raise WrongUsage(message("track.no_workbook", file=file))
    body = bytes_of(file := resolved(file))
    workbook = body or blank_tracker(style_for(language == "zh"))
    tabs = read_tabs(file, header_keys()) if body else workbook_tabs(workbook)
    if not workbook.startswith(ZIP):
        raise UserError(message("track.no_workbook", file=file))
    return synchronise(store, file, body, _tracker(store, file, workbook, tabs), by, news or Timelines())


def _tracker(store: Store, file: Path, workbook: bytes, tabs: Sequence[Tab]) -> Tracker:
    tables = {tab.name: table for tab in tabs if (table := table_in(tab.rows, header_keys())) and _is_ours(table)}
    if not tables:
        raise UserError(message("track.no_table", file=file))
    # The user may have made a copy of the sheet.
    our_names = [words(message("track.sheet"), language) for language in LANGUAGES]
    name = max(tables, key=lambda name: (last_written(store, _export_ids(tables[name])), name in our_names))
    table, editor = tables[name], SheetEditor(workbook, name)
    if editor.is_signed:
        raise UserError(message("track.signed", file=file))
    header, rows = table.header, (*table.above, *table.below)
    headings = ("" if editor.is_computed(header.line, n) else text for n, text in enumerate(header.cells))
    columns = _respelled(store, column_names(file, header._replace(cells=tuple(headings))))
    style, read = style_of(header.cells), partial(_row, columns, table)
    people = [row for row in map(read, rows) if row.place.line > header.line or row.cells["id"]]
    columns += [""] * (max(len(row.cells) for row in (header, *rows)) - len(columns))
    return Tracker(editor, style, header.line, columns, people)


def _respelled(store: Store, columns: Sequence[str]) -> list[str]:
    """Return the columns with `Follow up` as `follow_up`, unless the user has a column of that name."""
    ours = {header_key(name): name for name in (*DAYS, WHAT_CHANGED) if name not in columns}
    theirs = own_columns_of(everyone(store))
    return [name if name in theirs else ours.pop(header_key(name), name) for name in columns]


def _is_ours(table: Table) -> bool:
    return bool(id_column(table)) and any(text.strip().lower() in ("name", "姓名") for text in table.header.cells)


def _export_ids(table: Table) -> set[str]:
    style = style_of(table.header.cells)
    places = [n for n, text in enumerate(table.header.cells) if style.column(text) == EXPORT_ID]
    return {row.cells[n] for row in table.below for n in places}


def _row(columns: Sequence[str], table: Table, row: Row) -> SheetRow:
    style, texts = style_of(table.header.cells), zip(columns, row.cells, strict=False)
    unsaved = {columns[n]: formula for n, formula in row.unsaved if n < len(columns)}
    cells = {name: style.our_value(name, text) for name, text in texts if name}
    found = PERSON_ID.fullmatch(cells["id"].strip())  # a title or a total may reach into this column
    return SheetRow(Place("", row.line), cells | {"id": found[0] if found else ""}, unsaved)
