"""Baselines: what the rows of an edited sheet said before the edits, as exported and as last imported."""

import json
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from extraction.messages import legible
from extraction.people.shortlist import column_name
from extraction.text.normalising import plain
from storage.db.store import Store, now
from storage.people.columns import EXPORT_ID, NOT_READ, Row
from storage.sheets.formats import Sheet

_EXPORTS_COMPARED = 100  # two years of weekly crawls
_UNNAMED = ""  # in place of the export's id, for rows that have none
# Beside its cells, a tracker's stored row has these, as JSON. No heading can start with NUL.
REFUSED = "\0refused"
OFFERED = "\0offered"  # the columns that the tracker has had, so that a deleted one doesn't come back

Rows = dict[str, Row]  # by the person's id


class _Import(NamedTuple):
    """One earlier import. `cells` are all the cells in which its file differed from the export."""

    time: str
    file: str
    cells: Rows


class RowBaseline(NamedTuple):
    """`before` is the row without this import's edits. `others` are the same row in other copies of the sheet.

    A row with no export id may also have come from one of the `less_likely` exports.
    """

    before: Row
    others: Sequence[Row]
    less_likely: Sequence[Row]

    def elsewhere(self, column: str, text: str, in_any_export: bool = False) -> bool:
        rows = (*self.others, *(self.less_likely if in_any_export else ()))
        return any(column in row and plain(row[column]) == plain(text) for row in rows)


def refused_in(before: Row) -> dict[str, list[str]]:
    """Return, by column, the text that stayed in a tracker's cell though the database had another, and the reason."""
    refused: dict[str, list[str]] = json.loads(before.get(REFUSED, "{}"))
    return refused


def remember_rows(store: Store, sheet_id: str, rows: Rows) -> None:
    if not store.execute("UPDATE sheets SET time = ? WHERE id = ?", now(), sheet_id):
        store.execute("INSERT INTO sheets VALUES (?, ?, ?)", sheet_id, now(), _packed(rows))


def remember_sheet(store: Store, sheet: Sheet, file: Path | None = None) -> None:
    """Store an export's rows. If it overwrites a file of the same export, unlink that file's earlier imports."""
    remember_rows(store, sheet.id, sheet.rows)
    if file:
        sql = "UPDATE imports SET file = '' WHERE file = ? AND sheet IN (?, ?)"
        store.execute(sql, legible(file), sheet.id, _UNNAMED)


def last_written(store: Store, sheet_ids: Collection[str]) -> str:
    """Return the time of the newest of these exports, or nothing if none is known."""
    sql = "SELECT max(time) FROM sheets WHERE id IN (SELECT value FROM json_each(?))"
    return store.value(sql, json.dumps(list(sheet_ids))) or ""


def _edits(row: Row, before: Mapping[str, str]) -> Row:
    differing = ((column, text) for column, text in row.items() if text != before.get(column, ""))
    return {column: text for column, text in differing if plain(text) != plain(before.get(column, ""))}


class Exports(dict[str, Rows]):
    """The rows of each export, by its id, loaded on first use. An unknown export has no rows."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __missing__(self, sheet: str) -> Rows:
        packed = self._store.value("SELECT rows FROM sheets WHERE id = ?", sheet)
        return self.setdefault(sheet, _unpacked(packed) if packed else {})

    def row(self, row: Row) -> Row:
        """Return a row as it was exported, or nothing if it doesn't name its export."""
        return self[row.get(EXPORT_ID, _UNNAMED)].get(row["id"], {})


class Baselines:
    """The baselines of one file's rows. A file that `is_known` to the database is never treated as a new copy."""

    def __init__(self, store: Store, exports: Exports, file: Path, rows: Sequence[Row], is_known: bool) -> None:
        self._store, self._file, self._rows = store, legible(file), rows
        self._saved = "" if is_known else datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat()
        by_sheet: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            by_sheet[row.get(EXPORT_ID, _UNNAMED)].append(row)
        self._exported = {sheet: exports[sheet] for sheet in by_sheet if exports[sheet]}
        self._imports = {sheet: self._imports_of(sheet) for sheet in (*self._exported, _UNNAMED)}
        self._parents = {sheet: self._parent(sheet, by_sheet[sheet]) for sheet in self._imports}
        self._taken: dict[str, Rows] = defaultdict(dict)

    @property
    def in_export_order(self) -> bool:
        """Whether the rows are still in the exported order."""
        positions = {person: n for rows in self._exported.values() for n, person in enumerate(rows)}
        order = [positions[row["id"]] for row in self._rows if row["id"] in positions]
        return order == sorted(order)

    def of(self, row: Row, person: str, current: Callable[[], Row]) -> RowBaseline:
        """Return a row's baseline. For a row with no export id, use the export that is most like the file."""
        sheet = self._sheet_of(row)
        if sheet:
            exports = [(0, self._exported[sheet][person])]
        else:
            exports = (self._guesses.get(person) or [(0, current())]) if row.get("id") else [(0, {})]
        (least, began), *rest = exports
        parent = self._parents[sheet]
        imports = (each for each in self._imports[sheet] if not parent or each.time > parent.time)
        others = [each.cells[person] for each in imports if person in each.cells]
        others += [exported for distance, exported in rest if distance == least]
        before = began | (parent.cells.get(person, {}) if parent else {})
        before |= {ours: text for name, text in before.items() if (ours := column_name(name)) not in before}
        return RowBaseline(before, others, [exported for _, exported in rest])

    def note_taken(self, row: Row, person: str, cells: Row) -> None:
        if cells:
            self._taken[self._sheet_of(row)][person] = cells

    def save(self) -> None:
        """Record this import, so that a cell which is then changed back counts as an edit."""
        for sheet, taken in self._taken.items():
            earlier = parent.cells if (parent := self._parents[sheet]) else {}
            cells = earlier | {person: earlier.get(person, {}) | row for person, row in taken.items()}
            self._store.execute("INSERT INTO imports VALUES (?, ?, ?, ?)", now(), sheet, self._file, _packed(cells))

    def _sheet_of(self, row: Row) -> str:
        sheet = row.get(EXPORT_ID, _UNNAMED)
        return sheet if row.get("id") in self._exported.get(sheet, ()) else _UNNAMED

    def _imports_of(self, sheet: str) -> list[_Import]:
        rows = self._store.rows("SELECT time, file, rows FROM imports WHERE sheet = ? ORDER BY time DESC", sheet)
        return [_Import(time, file, _unpacked(packed)) for time, file, packed in rows]

    def _parent(self, sheet: str, rows: Sequence[Row]) -> _Import | None:
        """Return the latest import of this file, or of the file that it was copied from."""
        exported = self._exported.get(sheet, {})
        edited = {row["id"]: _edits(row, exported[row["id"]]) for row in rows if row.get("id") in exported}
        ours = _cells(edited)
        for each in self._imports[sheet]:
            # A file that shares no edit with this import was copied from the export, and must not undo the import.
            is_copy = sheet and each.time < self._saved and (not ours or not ours.isdisjoint(_cells(each.cells)))
            if each.file == self._file or is_copy:
                return each
        return None

    @cached_property
    def _guesses(self) -> dict[str, list[tuple[int, Row]]]:
        """By person, their row in each recent export with that export's distance from the file, nearest first."""
        rows = {row["id"]: row for row in self._rows if row.get("id") and not self._sheet_of(row)}
        found: dict[str, list[tuple[int, Row]]] = defaultdict(list)
        for (packed,) in self._store.rows("SELECT rows FROM sheets ORDER BY time DESC LIMIT ?", _EXPORTS_COMPARED):
            exported = _unpacked(packed)
            distance = _distance(rows, exported)
            for person in rows.keys() & exported.keys():
                known = next((each for each in found[person] if each[1] == exported[person]), None)
                found[person].append((distance, known[1] if known else exported[person]))
        return {person: sorted(guesses, key=itemgetter(0)) for person, guesses in found.items()}


def _distance(rows: Rows, exported: Rows) -> int:
    """Return how many cells, rows and columns differ between these rows and the export."""
    ours, theirs = ({column for row in each.values() for column in row} for each in (rows, exported))
    cells = sum(len(_edits(row, exported.get(person, {}))) for person, row in rows.items())
    return cells + len(ours ^ theirs) + (len(exported) != len(rows))


def _cells(rows: Rows) -> set[tuple[str, str, str]]:
    taken = ((person, column, text) for person, row in rows.items() for column, text in row.items())
    return {cell for cell in taken if cell[1] not in NOT_READ}


def _packed(rows: Rows) -> bytes:
    return zlib.compress(json.dumps(rows, ensure_ascii=False).encode())


def _unpacked(packed: bytes) -> Rows:
    rows: Rows = json.loads(zlib.decompress(packed))
    return rows
