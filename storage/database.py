"""The way to open a database."""

from pathlib import Path

from storage.db.store import Parsed, Store
from storage.people.mentors_table import update_mentors


def open_store(path: Path, create: bool = False, parsed: Parsed | None = None) -> Store:
    """Open the database. Closing it after a write brings the table `mentors` up to date."""
    return Store(path, update_mentors, create, parsed)
