"""SQLite's write-ahead log, which lets the page read while a crawl writes: where to use it, and emptying it."""

import sqlite3
import sys
import time
from contextlib import closing
from functools import cache
from pathlib import Path

LOG_BYTES = 4_000_000  # we empty the log at this size, as SQLite would
_MOUNTS = Path("/proc/self/mounts")
_NETWORK_TYPES = ("nfs", "cifs", "smb", "9p", "afs", "ceph", "lustre", "gpfs", "vboxsf", "fuse.sshfs", "fuse.gvfs")


def journal_mode(path: Path) -> str:
    """Return the journal mode to use. The log needs shared memory, so it is unsafe in a network folder."""
    return "delete" if _is_on_network(path.parent) else "wal"


@cache
def _is_on_network(folder: Path) -> bool:
    if folder.drive.startswith("\\\\") or (sys.platform == "darwin" and folder.is_relative_to("/Volumes")):
        return True
    lines = _MOUNTS.read_text(errors="surrogateescape").splitlines() if _MOUNTS.exists() else []
    kinds = {Path(point.replace("\\040", " ")): kind for _, point, kind, *_ in map(str.split, lines)}
    return next((kinds[each] for each in (folder, *folder.parents) if each in kinds), "").startswith(_NETWORK_TYPES)


def log_size(path: Path) -> int:
    try:
        return Path(f"{path}-wal").stat().st_size
    except FileNotFoundError:
        return 0


def checkpoint(connection: sqlite3.Connection, path: Path, seconds: float) -> None:
    """Copy the log into the database. Wait at most `seconds` for other connections.

    Before 3.51.3, SQLite can corrupt a database if another connection commits meanwhile. So we hold the write lock.
    """
    deadline = time.monotonic() + seconds
    with closing(sqlite3.connect(path, timeout=seconds, isolation_level=None)) as guard:
        try:
            guard.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                return  # whoever is writing will do it
            raise
        while not _is_copied(connection) and time.monotonic() < deadline:
            time.sleep(0.01)


def _is_copied(connection: sqlite3.Connection) -> bool:
    is_busy, frames, copied = connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    return bool(not is_busy and frames == copied)
