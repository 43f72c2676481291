"""One source's people over its runs: who stays the same person, who is new, and who is gone."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.fields.names import name_key
from extraction.people.identity import link_key
from extraction.people.merging import merge
from extraction.people.person import Person, person_id
from extraction.records import Affiliation, Empty, Evidence, Field, HoldKind, Observation, PageKind, filled

_PASSING_FAILURES = {Empty.PROFILE_UNREACHABLE, Empty.PROFILE_BLOCKED, Empty.NEEDS_BROWSER}


class Visit(NamedTuple):
    """What one run saw. Only a `complete` one, finished and with no gaps, can show that someone is gone."""

    time: str
    observations: Sequence[Observation]
    affiliation: Affiliation
    complete: bool
    rejected: bool = False


def people_after(visits: Iterable[Visit], source: str) -> list[Person]:
    return next(iter(deque(people_after_each(visits, source), maxlen=1)), [])


def people_after_each(visits: Iterable[Visit], source: str) -> Iterator[list[Person]]:
    """After each visit, oldest first: everyone seen so far, as the newest visit to see them left them."""
    known: dict[str, Person] = {}
    named: dict[str, Person] = {}  # by rejected visits too, so that rejecting one changes no id and loses no review
    said = _Said()
    for visit in visits:
        present = merge(visit.observations if visit.rejected else said.after(visit), source)
        current: dict[str, Person] = {}
        for person, earlier in zip(present, _earlier_selves(present, named), strict=True):
            stable_id = earlier.id if earlier else _unused(person.id, named, current)
            dates = _dates(person, known.get(stable_id), visit.time, said.pages_seen)
            current[stable_id] = person.model_copy(
                update={"id": stable_id} | dates | _placed(person, said.affiliation, source)
            )
        named |= current
        if not visit.rejected:
            absent = (person for person in known.values() if person.id not in current)
            known = current | {p.id: p.model_copy(update={"gone": True}) if visit.complete else p for p in absent}
        yield list(known.values())


def _dates(person: Person, earlier: Person | None, time: str, pages_seen: set[str]) -> dict[str, object]:
    unseen = earlier if pages_seen.isdisjoint(person.seen_on) else None
    return {"first_seen": earlier.first_seen if earlier else time, "last_seen": unseen.last_seen if unseen else time}


class _Said:
    """What a source's pages last said. The newest wins, but a page that is down today doesn't erase its words."""

    def __init__(self) -> None:
        self.pages_seen: set[str] = set()
        self.affiliation = Affiliation()
        self._listed: list[Observation] = []
        self._profiles: dict[tuple[str, str | None], Observation] = {}

    def after(self, visit: Visit) -> list[Observation]:
        fresh = [seen for seen in visit.observations if seen.kind is PageKind.LIST]
        self.affiliation = filled(visit.affiliation, self.affiliation)
        self.pages_seen = {seen.url for seen in fresh}
        self._listed = fresh if visit.complete else fresh + self._unseen(fresh)
        for seen in visit.observations:
            if seen.kind is PageKind.PROFILE:
                key = (seen.name, seen.profile_url)
                self._profiles[key] = _standing(self._profiles[key], seen) if key in self._profiles else seen
        linked = {(seen.name, seen.profile_url) for seen in self._listed}
        return [*self._listed, *(seen for key, seen in self._profiles.items() if key in linked)]

    def _unseen(self, fresh: list[Observation]) -> list[Observation]:
        """Records of the pages that this visit missed. One whose link has since changed would make a namesake."""
        places, links = {(seen.name, seen.group) for seen in fresh}, {(seen.name, seen.profile_url) for seen in fresh}
        missed = (seen for seen in self._listed if seen.url not in self.pages_seen)
        return [
            seen for seen in missed if (seen.name, seen.profile_url) in links or (seen.name, seen.group) not in places
        ]


def _standing(old: Observation, new: Observation) -> Observation:
    if old.evidence and _PASSING_FAILURES.intersection(new.empty.values()).difference(old.empty.values()):
        return old
    if new.evidence:
        return new
    # A request not to be contacted isn't withdrawn by a page that is gone.
    return new.model_copy(update={"holds": tuple(hold for hold in old.holds if hold.kind is HoldKind.NO_CONTACT)})


def _earlier_selves(present: list[Person], known: dict[str, Person]) -> list[Person | None]:
    """Match by name and a link or address, and then by a name that is left once on each side."""
    if not known:
        return [None] * len(present)
    unmatched = dict(known)
    by_mark = {mark: person.id for person in known.values() for mark in _marks(person)}
    selves = [
        next((unmatched.pop(by_mark[mark]) for mark in _marks(person) if by_mark.get(mark) in unmatched), None)
        for person in present
    ]
    before: dict[str, list[Person]] = defaultdict(list)
    now: dict[str, list[int]] = defaultdict(list)
    for person in unmatched.values():
        before[name_key(person.name)].append(person)
    for number, person in enumerate(present):
        if selves[number] is None:
            now[name_key(person.name)].append(number)
    for key, numbers in now.items():
        if len(numbers) == len(before[key]) == 1:
            selves[numbers[0]] = before[key][0]
    return selves


def _marks(person: Person) -> list[tuple[str, str]]:
    key = name_key(person.name)
    return [(key, mark) for mark in (*map(link_key, person.links), *person.emails)]


def _unused(wanted: str, *taken: dict[str, Person]) -> str:
    while any(wanted in people for people in taken):
        wanted = person_id(wanted)
    return wanted


def _placed(person: Person, affiliation: Affiliation, source: str) -> dict[str, object]:
    """The run's university, school and department, for the fields that the person's own pages left empty."""
    values = {Field(name): value for name, value in affiliation if value and not getattr(person, name)}
    evidence = {field: Evidence(url=source, quote=value) for field, value in values.items()}
    return {field.value: value for field, value in values.items()} | {"evidence": person.evidence | evidence}
