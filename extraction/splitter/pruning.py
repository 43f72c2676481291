"""Shortening a line before it is sent. Only text that can't hold a name is left out."""

import re
from collections.abc import Iterator

from extraction.document.labels import Label, field_label
from extraction.fields.emails import without_emails
from extraction.text.clauses import ITEM_BREAK, items
from extraction.text.name_shapes import Shape, shape_of
from extraction.text.names import split_name

CUT = "…"
_RESEARCH_BYTES = 400  # of a line that is labelled as research
_OPENING_BYTES = 160  # of a biography or a heading; enough for the rank and the field that it opens with
_SHORT_BYTES = 48  # a title, or a name of any shape
_ROW_CHARACTERS = 400  # a longer line is wrapped, so that it can be cut
_RUN_CHARACTERS = 120  # of a run of names: thirty in ideographs, which one answer can hold
_NAME_BYTES = 28  # a line whose clauses are no longer, on average, may be a run of names

_URL = re.compile(r"(?i)\b(?:https?://|ftp://|www\.)[!-~]*")
_NUMBER = re.compile(r"[+(（]?\d[\d ()（）./:+–-]{5,40}\d")  # telephones, dates and identity numbers
_LETTER = re.compile(r"[^\W\d_]")
_BREAKS = ("。", "；", "; ", "、", "，", ". ", ", ", " ")


def without_contacts(text: str) -> str:
    """Return the text without emails, links and long numbers, which code reads; empty if no letter is left."""
    text = " ".join(_NUMBER.sub(" ", _URL.sub(" ", without_emails(text))).split())
    return text if _LETTER.search(text) else ""


def opening(text: str) -> str:
    """Return the clauses that fit. Where even the first is too long, it is cut and marked with `CUT`."""
    limit = _RESEARCH_BYTES if _is_research(text) else _OPENING_BYTES
    start = text.encode()[:limit].decode(errors="ignore")
    if start == text:
        return text
    ends = [end.start() for end in ITEM_BREAK.finditer(text, len(start) // 3, len(start) + 1)]
    if ends:
        return text[: ends[-1]].rstrip()
    return ((start.rpartition(" ")[0] or start) if start[-1].isascii() else start) + CUT


def _is_research(text: str) -> bool:
    return field_label(re.split("[:：]", text[:_SHORT_BYTES])[0]) is Label.RESEARCH


def abridged(text: str, with_opening: bool = True) -> str:
    """Return the start of a record's line, and any later clauses that begin with a name."""
    if len(text.encode()) <= (_OPENING_BYTES if with_opening else _SHORT_BYTES):
        return text
    parts = items(text)
    names = [clause for clause in parts if lead_shape(clause) >= Shape.FAIR]
    if len(parts) > 1 and 2 * len(names) >= len(parts) and is_enumeration(text):
        return text  # in a run of names, the rest may be rare ones
    start = opening(text) if with_opening or _is_research(text) else ""
    return " | ".join(filter(None, [start, *(opening(clause) for clause in names if clause not in start)]))


def wrapped(text: str) -> Iterator[str]:
    start, width = 0, _RUN_CHARACTERS if len(text) > _RUN_CHARACTERS and is_enumeration(text) else _ROW_CHARACTERS
    while start < len(text):
        stop = start + width
        if stop < len(text):
            breaks = (text.rfind(mark, start + width // 2, stop) for mark in _BREAKS)
            stop = next((place + 1 for place in breaks if place >= 0), stop)
        yield text[start:stop].strip()
        start = stop


def is_enumeration(text: str) -> bool:
    return len(text.encode()) <= _NAME_BYTES * len(items(text))


def lead_shape(text: str) -> Shape:
    """Return how much the start of a text looks like a name."""
    name = split_name(text).name
    return shape_of(name) if name else Shape.NONE
