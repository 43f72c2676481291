"""Cutting: entries into chunks, with no overlap, and each with the headings above its people.

Size is measured in people and bytes, never in tokens, so that a cut is the same on every machine.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import NamedTuple

from extraction.fields.name_shapes import Shape
from extraction.lists.witness import Sighting, Witness
from extraction.model.passages import Entry, Row, entries_of
from extraction.model.pruning import bare, lead_shape, opening
from extraction.model.question import Candidate, Question
from extraction.records import Action

_FILL = 0.8  # of the limit, to leave room for people whom the witness missed
_BYTES = 7_000  # about 2,000 tokens: with its answer, that fits the 4,096 that local servers start with
_LOOSE_ENTRIES = 150  # each may be a person whom the witness missed
_CALLS = 32  # for one first chunk and all that it leads to: enough to halve it four times
_MOST_PARTS = 8  # so that each is left calls enough to split again
_RUN_OF_NAMES = 3  # fewer likely names at one DOM path are a contact or a byline


class Find(NamedTuple):
    """A candidate whose name stands in this entry. Unless `witnessed`, only the model saw them."""

    sighting: Sighting
    entry: Entry
    candidate: Candidate
    witnessed: bool
    context: tuple[Row, ...] = ()  # where their values may stand


@dataclass(frozen=True)
class Chunk:
    """`label` is what the page is called. `calls` is how many asks this chunk and its descendants may make."""

    place: str
    entries: tuple[Entry, ...]
    limit: int
    label: str = ""
    calls: int = _CALLS
    ask: int = 1
    tried: frozenset[Action] = frozenset()
    finds: tuple[Find, ...] = ()  # from the replies on the way here

    @cached_property
    def text(self) -> str:
        lines = list(_lines(self.entries))
        return "\n".join(lines if not self.label or self.label in lines else [self.label, *lines])

    @cached_property
    def sightings(self) -> list[Sighting]:
        return [sighting for entry in self.entries for sighting in entry.sightings]

    @cached_property
    def unnamed(self) -> list[Sighting]:
        named = {find.sighting for find in self.finds}
        return [sighting for sighting in self.sightings if sighting not in named]

    @cached_property
    def suspects(self) -> list[Entry]:
        """Loose entries worth a second ask: possible names at a DOM path where the witness seems to miss people."""
        named = {find.entry for find in self.finds}
        loose = [entry for entry in self.entries if not entry.sightings and entry not in named]
        runs = Counter(entry.path for entry in loose if entry.likely)
        sighted = {sighting.mention.line.path for sighting in self.sightings}
        paths = {entry.path for entry in named if not entry.sightings}
        paths |= {path for path, size in runs.items() if size >= _RUN_OF_NAMES or path in sighted}
        paths |= sighted if self.unnamed else set()  # they ride along on an ask that is made anyway
        return [entry for entry in loose if entry.path in paths and lead_shape(entry.text) >= Shape.FAIR]

    @property
    def left_overs(self) -> int:
        return len(self.unnamed) + len(self.suspects)

    @property
    def room(self) -> int:
        return sum(len(entry.slots) for entry in self.entries)

    def question(self) -> Question:
        return Question(self.text, None if Action.ASK_UNLIMITED in self.tried else self.limit, ask=self.ask)

    def after(self, finds: Iterable[Find]) -> "Chunk":
        return replace(self, finds=(*self.finds, *finds))

    def split(self, count: int, reached: int) -> list["Chunk"]:
        """Into parts that should fit: under the limit, and under what a cut-off answer `reached`."""
        people = max(count, sum(entry.people for entry in self.entries))
        parts = ceil(people / _people(min(self.limit, reached or self.limit)))
        return self._children(_parts(self.entries, min(max(2, parts), _MOST_PARTS)), Action.SPLIT)

    def split_for_the_rest(self) -> list["Chunk"]:
        return self._children(_parts(self.entries, 2), Action.KEEP_AND_SPLIT)

    def unlimited(self) -> "Chunk":
        return self._children([self.entries], Action.ASK_UNLIMITED)[0]

    def just_left_overs(self) -> "Chunk":
        unnamed, suspects = set(self.unnamed), set(self.suspects)
        entries = tuple(entry for entry in self.entries if entry in suspects or unnamed.intersection(entry.sightings))
        # The text may be the same as before, and must not get the same answer from the cache.
        return replace(self._children([entries], Action.ASK_LEFT_OVERS)[0], ask=self.ask + 1)

    def _children(self, parts: Sequence[tuple[Entry, ...]], action: Action) -> list["Chunk"]:
        calls, tried = (self.calls - 1) // len(parts), self.tried | {action}
        return [
            replace(self, place=f"{self.place}.{number}", entries=part, calls=calls, tried=tried)
            for number, part in enumerate(parts, start=1)
        ]


def cut(witness: Witness, limit: int) -> list[Chunk]:
    """The fewest chunks that should each fit at the first call."""
    entries, label = entries_of(witness), opening(bare(" > ".join(dict.fromkeys(witness.page_headings))))
    return [Chunk(str(number), part, limit, label) for number, part in enumerate(_filled(entries, limit), start=1)]


def _people(limit: int) -> int:
    return max(1, int(limit * _FILL))


def _filled(entries: Sequence[Entry], limit: int) -> Iterator[tuple[Entry, ...]]:
    part: list[Entry] = []
    people = size = loose = 0
    for entry in entries:
        more_size, more_loose = len(entry.text.encode()), not entry.sightings
        too_many = people + entry.people > _people(limit) or loose + more_loose > _LOOSE_ENTRIES
        if part and (too_many or size + more_size > _BYTES):
            yield tuple(part)
            part, people, size, loose = [], 0, 0, 0
        part.append(entry)
        people, size, loose = people + entry.people, size + more_size, loose + more_loose
    if part:
        yield tuple(part)


def _parts(entries: tuple[Entry, ...], count: int) -> list[tuple[Entry, ...]]:
    """Parts with like numbers of people, or of entries where code sees too few people to go by."""
    starts = [index for index, entry in enumerate(entries) if entry.people]
    if len(starts) < count:
        starts = list(range(len(entries)))
    cuts = sorted({starts[len(starts) * part // count] for part in range(1, count)} - {0})
    return [entries[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(entries)], strict=True)]


def _lines(entries: Iterable[Entry]) -> Iterator[str]:
    shown: set[int] = set()
    for entry in entries:
        yield from (heading.text for heading in entry.headings if heading.line.number not in shown)
        yield entry.text
        shown.update(row.line.number for row in (*entry.headings, *entry.rows))
