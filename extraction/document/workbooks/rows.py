"""The rows of a spreadsheet."""

from collections import defaultdict
from typing import NamedTuple


class Row(NamedTuple):
    """`line` counts from 1, as an editor or Excel shows it. `links` holds the targets of linked cells, by column.

    `unsaved` holds, by column, the formulas whose results the file lacks. Their cells are empty.
    """

    line: int
    cells: tuple[str, ...]
    links: tuple[tuple[int, str], ...] = ()
    unsaved: tuple[tuple[int, str], ...] = ()


class Tab(NamedTuple):
    """One sheet of a workbook, or the whole of a text file, whose cells were split at `delimiter`."""

    name: str
    rows: list[Row]
    is_hidden: bool = False
    delimiter: str = ""


def is_blank(row: Row) -> bool:
    return not (row.unsaved or any(cell.strip() for cell in row.cells))


def shown_width(text: str) -> int:
    """Return how many letters wide the text is in a cell. Chinese is twice as wide."""
    return (len(text) + len(text.encode(errors="replace"))) // 2


class Grid:
    """A sheet's cells as they are read, by line and then by column, which counts from 0."""

    def __init__(self) -> None:
        self.texts: dict[int, dict[int, str]] = defaultdict(dict)
        self.links: dict[int, dict[int, str]] = defaultdict(dict)
        self.unsaved: dict[int, dict[int, str]] = defaultdict(dict)

    def link(self, lines: range, column: int, url: str) -> None:
        for line in lines:
            if column in self.texts.get(line, ()):
                self.links[line][column] = url

    def merge(self, lines: range, column: int) -> None:
        """Repeat a merged cell in each of its rows."""
        if text := self.texts.get(lines[0], {}).get(column):
            for line in filter(self.texts.__contains__, lines):
                self.texts[line][column] = text

    def rows(self) -> list[Row]:
        """Return the rows that aren't blank."""
        return [row for row in map(self._row, sorted(self.texts)) if not is_blank(row)]

    def _row(self, line: int) -> Row:
        texts = self.texts[line]
        cells = tuple(texts.get(column, "") for column in range(max(texts) + 1))
        return Row(line, cells, tuple(self.links[line].items()), tuple(self.unsaved[line].items()))
