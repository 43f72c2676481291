"""The text that the model is shown, as entries: a person's record, or a line where the witness sees nobody.

What is left out costs no tokens, but it must be text in which nobody can stand whom the witness missed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from extraction.lists.witness import Sighting, Witness
from extraction.page.emails import without_addresses
from extraction.page.menus import menu_lines
from extraction.page.names import could_be_name
from extraction.page.outline import Line

_RECORD_LINES = 20  # a longer record may hold people whom the witness missed, so it must be possible to cut it
_PROSE_BYTES = 160  # of a biography or a heading; enough for the rank and the field that it opens with
_ROW_CHARACTERS = 400  # a longer line is wrapped, so that it can be cut
_NAME_BYTES = 28  # a line whose clauses are no longer, on average, may be a run of names

_URL = re.compile(r"(?i)\b(?:https?://|ftp://|www\.)[!-~]*")
_NUMBER = re.compile(r"[+(（]?\d[\d ()（）./:+–-]{5,40}\d")  # telephones, dates and identity numbers
_TWO_LETTERS = re.compile(r"[^\W\d_]")
_CLAUSE_END = re.compile(r"[,;:|/()，；：、。（）]|\s[-–—·•]\s|(?<=[^\x00-\u2fff])\s")
_BREAKS = ("。", "；", "; ", "、", "，", ". ", ", ", " ")


@dataclass(frozen=True, slots=True)
class Row:
    """A line of the outline, or a part of one, as it is sent."""

    line: Line
    text: str


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """What no cut may part. A `suspect` entry has no sighting, but looks as if it could."""

    rows: tuple[Row, ...]
    headings: tuple[Row, ...]
    sightings: tuple[Sighting, ...] = ()

    @property
    def text(self) -> str:
        return " | ".join(row.text for row in self.rows)


def entries_of(witness: Witness) -> list[Entry]:
    lines = witness.outline.lines
    sighted: dict[int, list[Sighting]] = defaultdict(list)
    for sighting in witness.sightings:
        sighted[sighting.line].append(sighting)
    menus = menu_lines(witness.outline)
    headings = _Headings(witness)
    entries: list[Entry] = []
    for span in _spans(len(lines), sighted):
        named = next((number for number in span if number in sighted), None)
        if named is not None:
            entries += _record([lines[n] for n in span], lines[named], sighted[named], headings.above(named))
        elif span.start not in menus or _may_name_someone(lines[span.start]):
            entries += [Entry((row,), headings.above(span.start)) for row in _wrapped(lines[span.start])]
    return entries


def clauses(text: str) -> list[str]:
    return [clause for clause in map(str.strip, _CLAUSE_END.split(text)) if clause]


def is_enumeration(text: str) -> bool:
    return len(text.encode()) <= _NAME_BYTES * len(clauses(text))


class _Headings:
    """Prepares each heading once, however many entries stand under it."""

    def __init__(self, witness: Witness) -> None:
        self._witness = witness
        self._rows: dict[int, Row] = {}

    def above(self, line: int) -> tuple[Row, ...]:
        numbers = self._witness.headings_above(line)
        for number in numbers:
            if number not in self._rows:
                heading = self._witness.outline.lines[number]
                self._rows[number] = Row(heading, _opening(_bare(heading.text)))
        return tuple(self._rows[number] for number in numbers if self._rows[number].text)


def _spans(count: int, sighted: dict[int, list[Sighting]]) -> Iterator[range]:
    """Every line once: each record with one line of names, and each other line alone."""
    done = 0
    for line, following in pairwise([*sorted(sighted), count]):
        record = sighted[line][0].record
        start = min(line, max(done, record.start, line - _RECORD_LINES // 2))
        stop = max(line + 1, min(following, record.stop, start + _RECORD_LINES))
        yield from (range(number, number + 1) for number in range(done, start))
        yield range(start, stop)
        done = stop
    yield from (range(number, number + 1) for number in range(done, count))


def _record(lines: list[Line], named: Line, sightings: list[Sighting], headings: tuple[Row, ...]) -> Iterator[Entry]:
    """One entry, or one for each name where several share a line."""
    before = [row for line in lines if line.number < named.number for row in _shortened(line)]
    after = [row for line in lines if line.number > named.number for row in _shortened(line)]
    parts = list(_by_name(named.text, sightings))
    for index, (text, owners) in enumerate(parts):
        own = _wrapped(named, text) or [Row(named, owners[0].name)]
        rows = (*(before if index == 0 else ()), own[0])
        if len(own) == 1:
            yield Entry((*rows, *(after if index == len(parts) - 1 else ())), headings, owners)
        else:
            yield Entry(rows, headings, owners)
            yield from (Entry((row,), headings) for row in (*own[1:], *(after if index == len(parts) - 1 else ())))


def _by_name(text: str, sightings: Sequence[Sighting]) -> Iterator[tuple[str, tuple[Sighting, ...]]]:
    """Part a line where each name begins. A name that is spelled otherwise there stays with the one before."""
    start = searched = 0
    owners: list[Sighting] = []
    for sighting in sightings:
        found = len(sightings) > 1 and re.compile(r"\s?".join(map(re.escape, sighting.name))).search(text, searched)
        if found and owners:
            yield text[start : found.start()], tuple(owners)
            start, owners = found.start(), []
        searched = found.end() if found else searched
        owners.append(sighting)
    yield text[start:], tuple(owners)


def _shortened(line: Line) -> list[Row]:
    """Within a record, prose is about the person whom the witness saw, and its opening is enough."""
    if is_enumeration(line.text):
        return _wrapped(line)
    return _wrapped(line, _opening(_bare(line.text)))


def _wrapped(line: Line, text: str | None = None) -> list[Row]:
    text = _bare(line.text if text is None else text)
    rows, start = [], 0
    while start < len(text):
        stop = start + _ROW_CHARACTERS
        if stop < len(text):
            breaks = (text.rfind(mark, start + _ROW_CHARACTERS // 2, stop) for mark in _BREAKS)
            stop = next((place + 1 for place in breaks if place >= 0), stop)
        rows.append(Row(line, text[start:stop].strip()))
        start = stop
    return rows


def _bare(text: str) -> str:
    """Without addresses, links and long numbers, which code reads by itself; empty if no letter is left."""
    text = " ".join(_NUMBER.sub(" ", _URL.sub(" ", without_addresses(text))).split())
    return text if _TWO_LETTERS.search(text) else ""


def _opening(text: str) -> str:
    opening = text.encode()[:_PROSE_BYTES].decode(errors="ignore")
    return opening if opening == text or not opening[-1].isascii() else opening.rpartition(" ")[0] or opening


def _may_name_someone(line: Line) -> bool:
    return any(map(could_be_name, clauses(line.text)))
