"""The stored rulings. Rows are only added, so a merge loses none. The latest ruling with each id counts."""

from collections.abc import Sequence

from extraction.people.person import digest
from extraction.people.rulings import Ruling, RulingKind, Rulings
from extraction.records import Observation
from extraction.text.names import name_key
from storage.db.store import Store
from storage.runs.lists import first_pages, list_records
from storage.runs.runs import Run, runs_of
from storage.runs.tasks import observations_of


def add_ruling(store: Store, ruling: Ruling) -> None:
    data = ruling.model_dump_json(exclude_defaults=True)
    store.execute("INSERT OR IGNORE INTO rulings VALUES (?, ?, ?, ?)", digest(data), ruling.source, ruling.time, data)


def rulings_of(store: Store, source: str | None = None, until: str | None = None) -> list[Ruling]:
    """Return the rulings in force, now or at the time `until`, oldest first."""
    sql = """SELECT data FROM rulings WHERE source = coalesce(?, source) AND time <= coalesce(?, time)
             ORDER BY time, id"""
    latest = {ruling.id: ruling for ruling in store.records(Ruling, sql, source, until)}
    return sorted((ruling for ruling in latest.values() if not ruling.undone), key=lambda ruling: ruling.time)


def last_on(store: Store, ruling_id: str) -> Ruling | None:
    """Return the latest ruling with this id, even if it only undoes another."""
    made = store.records(Ruling, "SELECT data FROM rulings ORDER BY time DESC, id DESC")
    return next((ruling for ruling in list(made) if ruling.id == ruling_id), None)


def last_ruling_time(store: Store) -> str:
    return store.value("SELECT max(time) FROM rulings") or ""


def rulings_over(store: Store, run: Run, rulings: Sequence[Ruling] | None = None) -> Rulings:
    """Return these rulings, or else those of the run's source, ready to be applied to the run."""
    rulings = rulings_of(store, run.source) if rulings is None else rulings
    return Rulings(rulings, first_pages(store, run.id) if rulings else {})


def rulings_about(store: Store, name: str) -> list[Ruling]:
    """Return the rulings that bring in, leave out or give a role to someone of this name."""
    found: list[Ruling] = []
    for source in dict.fromkeys(ruling.source for ruling in rulings_of(store)):
        for run in reversed(runs_of(store, source)):
            if named := [seen for seen in list_records(store, run.id) if name_key(seen.name) == name_key(name)]:
                rulings = rulings_over(store, run)
                added = (each for each in rulings.all if each.kind is RulingKind.READ)
                found += (each for each in added if any(rulings.covers(each, seen) for seen in named))
                found += filter(None, map(rulings.deciding, named))
                break
    return list(dict.fromkeys(found))


def ruled_observations(store: Store, run: Run) -> list[Observation]:
    """Return the run's observations, with its source's rulings applied."""
    rulings, observations = rulings_over(store, run), observations_of(store, run.id)
    return rulings.applied(observations) if rulings.all else observations
