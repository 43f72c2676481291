"""Deciding for a whole group, and listing those decisions."""

from flask import Blueprint, abort, flash, g, render_template, request, url_for
from pydantic import ValidationError
from werkzeug import Response

from extraction.audit.rulings import offer_for
from extraction.document.urls import web_url
from extraction.people.rulings import Ruling, Rulings
from scraper.output.problems import alike
from scraper.web import context
from scraper.web.language import shown
from scraper.web.redirects import back_to
from storage.people.ruling_status import all_ruling_statuses
from storage.people.rulings import last_ruling_time, rulings_about, rulings_over
from storage.review.groups import Groups
from storage.review.rulings import RulingEffect, make_ruling, undo_ruling
from storage.runs.runs import Run

blueprint = Blueprint("rulings", __name__)

_FORM_FIELDS = ("kind", "source", "url", "heading", "name", "role")


@blueprint.get("/rulings")
def listing() -> str:
    store = context.store_if_any()
    return render_template("rulings.html", statuses=all_ruling_statuses(store) if store else [], runs=context.runs())


@blueprint.post("/rulings")
def settle() -> Response:
    try:
        ruling = Ruling.model_validate({name: text for name in _FORM_FIELDS if (text := request.form.get(name))})
    except ValidationError:
        abort(400)
    return _next_step(make_ruling(context.store(), ruling, context.user(), request.form.get("shown"))[0])


@blueprint.post("/rulings/<ruling_id>/undo")
def undo(ruling_id: str) -> Response:
    return _next_step(undo_ruling(context.store(), ruling_id, context.user(), request.form.get("shown")))


def _next_step(settled: RulingEffect) -> Response:
    """Return a redirect to the crawl form if pages are still unread, or else back to the last page."""
    flash(shown(settled.description), "good")
    if settled.needs_crawl and web_url(settled.run.source):
        context.tell("rulings.profiles_wait" if settled.unread else "rulings.list_waits", "warn", n=settled.unread)
        return back_to(url_for("crawling.again", run_id=settled.run.id))
    return back_to(request.form.get("back") or url_for(".listing"))


@blueprint.app_template_global()
def groups() -> Groups:
    if "groups" not in g:
        g.groups = Groups(context.store())
    found: Groups = g.groups
    return found


@blueprint.app_template_global()
def rulings_shown() -> str:
    return last_ruling_time(context.store())


@blueprint.app_template_global()
def rulings_on(name: str) -> list[Ruling]:
    store = context.store_if_any()
    return rulings_about(store, name) if store else []


@blueprint.app_template_global()
def rulings_for(run: Run) -> Rulings:
    return rulings_over(context.store(), run)


blueprint.add_app_template_global(offer_for)
blueprint.add_app_template_global(alike)
