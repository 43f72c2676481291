"""Publishing to a file in the working folder, and restoring any of its releases."""

import re
from itertools import groupby
from pathlib import Path, PureWindowsPath

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extraction.messages import Message, message
from extraction.people.person import digest
from scraper.catalogue import words
from scraper.output import phrases
from scraper.web import context
from scraper.web.language import Refused, error_text, shown
from storage.errors import UserError
from storage.people.columns import own_columns_of
from storage.releases.differences import differences
from storage.releases.outdated import outdated_files
from storage.releases.publishing import publish_approved
from storage.releases.releases import IN_FORCE, Release, releases_of
from storage.releases.rollback import restore
from storage.review.approval import approved_runs
from storage.runs.runs import Run, later_runs

blueprint = Blueprint("releases", __name__)

_PLAIN_NAME = re.compile(r'[^\x00-\x1f/\\:*?"<>|.~][^\x00-\x1f/\\:*?"<>|]{0,79}')


@blueprint.get("/releases")
def listing(error: UserError | None = None) -> str:
    store = context.store_if_any()
    approved, left_out = approved_runs(store) if store else ([], [])
    made = releases_of(store) if store else []
    return render_template(
        "releases.html",
        folder=Path.cwd().resolve(),
        approved=approved,
        left_out=left_out,
        waiting=[later[-1] for run in approved if (later := later_runs(context.store(), run))],
        version=_version(approved),
        latest=max((release.time for release in made), default=""),
        files=[_history(Path(file), list(group)) for file, group in groupby(made, lambda release: release.file)],
        own_columns=own_columns_of(context.people()),
        problem=error and error_text(error),
        blocking=[run for run in approved if error and run.id == error.message.params.get("run")],
    )


def _history(file: Path, made: list[Release]) -> tuple[Path, list[Release], Release | None, object]:
    """Return the file, its releases with the newest first, the newest that was not undone, and their differences."""
    newest = next((release for release in reversed(made) if release.state in IN_FORCE), None)
    return file, made[::-1], newest, differences(context.store(), made, context.shared().differences)


def _version(approved: list[Run]) -> str:
    return digest(*(f"{run.id} {run.approval and run.approval.content_hash}" for run in approved))


@blueprint.app_template_global()
def outdated_notices() -> list[Message]:
    store = context.store_if_any()
    outdated = outdated_files(store) if store else {}
    return [message("outdated.file", file=file.name, why=why) for file, why in outdated.items()]


@blueprint.post("/releases/publish")
def publish() -> ResponseReturnValue:
    store, force = context.store(), "force" in request.form
    try:
        file = _file()
        context.refuse_if_changed("version", _version(approved_runs(store)[0]))
        columns = request.form.getlist("column")
        release, changed, notes = publish_approved(store, file, context.user(), words, force, columns)
    except UserError as error:
        return listing(error), 400
    is_second_click = release.time > request.form.get("latest", release.time)
    context.tell(
        "release.published" if changed or is_second_click else "release.same", number=release.number, n=release.people
    )
    for note in phrases.release_notes(notes):
        flash(shown(note), "warn")
    return redirect(url_for(".listing"), 303)


@blueprint.post("/releases/rollback")
def rollback() -> ResponseReturnValue:
    store, form = context.store(), request.form
    try:
        file, wanted, current = _file(), form.get("to", type=int), form.get("current", type=int)
        release = restore(store, file, context.user(), words, wanted, current, "force" in form)
    except UserError as error:
        return listing(error), 400
    context.tell("release.restored", number=release.number)
    if note := phrases.withheld_from(release):
        flash(shown(note), "warn")
    return redirect(url_for(".listing"), 303)


def _file() -> Path:
    """Return the form's file in the working folder. A path, a device or a link is refused."""
    name, folder = request.form["file"].strip(), Path.cwd().resolve()
    if not _PLAIN_NAME.fullmatch(name) or PureWindowsPath(name).is_reserved() or (folder / name).is_symlink():
        raise Refused("error.file_name")
    return folder / name
