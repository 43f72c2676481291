"""The people in a database: derived from observations and reviews, and never edited in place."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from extraction.fields.names import name_key
from extraction.people.history import Visit, people_after, people_after_each
from extraction.people.person import Person, digest
from extraction.people.reviews import Review, Verdict, reviewed
from extraction.people.twins import once_each
from extraction.versions import code_versions
from storage.runs import Run, State, runs_of
from storage.store import Store
from storage.tasks import observations_of

_STAMPS = "SELECT source, group_concat(id || updated) FROM runs GROUP BY source ORDER BY min(started)"


def everyone(store: Store) -> list[Person]:
    """Every source's people, once each: held, gone and rejected ones too."""
    return once_each(with_reviews(unreviewed(store), all_reviews(store)))


def unreviewed(store: Store, sources: Iterable[str] | None = None) -> list[Person]:
    """People as the pages show them. Someone whom two sources list is here twice."""
    stamps = dict(store.rows(_STAMPS))
    return [person for source in sources or stamps for person in _stored(store, source, stamps[source])]


def people_as_of(store: Store, run: Run) -> list[Person]:
    """The people of a run's source as that run left them, with every review."""
    runs = runs_of(store, run.source)
    if run.state is State.REJECTED:
        people = people_of_run(store, run)
    elif all(each.state is State.REJECTED for each in runs if each.started > run.started):
        people = unreviewed(store, [run.source])
    else:
        people = _derived(store, run.source, [each for each in runs if each.started <= run.started])
    return with_reviews(people, all_reviews(store), run.source)


def people_by_run(store: Store, source: str) -> Iterator[tuple[Run, list[Person]]]:
    """`people_as_of` for each of a source's runs, in one pass through its history."""
    runs, reviews = runs_of(store, source), all_reviews(store)
    for run, people in zip(runs, people_after_each(_visits(store, runs), source), strict=True):
        yield run, with_reviews(people_of_run(store, run) if run.state is State.REJECTED else people, reviews, source)


def stamp(store: Store) -> str:
    """A hash that changes whenever `everyone` may have."""
    reviews = store.value("SELECT count(*) FROM reviews")
    return digest(code_versions()["rules"], *map(str, store.rows(_STAMPS)), str(reviews))


def _stored(store: Store, source: str, runs_stamp: str) -> list[Person]:
    wanted, parsed = digest(code_versions()["rules"], runs_stamp), {} if store.parsed is None else store.parsed
    if source not in parsed or parsed[source][0] != wanted:
        parsed[source] = wanted, _loaded(store, source, wanted)
    return parsed[source][1]


def _loaded(store: Store, source: str, wanted: str) -> list[Person]:
    if store.value("SELECT stamp FROM people_stamps WHERE source = ?", source) == wanted:
        return list(store.records(Person, "SELECT data FROM people WHERE source = ? ORDER BY position", source))
    people = _derived(store, source, runs_of(store, source))
    with store.transaction():
        store.execute("DELETE FROM people WHERE source = ?", source)
        rows = ((source, position, person.model_dump_json()) for position, person in enumerate(people))
        store.execute_many("INSERT INTO people VALUES (?, ?, ?)", rows)
        store.execute("REPLACE INTO people_stamps VALUES (?, ?)", source, wanted)
    return people


def _derived(store: Store, source: str, runs: Sequence[Run]) -> list[Person]:
    return people_after(_visits(store, runs), source)


def _visits(store: Store, runs: Sequence[Run]) -> Iterator[Visit]:
    for run in runs:
        seen = observations_of(store, run.id)
        yield Visit(run.started, seen, run.affiliation, run.complete, run.state is State.REJECTED)


def all_reviews(store: Store) -> list[Review]:
    return list(store.records(Review, "SELECT data FROM reviews ORDER BY time, id"))


def with_reviews(people: Sequence[Person], reviews: Sequence[Review], source: str | None = None) -> list[Person]:
    """Lay the reviews on these people, and add those whom a review added to `source`, or to any."""
    additions = [r for r in reviews if r.verdict is Verdict.ADD and source in (None, r.source)]
    found_since = _found_since(people, additions)
    by_person: dict[str, list[Review]] = defaultdict(list)
    for review in reviews:
        for about in (review.person, *review.twins):
            by_person[found_since.get(about, about)].append(review)
    added = {
        r.person: Person(id=r.person, name=r.name, source=r.source, first_seen=r.time, last_seen=r.time)
        for r in additions
        if r.person not in found_since
    }
    return [reviewed(p, by_person[p.id]) if p.id in by_person else p for p in (*people, *added.values())]


def _found_since(people: Sequence[Person], additions: Sequence[Review]) -> dict[str, str]:
    """For each added person whom a later crawl found too, the id that the crawl gave them."""
    by_name = {(review.source, name_key(review.name)): review for review in additions}
    matches = ((person, by_name.get((person.source, name_key(person.name)))) for person in people if by_name)
    return {review.person: person.id for person, review in matches if review and person.first_seen > review.time}


def called(people: Collection[Person], who: str) -> list[Person]:
    """The person with this id, or else everyone with this name."""
    key = name_key(who)
    return [person for person in people if person.id == who] or [p for p in people if name_key(p.name) == key]


def has_people(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM observations LIMIT 1"))


def people_of_run(store: Store, run: Run) -> list[Person]:
    """What one run found by itself, without earlier runs and reviews."""
    return people_after([Visit(run.started, observations_of(store, run.id), run.affiliation, True)], run.source)
