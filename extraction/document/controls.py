"""Lines that offer a choice, such as a filter's options and a side menu's items. They head nothing."""

from itertools import islice

from extraction.document.captions import names_people
from extraction.document.elements import Element, and_ancestors, with_wrappers
from extraction.document.layout import Layout
from extraction.document.lines import Line
from extraction.roles.phrases import role_in
from extraction.roles.titles import is_rank

_CONTROLS = frozenset(["label", "button", "option"])
_WRAPPERS = 3
_FIRST_FEW = 3  # elements of a line among which its box to tick stands
_MOST_ITEMS = 40


def is_control(line: Line) -> bool:
    """Return whether the line is the label of a box to tick, or a button."""
    if any(each.tag in _CONTROLS for each in and_ancestors(line.pieces[0].element, _WRAPPERS)):
        return True
    return any(each.get("type") in ("radio", "checkbox") for each in islice(line.element, _FIRST_FEW))


def is_check_box(line: Line) -> bool:
    """Return whether the line has a box to tick. Radio buttons may work tabs, but these never do."""
    return any(each.get("type") == "checkbox" for each in islice(line.element.iter("input"), _FIRST_FEW))


def menu_around(line: Line, layout: Layout) -> Element | None:
    """Return the box in which the line is one of several like items that name different kinds of people."""
    item = with_wrappers(line.element)
    if _kinds([piece.text for piece in line.pieces]) > 1:
        return line.element if len({piece.element for piece in line.pieces}) > 2 else None
    if (box := item.getparent()) is None:
        return None
    items = (layout.span(each) for each in islice(box, _MOST_ITEMS) if each.tag == item.tag)
    return box if _kinds([layout.lines[span.start].text for span in items if span]) > 1 else None


def _kinds(texts: list[str]) -> int:
    """Return how many kinds of people these texts name: one for each role, and one for each rank.

    Ranks count only in the script of the first text, since a heading may be followed by its translation.
    """
    named = list(filter(names_people, texts))
    ranks = {text for text in named if is_rank(text) and text.isascii() == texts[0].isascii()}
    return len(ranks) + len({role_in(text) for text in named if text not in ranks})
