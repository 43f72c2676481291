"""The connection to the database. It turns SQLite's errors into advice."""

import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar, cast

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, ValidationError
from sqlite_utils import Database

from extraction.messages import message
from extraction.people.person import Person, digest
from storage.db.journal import LOG_BYTES, checkpoint, journal_mode, log_size
from storage.db.read_only import copy_database, is_read_only, scratch_only
from storage.db.schema import migrations
from storage.errors import StorageError, UserError
from storage.paths import file_error, resolved

Record = TypeVar("Record", bound=BaseModel)
Kept = TypeVar("Kept")
Parsed = dict[str, tuple[str, list[Person]]]  # by source: its stamp, and its people

LOCK_WAIT_SECONDS = 20.0  # our longest write, a source of 12,600 people, takes about a second
_CHECKPOINT_SECONDS = 3.0  # a page that is loading has finished by then

_ADVICE = {
    sqlite3.SQLITE_BUSY: message("database.locked"),
    sqlite3.SQLITE_FULL: message("database.disk_full"),
    sqlite3.SQLITE_IOERR: message("database.write_failed"),
    sqlite3.SQLITE_READONLY: message("database.read_only"),
    sqlite3.SQLITE_AUTH: message("database.read_only"),
    sqlite3.SQLITE_CANTOPEN: message("database.unwritable"),
    sqlite3.SQLITE_CORRUPT: message("database.damaged"),
    sqlite3.SQLITE_NOTADB: message("database.damaged"),
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def new_id() -> str:
    return uuid.uuid4().hex


class Store:
    """One connection, for one thread. Open it with `open_store`, and never await inside `transaction()`.

    Parsing 20,000 people takes seconds, so they are kept in `parsed`, which connections may share.
    `working_file` is the file that is open: `path`, or a temporary copy if that is read-only.
    """

    def __init__(
        self, path: Path, before_close: Callable[["Store"], None], create: bool, parsed: Parsed | None
    ) -> None:
        self._before_close = before_close
        self.parsed = {} if parsed is None else parsed
        self._kept: dict[str, tuple[object, Any]] = {}
        self.path = self.working_file = resolved(path)
        if not create and not self.path.exists():
            raise UserError(message("database.missing", file=self.path))
        with self._advising(), ExitStack() as resources:
            if is_read_only(self.path):
                self._use_copy(Path(resources.enter_context(TemporaryDirectory())))
            self._connection = sqlite3.connect(self.working_file, timeout=LOCK_WAIT_SECONDS, isolation_level=None)
            resources.callback(self._connection.close)
            self._prepare(Database(self._connection, execute_plugins=False))
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, StorageError):
            self._resources.close()
        else:
            self.close()

    def close(self) -> None:
        """After any write, call `before_close`, and empty the log so that the file can be copied alone."""
        with self._resources, self._advising():
            if self._connection.total_changes and not self._is_copy:
                self._before_close(self)
                checkpoint(self._connection, self.path, _CHECKPOINT_SECONDS)

    @property
    def _is_copy(self) -> bool:
        return self.working_file != self.path

    def _use_copy(self, folder: Path) -> None:
        self.working_file = folder / "copy.db"
        try:
            copy_database(self.path, self.working_file)
        except OSError as error:
            raise file_error(self.path, error, reading=True) from error

    def refuse_if_read_only(self) -> None:
        if self._is_copy:
            raise StorageError(message("database.failed", file=self.path, advice=message("database.read_only")))

    def _prepare(self, db: Database) -> None:
        self.execute("PRAGMA wal_autocheckpoint = 0")  # `checkpoint` does it safely
        self.execute(f"PRAGMA journal_size_limit = {LOG_BYTES}")
        mode, needs_migrating = journal_mode(self.working_file), self._needs_migrating(db)
        if needs_migrating or self.value("PRAGMA journal_mode") != mode:
            with self.lock("migrations"):
                self.value(f"PRAGMA journal_mode = {mode}")
                migrations.apply(db)
                checkpoint(self._connection, self.working_file, _CHECKPOINT_SECONDS)
        if mode == "wal":  # safe with the log: a crash loses nothing, and a power cut corrupts nothing
            self.execute("PRAGMA synchronous = NORMAL")
        if self._is_copy:
            self._connection.set_authorizer(scratch_only)

    def _needs_migrating(self, db: Database) -> bool:
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - {migration.name for migration in migrations.pending(Database(memory=True))}:
            raise StorageError(message("database.newer", file=self.path))
        if db.table_names() and migrations.migrations_table not in db.table_names():
            raise StorageError(message("database.foreign", file=self.path))
        return bool(migrations.pending(db))

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            advice = _ADVICE.get(code) or message("database.other", error=str(error))
            raise StorageError(message("database.failed", file=self.path, advice=advice)) from error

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
        """Yield the records in a query's first column, which holds JSON."""
        with self._advising():
            try:
                for (data,) in self._connection.execute(sql, values):
                    yield kind.model_validate_json(data)
            except ValidationError as error:
                raise self.damaged() from error

    def kept(self, name: str, version: object, make: Callable[[], Kept]) -> Kept:
        """Return what `make` returns, calling it again only when the `version` has changed."""
        if name not in self._kept or self._kept[name][0] != version:
            self._kept[name] = version, make()
        return cast(Kept, self._kept[name][1])

    @property
    def version(self) -> tuple[int, int]:
        """A value that changes with every write, through any connection."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    def verify(self) -> None:
        if self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged()

    def damaged(self) -> StorageError:
        return StorageError(message("database.unusable", file=self.path, advice=message("database.damaged")))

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
            self.parsed.clear()  # it may hold people whose ids were just rolled back
            self._kept.clear()
            raise
        if log_size(self.working_file) > LOG_BYTES:
            with self._advising():
                checkpoint(self._connection, self.working_file, 0)

    def lock(self, name: str) -> BaseFileLock:
        """Return a lock between processes. The system frees it when its holder dies."""
        folder = self.working_file.with_name(f"{self.working_file.name}.locks")
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            advice = message("database.unwritable")
            raise StorageError(
                message("database.no_locks", file=self.path, advice=advice, error=str(error.strerror))
            ) from error
        return FileLock(folder / digest(name))
