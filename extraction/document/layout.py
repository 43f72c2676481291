"""Where the lines of an outline stand in its tree."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from extraction.document.elements import Element
from extraction.document.lines import Line, Piece
from extraction.document.urls import link_url, without_fragment


@dataclass(eq=False)
class Layout:
    """A page's tree and lines. `base` is what relative links resolve against."""

    url: str
    base: str
    root: Element
    lines: list[Line]
    _places: dict[Element, int] = field(default_factory=dict, init=False)

    def span(self, element: Element) -> range:
        """Return the numbers of the lines that the element holds."""
        first, last = self._ends
        return range(first[element], last[element] + 1) if element in first else range(0)

    @cached_property
    def _ends(self) -> tuple[dict[Element, int], dict[Element, int]]:
        return _nearest(self.lines), _nearest(self.lines[::-1])

    def line_above(self, line: Line) -> Line | None:
        return self.lines[line.number - 1] if line.number else None

    def is_here(self, url: str) -> bool:
        return without_fragment(url) in (without_fragment(self.url), self.base)

    def leads_away(self, piece: Piece) -> bool:
        """Return whether the piece is a link to another page."""
        url = link_url(piece.element if piece.anchor is None else piece.anchor, self.base)
        return url is not None and not self.is_here(url)

    def linked_lines(self, span: range) -> int:
        """Return how many of these lines are mostly links."""
        return self._linked_before[span.stop] - self._linked_before[span.start]

    @cached_property
    def _linked_before(self) -> list[int]:
        return list(accumulate((linked_share(line) > 0.5 for line in self.lines), initial=0))

    def place(self, element: Element | None) -> int:
        """Return the element's index among its siblings."""
        if element is None or (parent := element.getparent()) is None:
            return 0
        if element not in self._places:
            self._places.update((child, index) for index, child in enumerate(parent))
        return self._places[element]

    def holder(self, element: Element, line: int) -> Element:
        """Return the nearest element, from this one upwards, that holds the line."""
        while line not in self.span(element) and (parent := element.getparent()) is not None:
            element = parent
        return element


def is_within(span: range, outer: range) -> bool:
    return outer.start <= span.start and span.stop <= outer.stop


def linked_share(line: Line) -> float:
    linked = sum(len(piece.text.strip()) for piece in line.pieces if piece.anchor is not None)
    return linked / sum(len(piece.text.strip()) for piece in line.pieces) if linked else 0


def _nearest(lines: list[Line]) -> dict[Element, int]:
    nearest: dict[Element, int] = {}
    for line in lines:
        for piece in line.pieces:
            element: Element | None = piece.element
            while element is not None and element not in nearest:
                nearest[element] = line.number
                element = element.getparent()
    return nearest
