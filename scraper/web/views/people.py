"""One person: explained, corrected or added."""

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from extraction.records import Field
from scraper.output.explanations import explanations, pages_with_name
from scraper.web import context
from scraper.web.language import error_text
from scraper.web.paper_searches import paper_searches
from scraper.web.redirects import back_to
from scraper.web.views.reviewing import back_to_queue, queue
from storage.errors import Outdated, UserError
from storage.people.people import lookalikes
from storage.reports.summaries import gaps_so_far
from storage.review.reviews import ReviewSession
from storage.runs.pages import saved_body
from storage.runs.runs import find_run

blueprint = Blueprint("people", __name__)

_PICTURE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp", b"BM": "bmp"}


@blueprint.get("/people/<who>")
def person(who: str, problem: str | None = None) -> str:
    store = context.store_or_404()
    matching = (each for each in explanations(store, who) if who in (each.person.id, *each.person.other_ids))
    found = next(matching, None) or abort(404)
    session = ReviewSession(store, context.user())
    alike = lookalikes(found.person, session.people.values())
    identity = {"lookalikes": alike, "records": session.split_choices(found.person)}
    shown = {"searches": paper_searches(found.person), "typed": request.form, "problem": problem}
    return render_template("person.html", **found._asdict(), **identity, **shown)


@blueprint.get("/picture")
def picture() -> Response:
    """Return a saved picture of an email. Its type comes from its bytes, so that nothing a site sent can run here."""
    body = saved_body(context.store_or_404(), request.args.get("url", ""))
    kind = next((kind for start, kind in _PICTURE_TYPES.items() if body.startswith(start)), None) or abort(404)
    return Response(body, mimetype=f"image/{kind}")


@blueprint.post("/people/<who>")
def edit(who: str) -> ResponseReturnValue:
    """Save the fields that differ from the form's first values. The others still follow later crawls."""
    try:
        with context.review() as session:
            shown, is_done = session.as_shown(request.form["person"])
            changes = {field: text for field, text in _typed().items() if text != shown.value(field)}
            decides = changes or shown.held or shown.rejected
            if decides and not is_done:
                session.edit(shown, changes, shown.held, accept=True)
    except Outdated:
        raise  # the form must not be offered again with its old values
    except UserError as error:
        return (queue(error_text(error), who) if "at" in request.args else person(who, error_text(error))), 400
    context.tell("person.saved" if decides or is_done else "person.unchanged", name=shown.name)
    return _back_to(shown.id)


@blueprint.post("/people/<who>/emails")
def emails(who: str) -> Response:
    first, removed = request.form.get("promote"), request.form.get("remove")
    with context.review() as session:
        shown, is_done = session.as_shown(request.form["person"])
        if not is_done:
            kept = (email for email in shown.emails if email != removed)
            session.arrange_emails(shown, sorted(kept, key=lambda email: email != first))
    context.tell("person.saved", name=shown.name)
    return back_to(request.form.get("back") or url_for(".person", who=who))


@blueprint.post("/people/<who>/undo")
def undo(who: str) -> Response:
    with context.review() as session:
        shown, is_done = session.as_shown(request.form["person"])
        if not is_done:
            session.undo(shown, [field for field in Field if field == request.form["field"]] or abort(400))
    context.tell("person.undone", name=shown.name)
    return _back_to(who)


@blueprint.post("/people/<who>/same")
def same(who: str) -> Response:
    """Join two people. The form gives `other` as the page showed them, or `named` as a typed name or id."""
    form = request.form
    with context.review() as session:
        shown, is_done = session.as_shown(form["person"])
        if not is_done:
            other = (
                session.as_shown(form["other"])[0] if "other" in form else session.find(form["named"].strip(), shown)
            )
            session.join(shown, other)
    context.tell("person.joined", name=shown.name)
    return _back_to(who)


@blueprint.post("/people/<who>/split")
def split(who: str) -> Response:
    with context.review() as session:
        shown, is_done = session.as_shown(request.form["person"])
        if not is_done:
            session.split(shown, request.form.getlist("mark"))
    context.tell("person.was_split", name=shown.name)
    return _back_to(who)


def _back_to(who: str) -> Response:
    return back_to_queue() if "at" in request.args else redirect(url_for(".person", who=who), 303)


def _typed() -> dict[Field, str]:
    return {field: request.form[field].replace("\r\n", "\n").strip() for field in Field if field in request.form}


@blueprint.get("/add")
def new(problem: str | None = None) -> str:
    sources = [run.source for run in context.runs()]
    return render_template("add.html", sources=sources, typed=request.form or request.args, problem=problem)


@blueprint.post("/add")
def add() -> ResponseReturnValue:
    values = {field: text for field, text in _typed().items() if text}
    try:
        with context.review() as session:
            added = session.add(values, request.form.get("source"))
    except UserError as error:
        return new(error_text(error)), 400
    context.tell("person.added", name=added.name)
    return redirect(url_for(".person", who=added.id), 303)


@blueprint.get("/explain")
def explain() -> str:
    """Show why a name is not in the table."""
    store, name = context.store_if_any(), request.args.get("name", "").strip()
    found = [each.person for each in explanations(store, name)] if store and name else []
    seen = pages_with_name(store, name) if store and name and not found else []
    runs = [find_run(context.store(), request.args["run"])] if request.args.get("run") else context.runs()
    if any(not person.gone for person in found):
        runs = []  # no gap hides someone who is listed
    gaps = [(gap, run) for run in runs for gap in gaps_so_far(context.store(), run)]
    return render_template("explain.html", name=name, found=found, mentions=seen, gaps=gaps, runs=runs)
