"""Taking back an export that was edited in a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from extraction.fields.names import name_key
from extraction.fields.text import plain, squeeze, visible
from extraction.messages import message
from extraction.people.person import Person
from storage.damage import is_damaged, is_unicode
from storage.errors import UserError
from storage.exports import is_known, remember_file
from storage.files import bytes_of
from storage.origins import Origins, RowOrigin
from storage.paths import resolved
from storage.reviews import ReviewSession, review_session, undoable
from storage.sheets import FIELD_OF_COLUMN, NOT_READ, PERSONAL_NOTE, Row, row_of, unguarded
from storage.store import Store

_TOTALS = ("total", "totals", "sum", "count", "合计", "总计", "共计")
_NOT_CORRECTABLE = ("other_emails", "title_raw", "recruiting_year", PERSONAL_NOTE, "")


class Refusal(StrEnum):
    """Why a cell that differs from the database was not taken."""

    DAMAGED = "damaged"
    OVERTAKEN = "overtaken"  # the user has changed the same value elsewhere since the export
    OTHER_COPY = "other_copy"  # it may be an edit, or may only be older than another copy's


class Cell(NamedTuple):
    line: int
    column: str
    text: str


@dataclass
class Imported:
    corrected: int = 0
    noted: int = 0
    added: int = 0
    ignored: Counter[str] = field(default_factory=Counter)  # edited cells that can't be taken, by column
    refused: dict[Refusal, list[Cell]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_whole(self) -> bool:
        """Whether no cell was refused that is, or may hide, an edit which could have been taken."""
        return Refusal.DAMAGED not in self.refused and Refusal.OVERTAKEN not in self.refused


def import_rows(store: Store, file: Path, rows: Sequence[tuple[int, Row]], by: str) -> Imported:
    """Take the rows, each with its line number. A value that is wrong stops them all. A deleted row changes nothing."""
    file = resolved(file)
    body = bytes_of(file) or b""
    read = [(line, {visible(column): unguarded(text.strip()) for column, text in row.items()}) for line, row in rows]
    with review_session(store, by) as session:
        origins = Origins(store, file, [row for _, row in read], is_known(store, body))
        importer = _Importer(session, origins, is_unicode(body))
        for line, row in read:
            try:
                importer.take(line, row)
            except UserError as error:
                raise UserError(message("import.refused", file=file.name, line=line, why=error.message)) from error
        origins.save()
        # Edits that we couldn't take exist only in the file, so it must not pass for one that is safe to replace.
        if importer.imported.is_whole and not importer.imported.ignored:
            remember_file(store, body)
    return importer.imported


class _Importer:
    def __init__(self, session: ReviewSession, origins: Origins, in_unicode: bool) -> None:
        self._session, self._origins, self._in_unicode = session, origins, in_unicode
        self._by_name = {(name_key(p.name), email): p for p in session.people.values() for email in ("", *p.emails)}
        self._met: dict[str, Row] = {}
        self.imported = Imported()

    def take(self, line: int, row: Row) -> None:
        if not (person := self._with_id(row["id"]) if row.get("id") else self._without_id(line, row)):
            return
        key, current = row.get("id") or person.id, row_of(person)
        if self._met.setdefault(key, row) != row:
            raise UserError(message("import.id_twice", name=person.name))
        origin, taken = self._origins.of(row, key, current), Row()
        for column, text in row.items():
            if column in NOT_READ or not (text or row.get("id")):
                continue
            if refusal := self._refusal(person, column, text, current.get(column, ""), origin):
                self.imported.refused[refusal].append(Cell(line, column, text))
            elif plain(text) != plain(origin.before.get(column, "")):
                taken[column] = text
        self._store(person, {c: text for c, text in taken.items() if plain(text) != plain(current.get(c, ""))})
        self._origins.note_taken(row, key, {c: text for c, text in taken.items() if c not in _NOT_CORRECTABLE})

    def _with_id(self, given: str) -> Person:
        if person := self._session.with_id(given):
            return person
        raise UserError(message("import.unknown_id", id=given))

    def _without_id(self, line: int, row: Row) -> Person | None:
        """Return whom the row names, added if they are new. A row that sums the sheet up is nobody."""
        name = row.get("name", "")
        if squeeze(name) in _TOTALS:
            return None
        if is_damaged(name, "", self._in_unicode):
            self.imported.refused[Refusal.DAMAGED].append(Cell(line, "name", name))
            return None
        if (key := (name_key(name), row.get("email", ""))) not in self._by_name:
            whole = {column: text for column, text in row.items() if not is_damaged(text, "", self._in_unicode)}
            values = {field: whole[column] for column, field in FIELD_OF_COLUMN.items() if whole.get(column)}
            self._by_name[key] = self._session.add(values, row.get("source_url"))
            self.imported.added += 1
        return self._by_name[key]

    def _refusal(self, person: Person, column: str, text: str, current: str, origin: RowOrigin) -> Refusal | None:
        before = origin.before.get(column, "")
        if plain(text) == plain(current):
            return None
        is_users = FIELD_OF_COLUMN.get(column) in person.page_values or column in person.own_columns
        if plain(text) == plain(before):
            return Refusal.OTHER_COPY if is_users and origin.elsewhere(column, current) else None
        if is_damaged(text, before, self._in_unicode) or self._is_lost_header(column, origin):
            return Refusal.DAMAGED
        # What a page once said must not become a lasting correction on a guess.
        if origin.elsewhere(column, text, in_any_export=not is_users):
            return Refusal.OTHER_COPY
        is_overtaken = is_users and plain(current) != plain(before) and not origin.elsewhere(column, current)
        return Refusal.OVERTAKEN if is_overtaken and origin.before.get("id") else None

    def _is_lost_header(self, column: str, origin: RowOrigin) -> bool:
        known = ("", *origin.before)
        return column not in known and any(is_damaged(column, each, self._in_unicode) for each in known)

    def _store(self, person: Person, edits: Row) -> None:
        changes = {FIELD_OF_COLUMN[column]: text for column, text in edits.items() if column in FIELD_OF_COLUMN}
        # A value that is the page's again follows the page again.
        undone = [f for f in undoable(person) if f in changes and plain(changes[f]) == plain(person.page_values[f])]
        if undone:
            self._session.undo(person, undone)
        if corrections := {field: text for field, text in changes.items() if field not in undone}:
            self._session.edit(person, corrections, shown=())
        if own := {c: visible(text) for c, text in edits.items() if c not in (*FIELD_OF_COLUMN, *_NOT_CORRECTABLE)}:
            self._session.note(person, own)
        self.imported.corrected += bool(changes)
        self.imported.noted += bool(own)
        self.imported.ignored.update(column for column in edits if column in _NOT_CORRECTABLE)
