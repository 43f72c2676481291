"""Cutting a section's lines into whole citations, which may be broken over lines or share one."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest
from typing import NamedTuple, Self

from extraction.document.elements import Element, and_ancestors
from extraction.document.labels import NUMBERING
from extraction.document.lines import Line
from extraction.fields.careers import year_in
from extraction.profiles.line_shapes import HEADINGS, ends_in_colon, link_texts, table_row
from extraction.text.normalising import has_cjk, width

NUMBERED = re.compile(NUMBERING)
PRIZE = re.compile(r"[一二三特]等奖|荣获|获奖|奖[）)。；;]?(?:[（(][\d年]+[)）])?$|称号|(?i:\b(?:award|prize|medal)\b)")
_NEXT_NUMBER = re.compile(
    r"(?<=[.。;；\d)）]) ?(?=[①-⑳]|\[\d{1,2}\] ?\w)|(?<=[。；]) ?(?=[(（]?\d{1,2}[.、)）] ?[^\d\s])"
)
_AUTHORS = re.compile(
    r"\bet al\b|(?:\b[A-Z]\. ?){1,3}[A-Z][\w'’-]+\*?(?:,| and| &) (?:and )?[A-Z]\."
    r"|[A-Z][a-z]+,? (?:[A-Z]\.? ?){1,3}\*?[,;] (?:& )?[A-Z][a-z]+,? [A-Z]\b"
    r"|^(?:[A-Z][a-z]+ [A-Z][a-z]+[*#†]?, ){3}"
)
_SOURCE = re.compile(
    r"\[[JCM]\]|\d ?[(（]\d{1,2}[)）] ?[:：,，] ?\d|\b(?:[Vv]ol\.|pp\.) ?\d|[》』].{0,14}\d ?[期号號]"
    r"|《.{4,}》.{0,30}出版社"
)
_TOLD = re.compile(r"\b(?:I|[Ww]e|[Oo]ur|[Mm]y|[Hh]e|[Ss]he|[Hh]is|[Hh]er) [a-z]|\b(?:accepted|ongratulat)|[。；].{30}")
_CITATION_WIDTH = range(50, 700)
_VENUE = re.compile(r"[(（]|《[^》]+》[\W\d年月日第期卷号刊页]+$|[载刊]于?《|(?:In|Proc\w*|Journal|IEEE|ACM)\b")
_CLOSED = re.compile(r"[.。;；]\W?$")
_MOST_LINES = 4  # authors, title and journal may each have their own
_CARD_LINES = 7
_CARD_DEPTH = 3
_TITLE_WIDTH = 35
_LINK_WIDTH = 20
_ABSTRACT_WIDTH = 300


class Citation(NamedTuple):
    lines: Sequence[Line]
    text: str
    year: str

    @classmethod
    def of(cls, lines: Sequence[Line], year: str = "") -> Self:
        """Return the lines as one citation. `year` is the heading's, for a citation that has none of its own."""
        text = " ".join(line.text for line in lines)
        return cls(lines, text, year_in(text) or year)


def unnumbered(text: str) -> str:
    number = NUMBERED.match(text)
    return text[number.end() :].lstrip(" .") if number else text


def is_full_citation(text: str) -> bool:
    """Return whether the text has a year and a list of authors or a volume, and is no sentence about a work."""
    return width(text) in _CITATION_WIDTH and bool(
        year_in(text) and (_SOURCE.search(text) or _AUTHORS.search(unnumbered(text))) and not _TOLD.search(text)
    )


def citations_in(section: Sequence[Line], alone: re.Pattern[str] | None = None) -> Iterator[Citation]:
    """Yield the citations. A line in which `alone` is found is one even with no year and no number."""
    cards = _cards(section)
    for block, grouped in groupby(section, lambda line: cards.get(line, table_row(line))):
        lines = list(grouped)
        if block is not None and len(lines) > 1:
            yield Citation.of([line for line in lines if not _is_extra(line)] or lines)
        else:
            for citation in _in_lines(lines, alone):
                yield from _parts(citation)


def _cards(section: Sequence[Line]) -> dict[Line, Element]:
    """Return the element round each line that is one of a work's several lines: a small block with one date."""
    cards: dict[Line, Element] = {}
    dated = [bool(year_in(line.text)) for line in section]
    for place, line in enumerate(section):
        if not dated[place] or line in cards or all(dated[max(0, place - 1) : place + 2]):
            continue
        start, end = place, place + 1
        for block in and_ancestors(line.element, _CARD_DEPTH):
            while start > 0 and end - start <= _CARD_LINES and block in and_ancestors(section[start - 1].element):
                start -= 1
            while end < len(section) and end - start <= _CARD_LINES and block in and_ancestors(section[end].element):
                end += 1
            lines = section[start:end]
            if len(lines) > _CARD_LINES or sum(dated[start:end]) > 1 or not _may_be_card(block, lines):
                break
            cards |= dict.fromkeys(lines if len(lines) > 1 else (), block)
    return cards


def _may_be_card(block: Element, lines: Sequence[Line]) -> bool:
    """Return whether the block is one item, and not a short list, a year's works or the rest of the page."""
    is_list = any(line.element.tag == "li" and line.element is not block for line in lines) and block.tag != "li"
    has_items = any(NUMBERED.match(line.text) for line in lines[1:]) or any(ends_in_colon(line.text) for line in lines)
    is_headed = len(lines) > 1 and len(lines[0].text) <= len("2020年") and year_in(lines[0].text)
    holds_more = next(filter(None, map(str.strip, map(str, block.itertext()))), "") != lines[0].pieces[0].text.strip()
    are_siblings = (
        len(lines) > 1
        and block.tag == "div"
        and all(e.element.tag == "p" and (_CLOSED.search(e.text) or has_cjk(e.text)) for e in lines[:-1])
    )
    return not (is_list or has_items or is_headed or holds_more or are_siblings)


def _is_extra(line: Line) -> bool:
    """Return whether a line of a card or a row is its number, its buttons or its abstract."""
    is_buttons = line.is_link and all(width(text) < _LINK_WIDTH for text in link_texts(line))
    is_abstract = width(line.text) > _ABSTRACT_WIDTH or re.match("(?:We|I|This|In this|Abstract) ", line.text)
    return not year_in(line.text) and bool(line.text.isdecimal() or is_buttons or is_abstract)


def _in_lines(section: Sequence[Line], alone: re.Pattern[str] | None) -> Iterator[Citation]:
    """Yield citations. Each ends at the line with its year, or goes on if it is numbered and unfinished."""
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
    if first.element.tag == "li" and width(line.text) > _ABSTRACT_WIDTH and not year_in(line.text):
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
