"""Placing a person who is added by hand: their source, their school, and any namesakes."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from extraction.messages import message
from extraction.people.person import Person
from extraction.records import Affiliation, Field, filled
from extraction.text.names import name_key
from storage.db.store import Store
from storage.errors import UserError
from storage.runs.runs import all_sources, newest_runs, runs_of

_OF_A_LIST = (Field.UNIVERSITY, Field.SCHOOL)


class Colleagues:
    """An index of the people who are there already, so that importing many new ones takes linear time."""

    def __init__(self, store: Store, people: Iterable[Person]) -> None:
        self._store = store
        self._sources = [run.source for run in newest_runs(store)] or all_sources(store)
        self._by_name: dict[str, dict[str, Person]] = defaultdict(dict)
        self._source_of_page: dict[str, str] = {}
        self._places: dict[tuple[str, Field], Counter[str]] = defaultdict(Counter)
        self._stated: dict[str, Affiliation] = {}
        for person in people:
            self.include(person)

    def include(self, person: Person) -> None:
        self._by_name[name_key(person.name)][person.id] = person
        for page in person.seen_on:
            self._source_of_page.setdefault(page, person.source)
        for source in {person.source, *person.other_sources}:
            for field in filter(person.value, _OF_A_LIST):
                self._places[source, field][person.value(field)] += 1

    def named(self, name: str) -> Iterable[Person]:
        return self._by_name[name_key(name)].values()

    def source_for(self, url: str | None) -> str:
        """Return the source that has this URL, or the only source if no URL is given."""
        if url in self._sources or (len(self._sources) == 1 and not url):
            return url or self._sources[0]
        if url and url in self._source_of_page:
            return self._source_of_page[url]
        raise UserError(message("review.which_source"))

    def place_of(self, source: str) -> dict[Field, str]:
        """Return the university and the school of most of a source's people, or else those that its runs state."""
        if source not in self._stated:
            self._stated[source] = filled(*(run.affiliation for run in reversed(runs_of(self._store, source))))
        places = {field: self._places[source, field].most_common(1) for field in _OF_A_LIST}
        found = {field: most[0][0] if most else getattr(self._stated[source], field) for field, most in places.items()}
        return {field: name for field, name in found.items() if name}
