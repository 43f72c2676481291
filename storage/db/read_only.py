"""Reading a read-only database through a temporary copy, in which derived tables can be written."""

import os
import shutil
import sqlite3
from pathlib import Path

# What exporting and searching write: derived people and ids, records of exports, and a model's calls.
_SCRATCH_TABLES = (
    *("people", "people_stamps", "observations", "person_ids", "lookalikes", "mentors", "stamps", "review_version"),
    *("sheets", "imports", "known_files", "events", "invocations", "answers", "run_answers", "attempts", "dialects"),
    "sqlite_master",  # json_each() declares itself there
)
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)


def is_read_only(path: Path) -> bool:
    """Return whether the file or its folder can't be written. A read-only mode counts even for root."""
    return path.is_file() and not (
        path.stat().st_mode & 0o222 and all(os.access(p, os.W_OK) for p in (path, path.parent))
    )


def copy_database(path: Path, copy: Path) -> None:
    for ending in ("", "-wal", "-journal"):
        if (part := Path(f"{path}{ending}")).exists():
            shutil.copyfile(part, f"{copy}{ending}")


def scratch_only(action: int, table: str | None, *_: str | None) -> int:
    """SQLite's authorizer for the copy. It refuses any write that the user would expect to last."""
    return sqlite3.SQLITE_DENY if action in _WRITES and table not in _SCRATCH_TABLES else sqlite3.SQLITE_OK
