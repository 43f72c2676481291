"""Putting an earlier or a later release back into its file."""

from collections.abc import Sequence
from pathlib import Path

from extraction.messages import Wording, message
from storage.db.store import Store
from storage.errors import Outdated, UserError
from storage.files import hash_of, replace_file
from storage.paths import publishable
from storage.people.people import not_to_contact, rejected_people
from storage.releases.releases import (
    IN_FORCE,
    Release,
    ReleaseState,
    add_release,
    body_of,
    names_in_release,
    refuse_edited,
    release_event,
    releases_of,
    update_release,
)
from storage.runs.events import EventKind, write_event
from storage.runs.runs import State, find_run, move
from storage.sheets.formats import format_of, own_columns_in, without


def restore(
    store: Store,
    file: Path,
    by: str,
    words: Wording,
    number: int | None = None,
    shown: int | None = None,
    force: bool = False,
) -> Release:
    """Write the release with this `number` to the file, or else the one before the newest.

    `shown` is the release that the user thinks the file holds. Raise Outdated if it holds another.
    """
    file = publishable(file)
    store.refuse_if_read_only()  # before the file is replaced
    with store.lock(f"release {file}"):
        in_force = _in_force(store, file)
        wanted, newest = _wanted(store, file, number, in_force), in_force[-1]
        is_there = wanted.number in (newest.number, newest.restores) and newest.state is ReleaseState.RELEASED
        if is_there and hash_of(file) == newest.hash and not (_barred_in(store, newest) or _private(store, newest)):
            return newest
        if shown not in (None, newest.number):
            raise Outdated(message("release.moved_on", file=file, number=newest.number))
        refuse_edited(file, [wanted, *in_force[-2:]], force)
        target, body = _without_barred(store, wanted, by, words)
        _write(file, body, target)
        with store.transaction():
            _make_current(store, target, [release for release in in_force if release.number >= wanted.number], by)
            write_event(store, release_event(EventKind.ROLLBACK, target, by))
        return target


def newest_release(store: Store, file: Path, wanted: int) -> Release:
    """Return the release that restoring `wanted` would replace. Raise UserError if `wanted` doesn't exist."""
    in_force = _in_force(store, file)
    _wanted(store, file, wanted, in_force)
    return in_force[-1]


def _in_force(store: Store, file: Path) -> list[Release]:
    """Return the file's releases that were neither rolled back nor abandoned, oldest first."""
    return [release for release in releases_of(store, file) if release.state in IN_FORCE]


def _wanted(store: Store, file: Path, number: int | None, in_force: list[Release]) -> Release:
    if number is None:
        if len(in_force) < 2:
            raise UserError(message("release.no_earlier", file=file))
        return in_force[-2]
    written = {r.number: r for r in releases_of(store, file) if r.state is not ReleaseState.ABANDONED}
    if number not in written or not in_force:
        raise UserError(message("release.unknown", file=file, number=number))
    return written[number]


def _without_barred(store: Store, release: Release, by: str, words: Wording) -> tuple[Release, bytes]:
    """Return the release and its bytes, or a new one made from it without what may not be published now."""
    file, body, barred = Path(release.file), body_of(store, release), _barred_in(store, release)
    if not ((private := _private(store, release)) or barred):
        return release, body
    body = without(body, format_of(file), barred, private, words)
    details = {
        "people": release.people - len(barred),
        "runs": release.runs,
        "values": "" if barred else release.values,
        "withheld": (*release.withheld, *sorted(barred.values())),
        "dropped_columns": (*release.dropped_columns, *private),
        "is_screened": True,
    }
    with store.transaction():
        return update_release(
            store, add_release(store, file, body, by, ReleaseState.PENDING), restores=release.number, **details
        ), body


def _private(store: Store, release: Release) -> list[str]:
    """Return the user's own columns in a release from before they had to be named. Number 0 is the user's file."""
    if release.is_screened or not release.number:
        return []
    return own_columns_in(body_of(store, release), format_of(Path(release.file)))


def _barred_in(store: Store, release: Release) -> dict[str, str]:
    """Return, by id, the names of a release's people who are now rejected or ask not to be contacted."""
    return names_in_release(store, release, rejected_people(store) | not_to_contact(store))


def _make_current(store: Store, target: Release, undone: Sequence[Release], by: str) -> None:
    for release in undone:
        update_release(store, release, state=ReleaseState.ROLLED_BACK)
    update_release(store, target, state=ReleaseState.RELEASED)
    still_out = {run for other in releases_of(store) if other.state is ReleaseState.RELEASED for run in other.runs}
    for run in (find_run(store, run) for release in undone for run in release.runs if run not in still_out):
        if run.state is State.PUBLISHED:
            move(store, run, State.ROLLED_BACK, by)
    for run in (find_run(store, run) for run in target.runs):
        if run.state is State.ROLLED_BACK:
            move(store, run, State.PUBLISHED, by)


def _write(file: Path, body: bytes, release: Release) -> None:
    replace_file(file, body)
    if hash_of(file) != release.hash:
        raise UserError(message("release.wrong_hash", file=file, number=release.number))
