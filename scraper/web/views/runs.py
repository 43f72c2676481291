"""The runs, one run's report, and the gate."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from werkzeug import Response

from scraper.web import context
from scraper.web.language import Refused, term
from scraper.web.paging import Paged
from scraper.web.trees import chunk_tree
from storage import gate
from storage.people import people_as_of
from storage.reports import report_of, summary_of
from storage.runs import MOVES, UNFINISHED, State, all_runs, find_run, standing_runs

blueprint = Blueprint("runs", __name__)

_RUNS = 25
_LIST_PAGES = 20


@blueprint.get("/runs")
def listing() -> str:
    store = context.store_if_any()
    runs = Paged(all_runs(store)[::-1] if store else [], _RUNS)
    return render_template("runs.html", runs=runs, summaries=[summary_of(context.store(), run) for run in runs.shown])


@blueprint.get("/runs/<run_id>")
def report(run_id: str) -> str:
    store = context.store_if_any() or abort(404)
    run = find_run(store, run_id)
    found, people = report_of(store, run), people_as_of(store, run)
    return render_template(
        "run.html",
        run=run,
        report=found,
        pages=Paged(found.pages, _LIST_PAGES),
        chunk_tree=chunk_tree,
        content=gate.approved_content(people),
        approved=gate.is_approved(run, people),
        unfinished=run.state in UNFINISHED,
        can_approve=State.APPROVED in MOVES[run.state],
        can_reject=State.REJECTED in MOVES[run.state],
    )


@blueprint.post("/runs/<run_id>/approve")
def approve(run_id: str) -> Response:
    store, form = context.store(), request.form
    run = find_run(store, run_id)
    if form["content"] != gate.approved_content(people_as_of(store, run)):
        raise Refused("error.changed")
    obstacles = gate.approve(store, run, context.user(), "accept_gaps" in form, "accept_flags" in form)
    for obstacle in obstacles:
        flash(term(obstacle), "warn")
    if not obstacles:
        context.tell("gate.approved")
    return redirect(url_for(".report", run_id=run.id), 303)


@blueprint.post("/runs/approve")
def approve_clean() -> Response:
    store = context.store()
    runs = [run for run in standing_runs(store) if run.state is not State.ROLLED_BACK]
    refused = sum(bool(gate.approve(store, run, context.user())) for run in runs)
    context.tell("gate.approved_many", "warn" if refused else "good", approved=len(runs) - refused, refused=refused)
    return redirect(url_for(".listing"), 303)


@blueprint.post("/runs/<run_id>/reject")
def reject(run_id: str) -> Response:
    store = context.store()
    run = find_run(store, run_id)
    gate.reject(store, run, context.user(), request.form.get("reason", "").strip() or None)
    context.tell("gate.rejected")
    return redirect(url_for(".report", run_id=run.id), 303)
