"""Labels that don't stand whole and just above their contents: tabs, a table's header, or a narrow cell."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from extraction.document.labels import Label, label_of
from extraction.document.layout import Layout
from extraction.document.lines import Line, Piece
from extraction.document.tabs import Tab, tab_strips
from extraction.profiles.line_shapes import cell_of, ends_in_colon

_BROKEN_PART = 3  # characters
_LABEL_SHARE = 0.6  # of a strip's tabs are labels that we know


def with_tabs_unfolded(layout: Layout, lines: Sequence[Line], keep: Line) -> list[Line]:
    """Return the lines with each tab moved to just above its panel, or taken out where it has none."""
    strips = tab_strips(layout, lines, lambda piece: _is_label(piece.text.strip()))
    tabs = [tab for strip in strips if _labels_sections(strip, layout) for tab in strip]
    panels = [(layout.span(tab.panel), tab) for tab in tabs if tab.panel is not None]
    moved, unfolded = {tab.line for tab in tabs}, []
    for line in lines:
        if opened := next((each for each in panels if line.number in each[0]), None):
            panels.remove(opened)
            text, element = opened[1].text, opened[1].element
            unfolded.append(Line(line.number, text, [Piece(text, element, 0, None)], element, 0))
        if line.number not in moved or line is keep:
            unfolded.append(line)
    return unfolded


def with_labels_rejoined(lines: Sequence[Line]) -> list[Line]:
    """Return the lines with each label joined again, where a narrow cell broke it: `研究` `方向`."""
    rejoined = []
    for cell, group in groupby(lines, key=cell_of):
        parts = list(group)
        text = "".join(line.text for line in parts) if cell is not None and len(parts) > 1 else ""
        is_broken = text and all(len(line.text) <= _BROKEN_PART for line in parts) and label_of(text)
        rejoined += [replace(parts[0], text=text)] if is_broken else parts
    return rejoined


def _is_label(text: str) -> bool:
    return not ends_in_colon(text) and label_of(text) is not None


def _labels_sections(strip: list[Tab], layout: Layout) -> bool:
    first = strip[0]
    is_translation = len(strip) == 2 and first.text.isascii() != strip[1].text.isascii()
    are_topics = label_of(layout.lines[first.line - 1].text) is Label.RESEARCH  # Education and Software are fields too
    needed = 1 if first.element.tag in ("td", "th", "dt", "dd") else _LABEL_SHARE  # cells alternate with values
    return not (is_translation or are_topics) and sum(_is_label(tab.text) for tab in strip) >= needed * len(strip)
