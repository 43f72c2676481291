"""The lists and headings that a person is under, which a ruling can refer to."""

from collections import defaultdict
from typing import NamedTuple

from extraction.people.person import Person
from extraction.people.rulings import Ruling, RulingKind
from extraction.records import Field, HoldKind, Observation
from extraction.text.names import name_key
from storage.db.store import Store
from storage.runs.lists import list_records
from storage.runs.runs import runs_of


class Group(NamedTuple):
    """Everyone on a list, or with a `heading` everyone under it."""

    url: str
    heading: str = ""


class Groups:
    """Finds people's groups. It reads each run's records only once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listed: dict[tuple[str, str], dict[str, list[Observation]]] = {}

    def of(self, person: Person) -> list[Group]:
        """Return each list that names the person, under its innermost heading there."""
        return list(dict.fromkeys(Group(seen.url, *seen.headings[-1:]) for seen in self._records(person)))

    def offers(self, person: Person) -> list[Ruling]:
        """Return the rulings that could end this person's holds. The user chooses the role."""
        doubts = {(hold.kind, hold.field) for hold in person.held}
        found = []
        if (HoldKind.LOW_CONFIDENCE, Field.NAME) in doubts:
            found.append(Ruling(kind=RulingKind.NO_NAME, name=person.listed_name))
        if any(field is Field.ROLE for _, field in doubts):
            found += (Ruling(kind=RulingKind.ROLE, url=url, heading=heading) for url, heading in self.of(person))
        return found

    def _records(self, person: Person) -> list[Observation]:
        key = person.source, person.last_seen
        if key not in self._listed:
            self._listed[key] = defaultdict(list)
            for run in (run for run in runs_of(self._store, person.source) if run.started == person.last_seen):
                for seen in list_records(self._store, run.id):
                    self._listed[key][name_key(seen.name)].append(seen)
        return [seen for seen in self._listed[key][name_key(person.listed_name)] if seen.url in person.seen_on]
