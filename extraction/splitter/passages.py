"""The text that the model is shown, as passages: a person's record, or a line where the rules found nobody."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

from extraction.document.lines import Line
from extraction.lists.legend import meanings
from extraction.lists.rule_result import Entry, RuleResult
from extraction.splitter.pruning import (
    abridged,
    is_enumeration,
    lead_shape,
    opening,
    without_contacts,
    wrapped,
)
from extraction.text.clauses import items
from extraction.text.name_shapes import Shape

_RECORD_LINES = 20  # a longer record may hold people whom the rules missed, so it must be possible to cut it
_RECORD_BYTES = 240  # titles and fields come first; what follows them is a curriculum vitae
_LONGEST_NOTE = 60
_WORDY_FOLDER = re.compile(r"[^\W\d](?:[^\W\d]|-){2,30}")
_OWN_LIST = 2  # people; one alone may be the contact on a page whose list is its menu
_NAME_REACH = 2_000  # characters from one name in a line to the next


@dataclass(frozen=True, slots=True)
class Row:
    """A line of the outline, or a part of one, as it is sent."""

    line: Line
    text: str


@dataclass(frozen=True, eq=False)
class Passage:
    """Rows that always go into one chunk. A passage with no entries is called loose, and has a single row."""

    rows: tuple[Row, ...]
    headings: tuple[Row, ...]
    entries: tuple[Entry, ...] = ()
    notes: tuple[str, ...] = ()  # what the page's legend and the link's path say of them

    @cached_property
    def text(self) -> str:
        return " | ".join(row.text for row in self.rows)

    @property
    def path(self) -> int:
        return self.rows[0].line.path

    @cached_property
    def slots(self) -> list[str]:
        """Return the parts of a loose passage that could each be a name that the rules missed."""
        if self.entries:
            return []
        return items(self.text) if is_enumeration(self.text) else [self.text]

    @cached_property
    def likely(self) -> int:
        """Return how many of those parts almost surely begin with a name."""
        return sum(lead_shape(slot) is Shape.STRONG for slot in self.slots)

    @property
    def people(self) -> int:
        return len(self.entries) + self.likely


def passages_of(ruled: RuleResult) -> list[Passage]:
    lines = ruled.outline.lines
    listed: dict[int, list[Entry]] = defaultdict(list)
    for entry in ruled.entries:
        listed[entry.line].append(entry)
    headings_above, menus = _headings(ruled), _nameless_menu_lines(ruled) | site_roster(ruled)
    passages: list[Passage] = []
    for span in _spans(len(lines), listed):
        named = next((number for number in span if number in listed), None)
        if named is not None:
            record = _record(lines[span.start : span.stop], lines[named], listed[named], headings_above(named))
            passages += [replace(each, notes=_notes(each.entries, ruled)) for each in record]
        elif span.start not in menus:
            line = lines[span.start]
            passages += [
                Passage((row,), headings_above(line.number)) for row in _rows(line, without_contacts(line.text))
            ]
    return passages


def site_roster(ruled: RuleResult) -> frozenset[int]:
    """Return the names in the site's navigation, on a page that has its own list.

    Drop-down menus often name every colleague. A model would put them all under this page's heading, even "Retired". So
    they are left out, and that is reported.
    """
    own_list = sum(entry.line not in ruled.outline.menus for entry in ruled.entries) >= _OWN_LIST
    return ruled.outline.navigation if own_list else frozenset()


def _notes(entries: Sequence[Entry], ruled: RuleResult) -> tuple[str, ...]:
    """Return the notes for the model. A link's folder is left out if only one link has it, or if it is a number."""
    if len(entries) != 1:
        return ()
    folders = ruled.patterns.telling_folders(ruled.record(entries[0]), shared_by=2)
    paths = [f"/{folder}/" for folder in folders if _WORDY_FOLDER.fullmatch(folder)]
    marks = (without_contacts(text)[:_LONGEST_NOTE] for text in meanings(entries[0].mention, ruled.legend))
    return tuple(filter(None, [*marks, *paths[-1:]]))


def _headings(ruled: RuleResult) -> Callable[[int], tuple[Row, ...]]:
    @cache
    def row(number: int) -> Row:
        line = ruled.outline.lines[number]
        return Row(line, opening(without_contacts(line.text)))

    return lambda line: tuple(heading for heading in map(row, ruled.headings_above(line)) if heading.text)


def _nameless_menu_lines(ruled: RuleResult) -> set[int]:
    """Return the menu lines to leave out. A line stays if it, or most at its DOM path, look like names."""
    menu = [ruled.outline.lines[number] for number in ruled.outline.menus]
    named = {line for line in menu if any(lead_shape(clause) >= Shape.FAIR for clause in items(line.text))}
    sizes, names = Counter(line.path for line in menu), Counter(line.path for line in named)
    return {line.number for line in menu if line not in named and 2 * names[line.path] < sizes[line.path]}


def _spans(count: int, listed: dict[int, list[Entry]]) -> Iterator[range]:
    """Yield every line once: each record with one line of names, and each other line alone."""
    done = 0
    for line, following in pairwise([*sorted(listed), count]):
        record = listed[line][0].record
        start = min(line, max(done, record.start, line - _RECORD_LINES // 2))
        stop = max(line + 1, min(following, record.stop, start + _RECORD_LINES))
        yield from (range(number, number + 1) for number in range(done, start))
        yield range(start, stop)
        done = stop
    yield from (range(number, number + 1) for number in range(done, count))


def _record(lines: list[Line], named: Line, entries: list[Entry], headings: tuple[Row, ...]) -> list[Passage]:
    """Return one passage for the record, or one for each name if several share a line."""
    parts: list[tuple[list[Row], tuple[Entry, ...]]] = []
    for text, owners in _by_name(named.text, entries):
        first, *overflow = _rows(named, abridged(without_contacts(text))) or [Row(named, owners[0].name)]
        parts += [([first], owners), *(([row], ()) for row in overflow)]
    others = list(_details(line for line in lines if line is not named))
    (first_rows, _), (last_rows, last_owners) = parts[0], parts[-1]
    first_rows[:0] = [row for row in others if row.line.number < named.number]
    after = [row for row in others if row.line.number > named.number]
    if last_owners and len(after) <= _RECORD_LINES:
        last_rows.extend(after)
    else:
        parts += [([row], ()) for row in after]
    return [Passage(tuple(rows), headings, owners) for rows, owners in parts]


def _details(lines: Iterable[Line]) -> Iterator[Row]:
    room = _RECORD_BYTES
    for line in lines:
        text = abridged(without_contacts(line.text), with_opening=room > 0)
        room -= len(text.encode())
        yield from _rows(line, text)


def _by_name(text: str, entries: Sequence[Entry]) -> Iterator[tuple[str, tuple[Entry, ...]]]:
    """Split a line where each name begins. A name that the line spells differently stays with the one before."""
    start = searched = 0
    owners: list[Entry] = []
    for entry in entries:
        found = _spelling(entry.name).search(text, searched, searched + _NAME_REACH) if len(entries) > 1 else None
        if found and owners:
            yield text[start : found.start()], tuple(owners)
            start, owners = found.start(), []
        searched = found.end() if found else searched
        owners.append(entry)
    yield text[start:], tuple(owners)


def _spelling(name: str) -> re.Pattern[str]:
    return re.compile(r"\s?".join(map(re.escape, name)))


def _rows(line: Line, text: str) -> list[Row]:
    return [Row(line, part) for part in wrapped(text)]
