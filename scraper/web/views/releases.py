"""Publishing to a file in the working folder, and rolling it back."""

import re
from itertools import groupby
from pathlib import Path, PureWindowsPath

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from scraper.catalogue import words
from scraper.web import context
from scraper.web.language import Refused, Trouble, trouble
from storage import releases
from storage.errors import UserError
from storage.gate import APPROVED
from storage.releases import Release, Standing
from storage.runs import all_runs

blueprint = Blueprint("releases", __name__)

_PLAIN_NAME = re.compile(r'[^\x00-\x1f/\\:*?"<>|.~][^\x00-\x1f/\\:*?"<>|]{0,79}')
_STANDING = (Standing.RELEASED, Standing.PENDING)


@blueprint.get("/releases")
def listing(problem: Trouble | None = None) -> str:
    store = context.store_if_any()
    runs, made = (all_runs(store), releases.releases_of(store)) if store else ([], [])
    approved = {run.source: run for run in runs if run.state in APPROVED}
    return render_template(
        "releases.html",
        folder=Path.cwd().resolve(),
        approved=list(approved.values()),
        left_out=list({run.source: run for run in runs if run.source not in approved}.values()),
        files=[_history(Path(file), list(group)) for file, group in groupby(made, lambda release: release.file)],
        problem=problem,
    )


def _history(file: Path, made: list[Release]) -> tuple[Path, list[Release], list[Release]]:
    """The file, its releases, and those that were not undone; the newest first."""
    return file, made[::-1], [release for release in reversed(made) if release.standing in _STANDING]


@blueprint.post("/releases/publish")
def publish() -> ResponseReturnValue:
    try:
        release, changed, _ = releases.publish(context.store(), _file(), context.user(), words, "force" in request.form)
    except UserError as error:
        return listing(trouble(error)), 400
    context.tell("release.published" if changed else "release.same", number=release.number, n=release.people)
    return redirect(url_for(".listing"), 303)


@blueprint.post("/releases/rollback")
def rollback() -> ResponseReturnValue:
    try:
        release = releases.rollback(context.store(), _file(), context.user(), "force" in request.form)
    except UserError as error:
        return listing(trouble(error)), 400
    context.tell("release.restored", number=release.number)
    return redirect(url_for(".listing"), 303)


def _file() -> Path:
    """A form names no path, no device, and no link that leads out of the folder."""
    name, folder = request.form["file"].strip(), Path.cwd().resolve()
    if not _PLAIN_NAME.fullmatch(name) or PureWindowsPath(name).is_reserved() or (folder / name).is_symlink():
        raise Refused("error.file_name")
    return folder / name
