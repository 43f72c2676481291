"""The review queue, and decisions about one person or many."""

from collections import Counter
from collections.abc import Collection
from functools import partial
from itertools import takewhile

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from extraction.people.person import Person
from scraper.web import context
from scraper.web.paging import Paged
from storage.people.people import lookalikes
from storage.review.reviews import ReviewSession, version_of

blueprint = Blueprint("reviewing", __name__)

_CARDS = 50
_VERDICTS = {"accept": (ReviewSession.accept, "review.accepted"), "reject": (ReviewSession.reject, "review.rejected")}


@blueprint.get("/review")
def queue(problem: str | None = None, editing: str | None = None) -> str:
    """Show the held people. After a refused edit, the person `editing` has their editor open, as it was typed."""
    store, held, kind = context.store_if_any(), context.held(), request.args.get("kind")
    kinds = Counter(each for person in held for each in dict.fromkeys(hold.kind for hold in person.held))
    rejected = [person for person in context.people() if person.rejected]
    session = ReviewSession(store, context.user()) if store and rejected else None
    bulk_request, bulk_rejected = session.last_bulk_rejection() if session else ("", [])
    return render_template(
        "review.html",
        cards=_cards(),
        kind=kind if kind in kinds else None,
        lookalikes=partial(lookalikes, people=context.people()),
        problem=problem,
        editing=editing,
        total=len(held),
        kinds=kinds,
        rejected=rejected,
        bulk_request=bulk_request,
        bulk_rejected=bulk_rejected,
        runs=context.runs(),
    )


@blueprint.post("/review")
def decide() -> ResponseReturnValue:
    """Accept or reject people. The form for many people has `here`, and its rejections need a confirmation."""
    verdict, notice = _VERDICTS.get(request.form["verdict"]) or abort(400)
    versions = list(dict.fromkeys(request.form.getlist("person")))
    if not versions:
        context.tell("review.nobody_chosen", "warn")
        return back_to_queue()
    at = _place(without=versions) if "here" in request.form else None
    with context.review() as session:
        shown = list(map(session.as_shown, versions))
        people = [person for person, _ in shown]
        if "here" in request.form and verdict is ReviewSession.reject:
            return render_template("confirm.html", people=people, at=at, was_at=_place())
        asking = {p.id: p.name for p in people if "here" in request.form and p.wants_no_contact}
        for person in (person for person, is_done in shown if not is_done and person.id not in asking):
            verdict(session, person)
    if decided := [person for person in people if person.id not in asking]:
        context.tell(notice, n=len(decided), name=decided[0].name)
    if asking:
        context.tell("review.asking", "warn", names=", ".join(asking.values()))
    return back_to_queue(at) if "at" in request.args else redirect(url_for("people.person", who=people[0].id), 303)


@blueprint.post("/review/undo")
def undo() -> Response:
    with context.review() as session:
        session.cancel_rejection(request.form["request"])
    context.tell("review.restored")
    return back_to_queue()


def _cards() -> Paged[Person]:
    held, kind = context.held(), request.args.get("kind")
    return Paged([person for person in held if any(hold.kind == kind for hold in person.held)] or held, _CARDS)


def _place(without: Collection[str] = ()) -> int:
    """Return how many cards are above the user's place, without the given ones."""
    above = takewhile(request.form["here"].__ne__, map(version_of, _cards().shown)) if request.form["here"] else ()
    return sum(version not in without for version in above)


def back_to_queue(at: int | None = None) -> Response:
    """Return a redirect to the same place in the queue, which now shows the next person."""
    kind, page = map(request.args.get, ("kind", "page"))
    return redirect(
        url_for("reviewing.queue", kind=kind, page=page, at=request.args.get("at") if at is None else at), 303
    )
