"""Labels that don't stand whole and just above their contents: tabs, a table's header, or a narrow cell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise

from extraction.document.labels import Label, label_of
from extraction.document.outline import Element, Line, Piece
from extraction.fields.text import plain

_LONGEST_TAB = 30
_BROKEN_PART = 3  # characters
_MOST_TABS = 16
_CLIMB = 3  # wrappers between a tab's text and its strip, and between the strip and its panels


def with_tabs_unfolded(lines: Sequence[Line], keep: Line) -> list[Line]:
    """The lines with each such label moved to just above its contents, or taken out where these can't be found."""
    strips = _strips(lines)
    if not strips:
        return list(lines)
    inside = {element for strip in strips for element in strip.iter()}
    labels: dict[Element, Element] = {}
    for strip in strips:
        for tab, panel in zip(strip, _panels(strip), strict=False):
            labels |= dict.fromkeys(panel.iter(), tab)
    unfolded, opened = [], set()
    for line in lines:
        holder = line.pieces[0].element
        if (label := labels.get(holder)) is not None and label not in opened:
            opened.add(label)
            unfolded.append(Line(line.number, _text(label), [Piece(_text(label), label, 0, None)], label, 0))
        if holder not in inside or line is keep:
            unfolded.append(line)
    return unfolded


def with_labels_rejoined(lines: Sequence[Line]) -> list[Line]:
    """A narrow cell may break its label over several lines: `研究` `方向`."""
    rejoined = []
    for cell, group in groupby(lines, key=_cell):
        parts = list(group)
        text = "".join(line.text for line in parts) if cell is not None and len(parts) > 1 else ""
        is_broken = text and all(len(line.text) <= _BROKEN_PART for line in parts) and label_of(text)
        rejoined += [replace(parts[0], text=text)] if is_broken else parts
    return rejoined


def _cell(line: Line) -> Element | None:
    return next(
        (each for each in (line.element, line.element.getparent()) if each is not None and each.tag == "td"), None
    )


def _strips(lines: Sequence[Line]) -> list[Element]:
    pieces = (piece for line in lines for piece in line.pieces)
    labels = ((piece, len(piece.text.strip()) <= _LONGEST_TAB and _is_tab(piece.text.strip())) for piece in pieces)
    shared = (_parent_of(a.element, b.element) for (a, first), (b, second) in pairwise(labels) if first and second)
    return [strip for strip in dict.fromkeys(shared) if strip is not None and _is_strip(strip)]


def _is_tab(text: str) -> bool:
    return not text.endswith((":", "：")) and label_of(text) is not None


def _parent_of(one: Element, other: Element) -> Element | None:
    above = set(islice(one.iterancestors(), _CLIMB + 1))
    return next((each for each in islice(other.iterancestors(), _CLIMB + 1) if each in above), None)


def _is_strip(strip: Element) -> bool:
    children = list(islice(strip, _MOST_TABS + 1))
    if len(children) > _MOST_TABS or len({child.tag for child in children}) > 1:
        return False
    texts = [_text(child) for child in children]
    if not all(0 < len(text) <= _LONGEST_TAB for text in texts) or _is_translation(texts):
        return False
    above = strip.getprevious()
    if above is not None and label_of(_text(above)) is Label.RESEARCH:  # Education and Software are also fields
        return False
    needed = 1 if strip.tag in ("tr", "dl") else 0.6  # cells also alternate between labels and values
    return sum(map(_is_tab, texts)) >= needed * len(texts)


def _is_translation(texts: Sequence[str]) -> bool:
    return len(texts) == 2 and texts[0].isascii() != texts[1].isascii()


def _panels(strip: Element) -> list[Element]:
    """The next run of as many elements as there are tabs."""
    count = len(strip)
    for level in [strip, *islice(strip.iterancestors(), _CLIMB)]:
        following = [each for each in islice(level.itersiblings(), _MOST_TABS + 1) if each.tag not in ("script", "br")]
        for run in (*_runs_in(following[:2]), following):
            if len(run) == count:
                return run
    return []


def _runs_in(elements: Sequence[Element]) -> Iterator[list[Element]]:
    for element in elements:
        for _ in range(_CLIMB):
            children = [child for child in islice(element, _MOST_TABS + 1) if child.tag not in ("script", "style")]
            if len(children) != 1:
                break
            element = children[0]
        if not any(child.tag in ("p", "br", "span", "h2", "h3", "h4") for child in children):
            yield children


def _text(element: Element) -> str:
    return plain("".join(map(str, islice(element.itertext(), _LONGEST_TAB))))
