"""The stored releases of each published file."""

import zlib
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path

from pydantic import ConfigDict, Field

from extraction.messages import message
from extraction.people.person import Person
from extraction.records import Frozen
from storage.db.store import Store, now
from storage.errors import UserError
from storage.files import content_hash, hash_of
from storage.people.people import not_to_contact
from storage.runs.events import Event, EventKind, Status
from storage.sheets.formats import ids_among


class ReleaseState(StrEnum):
    PENDING = "pending"
    RELEASED = "released"
    ROLLED_BACK = "rolled_back"
    ABANDONED = "abandoned"  # interrupted before the file was replaced


IN_FORCE = (ReleaseState.RELEASED, ReleaseState.PENDING)


class Release(Frozen):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)  # the alias is the stored name

    file: str
    number: int
    hash: str
    state: ReleaseState = Field(alias="standing")
    by: str
    time: str = Field(default_factory=now)
    content: str = ""  # a hash of the people, since one workbook never has the same bytes twice
    values: str = ""  # a hash of their values alone, without dates and the user's own columns
    people: int = 0
    runs: tuple[str, ...] = ()
    restores: int | None = None  # the release that this one repeats, without the `withheld` people
    withheld: tuple[str, ...] = ()
    dropped_columns: tuple[str, ...] = ()  # the user's own, which the repeated release had
    is_screened: bool = False  # it has no column of the user's that they didn't name; older releases have them all


def releases_of(store: Store, file: Path | None = None) -> list[Release]:
    sql = "SELECT data FROM releases WHERE ?1 IS NULL OR file = ?1 ORDER BY file, number"
    return list(store.records(Release, sql, file and str(file)))


def asking_in(store: Store, release: Release) -> dict[str, str]:
    """Return, by id, the names of a release's people who now ask not to be contacted."""
    return names_in_release(store, release, not_to_contact(store))


def names_in_release(store: Store, release: Release, people: Mapping[str, Person]) -> dict[str, str]:
    if not (people and release.number):  # number 0 is the user's own file
        return {}
    return {each: people[each].name for each in ids_among(body_of(store, release), people)}


def current_release(store: Store, file: Path) -> Release | None:
    return next((r for r in reversed(releases_of(store, file)) if r.state is ReleaseState.RELEASED), None)


def refuse_edited(file: Path, known: list[Release], force: bool) -> None:
    if known and not force and hash_of(file) not in (None, *(release.hash for release in known)):
        raise UserError(message("release.edited", file=file, number=known[-1].number))


def add_release(store: Store, file: Path, body: bytes, by: str, state: ReleaseState, first_number: int = 1) -> Release:
    number = store.value("SELECT coalesce(max(number) + 1, ?) FROM releases WHERE file = ?", first_number, str(file))
    release = Release(file=str(file), number=number, hash=content_hash(body), state=state, by=by)
    values = (release.file, number, zlib.compress(body), release.model_dump_json())
    store.execute("INSERT INTO releases VALUES (?, ?, ?, ?)", *values)
    return release


def update_release(store: Store, release: Release, **changes: object) -> Release:
    changed = release.model_copy(update=changes)
    sql = "UPDATE releases SET data = ? WHERE file = ? AND number = ?"
    store.execute(sql, changed.model_dump_json(), release.file, release.number)
    return changed


def body_of(store: Store, release: Release) -> bytes:
    packed = store.value("SELECT body FROM releases WHERE file = ? AND number = ?", release.file, release.number)
    try:
        body = zlib.decompress(packed)
    except zlib.error as error:
        raise store.damaged() from error
    if content_hash(body) != release.hash:
        raise store.damaged()
    return body


def release_event(step: EventKind, release: Release, by: str, status: Status = Status.OK) -> Event:
    return Event(
        step=step,
        idempotency_key=f"{release.file}:{step}:{release.number}",
        subject=release.file,
        status=status,
        input_hash=release.hash,
        approver=by,
        side_effects=(f"replaced the file with release {release.number}",) if status is Status.OK else (),
    )
