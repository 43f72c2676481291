"""The people in a database: derived from observations and reviews, and never edited in place."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from extraction.messages import message
from extraction.people.across_sources import as_one, once_each, records_by_person
from extraction.people.history import History, RunRecords, people_after
from extraction.people.person import Person, digest, local_date
from extraction.people.reviews import IdentityDecisions, Review, reviewed
from extraction.records import Field, Hold, HoldKind
from extraction.text.names import name_key
from extraction.versions import code_versions
from storage.db.store import Store
from storage.people.ids import join_ids, update_ids
from storage.people.review_index import review_index
from storage.people.rulings import ruled_observations, rulings_of
from storage.runs.runs import Run, State, removed_sources, runs_of
from storage.runs.tasks import has_observations, observations_of, save_ids

_STAMPS = """SELECT source, group_concat(id || updated) || (SELECT count(*) FROM rulings WHERE source = runs.source)
             FROM runs {} GROUP BY source ORDER BY min(started)"""


def everyone(store: Store) -> list[Person]:
    """Return every source's people, once each, including held, gone and rejected ones."""
    records = unreviewed(store)
    return once_each(Overlay(store, records).on(records))


def unreviewed(store: Store, source: str | None = None) -> list[Person]:
    """Return the people of one source or all, without reviews. Someone in two sources appears twice."""
    stamps = store.rows(_STAMPS.format("WHERE source = ?"), source) if source else store.rows(_STAMPS.format(""))
    splits = review_index(store).splits
    return [person for each, runs_stamp in stamps for person in _stored(store, each, f"{runs_stamp} {splits}")]


def people_as_of(store: Store, run: Run, reviewed_by: str | None = None, rematch: bool = True) -> list[Person]:
    """Return a source's people after this run, with all reviews or those made up to the time `reviewed_by`."""
    overlay, runs = Overlay(store, until=reviewed_by, rematch=rematch), runs_of(store, run.source)
    until = _next_start(run, runs)
    if run.state is State.REJECTED:
        people = _people_of_rejected(store, run)
    elif not until:
        people = unreviewed(store, run.source)
    else:
        earlier = (_records(store, each) for each in runs if each.started <= run.started)
        people = people_after(earlier, run.source, overlay.decided)
    return overlay.on_source(people, run.source, until)


def people_by_run(store: Store, source: str) -> Iterator[tuple[Run, list[Person]]]:
    """Yield each of a source's runs with its `people_as_of`, in one pass through the history."""
    overlay, runs = Overlay(store), runs_of(store, source)
    history = History(source, overlay.decided)
    for run in runs:
        history.add(_records(store, run))
        people = _people_of_rejected(store, run) if run.state is State.REJECTED else history.people
        yield run, overlay.on_source(people, source, _next_start(run, runs))


def _next_start(run: Run, runs: Sequence[Run]) -> str | None:
    return next(
        (each.started for each in runs if each.started > run.started and each.state is not State.REJECTED), None
    )


def stamp(store: Store) -> str:
    """Return a hash that changes whenever the result of `everyone` may change."""
    return store.kept("stamp", store.version, lambda: _stamp(store))


def _stamp(store: Store) -> str:
    counts = store.rows("SELECT (SELECT count(*) FROM reviews), (SELECT count(*) FROM source_changes)")
    return digest(code_versions()["rules"], *map(str, store.rows(_STAMPS.format(""))), str(counts))


def last_decision(store: Store) -> str:
    """Return the time of the latest review, ruling or change of sources."""
    tables = ("reviews", "rulings", "source_changes")
    return max(store.value(f"SELECT max(time) FROM {table}") or "" for table in tables)


def _stored(store: Store, source: str, runs_stamp: str) -> list[Person]:
    wanted, parsed = digest(code_versions()["rules"], runs_stamp), store.parsed
    if source not in parsed or parsed[source][0] != wanted:
        is_current = store.value("SELECT stamp FROM people_stamps WHERE source = ?", source) == wanted
        parsed[source] = wanted, _loaded(store, source) if is_current else _derived(store, source, wanted)
    return parsed[source][1]


def _loaded(store: Store, source: str) -> list[Person]:
    return list(store.records(Person, "SELECT data FROM people WHERE source = ? ORDER BY position", source))


def _derived(store: Store, source: str, wanted: str) -> list[Person]:
    """Derive and store a source's people. Store their ids too, except for a run that may still go on."""
    runs, decided = runs_of(store, source), review_index(store).decided
    history = History(source, decided)
    for run in runs:
        records = _records(store, run, ruled=False)  # so that undoing a ruling brings people back under their ids
        labelled = history.add(records)
        is_new = any(new.person and not old.person for old, new in zip(records.observations, labelled, strict=True))
        if is_new and (run.finished or run.state is State.REJECTED or _next_start(run, runs)):
            with store.transaction():
                if has_observations(store, run.id, records.observations):
                    save_ids(store, run.id, labelled)
    is_ruled = bool(rulings_of(store, source))
    people = people_after((_records(store, run) for run in runs), source, decided) if is_ruled else history.people
    with store.transaction():
        if renamed := list(_renamed(_loaded(store, source), people, decided)):
            join_ids(store, renamed)
        store.execute("DELETE FROM people WHERE source = ?", source)
        rows = ((source, position, person.model_dump_json()) for position, person in enumerate(people))
        store.execute_many("INSERT INTO people VALUES (?, ?, ?)", rows)
        store.execute("REPLACE INTO people_stamps VALUES (?, ?)", source, wanted)
    return people


def _renamed(
    before: Sequence[Person], after: Sequence[Person], decided: IdentityDecisions
) -> Iterator[tuple[str, str]]:
    """Yield the old and new id of anyone whose id changed after an unfinished run had shown it."""
    ids = {each for person in after for each in (person.id, *person.other_ids)}
    vanished = {(old.name, link): old for old in before if old.id not in ids for link in old.links}
    for new in after:
        old = next((vanished[new.name, link] for link in new.links if (new.name, link) in vanished), None)
        if old and new.id not in decided.apart:
            yield old.id, new.id


def _records(store: Store, run: Run, ruled: bool = True) -> RunRecords:
    seen = ruled_observations(store, run) if ruled else observations_of(store, run.id)
    return RunRecords(run.started, seen, run.affiliation, run.is_whole, run.state is State.REJECTED, run.given)


def _people_of_rejected(store: Store, run: Run) -> list[Person]:
    return people_after([_records(store, run)._replace(rejected=False)], run.source)


def people_of_run(store: Store, run: Run) -> list[Person]:
    """Return the people of one run alone, ignoring earlier runs, stored ids, reviews and rulings."""
    seen = [each.model_copy(update={"person": ""}) for each in observations_of(store, run.id)]
    return people_after([RunRecords(run.started, seen, run.affiliation, True)], run.source)


class Overlay:
    """Applies the joined ids and the reviews to the people that the pages show."""

    def __init__(
        self, store: Store, records: Sequence[Person] | None = None, until: str | None = None, rematch: bool = True
    ) -> None:
        """Pass the result of `unreviewed` as `records` if you have it. Reviews after `until` are ignored.

        Without `rematch`, people are not matched across sources again, which saves reading every source.
        """
        self._removed, self._until = removed_sources(store), until
        if rematch and store.value("SELECT stamp FROM stamps WHERE name = 'ids'") != (wanted := stamp(store)):
            self._match(store, unreviewed(store) if records is None else records, wanted)
        self._index = review_index(store)
        self.reviews, self.decided = self._index.reviews, self._index.decided

    def _match(self, store: Store, records: Sequence[Person], wanted: str) -> None:
        index = review_index(store)
        added = [reviewed(p, [r for r in index.of(p.id) if r.person == p.id]) for p in index.added]
        with store.transaction():
            update_ids(store, list(map(self._unless_removed, (*records, *added))), index.reviews)
            store.execute("REPLACE INTO stamps VALUES ('ids', ?)", wanted)

    def main_id(self, any_id: str) -> str:
        return self._index.main.get(any_id, any_id)

    def reviews_of(self, person: Person) -> list[Review]:
        return [review for review in self._index.of(person.id) if self._is_made(review.time)]

    def _is_made(self, time: str) -> bool:
        return not self._until or time <= self._until

    def as_found(self, records: Sequence[Person], source: str | None = None) -> list[Person]:
        """Return the records and the people added by hand, with their joined ids and identity holds."""
        added = [p for p in self._index.added if source in (None, p.source) and self._is_made(p.first_seen)]
        found = {self.main_id(record.id) for record in records} if added else ()
        identified = map(self._identified, (*records, *(p for p in added if self.main_id(p.id) not in found)))
        return list(identified if source else map(self._unless_removed, identified))

    def on(self, records: Sequence[Person], source: str | None = None, until: str | None = None) -> list[Person]:
        """Return `as_found`, with the reviews applied."""
        found = ((record, self.reviews_of(record)) for record in self.as_found(records, source))
        return [reviewed(record, reviews, until) if reviews else record for record, reviews in found]

    def on_source(self, records: Sequence[Person], source: str, until: str | None) -> list[Person]:
        """Return one source's people, once each. A single record keeps its own id, since approvals cover that id."""
        groups = records_by_person(self.on(records, source, until)).values()
        return [group[0] if len(group) == 1 else as_one(group) for group in groups]

    def _unless_removed(self, record: Person) -> Person:
        """Mark a removed source's person as gone. They are still matched, so their reviews can follow them."""
        return (
            record.model_copy(update={"gone": True, "is_removed": True}) if record.source in self._removed else record
        )

    def _identified(self, record: Person) -> Person:
        update: dict[str, object] = {}
        if main := self._index.main.get(record.id):
            update |= {"main_id": main, "other_ids": tuple(each for each in self._index.ids[main] if each != main)}
        if record.id in self._index.lookalikes:
            other, name, last_seen = self._index.lookalikes[record.id]
            reason = message("hold.seen_before", name=name, id=other, day=str(local_date(last_seen)))
            doubt = Hold(kind=HoldKind.IDENTITY, field=Field.NAME, reason=reason)
            update |= {"holds": (*record.holds, doubt), "maybe": (other,)}
        return record.model_copy(update=update) if update else record


def called(people: Collection[Person], who: str) -> list[Person]:
    """Return the person with this id, or else everyone with this name."""
    key = name_key(who)
    with_id = [person for person in people if who == person.id or who in person.other_ids]
    return with_id or [person for person in people if name_key(person.name) == key]


def lookalikes(person: Person, people: Collection[Person]) -> list[Person]:
    """Return the people who may be this person, according to an identity hold."""
    if not any(hold.kind is HoldKind.IDENTITY for hold in person.holds):
        return []
    namesakes = (other for other in people if other.source == person.source and not other.gone)
    found = [other for other in people if other.id in person.maybe] or called(list(namesakes), person.name)
    return [other for other in found if other.id != person.id]


def not_to_contact(store: Store) -> dict[str, Person]:
    """Return, by each of their ids, the people who ask for no contact and were not accepted in review since."""
    records = unreviewed(store)
    overlay = Overlay(store, records)
    asked = [record for record in records if record.wants_no_contact]
    asking = (p for p in overlay.on(asked) if not p.is_added and p.wants_no_contact)
    return _by_each_id(asking)


def rejected_people(store: Store) -> dict[str, Person]:
    """Return, by each of their ids, the people who are rejected in review, even in a removed source."""
    records = unreviewed(store)
    return _by_each_id(person for person in Overlay(store, records).on(records) if person.rejected)


def _by_each_id(people: Iterable[Person]) -> dict[str, Person]:
    return {each: person for person in people for each in (person.id, person.main_id, *person.other_ids) if each}


def has_people(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM observations LIMIT 1"))
