"""Cutting passages into chunks. Chunks don't overlap, and each has the headings above its people.

Size is measured in people and bytes, never in tokens, so that a cut is the same on every machine.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import NamedTuple
from zlib import crc32

from extraction.lists.rule_result import Entry, RuleResult
from extraction.llm.prompt import Candidate, Question
from extraction.records import Action
from extraction.splitter.passages import Passage, Row, passages_of
from extraction.splitter.pruning import lead_shape, opening, without_contacts
from extraction.text.name_shapes import Shape
from extraction.text.normalising import starts_cjk

_FILL = 0.8  # of the limit, to leave room for people whom the rules missed
_BYTES = 7_000  # about 2,000 tokens: with its answer, that fits the 4,096 that local servers start with
_LOOSE_PASSAGES = 150  # each may be a person whom the rules missed
_CALLS = 32  # for one first chunk and all that it leads to: enough to halve it four times
_MOST_PARTS = 8  # so that each is left calls enough to split again
_RUN_OF_NAMES = 3  # fewer likely names at one DOM path are a contact or a byline


class Find(NamedTuple):
    """A candidate whose name stands in this passage. Unless `seen_by_rules`, only the model saw them."""

    entry: Entry
    passage: Passage
    candidate: Candidate
    seen_by_rules: bool
    context: tuple[Row, ...] = ()  # where their values may stand


@dataclass(frozen=True)
class Chunk:
    """`label` is what the page is called. `calls` is how many asks this chunk and its descendants may make."""

    place: str
    passages: tuple[Passage, ...]
    limit: int
    label: str = ""
    calls: int = _CALLS
    ask: int = 1
    tried: frozenset[Action] = frozenset()
    finds: tuple[Find, ...] = ()  # from the replies on the way here

    @cached_property
    def text(self) -> str:
        lines = list(_lines(self.passages))
        return "\n".join(lines if not self.label or self.label in lines else [self.label, *lines])

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for passage in self.passages for entry in passage.entries]

    @cached_property
    def unnamed(self) -> list[Entry]:
        named = {find.entry for find in self.finds}
        return [entry for entry in self.entries if entry not in named]

    @cached_property
    def suspects(self) -> list[Passage]:
        """Return the loose passages to ask about again: possible names at a DOM path where the rules miss people."""
        named = {find.passage for find in self.finds}
        spellings = {after for before, after in pairwise(self.passages) if _is_in_other_script(before, after)}
        loose = [each for each in self.passages if not each.entries and each not in named and each not in spellings]
        runs = Counter(passage.path for passage in loose if passage.likely)
        listed = {entry.mention.line.path for entry in self.entries}
        paths = {passage.path for passage in named if not passage.entries}
        paths |= {path for path, size in runs.items() if size >= _RUN_OF_NAMES or path in listed}
        paths |= listed if self.unnamed else set()  # they ride along on an ask that is made anyway
        return [passage for passage in loose if passage.path in paths and lead_shape(passage.text) >= Shape.FAIR]

    @property
    def left_overs(self) -> int:
        return len(self.unnamed) + len(self.suspects)

    @property
    def room(self) -> int:
        return sum(len(passage.slots) for passage in self.passages)

    def question(self) -> Question:
        return Question(self.text, None if Action.ASK_UNLIMITED in self.tried else self.limit, ask=self.ask)

    def after(self, finds: Iterable[Find]) -> "Chunk":
        return replace(self, finds=(*self.finds, *finds))

    def split(self, count: int, reached: int) -> list["Chunk"]:
        """Return parts that should fit: under the limit, and under the count that a cut-off answer `reached`."""
        people = max(count, sum(passage.people for passage in self.passages))
        parts = ceil(people / _people(min(self.limit, reached or self.limit)))
        return self._children(_parts(self.passages, min(max(2, parts), _MOST_PARTS)), Action.SPLIT)

    def split_for_the_rest(self) -> list["Chunk"]:
        return self._children(_parts(self.passages, 2), Action.KEEP_AND_SPLIT)

    def unlimited(self) -> "Chunk":
        return self._children([self.passages], Action.ASK_UNLIMITED)[0]

    def just_left_overs(self) -> "Chunk":
        unnamed, suspects = set(self.unnamed), set(self.suspects)
        passages = tuple(
            passage for passage in self.passages if passage in suspects or unnamed.intersection(passage.entries)
        )
        # The text may be the same as before, and must not get the same answer from the cache.
        return replace(self._children([passages], Action.ASK_LEFT_OVERS)[0], ask=self.ask + 1)

    def _children(self, parts: Sequence[tuple[Passage, ...]], action: Action) -> list["Chunk"]:
        calls, tried = (self.calls - 1) // len(parts), self.tried | {action}
        return [
            replace(self, place=f"{self.place}.{number}", passages=part, calls=calls, tried=tried)
            for number, part in enumerate(parts, start=1)
        ]


def cut(ruled: RuleResult, limit: int) -> list[Chunk]:
    """Return chunks that should each fit at the first call."""
    passages, label = passages_of(ruled), opening(without_contacts(" > ".join(dict.fromkeys(ruled.page_headings))))
    return [Chunk(str(number), part, limit, label) for number, part in enumerate(_filled(passages, limit), start=1)]


def _is_in_other_script(person: Passage, after: Passage) -> bool:
    """Return whether what follows a record may be its name again, in romaji or in Chinese."""
    return len(person.entries) == 1 and starts_cjk(person.entries[0].name) != starts_cjk(after.text)


def _people(limit: int) -> int:
    return max(1, int(limit * _FILL))


def _filled(passages: Sequence[Passage], limit: int) -> Iterator[tuple[Passage, ...]]:
    """Cut within the last third of what fits, before the name with the smallest hash.

    The same name is chosen when someone is added above it, so the later chunks stay the same and cost nothing again.
    """
    start = 0
    while start < len(passages):
        end = start + _fitting(passages, start, limit)
        if end < len(passages):
            end = min(range(end - (end - start) // 3, end + 1), key=lambda border: _rank(passages[border]))
        yield tuple(passages[start:end])
        start = end


def _fitting(passages: Sequence[Passage], start: int, limit: int) -> int:
    """Return how many passages from `start` on fit in one chunk. That is at least one."""
    people = size = loose = 0
    for number in range(start, len(passages)):
        passage = passages[number]
        people += passage.people
        size += len(passage.text.encode())
        loose += not passage.entries
        if number > start and (people > _people(limit) or size > _BYTES or loose > _LOOSE_PASSAGES):
            return number - start
    return len(passages) - start


def _rank(passage: Passage) -> tuple[bool, int]:
    return not passage.entries, crc32((passage.entries[0].name if passage.entries else passage.text).encode())


def _parts(passages: tuple[Passage, ...], count: int) -> list[tuple[Passage, ...]]:
    """Return parts with about the same number of people, or of passages if the rules found too few people."""
    starts = [index for index, passage in enumerate(passages) if passage.people]
    if len(starts) < count:
        starts = list(range(len(passages)))
    cuts = sorted({starts[len(starts) * part // count] for part in range(1, count)} - {0})
    return [passages[start:stop] for start, stop in zip([0, *cuts], [*cuts, len(passages)], strict=True)]


def _lines(passages: Iterable[Passage]) -> Iterator[str]:
    """Yield each passage below its headings. A tab or a column's name is said again where its people begin."""
    shown: set[int] = set()  # the last passage and its headings
    for passage in passages:
        yield from (heading.text for heading in passage.headings if heading.line.number not in shown)
        yield " ".join([passage.text, *(f"[{note}]" for note in passage.notes)])
        above = {heading.line.number for heading in passage.headings}
        shown = above | {row.line.number for row in passage.rows}
