"""Finding the user's edits in a tracker, and importing them.

A cell is an edit only if it differs from what we last left in it. So a cell that is merely old never undoes anything.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from extraction.document.workbooks.editor import SheetEditor
from extraction.messages import message
from extraction.people.person import Person
from extraction.people.shortlist import DAYS, STAR, STARRED, day_in, is_starred, same_form
from extraction.text.normalising import plain
from storage.db.store import Store
from storage.errors import UserError
from storage.people.columns import COLUMNS, EXPORT_ID, Row, row_of
from storage.people.people import called, everyone
from storage.sheets.baselines import Exports, refused_in
from storage.sheets.formats import Style
from storage.sheets.imported_rows import Cell, SheetRow
from storage.sheets.imports import IGNORED, Imported, Refusal, import_rows
from storage.sheets.tracker_layout import WIDTHS


class Tracker(NamedTuple):
    """A tracker's table. `columns` has our name for each heading, and "" where there is none."""

    editor: SheetEditor
    style: Style
    header_line: int
    columns: list[str]
    rows: Sequence[SheetRow]


@dataclass
class Line:
    """One row of the table. `before` is how we last left it, and `computed` has the columns with formulas."""

    row: SheetRow
    before: Row
    computed: set[str]
    id: str
    refused: dict[str, Refusal] = field(default_factory=dict)

    @property
    def number(self) -> int:
        return self.row.place.line

    def is_ours(self, column: str) -> bool:
        """Return whether we look after the cell. A formula in a column of the user's is theirs alone."""
        return column not in self.computed or column in (*WIDTHS, *COLUMNS)


class Edits(NamedTuple):
    """`strangers` are the rows that name nobody, several people, or someone who has another row."""

    lines: list[Line]
    strangers: list[Cell]
    imported: Imported


def by_each_id(people: Sequence[Person]) -> dict[str, Person]:
    return {each: person for person in people for each in (*person.other_ids, person.id)}


def take_edits(store: Store, file: Path, tracker: Tracker, by: str) -> Edits:
    """Import the edits, and return the rows that are someone's. A name that was typed in a new row gets a star."""
    people, exports = everyone(store), Exports(store)
    known, lines, strangers, edited = by_each_id(people), [], [], []
    present = {known[row.cells["id"]].id for row in tracker.rows if row.cells["id"] in known}
    for line in (_line(row, tracker, exports) for row in tracker.rows):
        name, is_typed = line.row.cells["name"], not line.id
        if is_typed and name and "name" not in line.computed:
            line.id = found if (found := _id_of(people, name)) not in present else ""
            present.add(line.id)
            strangers += [] if line.id else [Cell(line.row.place, "name", name)]
        if line.id in known:
            edits = _edits(line, known[line.id], is_typed)
            ids = {"id": line.id, EXPORT_ID: line.row.cells.get(EXPORT_ID, "")}
            edited.append(SheetRow(line.row.place, edits | ids))
        elif line.id and not line.before:
            why = message("import.unknown_id", id=line.id)
            raise UserError(message("import.refused", file=file.name, place=line.row.place.named, why=why))
        lines += [line] if line.id else []
    imported = import_rows(store, file, edited, [], by, is_all=False) if edited else Imported()
    numbered = {line.number: line for line in lines}
    for refusal, cells in imported.refused.items():
        for cell in cells:
            numbered[cell.place.line].refused[cell.column] = refusal
    return Edits(lines, strangers, imported)


def _line(row: SheetRow, tracker: Tracker, exports: Exports) -> Line:
    computed = {name for n, name in enumerate(tracker.columns) if tracker.editor.is_computed(row.place.line, n)}
    cells = {column: same_form(column, text) for column, text in row.cells.items()}
    cells |= {column: "" for column in computed if column in DAYS and not day_in(cells[column])}  # as for =D2+14
    return Line(row._replace(cells=cells), exports.row(cells), computed, cells["id"])


def _id_of(people: Sequence[Person], name: str) -> str:
    """Return the id of the one person with this name, or nothing."""
    found = called(people, name)
    found = [person for person in found if not person.gone] or found
    return found[0].id if len(found) == 1 else ""


def _edits(line: Line, person: Person, is_typed: bool) -> Row:
    """Return the cells to import, and note on the line those that can't be taken."""
    now, edits = row_of(person), Row()
    earlier = refused_in(line.before)
    for column, text in line.row.cells.items():
        if column in ("id", EXPORT_ID) or not line.is_ours(column) or (is_typed and column == "name"):
            continue
        if column in line.row.unsaved:
            line.refused[column] = Refusal.ERROR
        elif plain(text) == plain(line.before.get(column, "")) or (column in earlier and not text):
            continue  # emptying a refused cell asks for the database's value
        elif line.before or column not in (*now, *IGNORED):
            edits[column] = text
        elif column not in IGNORED:  # we can't tell whether it is an edit, or old
            line.refused[column] = Refusal.OTHER_COPY
    if is_typed and not is_starred(person) and not line.row.cells.get(STAR):
        edits[STAR] = STARRED
    return edits
