"""One source's people over its runs: who stays the same person, who is new, and who is gone."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from extraction.people.across_runs import EarlierIds, earlier_ids
from extraction.people.merging import person_of
from extraction.people.person import Person, unused_id
from extraction.people.reviews import IdentityDecisions
from extraction.people.unread_pages import LatestObservations, with_earlier_values, with_requests
from extraction.people.within_run import Identity, identities
from extraction.records import Affiliation, Evidence, Field, Observation, filled

_Placing = dict[Field, Evidence]  # a run's university, school and department


class RunRecords(NamedTuple):
    """What one run saw. Only a `complete` run, which read every list with no gap, can show that someone is gone."""

    time: str
    observations: Sequence[Observation]
    affiliation: Affiliation
    complete: bool
    rejected: bool = False
    given: Affiliation = Affiliation()  # the part of `affiliation` that the user typed, for this run alone


def people_after(runs: Iterable[RunRecords], source: str, decided: IdentityDecisions | None = None) -> list[Person]:
    history = History(source, decided or IdentityDecisions())
    for run in runs:
        history.add(run)
    return history.people


class History:
    """Builds a source's people from its runs. Add the runs oldest first."""

    def __init__(self, source: str, decided: IdentityDecisions) -> None:
        self._source, self._decided = source, decided
        self._known: dict[str, Person] = {}
        self._named: dict[str, Person] = {}  # by rejected runs too, so that rejecting one loses no id and no review
        self._latest = LatestObservations()
        self._stated = Affiliation()

    @property
    def people(self) -> list[Person]:
        """Everyone seen so far, each as last seen."""
        return list(self._known.values())

    def add(self, run: RunRecords) -> list[Observation]:
        """Add a run. Return its observations, with a person's id on each one from a list."""
        observations = [self._decided.pinned(seen) for seen in run.observations]
        in_force = observations if run.rejected else self._latest.after(observations, run.time, run.complete)
        groups, shared_emails = identities(in_force, self._decided.apart)
        found = [person_of(group, shared_emails, self._source) for group in groups]
        matched = earlier_ids(found, [bool(group.id) for group in groups], self._named | self._known, self._decided)
        taken = {group.id for group in groups} | self._named.keys()
        current: dict[str, Person] = {}
        placing = _placing(filled(run.affiliation, self._stated), self._source)
        for group, person, earlier in zip(groups, found, matched, strict=True):
            group.id = group.id or next(iter(earlier.same), "") or unused_id(person.id, taken)
            taken.add(group.id)
            current[group.id] = self._continued(person, group.id, earlier, run.time, placing)
        self._named |= current
        labelled = _labelled(groups)
        if run.rejected:
            self._keep_requests(current)
            self._latest.keep_requests(observations)
        else:
            self._latest.listed = [labelled[id(seen)] for seen in self._latest.listed]
            self._move_on(current, run)
        return [labelled.get(id(seen), seen) for seen in observations]

    def _continued(self, person: Person, own_id: str, earlier: EarlierIds, time: str, placing: _Placing) -> Person:
        """Return the person with their id, their dates, and the values kept from their earlier records."""
        before = [self._known[each] for each in dict.fromkeys((own_id, *earlier.same)) if each in self._known]
        unseen = before and self._latest.pages_seen.isdisjoint(person.seen_on)
        other_ids = (*earlier.same, *(each for record in before for each in record.other_ids))
        maybe = (*earlier.maybe, *(each for record in before for each in record.maybe))
        update = {
            "id": own_id,
            "other_ids": tuple(each for each in dict.fromkeys(other_ids) if each != own_id),
            "maybe": tuple(dict.fromkeys(maybe)),
            "first_seen": min((record.first_seen for record in before), default=time),
            "last_seen": before[0].last_seen if unseen else time,
        }
        person = with_earlier_values(person, before[0]) if before and not before[0].gone else person
        return person.model_copy(update=update | _placed(person, placing))

    def _keep_requests(self, found: Mapping[str, Person]) -> None:
        """Keep the no-contact requests that a rejected run saw."""
        for each in found.keys() & self._known.keys():
            self._known[each] = with_requests(self._known[each], found[each].holds)

    def _move_on(self, current: dict[str, Person], run: RunRecords) -> None:
        absorbed = {each for person in current.values() for each in person.other_ids} - current.keys()
        absent = (p for p in self._known.values() if p.id not in current and p.id not in absorbed)
        self._known = current | {p.id: p.model_copy(update={"gone": True}) if run.complete else p for p in absent}
        self._named = {each: person for each, person in self._named.items() if each not in absorbed}
        stated = {name: value for name, value in run.affiliation if not getattr(run.given, name)}
        self._stated = filled(Affiliation(**stated), self._stated)


def _labelled(groups: Iterable[Identity]) -> dict[int, Observation]:
    """Map the `id()` of each list observation to a copy with its person's id and any identity hold."""
    labelled = {}
    for group in groups:
        doubts = (group.doubt,) if group.doubt else ()
        for seen in group.listed:
            update = {"person": group.id, "holds": seen.holds + doubts}
            labelled[id(seen)] = seen if seen.person else seen.model_copy(update=update)
    return labelled


def _placing(affiliation: Affiliation, source: str) -> _Placing:
    return {Field(name): Evidence(url=source, quote=value) for name, value in affiliation if value}


def _placed(person: Person, placing: _Placing) -> dict[str, object]:
    """Return the run's university, school and department, for the fields that the person's pages left empty."""
    evidence = {field: shown for field, shown in placing.items() if not getattr(person, field)}
    return {field.value: shown.quote for field, shown in evidence.items()} | {"evidence": person.evidence | evidence}
