"""Publishing approved runs to a file, and going back or forward to any of its releases.

A release is recorded before its file is replaced and confirmed after, so an interrupted one can be finished or undone.
"""

import json
import zlib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, Field

from extraction.messages import Message, Wording, message
from extraction.people.across_sources import once_each
from extraction.people.person import Person, digest
from extraction.people.shortlist import column_name
from extraction.records import Frozen
from storage.db.store import Store, now
from storage.errors import Outdated, UserError, WrongUsage
from storage.files import bytes_of, content_hash, hash_of, replace_file
from storage.paths import publishable
from storage.people.columns import own_columns_of, record_of
from storage.people.people import everyone, not_to_contact, people_as_of, rejected_people
from storage.review.approval import approved_content, approved_runs, is_approved
from storage.runs.events import Event, EventKind, Status, write_event
from storage.runs.runs import Run, State, find_run, later_runs, move
from storage.sheets.baselines import remember_sheet
from storage.sheets.formats import Sheet, Style, format_of, ids_among, without_people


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


class Omissions(NamedTuple):
    """What a release leaves out."""

    unapproved: list[Run]  # the newest run of each source that has no approved run
    waiting: list[Run]  # newer than the published runs
    withheld: list[Person]


class Published(NamedTuple):
    release: Release
    changed: bool
    notes: Omissions


def releases_of(store: Store, file: Path | None = None) -> list[Release]:
    sql = "SELECT data FROM releases WHERE ?1 IS NULL OR file = ?1 ORDER BY file, number"
    return list(store.records(Release, sql, file and str(file)))


def publish_approved(
    store: Store, file: Path, by: str, words: Wording, force: bool = False, columns: Sequence[str] = ()
) -> Published:
    """Publish the approved runs. Of the user's own columns, the file gets only those that are named."""
    file = publishable(file)
    suffix = format_of(file)
    with store.lock(f"release {file}"):
        runs, unapproved = approved_runs(store)
        mentors, withheld = _approved_mentors(store, runs, file, by)
        mentors = _with_only(store, mentors, columns)
        notes = Omissions(unapproved, [later[-1] for run in runs if (later := later_runs(store, run))], withheld)
        content = digest(json.dumps([record_of(person, words) for person in mentors]), *(run.id for run in runs))
        _settle_pending(store, file)
        current = current_release(store, file)
        if current and current.content == content and hash_of(file) == current.hash:
            with store.transaction():
                _mark_published(store, current)
                write_event(store, _event(EventKind.PUBLISH, current, by, Status.SKIPPED))
            return Published(current, False, notes)
        _refuse_edited(file, [current] if current else [], force)
        sheet = Sheet(mentors, Style(words))
        body = sheet.body(suffix)
        with store.transaction():
            if not current and (found := bytes_of(file)) is not None:
                _add(store, file, found, by, ReleaseState.RELEASED, first_number=0)  # so that it can be restored
            details = {"content": content, "values": approved_content(mentors), "runs": tuple(run.id for run in runs)}
            release = _save(store, _add(store, file, body, by, ReleaseState.PENDING), people=len(mentors), **details)
            remember_sheet(store, sheet, file)
        replace_file(file, body)
        return Published(_confirm(store, release), True, notes)


def _with_only(store: Store, people: Sequence[Person], columns: Sequence[str]) -> list[Person]:
    named = set(map(column_name, columns))
    if unknown := named and named - set(own_columns_of(everyone(store))):
        raise WrongUsage(message("release.no_column", column=min(unknown)))
    kept = ({name: text for name, text in person.own_columns.items() if name in named} for person in people)
    return [person.model_copy(update={"own_columns": own}) for person, own in zip(people, kept, strict=True)]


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
        if is_there and hash_of(file) == newest.hash and not _barred_in(store, newest):
            return newest
        if shown not in (None, newest.number):
            raise Outdated(message("release.moved_on", file=file, number=newest.number))
        _refuse_edited(file, [wanted, *in_force[-2:]], force)
        target, body = _without_barred(store, wanted, by, words)
        _write(file, body, target)
        with store.transaction():
            _make_current(store, target, [release for release in in_force if release.number >= wanted.number], by)
            write_event(store, _event(EventKind.ROLLBACK, target, by))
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
    """Return the release and its bytes, or a new one made from it if someone in it may no longer be published."""
    file, body, barred = Path(release.file), body_of(store, release), _barred_in(store, release)
    if not barred:
        return release, body
    body, withheld = without_people(body, format_of(file), barred, words), (*release.withheld, *sorted(barred.values()))
    details = {"people": release.people - len(barred), "runs": release.runs, "withheld": withheld}
    with store.transaction():
        return _save(store, _add(store, file, body, by, ReleaseState.PENDING), restores=release.number, **details), body


def _barred_in(store: Store, release: Release) -> dict[str, str]:
    """Return, by id, the names of a release's people who are now rejected or ask not to be contacted."""
    return _names_in(store, release, rejected_people(store) | not_to_contact(store))


def asking_in(store: Store, release: Release) -> dict[str, str]:
    """Return, by id, the names of a release's people who now ask not to be contacted."""
    return _names_in(store, release, not_to_contact(store))


def _names_in(store: Store, release: Release, people: Mapping[str, Person]) -> dict[str, str]:
    if not (people and release.number):  # number 0 is the user's own file
        return {}
    return {each: people[each].name for each in ids_among(body_of(store, release), people)}


def _make_current(store: Store, target: Release, undone: Sequence[Release], by: str) -> None:
    for release in undone:
        _save(store, release, state=ReleaseState.ROLLED_BACK)
    _save(store, target, state=ReleaseState.RELEASED)
    still_out = {run for other in releases_of(store) if other.state is ReleaseState.RELEASED for run in other.runs}
    for run in (find_run(store, run) for release in undone for run in release.runs if run not in still_out):
        if run.state is State.PUBLISHED:
            move(store, run, State.ROLLED_BACK, by)
    for run in (find_run(store, run) for run in target.runs):
        if run.state is State.ROLLED_BACK:
            move(store, run, State.PUBLISHED, by)


def _approved_mentors(store: Store, runs: list[Run], file: Path, by: str) -> tuple[list[Person], list[Person]]:
    """Return the mentors to publish, and those who are withheld for a hold or a request since the approval."""

    def refusal(reason: str, why: Message) -> UserError:
        event = Event(step=EventKind.PUBLISH, subject=str(file), status=Status.REFUSED, gate_reason=reason, approver=by)
        write_event(store, event)
        return UserError(why)

    if not runs:
        raise refusal("not approved", message("release.none_approved"))
    people: list[Person] = []
    for run in runs:
        if not is_approved(store, run, theirs := people_as_of(store, run)):
            raise refusal("changed since approval", message("release.changed", run=run.id))
        people += theirs
    mentors = [p for p in once_each(people) if p.is_mentor and not (p.gone or p.rejected)]
    asking = not_to_contact(store)
    withheld = {person.id: person for person in mentors if person.held or person.id in asking}
    return [person for person in mentors if person.id not in withheld], list(withheld.values())


def current_release(store: Store, file: Path) -> Release | None:
    return next((r for r in reversed(releases_of(store, file)) if r.state is ReleaseState.RELEASED), None)


def _refuse_edited(file: Path, known: list[Release], force: bool) -> None:
    if known and not force and hash_of(file) not in (None, *(release.hash for release in known)):
        raise UserError(message("release.edited", file=file, number=known[-1].number))


def _settle_pending(store: Store, file: Path) -> None:
    for release in releases_of(store, file):
        if release.state is ReleaseState.PENDING and hash_of(file) == release.hash:
            _confirm(store, release)
        elif release.state is ReleaseState.PENDING:
            _save(store, release, state=ReleaseState.ABANDONED)


def _add(store: Store, file: Path, body: bytes, by: str, state: ReleaseState, first_number: int = 1) -> Release:
    number = store.value("SELECT coalesce(max(number) + 1, ?) FROM releases WHERE file = ?", first_number, str(file))
    release = Release(file=str(file), number=number, hash=content_hash(body), state=state, by=by)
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
        write_event(store, _event(EventKind.PUBLISH, release, release.by))
        return _save(store, release, state=ReleaseState.RELEASED)


def _mark_published(store: Store, release: Release) -> None:
    for run in (find_run(store, run) for run in release.runs):
        if run.state is State.APPROVED:
            move(store, run, State.PUBLISHED, release.by)


def body_of(store: Store, release: Release) -> bytes:
    packed = store.value("SELECT body FROM releases WHERE file = ? AND number = ?", release.file, release.number)
    try:
        body = zlib.decompress(packed)
    except zlib.error as error:
        raise store.damaged() from error
    if content_hash(body) != release.hash:
        raise store.damaged()
    return body


def _write(file: Path, body: bytes, release: Release) -> None:
    replace_file(file, body)
    if hash_of(file) != release.hash:
        raise UserError(message("release.wrong_hash", file=file, number=release.number))


def _event(step: EventKind, release: Release, by: str, status: Status = Status.OK) -> Event:
    return Event(
        step=step,
        idempotency_key=f"{release.file}:{step}:{release.number}",
        subject=release.file,
        status=status,
        input_hash=release.hash,
        approver=by,
        side_effects=(f"replaced the file with release {release.number}",) if status is Status.OK else (),
    )
