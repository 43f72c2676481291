"""The shortlist's page, and downloading and uploading its tracker."""

import io
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from flask import Blueprint, abort, render_template, request, send_file
from werkzeug import Response

from extraction.people.shortlist import is_due, is_starred
from scraper.inputs.trackers import track
from scraper.output import tracking
from scraper.web import context
from scraper.web.crawls import Upload
from scraper.web.language import Refused, language
from storage.errors import UserError
from storage.sheets.tracker import Tracked

blueprint = Blueprint("tracker", __name__)

_NEW = Upload("shortlist.xlsx", b"")


@blueprint.get("/shortlist")
def listing(tracked: Tracked | None = None) -> str:
    starred = [person.as_listed() for person in context.people() if is_starred(person)]
    return render_template(
        "shortlist.html",
        starred=sorted(starred, key=is_due, reverse=True),
        runs=context.runs(),
        uploaded=next(iter(context.shared().last_tracker), None),
        done=list(tracking.done(tracked)) if tracked else None,
        problems=list(tracking.problems(tracked)) if tracked else [],
    )


@blueprint.post("/shortlist")
def upload() -> str:
    """Take the workbook's edits in. Keep its updated copy in memory, for the user to download."""
    if not (file := request.files.get("tracker")):
        raise Refused("tracker.no_file")
    tracked, updated = _tracked(Upload(PureWindowsPath(file.filename or "").name, file.read()))
    context.shared().last_tracker[:] = [updated]
    return listing(tracked)


@blueprint.post("/shortlist.xlsx")
def download() -> Response:
    """Return a new tracker, or the uploaded one. Either is up to date."""
    kept = context.shared().last_tracker
    if "uploaded" in request.form and not kept:
        raise Refused("tracker.upload_again")
    _, updated = _tracked(kept[0] if "uploaded" in request.form else _NEW)
    return send_file(io.BytesIO(updated.body), "application/octet-stream", True, updated.name)


def _tracked(given: Upload) -> tuple[Tracked, Upload]:
    if not given.name.isprintable():
        abort(400)
    with TemporaryDirectory() as folder:
        file = Path(folder, "tracker.xlsm" if given.name.lower().endswith(".xlsm") else "tracker.xlsx")
        file.write_bytes(given.body)
        try:
            tracked = track(context.store(), file, context.user(), language(), context.shared().timelines)
        except UserError as error:  # the user knows the file by its own name
            if Path(str(error.message.params.get("file"))).name == file.name:
                error.message = error.message.model_copy(update={"params": error.message.params | {"file": given.name}})
            raise
        return tracked, given._replace(body=file.read_bytes())
