"""The sources: replacing one that has moved, removing one, and undoing either."""

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug import Response

from scraper.inputs.sources import start_url
from scraper.web import context
from storage.review.sources import find_source, remove_source, replace_source, replaced_sources, restore_source
from storage.runs.runs import newest_runs, removed_sources

blueprint = Blueprint("sources", __name__)


@blueprint.get("/sources")
def listing() -> str:
    store = context.store_if_any()
    former = dict.fromkeys(sorted(removed_sources(store))) | replaced_sources(store) if store else {}
    return render_template("sources.html", runs=context.runs(), former=former)


@blueprint.post("/sources/replace")
def replace() -> Response:
    store, new = context.store(), start_url(request.form["new"])
    is_unread = replace_source(store, request.form["source"], new, context.user())
    context.tell("sources.replaced", new=new)
    if is_unread:
        return redirect(url_for("crawling.home", urls=new), 303)
    return redirect(url_for(".listing"), 303)


@blueprint.post("/sources/remove")
def remove() -> Response:
    store = context.store()
    with store.transaction():
        source = find_source(store, request.form["source"])
        for run in newest_runs(store):
            if run.source == source:
                context.refuse_if_changed("run", run.id)
        remove_source(store, source, context.user())
    context.tell("sources.removed", source=source)
    return redirect(url_for(".listing"), 303)


@blueprint.post("/sources/restore")
def restore() -> Response:
    context.tell("sources.restored", source=restore_source(context.store(), request.form["source"], context.user()))
    return redirect(url_for(".listing"), 303)
