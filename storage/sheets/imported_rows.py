"""The rows of a sheet that is being imported."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from extraction.messages import Message, message
from extraction.text.normalising import plain
from storage.errors import UserError
from storage.people.columns import NOT_READ, Row


class Place(NamedTuple):
    tab: str  # empty for the main table
    line: int

    @property
    def named(self) -> Message:
        if self.tab:
            return message("import.line_of_sheet", sheet=self.tab, line=self.line)
        return message("import.line", line=self.line)


class Cell(NamedTuple):
    place: Place
    column: str
    text: str


class SheetRow(NamedTuple):
    """`unsaved` has, by column, the formulas whose results the file lacks."""

    place: Place
    cells: Row
    unsaved: Mapping[str, str] = {}


def across_tabs(rows: Sequence[SheetRow], exported: Callable[[Row], Row]) -> list[SheetRow]:
    """Join the rows that several tabs have for one person. If two cells differ, keep the edited one."""
    joined: list[SheetRow] = []
    positions: dict[str, int] = {}
    for row in rows:
        position = positions.setdefault(row.cells["id"], len(joined)) if row.cells["id"] else len(joined)
        if position == len(joined) or joined[position].place.tab == row.place.tab:
            joined.append(row)
        else:
            joined[position] = _as_one(joined[position], row, exported(row.cells | joined[position].cells))
    return joined


def _as_one(first: SheetRow, second: SheetRow, exported: Row) -> SheetRow:
    cells = dict(first.cells)
    for column, text in second.cells.items():
        before = plain(exported.get(column, ""))
        if column not in cells or (plain(cells[column]) == before and column not in second.unsaved):
            cells[column] = text
        elif plain(text) not in (before, plain(cells[column])) and column not in NOT_READ:
            raise UserError(
                message("import.two_edits", first=first.place.named, second=second.place.named, column=column)
            )
    return SheetRow(first.place, cells, {**second.unsaved, **first.unsaved})
