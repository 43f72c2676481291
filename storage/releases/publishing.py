"""Publishing approved runs to a file.

A release is recorded before its file is replaced and confirmed after, so an interrupted one can be finished or undone.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from extraction.messages import Message, Wording, message
from extraction.people.across_sources import once_each
from extraction.people.person import Person, digest
from extraction.people.shortlist import column_name
from storage.db.store import Store
from storage.errors import UserError, WrongUsage
from storage.files import bytes_of, hash_of, replace_file
from storage.paths import publishable
from storage.people.columns import own_columns_of, record_of
from storage.people.people import everyone, not_to_contact, people_as_of
from storage.releases.releases import (
    Release,
    ReleaseState,
    add_release,
    current_release,
    refuse_edited,
    release_event,
    releases_of,
    update_release,
)
from storage.review.approval import approved_content, approved_runs, is_approved
from storage.runs.events import Event, EventKind, Status, write_event
from storage.runs.runs import Run, State, find_run, later_runs, move
from storage.sheets.baselines import remember_sheet
from storage.sheets.formats import Sheet, Style, format_of


class Omissions(NamedTuple):
    """What a release leaves out."""

    unapproved: list[Run]  # the newest run of each source that has no approved run
    waiting: list[Run]  # newer than the published runs
    withheld: list[Person]


class Published(NamedTuple):
    release: Release
    changed: bool
    notes: Omissions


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
        _resolve_pending(store, file)
        current = current_release(store, file)
        if current and current.content == content and hash_of(file) == current.hash:
            with store.transaction():
                _mark_published(store, current)
                write_event(store, release_event(EventKind.PUBLISH, current, by, Status.SKIPPED))
            return Published(current, False, notes)
        refuse_edited(file, [current] if current else [], force)
        sheet = Sheet(mentors, Style(words))
        body = sheet.body(suffix)
        with store.transaction():
            if not current and (found := bytes_of(file)) is not None:
                add_release(store, file, found, by, ReleaseState.RELEASED, first_number=0)  # so that it can be restored
            details = {"content": content, "values": approved_content(mentors), "runs": tuple(run.id for run in runs)}
            release = update_release(
                store,
                add_release(store, file, body, by, ReleaseState.PENDING),
                people=len(mentors),
                is_screened=True,
                **details,
            )
            remember_sheet(store, sheet, file)
        replace_file(file, body)
        return Published(_confirm(store, release), True, notes)


def _with_only(store: Store, people: Sequence[Person], columns: Sequence[str]) -> list[Person]:
    named = set(map(column_name, columns))
    if unknown := named and named - set(own_columns_of(everyone(store))):
        raise WrongUsage(message("release.no_column", column=min(unknown)))
    kept = ({name: text for name, text in person.own_columns.items() if name in named} for person in people)
    return [person.model_copy(update={"own_columns": own}) for person, own in zip(people, kept, strict=True)]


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
            raise refusal("changed since approval", message("release.changed", run=run.id, source=run.source))
        people += theirs
    mentors = [p for p in once_each(people) if p.is_mentor and not (p.gone or p.rejected)]
    asking = not_to_contact(store)
    withheld = {person.id: person for person in mentors if person.held or person.id in asking}
    return [person for person in mentors if person.id not in withheld], list(withheld.values())


def _resolve_pending(store: Store, file: Path) -> None:
    for release in releases_of(store, file):
        if release.state is ReleaseState.PENDING and hash_of(file) == release.hash:
            _confirm(store, release)
        elif release.state is ReleaseState.PENDING:
            update_release(store, release, state=ReleaseState.ABANDONED)


def _confirm(store: Store, release: Release) -> Release:
    with store.transaction():
        _mark_published(store, release)
        write_event(store, release_event(EventKind.PUBLISH, release, release.by))
        return update_release(store, release, state=ReleaseState.RELEASED)


def _mark_published(store: Store, release: Release) -> None:
    for run in (find_run(store, run) for run in release.runs):
        if run.state is State.APPROVED:
            move(store, run, State.PUBLISHED, release.by)
