"""Merging another database into this one. Every key is a content hash or a UUID, so doing it twice adds nothing."""

from pathlib import Path
from typing import NamedTuple

from storage.database import open_store
from storage.db.store import Store
from storage.people.ids import join_ids, joined_ids
from storage.people.people import everyone
from storage.reports.audit import store_audit
from storage.review.sources import repeat_replacements
from storage.runs.runs import newest_runs

# Not copied: releases, which describe the other machine's files, and people, who are derived again.
_SHARED = (
    *("invocations", "invocation_runs", "pages", "answers", "attempts", "reviews", "rulings", "events"),
    *("source_changes", "sheets", "imports"),
)
_OF_A_RUN = ("tasks", "fetches", "observations", "decisions", "run_answers")
_NEWER = """SELECT theirs.id FROM other.runs theirs LEFT JOIN main.runs ours USING (id)
            WHERE ours.id IS NULL OR theirs.updated > ours.updated"""


class Merged(NamedTuple):
    runs: int
    reviews: int


def merge_database(store: Store, path: Path) -> Merged:
    """Add another database to this one. If both have a run, keep the copy that changed last."""
    with open_store(path) as other:  # opening it checks it, and brings its tables up to date
        if other.path == store.path:
            return Merged(0, 0)
        other.verify()
        everyone(other)  # makes it store its ids, before they are joined to ours
        return _merged(store, other)


def _merged(store: Store, other: Store) -> Merged:
    joins = list(joined_ids(other).items())
    everyone(store)
    store.execute("ATTACH DATABASE ? AS other", bytes(other.working_file))
    try:
        with store.transaction():
            added = {
                table: store.execute(f"INSERT OR IGNORE INTO {table} SELECT * FROM other.{table}") for table in _SHARED
            }
            runs = [run for (run,) in store.rows(_NEWER)]
            for run in runs:
                _copy_run(store, run)
            repeat_replacements(store)
            if joins:
                join_ids(store, ((main, each) for each, main in joins))
                store.execute("DELETE FROM stamps")
            for newest in newest_runs(store):
                if store.value("SELECT 1 FROM main.rulings WHERE source = ?", newest.source):
                    store_audit(store, newest)
        return Merged(len(runs), added["reviews"] + added["rulings"])
    finally:
        store.execute("DETACH DATABASE other")


def _copy_run(store: Store, run: str) -> None:
    store.execute("REPLACE INTO main.runs SELECT * FROM other.runs WHERE id = ?", run)
    for table in _OF_A_RUN:
        store.execute(f"DELETE FROM main.{table} WHERE run = ?", run)
        store.execute(f"INSERT INTO main.{table} SELECT * FROM other.{table} WHERE run = ?", run)
