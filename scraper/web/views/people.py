"""One person: explained, corrected or added."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from extraction.records import Field
from scraper.web import context
from scraper.web.language import Trouble, trouble
from scraper.web.views.reviewing import as_shown, back_to_queue
from storage.errors import UserError
from storage.explanations import explanations, pages_with_name
from storage.pages import saved_body
from storage.reviews import ReviewSession
from storage.runs import standing_runs

blueprint = Blueprint("people", __name__)

_PICTURE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp", b"BM": "bmp"}


@blueprint.get("/people/<who>")
def person(who: str, problem: Trouble | None = None) -> str:
    store = context.store_if_any() or abort(404)
    found = next((each for each in explanations(store, who) if each.person.id == who), None) or abort(404)
    return render_template("person.html", **found._asdict(), typed=request.form, problem=problem)


@blueprint.get("/picture")
def picture() -> Response:
    """Return a saved picture of an email. Its type comes from its bytes, so that nothing a site sent can run here."""
    body = saved_body(context.store_if_any() or abort(404), request.args.get("url", ""))
    kind = next((kind for start, kind in _PICTURE_TYPES.items() if body.startswith(start)), None) or abort(404)
    return Response(body, mimetype=f"image/{kind}")


@blueprint.post("/people/<who>")
def edit(who: str) -> ResponseReturnValue:
    """Only what differs from the form's first values is a correction, so the rest still follows later crawls."""
    session = ReviewSession(context.store(), context.user())
    shown = as_shown(session, request.form["person"])
    changes = {field: text for field, text in _typed().items() if text != shown.value(field)}
    decides = changes or shown.held or shown.rejected
    try:
        if decides:
            session.edit(shown, changes)
    except UserError as error:
        return person(who, trouble(error)), 400
    context.tell("person.saved" if decides else "person.unchanged", name=shown.name)
    return back_to_queue() if "at" in request.args else redirect(url_for(".person", who=shown.id), 303)


def _typed() -> dict[Field, str]:
    return {field: request.form[field].replace("\r\n", "\n").strip() for field in Field if field in request.form}


@blueprint.get("/add")
def new(problem: Trouble | None = None) -> str:
    store = context.store_if_any()
    sources = [run.source for run in standing_runs(store)] if store else []
    return render_template("add.html", sources=sources, typed=request.form or request.args, problem=problem)


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    values = {field: text for field, text in _typed().items() if text}
    try:
        added = ReviewSession(context.store(), context.user()).add(values, request.form.get("source"))
    except UserError as error:
        return new(trouble(error)), 400
    context.tell("person.added", name=added.name)
    return redirect(url_for(".person", who=added.id), 303)


@blueprint.get("/explain")
def explain() -> str:
    """Why a name is not in the table."""
    store, name = context.store_if_any(), request.args.get("name", "").strip()
    found = [each.person for each in explanations(store, name)] if store and name else []
    seen = pages_with_name(store, name) if store and name and not found else []
    return render_template("explain.html", name=name, found=found, mentions=seen)
