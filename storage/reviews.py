"""Recording what a person decides about the people that were found."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import starmap

from extraction.fields.names import name_key
from extraction.messages import message
from extraction.people.person import Person, digest, person_id
from extraction.people.reviews import Review, Verdict, evidence_version, fault_in, reviewed, tidied
from extraction.people.twins import as_one, twins
from extraction.records import Field
from storage.errors import UserError
from storage.events import Event, Step, write_event
from storage.people import all_reviews, called, unreviewed, with_reviews
from storage.store import Store, now


class ReviewSession:
    """The people as they stood when it was made, and the decisions that `by` takes about them."""

    def __init__(self, store: Store, by: str) -> None:
        self._store, self._by = store, by
        found = unreviewed(store)
        self._as_found: dict[str, list[Person]] = defaultdict(list)
        for person in found:
            self._as_found[person.id].append(person)
        self._twins = {records[0].id: records for records in twins(with_reviews(found, all_reviews(store)))}
        self.people = {first: as_one(records) for first, records in self._twins.items()}

    def held(self) -> list[Person]:
        return [person for person in self.people.values() if person.held and not person.gone]

    def find(self, who: str) -> Person:
        """The one person with this id or name."""
        found = [self.people[who]] if who in self.people else called(self.people.values(), who)
        if not found:
            raise UserError(message("review.unknown", who=who))
        if len(found) > 1:
            choices = "; ".join(f"{person.id} ({person.profile_url or person.source})" for person in found[:10])
            raise UserError(message("review.namesakes", n=len(found), who=who, choices=choices))
        return found[0]

    def accept(self, person: Person) -> None:
        self._write(person, Verdict.ACCEPT, self._held_fields(person) or {Field.NAME})

    def reject(self, person: Person) -> None:
        self._write(person, Verdict.REJECT, {Field.NAME, *self._held_fields(person)})

    def edit(self, person: Person, changes: Mapping[Field, str], release: bool = True) -> None:
        """Correct some fields. Without `release`, a rejection and the holds on other fields stand."""
        decided = {*changes, *(self._held_fields(person) if release else ())}
        self._write(person, Verdict.EDIT, decided, changes, releases=release)

    def _held_fields(self, person: Person) -> set[Field]:
        return {hold.field for record in self._twins.get(person.id, ()) for hold in record.held}

    def note(self, person: Person, columns: Mapping[str, str]) -> None:
        self._write(person, Verdict.NOTE, (), columns=columns, releases=False)

    def add(self, values: Mapping[Field, str], source: str | None = None) -> Person:
        name, source = values.get(Field.NAME, ""), self._source(source)
        email = values.get(Field.EMAIL)
        if twin := next(
            (p for p in called(self.people.values(), name) if not p.gone and email in (None, *p.emails)), None
        ):
            raise UserError(message("review.here_already", name=twin.name, id=twin.id))
        new_id = person_id("added", source, name_key(name), values.get(Field.EMAIL, ""))
        person = Person(id=new_id, name=name, source=source)
        review = self._write(person, Verdict.ADD, (), {Field.NAME: name, **values})
        self.people[person.id] = reviewed(person, [review])
        return self.people[person.id]

    def _source(self, wanted: str | None) -> str:
        sources = [source for (source,) in self._store.rows("SELECT DISTINCT source FROM runs")]
        if wanted in sources or (len(sources) == 1 and not wanted):
            return wanted or str(sources[0])
        if neighbour := next((person for person in self.people.values() if wanted in person.seen_on), None):
            return neighbour.source
        raise UserError(message("review.which_source"))

    def _write(
        self,
        person: Person,
        verdict: Verdict,
        decided: Collection[Field],
        changes: Mapping[Field, str] | None = None,
        columns: Mapping[str, str] | None = None,
        releases: bool = True,
    ) -> Review:
        corrections = tidied(changes or {})
        if fault := next(filter(None, starmap(fault_in, corrections.items())), None):
            name = person.name or message("correction.new_person")
            raise UserError(message("correction.refused", name=name, fault=fault))
        ids = dict.fromkeys(record.id for record in self._twins.get(person.id, ()))
        found = [record for each in ids for record in self._as_found[each]]
        review = Review(
            time=now(),
            by=self._by,
            person=person.id,
            twins=tuple(ids)[1:],
            releases=releases,
            name=person.name,
            source=person.source,
            verdict=verdict,
            changes=corrections,
            own_columns=dict(columns or {}),
            evidence={field: tuple(evidence_version(p, field) for p in found) for field in sorted(decided) if found},
        )
        data = review.model_dump_json()
        event = Event(
            step=Step.REVIEW,
            idempotency_key=digest(data),
            subject=person.id,
            input_hash=digest(*(version for versions in review.evidence.values() for version in versions)),
            gate_reason=", ".join(hold.kind for hold in person.held) or None,
            approver=self._by,
            side_effects=(verdict,),
        )
        with self._store.transaction():
            self._store.execute("INSERT INTO reviews VALUES (?, ?, ?)", event.idempotency_key, review.time, data)
            write_event(self._store, event)
        return review
