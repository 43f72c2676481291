"""The way to open a database."""

from datetime import date
from pathlib import Path

from storage.db.store import Parsed, Store
from storage.people.mentors_table import update_mentors
from storage.people.people import everyone, stamp
from storage.reports.changes_table import update_changes


def open_store(path: Path, create: bool = False, parsed: Parsed | None = None) -> Store:
    """Open the database. Closing it after a write brings the tables for SQL users up to date."""
    return Store(path, update_tables, create, parsed)


def update_tables(store: Store) -> None:
    """Write the tables again, if a run, a review or the day has changed since they were written. Leaves end by date."""
    wanted = f"{stamp(store)} {date.today()}"
    if store.value("SELECT stamp FROM stamps WHERE name = 'mentors'") == wanted:
        return
    with store.transaction():
        people = everyone(store)
        update_mentors(store, people)
        update_changes(store, people)
        store.execute("REPLACE INTO stamps VALUES ('mentors', ?)", wanted)
