"""Noticing values that have moved between the rows of a sheet.

That happens when cells are deleted with "shift up", inserted with "shift down", or sorted without the rest of their
rows. Taking such values would give people each other's emails and notes.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from extraction.people.shortlist import STAR
from extraction.text.normalising import plain, width
from storage.people.columns import COLUMNS, NOT_READ, Row

_PERSONAL = ("name", "email", "profile_url", "homepage")  # one moved value proves a move
_LONG = 20  # bytes; unlike a status, so long a text is not typed twice by chance
_FURTHEST_SHIFT = 10  # rows
_FEWEST_SORTED = 3  # changed cells; two people's titles may really have been mixed up


class Move(NamedTuple):
    """The text in `column` has gone from the row at the position `source` to the one at `target`."""

    column: str
    source: int
    target: int


class _Column(NamedTuple):
    name: str
    old: list[str]
    new: list[str]
    changed: list[int]

    @property
    def is_reordered(self) -> bool:
        return Counter(self.old[i] for i in self.changed) == Counter(self.new[i] for i in self.changed)

    def moves(self) -> list[Move]:
        """Return the texts that have left one row and come to another."""
        left = {self.old[i]: i for i in self.changed if self.old[i]}
        return [Move(self.name, left[self.new[i]], i) for i in self.changed if self.new[i] in left]


def first_move(before: Sequence[Row], after: Sequence[Row], in_export_order: bool) -> Move | None:
    """Return a value that has moved, if any has. The two lists hold the same people, in the file's order."""
    columns = list(_changed_columns(before, after))
    for column in columns:
        if (moves := column.moves()) and (
            column.name in _PERSONAL
            or _are_long_texts(column, moves)
            or _is_shifted(column)
            or _is_sorted(column, in_export_order)
        ):
            return moves[0]
    return _moved_together([column for column in columns if column.is_reordered])


def _changed_columns(before: Sequence[Row], after: Sequence[Row]) -> Iterator[_Column]:
    for name in dict.fromkeys(name for row in after for name in row if name not in NOT_READ):
        old = [row.get(name, "") for row in before]
        new = [row.get(name, text) for row, text in zip(after, old, strict=True)]
        if old != new:
            old, new = list(map(plain, old)), list(map(plain, new))
            if changed := [i for i, text in enumerate(old) if text != new[i]]:
                yield _Column(name, old, new, changed)


def _are_long_texts(column: _Column, moves: Sequence[Move]) -> bool:
    """Return whether two long, unique texts have moved to other people's rows."""
    counts = Counter(column.old)
    texts = {column.new[move.target] for move in moves}
    return sum(counts[text] == 1 and width(text) >= _LONG for text in texts) >= 2


def _is_shifted(column: _Column) -> bool:
    for distance in range(1, _FURTHEST_SHIFT + 1):
        # One star or status may be given to a neighbour on purpose, so it takes two.
        needed = 1 if column.name in COLUMNS or (distance == 1 and column.name != STAR) else 2
        if max(_shifted_texts(column, distance), _shifted_texts(column, -distance)) >= needed:
            return True
    return False


def _shifted_texts(column: _Column, distance: int) -> int:
    """Return how many texts came from `distance` rows below, in a stretch that runs to the end of the sheet.

    Equal neighbours count once, and each cell that doesn't fit counts against. A shift always leaves an empty cell.
    """
    old, new, last = column.old, column.new, len(column.old) - 1
    score = best = 0
    has_emptied = False
    for i in range(last, column.changed[0] - 1, -1):
        is_emptied = bool(old[i]) and not new[i]
        has_emptied |= is_emptied
        if new[i] != (old[i + distance] if 0 <= i + distance <= last else ""):
            score -= bool(new[i]) or distance > 0  # a shift down begins with empty cells
        elif new[i] not in ("", old[i]) and (i == last or new[i] != new[i + 1] or old[i + 1] == new[i + 1]):
            score += 1
        best = max(best, score) if has_emptied else best
    return best


def _is_sorted(column: _Column, in_export_order: bool) -> bool:
    """Return whether the column alone was sorted. A user may also rank people anew, in a column of their own."""
    if len(column.changed) < _FEWEST_SORTED or not column.is_reordered:
        return False
    is_grouped = len(list(groupby(column.new))) == len(set(column.new))
    return column.name in COLUMNS or (in_export_order and is_grouped and not "".join(column.new).isdecimal())


def _moved_together(reordered: Sequence[_Column]) -> Move | None:
    """Return a move if several columns were reordered as one block."""
    rows = {i for column in reordered for i in column.changed}
    old = Counter(tuple(column.old[i] for column in reordered) for i in rows)
    new = Counter(tuple(column.new[i] for column in reordered) for i in rows)
    return reordered[0].moves()[0] if len(reordered) > 1 and old == new else None
