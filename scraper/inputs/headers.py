"""Finding a table's header row."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from extraction.document.workbooks.rows import Row
from extraction.text.normalising import squeeze

# A title may stand above the header, and a sort may put it anywhere. To save time, we stop looking once we are past
# the first rows and have one with several known headers.
_HEADER_ROWS, _SURE = 50, 3


class Header(NamedTuple):
    known: int  # how many of its cells are known headers
    position: int


class Table(NamedTuple):
    """The rows `above` the header are a title, or were sorted there. No row is shorter than the header."""

    header: Row
    known: int
    above: list[Row]
    below: list[Row]


def header_key(text: str) -> str:
    """Return one key for `Profile URL`, `profile_url` and ` profile-url: `."""
    return squeeze(text)


def find_header(rows: Sequence[Row], keys: Collection[str]) -> Header:
    """Return the first row with the most known headers, skipping rows with a URL. `known` is 0 if there is none."""
    best = Header(0, 0)
    for position, row in enumerate(rows):
        if position >= _HEADER_ROWS and best.known >= _SURE:
            break
        if not any("://" in cell for cell in row.cells):
            linked = dict(row.links)  # a link's text may well be "link"
            known = len({key for n, key in enumerate(map(header_key, row.cells)) if key in keys and n not in linked})
            best = Header(known, position) if known > best.known else best
    return best


def table_in(rows: Sequence[Row], keys: Collection[str]) -> Table | None:
    """Return the table, without repeats of its header. Return None if the rows have no header."""
    known, position = find_header(rows, keys)
    if not known:
        return None
    header = rows[position]

    def filled(part: Sequence[Row]) -> list[Row]:
        padded = (row._replace(cells=row.cells + ("",) * (len(header.cells) - len(row.cells))) for row in part)
        return [row for row in padded if row.links or row.cells != header.cells]

    return Table(header, known, filled(rows[:position]), filled(rows[position + 1 :]))
