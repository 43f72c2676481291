"""Importing an export that the user has edited in a spreadsheet."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from pathlib import Path

from extraction.messages import Message, message
from extraction.people.person import Person
from extraction.people.shortlist import WHAT_CHANGED
from extraction.text.names import name_key
from extraction.text.normalising import plain, squeeze, visible
from storage.db.store import Store
from storage.errors import UserError
from storage.files import bytes_of
from storage.paths import resolved
from storage.people.columns import DOUBT, EXPORT_ID, FIELD_OF_COLUMN, NOT_READ, PERSONAL_NOTE, Row, row_of
from storage.people.people import called
from storage.review.reviews import ReviewSession, review_session, undoable
from storage.sheets.baselines import Baselines, Exports, RowBaseline, refused_in
from storage.sheets.exports import is_known, remember_file
from storage.sheets.garbled_cells import is_error, is_garbled, is_unicode
from storage.sheets.imported_rows import Cell, Place, SheetRow, across_tabs
from storage.sheets.moved_cells import first_move
from storage.sheets.verdicts import is_verdict

_TOTALS = ("total", "totals", "sum", "count", "合计", "总计", "共计")
_NOT_CORRECTABLE = ("other_emails", "title_raw", "recruiting_year", PERSONAL_NOTE)
IGNORED = (*NOT_READ, WHAT_CHANGED)
_DATES = ("first_seen", "last_seen")
# A date, in any form in which a spreadsheet may save it.
_DATE = re.compile(
    r"(?i)(?:[\d\s/.,:年月日#-]|(?<=\d)T|[ap]m|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]*+)*+"
)
_CHARACTERS_SHOWN = 60


class Refusal(StrEnum):
    """Why a cell that differs from the database was not taken."""

    DAMAGED = "damaged"
    ERROR = "error"  # such as #N/A, or a formula with no saved result
    OVERTAKEN = "overtaken"  # the user has changed the same value elsewhere since the export
    OTHER_COPY = "other_copy"  # it may be an edit, or may only be older than another copy's
    READ_ONLY = "read_only"
    OUTSIDE = "outside"  # of the table


@dataclass
class Imported:
    corrected: int = 0
    noted: int = 0
    added: int = 0
    refused: dict[Refusal, list[Cell]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_whole(self) -> bool:
        """Whether the import lost no edit: no cell was garbled, had an error value, or was changed elsewhere."""
        return self.refused.keys().isdisjoint((Refusal.DAMAGED, Refusal.ERROR, Refusal.OVERTAKEN))


def import_rows(
    store: Store, file: Path, rows: Sequence[SheetRow], outside: Sequence[Cell], by: str, is_all: bool = True
) -> Imported:
    """Import the rows. One invalid or moved value stops the whole import. A deleted row changes nothing.

    Unless the rows and the words `outside` them are all that the file has, no export will replace it.
    """
    file = resolved(file)
    body = bytes_of(file) or b""
    with review_session(store, by) as session:
        exports = Exports(store)
        rows = across_tabs(rows, lambda cells: exports.row(cells) or _current(session, cells["id"]))
        baselines = Baselines(store, exports, file, [row.cells for row in rows], is_known(store, body))
        _refuse_moved(file, rows, session, baselines)
        importer = _Importer(session, baselines, is_unicode(body))
        for row in rows:
            try:
                importer.take(row)
            except UserError as error:
                raise _refused(file, row.place, error.message) from error
        baselines.save()
        refused = importer.imported.refused
        if outside := [cell for cell in outside if not is_verdict(store, cell.text)]:
            refused[Refusal.OUTSIDE] += outside
        # A refused edit exists only in the file, so the next export must not overwrite it.
        if is_all and importer.imported.is_whole:
            remember_file(store, body, partly=Refusal.OUTSIDE in refused or Refusal.READ_ONLY in refused)
    return importer.imported


def _refused(file: Path, place: Place, why: Message) -> UserError:
    return UserError(message("import.refused", file=file.name, place=place.named, why=why))


def _current(session: ReviewSession, any_id: str) -> Row:
    return row_of(person) if (person := session.with_id(any_id)) else {}


def _refuse_moved(file: Path, rows: Sequence[SheetRow], session: ReviewSession, baselines: Baselines) -> None:
    known = [row for row in rows if session.with_id(row.cells["id"])]
    before = [
        baselines.of(row.cells, row.cells["id"], partial(_current, session, row.cells["id"])).before for row in known
    ]
    if not (move := first_move(before, [row.cells for row in known], baselines.in_export_order)):
        return
    row = known[move.target]
    text = plain(row.cells[move.column])[:_CHARACTERS_SHOWN]
    if move.column == "name":
        raise _refused(file, row.place, message("import.names_moved", text=text, name=before[move.target]["name"]))
    why = message("import.moved", text=text, column=move.column, name=before[move.source]["name"])
    raise _refused(file, row.place, why)


class _Importer:
    def __init__(self, session: ReviewSession, baselines: Baselines, in_unicode: bool) -> None:
        self._session, self._baselines, self._in_unicode = session, baselines, in_unicode
        self._by_name = {(name_key(p.name), email): p for p in session.people.values() for email in ("", *p.emails)}
        self._met: dict[str, Row] = {}
        self.imported = Imported()

    def take(self, sheet_row: SheetRow) -> None:
        place, row = sheet_row.place, self._without_errors(sheet_row)
        if not (person := self._with_id(given) if (given := sheet_row.cells["id"]) else self._without_id(place, row)):
            return
        key, current = given or person.id, row_of(person)
        if self._met.setdefault(key, row) != row:
            raise UserError(message("import.id_twice", name=person.name))
        baseline, taken = self._baselines.of(row, key, lambda: current), Row()
        for column, text in row.items():
            if text == baseline.before.get(column) == current.get(column) or not (text or given):
                continue
            if refusal := self._refusal(person, column, text, current.get(column, ""), baseline):
                self.imported.refused[refusal].append(Cell(place, column, text))
            elif column not in (*IGNORED, *_NOT_CORRECTABLE) and plain(text) != plain(baseline.before.get(column, "")):
                taken[column] = text
        self._refuse_anothers_name(person, taken.get("name", ""))
        self._store(person, {c: text for c, text in taken.items() if plain(text) != plain(current.get(c, ""))})
        self._baselines.note_taken(row, key, taken)

    def _without_errors(self, row: SheetRow) -> Row:
        errors = {c: text for c, text in row.cells.items() if c not in _DATES and is_error(text)} | dict(row.unsaved)
        if "id" in row.unsaved:
            raise UserError(message("import.unknown_id", id=errors["id"]))
        for column, text in errors.items():
            self.imported.refused[Refusal.ERROR].append(Cell(row.place, column, text))
        return {column: text for column, text in row.cells.items() if column not in errors}

    def _with_id(self, given: str) -> Person:
        if person := self._session.with_id(given):
            return person
        raise UserError(message("import.unknown_id", id=given))

    def _without_id(self, place: Place, row: Row) -> Person | None:
        """Return the person whom the row names, and add them if they are new. Skip totals and rows with no name."""
        name = row.get("name", "")
        if squeeze(name) in _TOTALS or not name:
            if words := "  ".join(filter(None, row.values())):
                self.imported.refused[Refusal.OUTSIDE].append(Cell(place, "", words))
            return None
        if is_garbled(name, "", self._in_unicode):
            self.imported.refused[Refusal.DAMAGED].append(Cell(place, "name", name))
            return None
        if (key := (name_key(name), row.get("email", ""))) not in self._by_name:
            whole = {column: text for column, text in row.items() if not is_garbled(text, "", self._in_unicode)}
            values = {field: whole[column] for column, field in FIELD_OF_COLUMN.items() if whole.get(column)}
            self._by_name[key] = self._session.add(values, row.get("source_url"))
            self.imported.added += 1
        return self._by_name[key]

    def _refusal(self, person: Person, column: str, text: str, current: str, baseline: RowBaseline) -> Refusal | None:
        before = baseline.before.get(column, "")
        if column in IGNORED:
            return Refusal.READ_ONLY if self._is_typed_over(column, text, baseline) else None
        if plain(text) == plain(current):
            return None
        if (earlier := refused_in(baseline.before).get(column)) and plain(text) == plain(earlier[0]):
            return Refusal(earlier[1])
        is_users = FIELD_OF_COLUMN.get(column) in person.page_values or column in person.own_columns
        if plain(text) == plain(before):
            return Refusal.OTHER_COPY if is_users and baseline.elsewhere(column, current) else None
        if is_garbled(text, before, self._in_unicode) or self._is_lost_header(column, baseline):
            return Refusal.DAMAGED
        # The text may be a page's old value from another export, so don't store it as a correction.
        if baseline.elsewhere(column, text, in_any_export=not is_users):
            return Refusal.OTHER_COPY
        if column in _NOT_CORRECTABLE:
            return Refusal.READ_ONLY
        is_overtaken = is_users and plain(current) != plain(before) and not baseline.elsewhere(column, current)
        return Refusal.OVERTAKEN if is_overtaken and baseline.before.get("id") else None

    def _refuse_anothers_name(self, person: Person, name: str) -> None:
        """Stop the import if the name is someone else's, since the row's other edits may be meant for them too."""
        if not name or name_key(name) in map(name_key, (person.name, person.listed_name)):
            return
        if any(not other.rejected for other in called(self._session.people.values(), name)):
            raise UserError(message("import.anothers_name", text=plain(name), name=person.name))

    def _is_typed_over(self, column: str, text: str, baseline: RowBaseline) -> bool:
        """Return whether the user typed in a column that imports ignore. Old exports stored only some of these."""
        if column in _DATES:
            return not _DATE.fullmatch(text)
        if column in ("id", EXPORT_ID) or not text or (column not in baseline.before and column != DOUBT):
            return False
        before = baseline.before.get(column, "")
        return plain(text) != plain(before) and not is_garbled(text, before, self._in_unicode)

    def _is_lost_header(self, column: str, baseline: RowBaseline) -> bool:
        known = ("", *baseline.before)
        return column not in known and any(is_garbled(column, each, self._in_unicode) for each in known)

    def _store(self, person: Person, edits: Row) -> None:
        changes = {FIELD_OF_COLUMN[column]: text for column, text in edits.items() if column in FIELD_OF_COLUMN}
        # Typing the page's value again undoes the correction.
        undone = [f for f in undoable(person) if f in changes and plain(changes[f]) == plain(person.page_values[f])]
        if undone:
            self._session.undo(person, undone)
        if corrections := {field: text for field, text in changes.items() if field not in undone}:
            self._session.edit(person, corrections, shown=())
        if own := {c: visible(text) for c, text in edits.items() if c not in FIELD_OF_COLUMN}:
            self._session.note(person, own)
        self.imported.corrected += bool(changes)
        self.imported.noted += bool(own)
