"""What differs between the releases of a file."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from extraction.people.changes import Changes, Entry, changes_between
from storage.db.store import Store
from storage.people.columns import NOT_READ, Row
from storage.releases.releases import Release, ReleaseState, body_of
from storage.sheets.formats import format_of, rows_in

Known = dict[tuple[str, str], Changes]  # by the hashes of two releases

_LATEST = 10  # releases; reading a large workbook takes seconds
_NOT_COMPARED = (*NOT_READ, "name", "title_raw")


def differences(store: Store, releases: Sequence[Release], known: Known) -> dict[int, tuple[int, Changes]]:
    """Return, by number, what each of one file's latest releases changed, with the number of the one before it."""
    written = [release for release in releases if release.number and release.state is not ReleaseState.ABANDONED]
    found = {}
    for old, new in pairwise(written[-_LATEST - 1 :]):
        if (key := (old.hash, new.hash)) not in known:
            known[key] = _between(*(rows_in(body_of(store, r), format_of(Path(r.file))) for r in (old, new)))
        found[new.number] = old.number, known[key]
    return found


def _between(old: Sequence[Row], new: Sequence[Row]) -> Changes:
    """Compare only the columns that both have, since later versions add columns."""
    shared = [name for rows in zip(old[:1], new[:1], strict=False) for name in rows[0] if name in rows[1]]
    columns = [name for name in shared if name not in _NOT_COMPARED]
    before, after = (
        [Entry(id=row["id"], name=row["name"], values={name: row[name] for name in columns}) for row in rows]
        for rows in (old, new)
    )
    return changes_between(before, after)
