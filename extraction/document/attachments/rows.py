"""A row of a spreadsheet."""

from typing import NamedTuple


class Row(NamedTuple):
    """`line` counts from 1, as an editor or Excel shows it. `links` holds the targets of linked cells, by column."""

    line: int
    cells: tuple[str, ...]
    links: tuple[tuple[int, str], ...] = ()


def is_blank(row: Row) -> bool:
    return not any(cell.strip() for cell in row.cells)
