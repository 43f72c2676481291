"""Names whose surname and given name stand in two cells."""

import re
from collections import defaultdict
from itertools import pairwise

from extraction.document.labels import Label, field_label
from extraction.document.layout import Layout
from extraction.document.lines import Line
from extraction.document.outline import Outline
from extraction.document.tables import Column
from extraction.lists.mentions import Mention
from extraction.text.honorifics import is_honorific
from extraction.text.name_shapes import Shape, is_common_word, is_given_name, shape_of
from extraction.text.names import split_name

_PART = re.compile(r"[^\W\d_][^\d@,:;()]{0,40}(?:\([^()]{1,20}\))?,?")
_FEWEST_ROWS = 3
_GIVEN_SHARE = 0.3  # of a column of given names are known ones
_SINGLE_SHARE = 0.6  # of a column of given names or surnames are one word


def split_mentions(outline: Outline) -> list[Mention]:
    """Return the names that two neighbouring cells give together."""
    pairs: dict[tuple[int, int, int], list[tuple[Line, Line]]] = defaultdict(list)
    for left, right in pairwise(outline.lines):
        if _are_neighbours(left, right, outline) and _is_part(left.text) and _is_part(right.text):
            pairs[left.path, outline.place(left.element), outline.place(right.element)].append((left, right))
    orders = [(rows, _given_side(rows, outline.columns)) for rows in pairs.values()]
    return [found for rows, side in orders if side is not None for row in rows if (found := _joined(row, side))]


def _are_neighbours(left: Line, right: Line, layout: Layout) -> bool:
    """Return whether they are in cells of one row, or parted by a `<br>`. Items of one list are not."""
    if left.element is right.element:
        return len(layout.span(left.element)) == 2
    return left.element.getnext() is right.element and left.element.tag != "li"


def _is_part(text: str) -> bool:
    return bool(_PART.fullmatch(text)) and text.count(" ") < 4 and not text.islower() and not is_honorific(text)


def _given_side(rows: list[tuple[Line, Line]], columns: dict[int, Column]) -> int | None:
    """Return which of the two columns holds given names, if the other holds surnames."""
    labels = [field_label(columns[line.number].label) if line.number in columns else None for line in rows[0]]
    if Label.SURNAME in labels and (Label.GIVEN in labels or Label.NAME in labels):
        return 1 - labels.index(Label.SURNAME)
    sides = [[row[side].text for row in rows] for side in (0, 1)]
    if len(rows) < _FEWEST_ROWS or not all(map(_holds_single_names, sides)):
        return None
    known = [sum(is_given_name(text.split()[0]) for text in texts) for texts in sides]
    return known.index(max(known)) if max(known) >= _GIVEN_SHARE * len(rows) else None


def _holds_single_names(texts: list[str]) -> bool:
    singles = [text for text in texts if " " not in text and text[0].isupper() and not is_common_word(text)]
    return len(singles) >= _SINGLE_SHARE * len(texts) and 3 * len(set(singles)) > len(singles)


def _joined(row: tuple[Line, Line], side: int) -> Mention | None:
    given, surname = row[side].text.rstrip(","), row[1 - side].text.rstrip(",")
    lead = split_name(f"{given} {surname}" if given.isascii() or given[0].isupper() else surname + given)
    shape = shape_of(lead.name)
    anchor = next((piece.anchor for line in row for piece in line.pieces if piece.anchor is not None), None)
    return Mention(lead.name, row[0], shape, lead.before, lead.rest, anchor, height=2) if shape > Shape.NONE else None
