"""The review queue, and decisions about one person or many."""

from collections import Counter
from functools import partial

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from scraper.web import context
from scraper.web.paging import Paged
from storage.people import lookalikes
from storage.reviews import ReviewSession
from storage.runs import standing_runs

blueprint = Blueprint("reviewing", __name__)

_CARDS = 50
_VERDICTS = {"accept": (ReviewSession.accept, "review.accepted"), "reject": (ReviewSession.reject, "review.rejected")}


@blueprint.get("/review")
def queue() -> str:
    store, held, kind = context.store_if_any(), context.held(), request.args.get("kind")
    chosen = [person for person in held if not kind or any(hold.kind == kind for hold in person.held)]
    return render_template(
        "review.html",
        cards=Paged(chosen or held, _CARDS),
        kind=kind if chosen else None,
        lookalikes=partial(lookalikes, people=context.people()),
        total=len(held),
        kinds=Counter(each for person in held for each in dict.fromkeys(hold.kind for hold in person.held)),
        rejected=[person for person in context.people() if person.rejected],
        runs=standing_runs(store) if store else [],
    )


@blueprint.post("/review")
def decide() -> Response:
    verdict, notice = _VERDICTS.get(request.form["verdict"]) or abort(400)
    with context.review() as session:
        shown = [session.as_shown(version) for version in dict.fromkeys(request.form.getlist("person"))]
        for person, is_done in shown:
            if not is_done:
                verdict(session, person)
    if not (people := [person for person, _ in shown]):
        context.tell("review.nobody_chosen", "warn")
        return back_to_queue()
    context.tell(notice, n=len(people), name=people[0].name)
    return back_to_queue() if "at" in request.args else redirect(url_for("people.person", who=people[0].id), 303)


def back_to_queue() -> Response:
    """To the same place, where the next person now stands."""
    kind, page, at = map(request.args.get, ("kind", "page", "at"))
    return redirect(url_for("reviewing.queue", kind=kind, page=page, at=at), 303)
