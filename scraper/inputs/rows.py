"""Which of a table's rows is its header."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from extraction.document.attachments.rows import Row
from extraction.fields.text import squeeze

_HEADER_ROWS = 50  # a title and some notes may stand above the header, but not pages of them


class Header(NamedTuple):
    known: int  # how many of its cells are known headers
    position: int


def header_key(text: str) -> str:
    """One key for `Profile URL`, `profile_url` and ` profile-url: `."""
    return squeeze(text)


def find_header(rows: Sequence[Row], keys: Collection[str]) -> Header:
    """The first row with the most known headers; `known` is 0 where there is none."""
    counts = [len({key for key in map(header_key, row.cells) if key in keys}) for row in rows[:_HEADER_ROWS]]
    most = max(counts, default=0)
    return Header(most, counts.index(most) if most else 0)
