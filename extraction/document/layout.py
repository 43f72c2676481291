"""Where the lines of an outline stand in its tree."""

import re
from functools import cached_property
from itertools import accumulate, islice

from extraction.document.outline import Element, Line, Outline, Piece
from extraction.document.urls import link_url, without_fragment

_MOST_WRAPPERS = 4
_VARYING_CLASS = re.compile(r"\d+|\b(?:odd|even|first|last|active|on|current|clearfix)\b|\s")


class Layout:
    """The lines that each element holds, found in time linear in the page."""

    def __init__(self, outline: Outline) -> None:
        self.lines = outline.lines
        self._first = _nearest(outline.lines)
        self._last = _nearest(outline.lines[::-1])
        self._places: dict[Element, int] = {}

    def span(self, element: Element) -> range:
        return range(self._first[element], self._last[element] + 1) if element in self._first else range(0)

    def linked_lines(self, span: range) -> int:
        """How many of these lines are mostly links."""
        return self._linked_before[span.stop] - self._linked_before[span.start]

    @cached_property
    def _linked_before(self) -> list[int]:
        return list(accumulate((linked_share(line) > 0.5 for line in self.lines), initial=0))

    def place(self, element: Element | None) -> int:
        """The element's index among its siblings."""
        if element is None or (parent := element.getparent()) is None:
            return 0
        if element not in self._places:
            self._places.update((child, index) for index, child in enumerate(parent))
        return self._places[element]

    def holder(self, element: Element, line: int) -> Element:
        """The nearest element, from this one upwards, that holds the line."""
        while line not in self.span(element) and (parent := element.getparent()) is not None:
            element = parent
        return element


def style_of(element: Element | None) -> str:
    """An element's tag and classes, without those that differ from one item of a list to the next."""
    return "" if element is None else f"{element.tag}.{_VARYING_CLASS.sub('', element.get('class', ''))}"


def is_only_child(element: Element) -> bool:
    """Without `len(parent)`, which walks all the children."""
    return element.getprevious() is None and element.getnext() is None


def with_wrappers(element: Element) -> Element:
    """The outermost element that holds nothing but this one, such as the item of a link in a strip of links."""
    for parent in islice(element.iterancestors(), _MOST_WRAPPERS):
        if not is_only_child(element) or f"{parent.text or ''}{element.tail or ''}".strip(" \n\t\r[]"):
            break
        element = parent
    return element


def linked_share(line: Line) -> float:
    linked = sum(len(piece.text.strip()) for piece in line.pieces if piece.anchor is not None)
    return linked / sum(len(piece.text.strip()) for piece in line.pieces) if linked else 0


def leads_away(piece: Piece, outline: Outline) -> bool:
    """Whether the piece is a link to another page."""
    url = link_url(piece.element if piece.anchor is None else piece.anchor, outline.base)
    return url is not None and without_fragment(url) not in (without_fragment(outline.url), outline.base)


def _nearest(lines: list[Line]) -> dict[Element, int]:
    nearest: dict[Element, int] = {}
    for line in lines:
        for piece in line.pieces:
            element: Element | None = piece.element
            while element is not None and element not in nearest:
                nearest[element] = line.number
                element = element.getparent()
    return nearest
