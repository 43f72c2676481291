"""Keeping a tracker and the database in step. A tracker is a workbook with a row for each starred person."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from extraction.document.workbooks.editor import Area
from extraction.messages import Message, legible, message, term
from extraction.people.person import Person
from extraction.people.shortlist import DAYS, FOLLOW_UP, NOTE, STAR, STATUS, WHAT_CHANGED, day_in, is_due, is_starred
from extraction.text.normalising import plain
from storage.db.store import Store, new_id
from storage.errors import UserError
from storage.files import bytes_of, replace_file
from storage.people.columns import EXPORT_ID, Row, own_columns_of
from storage.people.people import everyone
from storage.reports.news import Timelines
from storage.sheets.baselines import OFFERED, REFUSED, Rows, remember_rows
from storage.sheets.exports import log_export, refuse_published
from storage.sheets.formats import LINKS
from storage.sheets.imported_rows import Cell, Place, SheetRow
from storage.sheets.imports import Imported, Refusal
from storage.sheets.tracker_edits import Line, Tracker, by_each_id, take_edits
from storage.sheets.tracker_layout import WIDTHS
from storage.sheets.tracker_rows import tracker_row
from storage.sheets.workbook_writer import fitted, linkable

_NEEDED = (STATUS, NOTE, *DAYS, WHAT_CHANGED, STAR)  # an export gets these when it is first tracked
_OWN_WIDTH = 16


class Unsettled(NamedTuple):
    """A cell that was neither taken nor replaced. `stored` is what the database has."""

    cell: Cell
    name: str
    stored: str
    why: Message


@dataclass
class Tracked:
    imported: Imported
    strangers: Sequence[Cell]
    people: list[Person] = field(default_factory=list)  # the starred
    added: list[Person] = field(default_factory=list)
    changed: list[Person] = field(default_factory=list)  # the starred whose `what_changed` has a new text
    unsettled: list[Unsettled] = field(default_factory=list)
    no_dates: list[Cell] = field(default_factory=list)

    @property
    def due(self) -> list[Person]:
        return list(filter(is_due, self.people))


def synchronise(store: Store, file: Path, body: bytes | None, tracker: Tracker, by: str, news: Timelines) -> Tracked:
    """Import the tracker's edits and update it, or do neither. `body` is the file as it was read, if it exists."""
    refuse_published(store, file)
    everyone(store)  # the slow part, done before the lock is taken
    with store.transaction():
        lines, strangers, imported = take_edits(store, file, tracker, by)
        writer = _Writer(store, tracker, news, Tracked(imported, strangers))
        writer.update(lines)
        if not body or tracker.editor.is_changed:
            if bytes_of(file) != body:
                raise UserError(message("track.saved_meanwhile", file=file))
            saved = tracker.editor.saved()
            log_export(store, legible(file), saved, len(writer.tracked.people))
            replace_file(file, saved)
    return writer.tracked


class _Writer:
    def __init__(self, store: Store, tracker: Tracker, news: Timelines, tracked: Tracked) -> None:
        self._store, self._tracker, self._news, self.tracked = store, tracker, news, tracked
        self._editor, self._style, self._columns = tracker.editor, tracker.style, list(tracker.columns)
        self._words = tracker.style.words

    def update(self, lines: Sequence[Line]) -> None:
        people = everyone(self._store)
        known, self.tracked.people = by_each_id(people), list(filter(is_starred, people))
        present = {known[line.id].id for line in lines if line.id in known}
        self.tracked.added = [person for person in self.tracked.people if person.id not in present]
        offered = self._add_columns(lines)
        free = self._free_lines(max((line.number for line in lines), default=self._tracker.header_line))
        lines = [*lines, *(Line(row, {}, set(), p.id) for p, row in zip(self.tracked.added, free, strict=False))]
        rows = {
            line.id: self._update(line, known[line.id]) | {OFFERED: offered} if line.id in known else self._lost(line)
            for line in sorted(lines, key=lambda line: line.number)
        }
        if self._editor.is_changed or any(line.before != rows[line.id] for line in lines):
            self._stamp(lines, rows)

    def _add_columns(self, lines: Sequence[Line]) -> str:
        """Add the columns that the tracker has never had. Return all that it has had, as JSON."""
        had = {name for line in lines for name in json.loads(line.before.get(OFFERED, "[]"))}
        needed = (EXPORT_ID, *(name for name in (*_NEEDED, *own_columns_of(self.tracked.people)) if name not in had))
        for column in (name for name in dict.fromkeys(needed) if name not in self._columns):
            heading, like = fitted(self._style.heading(column)), self._columns.index("id")
            line = self._tracker.header_line
            place = next(n for n in count(like) if self._editor.is_blank(n) and self._editor.is_writable(line, n))
            self._editor.add_heading(line, place, heading, like, WIDTHS.get(column, _OWN_WIDTH))
            self._columns += [""] * (place + 1 - len(self._columns))
            self._columns[place] = column
        return json.dumps(sorted({*had, *_NEEDED, *self._columns}))

    def _free_lines(self, last: int) -> Iterator[SheetRow]:
        """Yield the empty rows after this line. They may have formulas that the user has filled down."""
        ours = [n for n, name in enumerate(self._columns) if name in WIDTHS and name != FOLLOW_UP]
        rows = {row.place.line: row for row in self._tracker.rows}
        for number in count(last + 1):
            cells = rows[number].cells if number in rows else {}
            filled = (n for n, name in enumerate(self._columns) if cells.get(name))
            is_empty = all(self._editor.is_computed(number, n) for n in filled)
            if is_empty and all(self._editor.is_writable(number, n) for n in ours):
                yield SheetRow(Place("", number), {})

    def _update(self, line: Line, person: Person) -> Row:
        """Write the person's values into their line, and return the row to remember."""
        values = tracker_row(self._store, person, self._news, self._words) | {"id": line.id}
        row = {name: values.get(name, "") for name in self._columns if name not in ("", EXPORT_ID)}
        refused = {}
        for column, value in row.items():
            text, place = line.row.cells.get(column, ""), self._columns.index(column)
            cell, refusal = Cell(line.row.place, column, text), line.refused.get(column)
            is_writable = self._editor.is_writable(line.number, place)
            if not line.is_ours(column):
                row[column] = ""
            elif column in line.row.unsaved:
                self._leave(cell._replace(text=line.row.unsaved[column]), person, value, Refusal.ERROR)
            elif plain(text) == plain(value):
                is_url = column in LINKS or not value
                if is_writable and is_url and self._editor.links_elsewhere(line.number, place, value):
                    self._write(line.number, column, value)  # the link stayed behind when its URL changed
            elif is_writable and not (refusal and text):
                self._write(line.number, column, value)
                if column == WHAT_CHANGED and value and is_starred(person):
                    self.tracked.changed.append(person)
            else:
                refused[column] = [text, refusal or Refusal.OVERTAKEN]
                if text or value:
                    self._leave(cell, person, value, refusal if is_writable else None)
            if column in DAYS and value and not day_in(value):
                self.tracked.no_dates.append(cell._replace(text=value))
        return row | {REFUSED: json.dumps(refused)}

    def _leave(self, cell: Cell, person: Person, stored: str, refusal: Refusal | None) -> None:
        match refusal:
            case None:
                why = message("track.not_writable")
            case Refusal.OVERTAKEN | Refusal.OTHER_COPY:
                why = message("track.two_values")
            case Refusal.DAMAGED:
                why = message("track.damaged")
            case _:
                why = term(refusal)
        self.tracked.unsettled.append(Unsettled(cell, person.name, stored, why))

    def _lost(self, line: Line) -> Row:
        """Mark the line of someone whose source was removed. Its edits wait until the source is back."""
        said = self._words(message("track.no_source"))
        if WHAT_CHANGED not in self._columns or not self._is_writable(line.number, WHAT_CHANGED):
            return line.before
        if line.row.cells.get(WHAT_CHANGED, "") == line.before.get(WHAT_CHANGED, "") != said:
            self._write(line.number, WHAT_CHANGED, said)
            return line.before | {WHAT_CHANGED: said}
        return line.before

    def _is_writable(self, number: int, column: str) -> bool:
        return self._editor.is_writable(number, self._columns.index(column))

    def _write(self, number: int, column: str, value: str) -> None:
        place, day = self._columns.index(column), day_in(value) if column in DAYS else None
        self._editor.write(number, place, day or self._style.value(column, value))
        if column in LINKS and (url := linkable(value)):
            self._editor.link(number, place, url)

    def _stamp(self, lines: Sequence[Line], rows: Rows) -> None:
        """Remember the rows under an id that no file has had, and write it into each of them."""
        sheet_id = f"t{new_id()[:10]}"
        remember_rows(self._store, sheet_id, rows)
        for line in lines:
            if self._is_writable(line.number, EXPORT_ID):
                self._write(line.number, EXPORT_ID, sheet_id)
        bottom, left = max(line.number for line in lines) if lines else 0, self._columns.index("id")
        right = [*self._columns, ""].index("", left) - 1
        self._editor.extend(Area(left, self._tracker.header_line, right, bottom))
