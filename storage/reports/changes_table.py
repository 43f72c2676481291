"""The table `changes`: what each crawl found to differ from the crawl before it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from extraction.people.across_sources import once_each
from extraction.people.person import Person, digest, local_date
from extraction.records import Field
from storage.db.store import Store
from storage.people.columns import FIELD_OF_COLUMN
from storage.people.people import people_by_run
from storage.people.rulings import rulings_of
from storage.reports.news import with_first_reading
from storage.runs.runs import all_runs, removed_sources

_STAMP = "changes "


class ChangeRow(NamedTuple):
    date: str
    id: str
    name: str
    university: str | None
    school: str | None
    change: str
    field: str | None
    old_value: str | None
    new_value: str | None
    source: str
    run: str


def changes_in(store: Store) -> list[ChangeRow]:
    """Return the rows, newest first."""
    sql = "SELECT changes.* FROM changes JOIN runs ON runs.id = run ORDER BY runs.started DESC, changes.rowid"
    return [ChangeRow(*row) for row in store.rows(sql)]


def update_changes(store: Store, people: Sequence[Person]) -> None:
    """Write the rows again for each source whose runs or people have changed. Reading a source's history is slow."""
    runs, removed = defaultdict[str, list[str]](list), removed_sources(store)
    for run in (run for run in all_runs(store) if run.counts):
        runs[run.source].append(run.id)
    shown = defaultdict[str, dict[str, Person]](dict)
    for person in (each for each in people if not (each.rejected or each.wants_no_contact or each.is_added)):
        for source in (person.source, *person.other_sources):
            shown[source] |= dict.fromkeys((person.id, *person.other_ids), person)
    wanted = {
        source: digest(*ids, *_names(shown[source]), *(ruling.id for ruling in rulings_of(store, source)))
        for source, ids in runs.items()
        if len(ids) > 1 and source not in removed
    }
    stamps = store.rows("SELECT name, stamp FROM stamps WHERE name LIKE ?", f"{_STAMP}%")
    written = {name.removeprefix(_STAMP): stamp for name, stamp in stamps}
    for source in (each for each in wanted | written if wanted.get(each) != written.get(each)):
        store.execute("DELETE FROM changes WHERE source = ?", source)
        store.execute("DELETE FROM stamps WHERE name = ?", _STAMP + source)
        if source in wanted:
            rows = list(_rows(store, source, shown[source]))
            store.execute_many(f"INSERT INTO changes VALUES ({', '.join('?' * len(ChangeRow._fields))})", rows)
            store.execute("INSERT INTO stamps VALUES (?, ?)", _STAMP + source, wanted[source])


def _names(people: Mapping[str, Person]) -> Iterator[str]:
    return (f"{key} {person.id} {person.name}" for key, person in sorted(people.items()))


def _rows(store: Store, source: str, shown: Mapping[str, Person]) -> Iterator[ChangeRow]:
    by_run = ((run, once_each(people)) for run, people in people_by_run(store, source) if run.counts)
    for (_, before), (run, after) in pairwise(by_run):
        listed, day = {person.id: person for person in before if not person.gone}, str(local_date(run.started))
        for new in (person for person in after if person.id in shown):
            old, now = listed.get(new.id), shown[new.id]
            for change in _changes(old, new) if new.is_mentor or (old and old.is_mentor) else ():
                yield ChangeRow(day, now.id, now.name, new.university, new.school, *change, source, run.id)


def _changes(old: Person | None, new: Person) -> Iterator[tuple[str, str | None, str | None, str | None]]:
    if bool(old) == new.gone:
        yield "gone" if old else "new", None, None, None
    elif old:
        old = with_first_reading(old, new)
        for column, field in FIELD_OF_COLUMN.items():
            if (before := _on_page(old, field)) != (after := _on_page(new, field)):
                yield "changed", column, before or None, after or None


def _on_page(person: Person, field: Field) -> str:
    """Return what the pages say. The user's corrections are no changes of the site."""
    return person.page_values.get(field, person.stated(field))
