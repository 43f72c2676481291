"""Starring people, and giving them a status, dates and a note."""

from flask import Blueprint, abort, request, url_for
from werkzeug import Response

from extraction.messages import Message
from extraction.people.person import Person, digest
from extraction.people.shortlist import DAYS, NOTE, STAR, STARRED, STATUS, day_in, is_due, is_starred
from scraper.web import context
from scraper.web.redirects import back_to
from storage.reports.news import Dated
from storage.review.reviews import changed_columns

blueprint = Blueprint("shortlist", __name__)
for function in (is_starred, is_due, day_in):
    blueprint.add_app_template_global(function)

_TYPED = (STATUS, NOTE, *DAYS)


@blueprint.post("/people/<who>/star")
def star(who: str) -> Response:
    """Set or remove the star. The form names the wanted state, so a second click changes nothing."""
    with context.review() as session:
        person, wanted = session.with_id(who) or abort(404), request.form["star"] == "on"
        if is_starred(person) != wanted:
            session.note(person, {STAR: STARRED if wanted else ""})
    return back_to(request.form.get("back") or url_for("people.person", who=who))


@blueprint.post("/people/<who>/note")
def note(who: str) -> Response:
    with context.review() as session:
        person = session.with_id(who) or abort(404)
        if changes := changed_columns(person, {name: request.form[name] for name in _TYPED if name in request.form}):
            context.refuse_if_changed("notes", notes_version(person))
            session.note(person, changes)
    context.tell("person.saved", name=person.name)
    return back_to(url_for("people.person", who=who))


@blueprint.app_template_global()
def notes_version(person: Person) -> str:
    return digest(*(person.own_columns.get(name, "") for name in _TYPED))


@blueprint.app_template_global()
def timeline(person: Person) -> list[Dated]:
    return context.shared().timelines.of(context.store(), person)


@blueprint.app_template_global()
def since_starred(person: Person) -> list[Message]:
    return context.shared().timelines.since_starred(context.store(), person) if is_starred(person) else []


@blueprint.app_template_global()
def statuses() -> list[str]:
    """Return the statuses that are in use."""
    return sorted({status for person in context.people() if (status := person.own_columns.get(STATUS))})
