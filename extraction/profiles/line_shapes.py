"""What a line's markup and punctuation say of it."""

from collections.abc import Iterator
from itertools import groupby

from extraction.document.elements import Element
from extraction.document.lines import Line
from extraction.text.normalising import width

HEADINGS = frozenset(["h1", "h2", "h3", "h4"])
_HEADING_WIDTH = 32


def ends_in_colon(text: str) -> bool:
    return text.endswith((":", "："))


def leads_away(line: Line) -> bool:
    """Return whether the line is only a link to another page, and not the switch of a fold or a mail link."""
    targets = ("" if piece.anchor is None else piece.anchor.get("href", "") for piece in line.pieces)
    return all(href and not href.startswith(("#", "javascript", "mailto")) and "@" not in href for href in targets)


def link_texts(line: Line) -> Iterator[str]:
    """Yield the text of each link in the line."""
    for anchor, pieces in groupby(line.pieces, lambda piece: piece.anchor):
        if anchor is not None:
            yield " ".join("".join(piece.text for piece in pieces).split())


def cell_of(line: Line) -> Element | None:
    """Return the table cell that is the line's block, or that block's parent."""
    blocks = (line.element, line.element.getparent())
    return next((each for each in blocks if each is not None and each.tag == "td"), None)


def table_row(line: Line) -> Element | None:
    """Return the row that the line is a cell of, where the row is one record and no layout for the whole page."""
    cell = cell_of(line)
    if cell is None or len(cell) > 1:
        return None
    row = cell.getparent()
    return row if row is not None and len(row) > 2 else None


def is_heading_like(line: Line, heading: Line) -> bool:
    """Return whether the line is a heading of this one's level or above. A long one is the title of a work."""
    tag, level = line.element.tag, heading.element.tag
    return tag in HEADINGS and level in HEADINGS and tag <= level and width(line.text) <= _HEADING_WIDTH
