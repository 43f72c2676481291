"""Tables that are written as lists side by side: one of names, one of titles, one of emails."""

from itertools import islice

from lxml import etree

from extraction.document.elements import Element, text_of
from extraction.document.labels import NAME_LABELS, field_label

_FEWEST_ROWS = 3  # with the header
_MOST_COLUMNS = 8
_MOST_TEXTS = 4  # of a label


def turn_into_tables(root: Element) -> None:
    """Rewrite as a table each box whose lists are equally long and each begin with a label, one of them "Name"."""
    for box in dict.fromkeys(each.getparent() for each in root.iter("ul", "ol")):
        if box is not None and _is_table(box):
            rows = list(zip(*box, strict=True))
            box.tag, box[:] = "table", []
            for cells in rows:
                row = etree.SubElement(box, "tr")
                for cell in cells:
                    cell.tag = "td"
                    row.append(cell)


def _is_table(box: Element) -> bool:
    sizes = {len(column) if column.tag in ("ul", "ol") else 0 for column in islice(box, _MOST_COLUMNS + 1)}
    if len(sizes) > 1 or min(sizes) < _FEWEST_ROWS or not 2 <= len(box) <= _MOST_COLUMNS:
        return False
    labels = [field_label(text_of(column[0], _MOST_TEXTS)) for column in box]
    return all(labels) and len(set(labels)) > 1 and any(label in NAME_LABELS for label in labels)
