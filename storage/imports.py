"""Taking back an export that was edited in a spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from extraction.fields.names import name_key
from extraction.fields.text import plain, squeeze
from extraction.messages import message
from extraction.people.person import Person
from storage.errors import UserError
from storage.exports import exported_rows, remember_rows
from storage.files import hash_of
from storage.reviews import ReviewSession, review_session
from storage.sheets import COLUMNS, FIELD_OF_COLUMN, STATUS_COLUMNS, Row, row_of, unguarded
from storage.store import Store

# An empty `personal_note` wipes the user's notes in the mail tool, so that no export may have that column.
_NEVER_OWN = {*COLUMNS, *STATUS_COLUMNS, "personal_note", ""}
_TOTALS = ("total", "totals", "sum", "count", "合计", "总计", "共计")
_NOT_CORRECTABLE = ("other_emails", "title_raw", "recruiting_year", "personal_note", "")


@dataclass
class Imported:
    corrected: int = 0
    noted: int = 0
    added: int = 0
    ignored: Counter[str] = field(default_factory=Counter)  # edited cells that can't be taken, by column


def import_rows(store: Store, file: Path, rows: Sequence[tuple[int, Row]], by: str) -> Imported:
    """Take all of the rows, each with its line number, or none. A deleted row changes nothing."""
    file, imported, taken = file.resolve(), Imported(), dict[str, Row]()
    with review_session(store, by) as session:
        written = _written(store, file)
        by_name = {(name_key(p.name), email): p for p in session.people.values() for email in ("", *p.emails)}
        for line, cells in rows:
            row = {column: unguarded(text.strip()) for column, text in cells.items()}
            if not row.get("id") and _is_total(row):
                continue
            try:
                person = _person(session, by_name, row, imported)
                if taken.setdefault(person.id, row) != row:
                    raise UserError(message("import.id_twice", name=person.name))
                _take(session, person, row, _baseline(person, row, written[person.id]), imported)
            except UserError as error:
                raise UserError(message("import.refused", file=file.name, line=line, why=error.message)) from error
        # Edits that we couldn't take exist only in the file, so it must not pass for one that is safe to replace.
        remember_rows(store, str(file), "" if imported.ignored else hash_of(file) or "", taken)
    return imported


def _is_total(row: Row) -> bool:
    """A row that sums the sheet up, and so is nobody."""
    return squeeze(row.get("name", "")) in _TOTALS


def _person(session: ReviewSession, by_name: dict[tuple[str, str], Person], row: Row, imported: Imported) -> Person:
    if given := row.get("id"):
        if not (person := session.with_id(given)):
            raise UserError(message("import.unknown_id", id=given))
        return person
    key = (name_key(row.get("name", "")), row.get("email", ""))
    if key not in by_name:
        values = {field: row[column] for column, field in FIELD_OF_COLUMN.items() if row.get(column)}
        by_name[key] = session.add(values, row.get("source_url"))
        imported.added += 1
    return by_name[key]


def _written(store: Store, file: Path) -> dict[str, list[Row]]:
    """By id, each different row that the file may have begun with, newest first."""
    written: dict[str, list[Row]] = defaultdict(list)
    for rows in exported_rows(store, file):
        for person, row in rows.items():
            if row not in written[person]:
                written[person].append(row)
    return written


def _baseline(person: Person, row: Row, written: list[Row]) -> Row:
    """The row as it was before the user's edits: the exported one that is most like it."""
    return min(written or [row_of(person)], key=lambda before: len(_edits(row, before)))


def _edits(row: Row, before: Row) -> Row:
    return {column: text for column, text in row.items() if plain(text) != plain(before.get(column, ""))}


def _take(session: ReviewSession, person: Person, row: Row, before: Row, imported: Imported) -> None:
    edits = _edits(_edits(row, before), row_of(person))
    if not row.get("id"):
        edits = {column: text for column, text in edits.items() if text}
    if changes := {FIELD_OF_COLUMN[column]: text for column, text in edits.items() if column in FIELD_OF_COLUMN}:
        session.edit(person, changes, release=False)
        imported.corrected += 1
    if columns := {column: text for column, text in edits.items() if column not in _NEVER_OWN}:
        session.note(person, columns)
        imported.noted += 1
    imported.ignored.update(column for column in edits if column in _NOT_CORRECTABLE)
