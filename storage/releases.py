"""Publishing approved runs to a file, and rolling it back.

A release is recorded before its file is replaced and confirmed after, so an interrupted one can be finished or undone.
"""

import json
import zlib
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from extraction.messages import Message, Wording, message
from extraction.people.person import Person, digest
from extraction.people.twins import once_each
from extraction.records import Frozen
from storage.errors import UserError
from storage.events import Event, Status, Step, write_event
from storage.exports import remember_rows, rows_by_id
from storage.files import bytes_of, hash_of, replace_file
from storage.gate import APPROVED, is_approved
from storage.pages import content_hash
from storage.people import people_as_of
from storage.runs import Run, State, all_runs, find_run, move
from storage.selection import Filters, select
from storage.sheets import format_of, record_of, sheet_bytes
from storage.store import Store, now


class Standing(StrEnum):
    PENDING = "pending"
    RELEASED = "released"
    ROLLED_BACK = "rolled_back"
    ABANDONED = "abandoned"  # interrupted before the file was replaced


class Release(Frozen):
    file: str
    number: int
    hash: str
    standing: Standing
    by: str
    time: str = Field(default_factory=now)
    content: str = ""  # a hash of the people, since one workbook never has the same bytes twice
    people: int = 0
    runs: tuple[str, ...] = ()


class Published(NamedTuple):
    release: Release
    changed: bool
    left_out: list[str]  # sources that have no approved run


def releases_of(store: Store, file: Path | None = None) -> list[Release]:
    sql = "SELECT data FROM releases WHERE ?1 IS NULL OR file = ?1 ORDER BY file, number"
    return list(store.records(Release, sql, file and str(file)))


def publish(store: Store, file: Path, by: str, words: Wording, force: bool = False) -> Published:
    file = file.resolve()
    suffix = format_of(file)
    with store.lock(f"release {file}"):
        runs, left_out = _newest_approved(store)
        mentors = _approved_mentors(store, runs, file, by)
        content = digest(json.dumps([record_of(person, words) for person in mentors]), *(run.id for run in runs))
        _settle_pending(store, file)
        current = next(reversed(_released(store, file)), None)
        if current and current.content == content and hash_of(file) == current.hash:
            with store.transaction():
                _mark_published(store, current)
                write_event(store, _event(Step.PUBLISH, current, by, Status.SKIPPED))
            return Published(current, False, left_out)
        _refuse_edited(file, [current] if current else [], force)
        body = sheet_bytes(mentors, suffix, words)
        with store.transaction():
            if not current and (found := bytes_of(file)) is not None:
                _add(store, file, found, by, Standing.RELEASED, first_number=0)
            details = {"content": content, "people": len(mentors), "runs": tuple(run.id for run in runs)}
            release = _save(store, _add(store, file, body, by, Standing.PENDING), **details)
            remember_rows(store, str(file), "", rows_by_id(mentors))
        replace_file(file, body)
        return Published(_confirm(store, release), True, left_out)


def rollback(store: Store, file: Path, by: str, force: bool = False) -> Release:
    """Undo the newest release, an interrupted one too, and return the release that the file holds again."""
    file = file.resolve()
    with store.lock(f"release {file}"):
        standing = [r for r in releases_of(store, file) if r.standing in (Standing.RELEASED, Standing.PENDING)]
        if len(standing) < 2:
            raise UserError(message("release.no_earlier", file=file))
        *earlier, undone = standing
        _refuse_edited(file, [earlier[-1], undone], force)
        _restore(store, file, earlier[-1])
        with store.transaction():
            _save(store, undone, standing=Standing.ROLLED_BACK)
            still_out = {
                run for other in releases_of(store) if other.standing is Standing.RELEASED for run in other.runs
            }
            for run in (find_run(store, run) for run in undone.runs if run not in still_out):
                if run.state is State.PUBLISHED:
                    move(store, run, State.ROLLED_BACK, by)
            write_event(store, _event(Step.ROLLBACK, earlier[-1], by))
        return earlier[-1]


def _newest_approved(store: Store) -> tuple[list[Run], list[str]]:
    runs = all_runs(store)
    newest = {run.source: run for run in runs if run.state in APPROVED}
    return list(newest.values()), list(dict.fromkeys(run.source for run in runs if run.source not in newest))


def _approved_mentors(store: Store, runs: list[Run], file: Path, by: str) -> list[Person]:
    def refusal(reason: str, why: Message) -> UserError:
        event = Event(step=Step.PUBLISH, subject=str(file), status=Status.REFUSED, gate_reason=reason, approver=by)
        write_event(store, event)
        return UserError(why)

    if not runs:
        raise refusal("not approved", message("release.none_approved"))
    people: list[Person] = []
    for run in runs:
        if not is_approved(run, theirs := people_as_of(store, run)):
            raise refusal("changed since approval", message("release.changed", run=run.id))
        people += theirs
    return select(once_each(people), Filters()).people


def _released(store: Store, file: Path) -> list[Release]:
    return [release for release in releases_of(store, file) if release.standing is Standing.RELEASED]


def _refuse_edited(file: Path, known: list[Release], force: bool) -> None:
    if known and not force and hash_of(file) not in (None, *(release.hash for release in known)):
        raise UserError(message("release.edited", file=file, number=known[-1].number))


def _settle_pending(store: Store, file: Path) -> None:
    for release in releases_of(store, file):
        if release.standing is Standing.PENDING and hash_of(file) == release.hash:
            _confirm(store, release)
        elif release.standing is Standing.PENDING:
            _save(store, release, standing=Standing.ABANDONED)


def _add(store: Store, file: Path, body: bytes, by: str, standing: Standing, first_number: int = 1) -> Release:
    number = store.value("SELECT coalesce(max(number) + 1, ?) FROM releases WHERE file = ?", first_number, str(file))
    release = Release(file=str(file), number=number, hash=content_hash(body), standing=standing, by=by)
    values = (release.file, number, zlib.compress(body), release.model_dump_json())
    store.execute("INSERT INTO releases VALUES (?, ?, ?, ?)", *values)
    return release


def _save(store: Store, release: Release, **changes: object) -> Release:
    changed = release.model_copy(update=changes)
    sql = "UPDATE releases SET data = ? WHERE file = ? AND number = ?"
    store.execute(sql, changed.model_dump_json(), release.file, release.number)
    return changed


def _confirm(store: Store, release: Release) -> Release:
    with store.transaction():
        _mark_published(store, release)
        write_event(store, _event(Step.PUBLISH, release, release.by))
        return _save(store, release, standing=Standing.RELEASED)


def _mark_published(store: Store, release: Release) -> None:
    for run in (find_run(store, run) for run in release.runs):
        if run.state is State.APPROVED:
            move(store, run, State.PUBLISHED, release.by)


def _restore(store: Store, file: Path, release: Release) -> None:
    packed = store.value("SELECT body FROM releases WHERE file = ? AND number = ?", release.file, release.number)
    try:
        body = zlib.decompress(packed)
    except zlib.error as error:
        raise store.damaged() from error
    if content_hash(body) != release.hash:
        raise store.damaged()
    replace_file(file, body)
    if hash_of(file) != release.hash:
        raise UserError(message("release.wrong_hash", file=file, number=release.number))


def _event(step: Step, release: Release, by: str, status: Status = Status.OK) -> Event:
    return Event(
        step=step,
        idempotency_key=f"{release.file}:{step}:{release.number}",
        subject=release.file,
        status=status,
        input_hash=release.hash,
        approver=by,
        side_effects=(f"replaced the file with release {release.number}",) if status is Status.OK else (),
    )
