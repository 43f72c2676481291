"""Matching the people that a run found with those that its source had before."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from extraction.people.matcher import Match, Setting, Traits, closeness, match
from extraction.people.person import Person
from extraction.people.reviews import IdentityDecisions
from extraction.people.within_run import NAMESAKES_COMPARED
from extraction.text.names import name_key


@dataclass
class EarlierIds:
    """The ids of a person's earlier records, likeliest first, and of the records that may be theirs."""

    same: list[str] = field(default_factory=list)
    maybe: list[str] = field(default_factory=list)


class _Pair(NamedTuple):
    number: int  # the found person's place
    before: Person
    match: Match
    closeness: tuple[int, bool, bool]

    @property
    def shares_link_or_email(self) -> bool:
        return bool(self.closeness[0])


def earlier_ids(
    found: Sequence[Person], have_ids: Sequence[bool], known: Mapping[str, Person], decided: IdentityDecisions
) -> list[EarlierIds]:
    """Return the earlier ids of each person who was found.

    People who `have_ids` were matched when their run ended. They are matched again only if their id is unknown here,
    which happens when a merge has brought the earlier runs from another database.
    """
    earlier_records = [EarlierIds() for _ in found]
    stored = {person.id for person, has_id in zip(found, have_ids, strict=True) if has_id}
    free = [person for person in known.values() if person.id not in stored]
    if not free:
        return earlier_records
    seeking = {number for number, person in enumerate(found) if not (have_ids[number] and person.id in known)}
    pairs = [
        pair
        for pair in _pairs(found, free, _is_rebuilt(found, known))
        if not (have_ids[pair.number] and decided.apart & {found[pair.number].id, pair.before.id})
    ]
    pairs.sort(key=lambda p: (p.closeness, not p.before.gone, p.before.id not in decided.rejected), reverse=True)
    taken: set[str] = set()

    def join(pair: _Pair) -> None:
        earlier_records[pair.number].same.append(pair.before.id)
        seeking.discard(pair.number)
        taken.add(pair.before.id)

    kept_out = decided.rejected | decided.apart
    certain = [pair for pair in pairs if pair.match is Match.SAME and pair.shares_link_or_email]
    for pair in certain:
        if pair.number in seeking and pair.before.id not in taken:
            join(pair)
    for pair in certain:
        # Join a person's second row too, unless the user rejected it: that rejected the duplicate, not the person.
        if not (pair.before.id in taken or pair.before.gone or pair.before.id in kept_out):
            join(pair)
    left = [pair for pair in pairs if pair.number in seeking and pair.before.id not in taken]
    for pair in _only_choices([pair for pair in left if _goes_by_name(pair, found[pair.number], decided)]):
        join(pair)
    for pair in left:
        if pair.number in seeking and pair.before.id not in taken:
            earlier_records[pair.number].maybe.append(pair.before.id)
    return earlier_records


def _is_rebuilt(found: Sequence[Person], known: Mapping[str, Person]) -> bool:
    """Return whether every link has changed. Then a new link is no sign of a different person."""
    before = {link for person in known.values() if not person.gone for link in person.links}
    return before.isdisjoint(link for person in found for link in person.links)


def _pairs(found: Sequence[Person], free: Sequence[Person], is_rebuilt: bool) -> list[_Pair]:
    """Pair each found person with each earlier person who is or may be the same."""
    traits = {person.id: Traits.of(person) for person in free}
    bearers: dict[str, list[Person]] = defaultdict(list)
    for person in free:
        for mark in traits[person.id].marks:
            bearers[mark].append(person)
    next_run = Setting.AFTER_REBUILD if is_rebuilt else Setting.NEXT_RUN
    pairs = []
    for number, now in enumerate(map(Traits.of, found)):
        candidates = {p.id: p for mark in sorted(now.marks) for p in bearers.get(mark, [])[:NAMESAKES_COMPARED]}
        for before in candidates.values():
            result = match(traits[before.id], now, Setting.AFTER_ABSENCE if before.gone else next_run)
            if result is not Match.DIFFERENT:
                pairs.append(_Pair(number, before, result, closeness(traits[before.id], now)))
    return pairs


def _goes_by_name(pair: _Pair, person: Person, decided: IdentityDecisions) -> bool:
    """Return whether the name is enough. A doubtful match keeps its id only if it would inherit no review."""
    stays = not pair.before.gone and name_key(pair.before.name) == name_key(person.name)
    is_reviewed = not decided.reviewed.isdisjoint((pair.before.id, *pair.before.other_ids))
    return pair.match is Match.SAME or (stays and not is_reviewed)


def _only_choices(pairs: Sequence[_Pair]) -> list[_Pair]:
    """Return the pairs in which neither side has an equally close rival. `pairs` must be closest first."""
    rivals = Counter((side, pair.closeness) for pair in pairs for side in (pair.number, pair.before.id))
    chosen, met = [], set[int | str]()
    for pair in pairs:
        sides = (pair.number, pair.before.id)
        if met.isdisjoint(sides):
            is_only = all(rivals[side, pair.closeness] == 1 for side in sides)
            chosen += [pair] if is_only else []
            met.update(sides)
    return chosen
