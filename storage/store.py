"""Opening the database, and turning its failures into advice."""

import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, ValidationError
from sqlite_utils import Database

from extraction.people.person import Person, digest
from storage.errors import StorageError, UserError
from storage.schema import migrations

Record = TypeVar("Record", bound=BaseModel)
Parsed = dict[str, tuple[str, list[Person]]]  # by source: its stamp, and its people

LOCK_WAIT_SECONDS = 20.0  # our longest write, a source of 12,600 people, takes about a second

_DAMAGED = "is damaged, or is no database. Restore a copy, or set FACULTY_DB to a new file"
_UNWRITABLE = "can't be written. Check the permissions of the file and its folder, or set FACULTY_DB to another file"
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program, then run the same command again",
    sqlite3.SQLITE_FULL: "is on a full disk. Free some space, then run the same command again",
    sqlite3.SQLITE_IOERR: "failed to write: the disk may be full. Free some space, then run the same command again",
    sqlite3.SQLITE_READONLY: f"is read-only, and {_UNWRITABLE}",
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_id() -> str:
    return uuid.uuid4().hex


class Store:
    """One connection, for one thread. Never await inside `transaction()`.

    Parsing 20,000 people takes seconds, so a program that stays open gives `parsed` to keep them in.
    """

    def __init__(self, path: Path, create: bool = False, parsed: Parsed | None = None) -> None:
        self.parsed = parsed
        self.path = path.expanduser().resolve()
        if not create and not self.path.exists():
            raise UserError(
                f"There is no database at {self.path}. Check the name (--db or FACULTY_DB), or crawl first."
            )
        with self._advising():
            self._connection = sqlite3.connect(self.path, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            try:
                self._prepare(Database(self._connection, execute_plugins=False))
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def _prepare(self, db: Database) -> None:
        if self._needs_migrating(db):
            with self.lock("migrations"):
                db.enable_wal()
                migrations.apply(db)
        # In WAL mode this loses nothing when the process dies, and stays consistent when the power does.
        self.execute("PRAGMA synchronous = NORMAL")

    def _needs_migrating(self, db: Database) -> bool:
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - {migration.name for migration in migrations.pending(Database(memory=True))}:
            raise StorageError(f"{self.path} was made by a newer faculty-scraper. Upgrade this one to open it.")
        if db.table_names() and migrations.migrations_table not in db.table_names():
            raise StorageError(f"{self.path} is another program's database. Set FACULTY_DB to a new file.")
        return bool(migrations.pending(db))

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"failed ({error}); it may be damaged")
            raise StorageError(f"The database {self.path} {advice}. What was stored before is untouched.") from error

    def execute(self, sql: str, *values: object) -> int:
        """Run a statement, and return how many rows it changed."""
        with self._advising():
            return self._connection.execute(sql, values).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._advising():
            self._connection.executemany(sql, rows)

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._advising():
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def records(self, kind: type[Record], sql: str, *values: object) -> Iterator[Record]:
        """The records in a query's first column, which holds JSON."""
        with self._advising():
            try:
                for (data,) in self._connection.execute(sql, values):
                    yield kind.model_validate_json(data)
            except ValidationError as error:
                raise self.damaged() from error

    def verify(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    def damaged(self) -> StorageError:
        return StorageError(f"The database {self.path} {_DAMAGED}.")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Take the write lock at once: in WAL mode, a read that turns into a write fails without waiting."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.execute("COMMIT")
        except BaseException:
            self._connection.rollback()
            raise

    def lock(self, name: str) -> BaseFileLock:
        """A lock between processes. It holds no state, and the system frees it when its holder dies."""
        folder = self.path.with_name(f"{self.path.name}.locks")
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise StorageError(f"The database {self.path} {_UNWRITABLE} ({error.strerror}).") from error
        return FileLock(folder / digest(name))
