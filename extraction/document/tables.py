"""Table headers, and the labels that say what a field holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extraction.document.captions import is_unit, names_people
from extraction.document.elements import Element
from extraction.document.labels import NAME_LABELS, field_label
from extraction.document.layout import Layout
from extraction.text.name_shapes import Shape
from extraction.text.names import leading_shape

_MOST_HEADER_LINES = 40
_MOST_CELL_LINES = 40  # a longer cell lays out the page
_WIDEST_SPAN = 50
_TALLEST_SPAN = 500


@dataclass(frozen=True, slots=True)
class Header:
    lines: range
    labels: tuple[str, ...]  # by column

    @property
    def names_people(self) -> bool:
        return any(field_label(label) in NAME_LABELS for label in self.labels)


@dataclass(frozen=True, slots=True)
class Column:
    header: Header
    label: str


def columns_of(layout: Layout) -> dict[int, Column]:
    """Return the column of each line in a table that has a header. If tables nest, the inner one counts."""
    columns: dict[int, Column] = {}
    for table in reversed(list(layout.root.iter("table"))):
        header = None
        for row, cells in _placed_rows(table):
            if found := _header(row, cells, layout):
                header = found
            elif header and max(cells, default=0) > 0:
                for index, cell in cells.items():
                    column = Column(header, header.labels[index] if index < len(header.labels) else "")
                    for number in layout.span(cell)[:_MOST_CELL_LINES]:
                        columns.setdefault(number, column)
    return columns


def tall_cells(layout: Layout) -> dict[Element | None, list[Element]]:
    """Return for each row the cells that reach down into it from the rows above."""
    found: dict[Element | None, list[Element]] = {}
    for cell in layout.root.iterfind(".//*[@rowspan]"):
        if (row := cell.getparent()) is not None and len(layout.span(cell)) <= _MOST_CELL_LINES:
            for below in islice(row.itersiblings("tr"), min(cell_span(cell, "rowspan") - 1, _TALLEST_SPAN)):
                found.setdefault(below, []).append(cell)
    return found


def cell_span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1


def _placed_rows(table: Element) -> Iterator[tuple[Element, dict[int, Element]]]:
    """Yield each row with its cells by column, allowing for those that span rows and columns."""
    taken_until: dict[int, int] = {}
    rows = (row for part in table for row in ([part] if part.tag == "tr" else part.iterchildren("tr")))
    for number, row in enumerate(rows):
        cells, index = {}, 0
        for cell in row.iterchildren("td", "th"):
            while taken_until.get(index, 0) > number:
                index += 1
            cells[index] = cell
            taken_until[index] = number + cell_span(cell, "rowspan")
            index += min(cell_span(cell, "colspan"), _WIDEST_SPAN)
        yield row, cells


def _header(row: Element, cells: dict[int, Element], layout: Layout) -> Header | None:
    span = layout.span(row)
    if not 2 <= len(span) <= _MOST_HEADER_LINES or len(cells) < 2:
        return None
    texts = {index: " ".join(layout.lines[n].text for n in layout.span(cell)) for index, cell in cells.items()}
    filled = [text for text in texts.values() if text]
    known = sum(field_label(text) is not None for text in filled)
    declared = all(cell.tag == "th" for cell in cells.values())
    # In `姓名 | 王湛 | 职称 | 教授` only half the cells are labels.
    if len(filled) < 2 or not (declared or 2 * known > len(filled) or _heads_roles(row, filled)):
        return None
    return Header(span, tuple(texts.get(index, "") for index in range(max(cells) + 1)))


def _heads_roles(row: Element, texts: list[str]) -> bool:
    """Return whether it is a first row such as `教研室 | 教授 | 讲师 | 博士后`, with a column for each role."""
    first, *others = texts
    is_corner = names_people(first) or is_unit(first) or field_label(first) is not None
    are_kinds = all(names_people(text) and leading_shape(text) < Shape.FAIR for text in others)
    return row.getprevious() is None and len(set(others)) == len(others) > 1 and is_corner and are_kinds
