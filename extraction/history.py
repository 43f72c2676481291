"""One source's people over its runs: who stays the same person, who is new, and who is gone."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.identity import link_key
from extraction.merging import merge
from extraction.page.names import name_key
from extraction.person import Person, person_id
from extraction.records import Affiliation, Empty, Evidence, Field, Observation, PageKind

_PASSING_FAILURES = {Empty.PROFILE_UNREACHABLE, Empty.PROFILE_BLOCKED}


class Visit(NamedTuple):
    """What one run saw. Only a `complete` one, finished and with no gaps, can show that someone is gone."""

    time: str
    observations: Sequence[Observation]
    affiliation: Affiliation
    complete: bool


def people_after(visits: Iterable[Visit], source: str) -> list[Person]:
    return next(iter(deque(people_after_each(visits, source), maxlen=1)), [])


def people_after_each(visits: Iterable[Visit], source: str) -> Iterator[list[Person]]:
    """After each visit, oldest first: everyone seen so far, as the newest visit to see them left them."""
    known: dict[str, Person] = {}
    profiles: dict[tuple[str, str | None], Observation] = {}
    for visit in visits:
        _remember_profiles(profiles, visit.observations)
        listed = [seen for seen in visit.observations if seen.kind is PageKind.LIST]
        linked = {(seen.name, seen.profile_url) for seen in listed}
        present = merge([*listed, *(seen for key, seen in profiles.items() if key in linked)], source)
        current: dict[str, Person] = {}
        for person, earlier in zip(present, _earlier_selves(present, known), strict=True):
            stable_id = earlier.id if earlier else _unused(person.id, known, current)
            dates = {"first_seen": earlier.first_seen if earlier else visit.time, "last_seen": visit.time}
            current[stable_id] = person.model_copy(update={"id": stable_id} | dates | _placed(person, visit, source))
        absent = (person for person in known.values() if person.id not in current)
        known = current | {p.id: p.model_copy(update={"gone": True}) if visit.complete else p for p in absent}
        yield list(known.values())


def _remember_profiles(profiles: dict[tuple[str, str | None], Observation], seen: Sequence[Observation]) -> None:
    """The newest wins, but a site that is down today doesn't erase what it said before."""
    for each in seen:
        key = (each.name, each.profile_url)
        if each.kind is PageKind.PROFILE and (key not in profiles or _PASSING_FAILURES.isdisjoint(each.empty.values())):
            profiles[key] = each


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


def _placed(person: Person, visit: Visit, source: str) -> dict[str, object]:
    """The run's university, school and department, for the fields that the person's own pages left empty."""
    values = {Field(name): value for name, value in visit.affiliation if value and not getattr(person, name)}
    evidence = {field: Evidence(url=source, quote=value) for field, value in values.items()}
    return {field.value: value for field, value in values.items()} | {"evidence": person.evidence | evidence}
