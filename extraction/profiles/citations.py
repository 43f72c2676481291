"""Cutting a section's lines into whole citations, which may be broken over lines or share one."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest
from typing import NamedTuple, Self

from extraction.document.labels import NUMBERING
from extraction.document.lines import Line
from extraction.fields.careers import year_in
from extraction.profiles.line_shapes import HEADINGS, ends_in_colon, link_texts, table_row
from extraction.text.normalising import width

NUMBERED = re.compile(NUMBERING)
_NEXT_NUMBER = re.compile(r"(?<=[.。;；\d)）]) ?(?=[①-⑳]|\[\d{1,2}\] ?\w)")
_VENUE = re.compile(r"[(（]|《[^》]+》[\W\d年月日第期卷号刊页]+$|[载刊]于?《|(?:In|Proc\w*|Journal|IEEE|ACM)\b")
_CLOSED = re.compile(r"[.。;；]\W?$")
_MOST_LINES = 4  # authors, title and journal may each have their own
_TITLE_WIDTH = 35
_LINK_WIDTH = 20


class Citation(NamedTuple):
    lines: Sequence[Line]
    text: str
    year: str

    @classmethod
    def of(cls, lines: Sequence[Line], year: str = "") -> Self:
        """`year` is that of the heading above, for a citation that has none of its own."""
        text = " ".join(line.text for line in lines)
        return cls(lines, text, year_in(text) or year)


def unnumbered(text: str) -> str:
    number = NUMBERED.match(text)
    return text[number.end() :].lstrip(" .") if number else text


def citations_in(section: Sequence[Line], alone: re.Pattern[str] | None = None) -> Iterator[Citation]:
    """Yield the citations. A line in which `alone` is found is one even with no year and no number."""
    for row, grouped in groupby(section, table_row):
        lines = list(grouped)
        if row is not None and len(lines) > 1:
            yield Citation.of(lines[1:] if lines[0].text.isdecimal() else lines)
        else:
            for citation in _in_lines(lines, alone):
                yield from _parts(citation)


def _in_lines(section: Sequence[Line], alone: re.Pattern[str] | None) -> Iterator[Citation]:
    """A citation ends with the line that has its year, or goes on from there if it is numbered and unfinished."""
    pending: list[Line] = []
    heading_year = ""
    for line, below in zip_longest(section, section[1:]):
        pending = [*pending[1 - _MOST_LINES :], line]
        year, first = year_in(line.text), pending[0]
        if year and len(line.text) <= len("2020年:") and len(pending) == 1:
            heading_year, pending = year, []
            continue
        is_numbered = bool(NUMBERED.match(first.text))
        goes_on = False
        if below and not NUMBERED.match(below.text):
            if is_numbered and len(pending) < _MOST_LINES and _runs_on(line, below, pending):
                continue
            goes_on = _in_one_item(first, below) or (not year and _is_title_above(line, below))
        is_item = ((is_numbered or first.element.tag == "li") and not line.is_link) or _is_row_of_titles(line)
        is_alone = alone and alone.search(line.text)
        if year or is_alone or (is_item and not goes_on) or (len(pending) > 1 and year_in(pending[-2].text)):
            yield Citation.of(pending, heading_year)
            pending = []
        elif not goes_on:
            pending = []


def _runs_on(line: Line, below: Line, pending: Sequence[Line]) -> bool:
    """Return whether a numbered citation was broken in mid-sentence, as by a word processor's line ends."""
    if _CLOSED.search(line.text) or below.element.tag in HEADINGS or ends_in_colon(below.text):
        return False
    has_year = any(year_in(each.text) for each in pending)
    return line.text.endswith((",", "，", "-")) or below.text[0].islower() or not (has_year or line.element.tag == "li")


def _is_title_above(line: Line, below: Line) -> bool:
    """Return whether the next line has only where and when this one appeared."""
    is_title = width(line.text) >= _LINK_WIDTH and not ends_in_colon(line.text) and line.element.tag not in HEADINGS
    return bool(is_title and _VENUE.match(below.text) and year_in(below.text))


def _in_one_item(first: Line, line: Line) -> bool:
    if ends_in_colon(first.text) or first.element.tag in HEADINGS - {"h4"}:
        return False
    if first.element is line.element or first.text.endswith((";", ",", "，")):
        return True
    if first.element.tag == "p" and all(piece.element.tag in ("a", "b", "strong") for piece in first.pieces):
        return width(first.text) >= _TITLE_WIDTH  # a paper's title, above its journal
    around = [*islice(first.element.iterancestors(), 2), first.element]
    item = next((each for each in islice(line.element.iterancestors(), 2) if each in around), None)
    is_small = item is not None and next(islice(item, _MOST_LINES + 1, None), None) is None
    return is_small and (first.element.tag != "li" or item is first.element)


def _is_row_of_titles(line: Line) -> bool:
    """Return whether the line is a row of links that only a style sheet sets one below the other."""
    titles = list(link_texts(line)) if line.is_link else []
    return len(titles) > 1 and all(width(title) >= _LINK_WIDTH for title in titles)


def _parts(citation: Citation) -> Iterator[Citation]:
    if len(citation.lines) == 1 and _is_row_of_titles(citation.lines[0]):
        texts = list(link_texts(citation.lines[0]))
    else:
        texts = _NEXT_NUMBER.split(citation.text) if NUMBERED.match(citation.text) else [citation.text]
    for text in texts:
        yield citation if text == citation.text else Citation(citation.lines, text, year_in(text) or citation.year)
