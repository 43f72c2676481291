"""The runs, one run's report, and approving or rejecting runs."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from werkzeug import Response

from extraction.people.person import Person, digest
from scraper.web import context
from scraper.web.chunk_tree import chunk_tree
from scraper.web.language import Refused, shown, t, term
from scraper.web.paging import Paged
from storage.db.store import Store
from storage.people.people import last_decision, people_as_of
from storage.reports.summaries import report_of, summary_of
from storage.review import approval
from storage.runs.runs import MOVES, UNFINISHED, Run, State, all_runs, find_run, newest_runs

blueprint = Blueprint("runs", __name__)

_RUNS = 25
_SOURCES_NAMED = 5
_LIST_PAGES = 20


@blueprint.get("/runs")
def listing() -> str:
    store = context.store_if_any()
    runs = Paged(all_runs(store)[::-1] if store else [], _RUNS)
    summaries = [summary_of(context.store(), run) for run in runs.shown]
    return render_template(
        "runs.html",
        runs=runs,
        newest=context.runs(),
        summaries=summaries,
        content=store and _all_content_version(store),
    )


@blueprint.get("/runs/<run_id>")
def report(run_id: str) -> str:
    store = context.store_or_404()
    run = find_run(store, run_id)
    found, people = report_of(store, run), people_as_of(store, run)
    return render_template(
        "run.html",
        run=run,
        report=found,
        pages=Paged(found.pages, _LIST_PAGES),
        chunk_tree=chunk_tree,
        superseded=approval.superseded(store, run),
        content=_content_version(run, people),
        state_version=_state_version(run),
        approved=approval.is_approved(store, run, people),
        unfinished=run.state in UNFINISHED and not found.summary.replaced,
        can_approve=State.APPROVED in MOVES[run.state],
        can_reject=State.REJECTED in MOVES[run.state],
    )


def _content_version(run: Run, people: Sequence[Person]) -> str:
    """Return a hash of everything that an approval covers."""
    return digest(approval.approved_content(people), *(each.model_dump_json() for each in (*run.gaps, *run.flags)))


def _state_version(run: Run) -> str:
    return f"{run.state} {run.approval.time if run.approval else ''}"


def _all_content_version(store: Store) -> str:
    """Return a hash of every source's newest run and the decisions about it. Approving doesn't change it."""
    return digest(*(f"{run.id} {run.finished}" for run in newest_runs(store)), last_decision(store))


@blueprint.post("/runs/<run_id>/approve")
def approve(run_id: str) -> Response:
    store, form = context.store(), request.form
    with store.transaction():
        run = find_run(store, run_id)
        if run.state is State.REJECTED:
            raise Refused("gate.was_rejected")
        people = people_as_of(store, run)
        context.refuse_if_changed("content", _content_version(run, people))
        if not approval.is_approved(store, run, people):
            context.refuse_if_changed("state", _state_version(run))
        obstacles = approval.approve(store, run, context.user(), "accept_gaps" in form, "accept_flags" in form)
    for obstacle in obstacles:
        flash(term(obstacle), "warn")
    if not obstacles and (note := approval.superseded(store, run)):
        flash(f"{t('gate.approved_older')} {shown(note)}", "warn")
    elif not obstacles:
        context.tell("gate.approved")
    return redirect(url_for(".report", run_id=run.id), 303)


@blueprint.post("/runs/approve")
def approve_clean() -> Response:
    store = context.store()
    context.refuse_if_changed("content", _all_content_version(store))
    runs = [run for run in newest_runs(store) if run.state is not State.ROLLED_BACK]
    refused = sum(bool(approval.approve(store, run, context.user())) for run in runs)
    context.tell("gate.approved_many", "warn" if refused else "good", approved=len(runs) - refused, refused=refused)
    if undone := [run.source for run in newest_runs(store) if run.state is State.ROLLED_BACK]:
        context.tell("gate.rolled_back", "warn", n=len(undone), sources=", ".join(undone[:_SOURCES_NAMED]))
    return redirect(url_for(".listing"), 303)


@blueprint.post("/runs/<run_id>/reject")
def reject(run_id: str) -> Response:
    store = context.store()
    run = find_run(store, run_id)
    if run.state is not State.REJECTED:
        context.refuse_if_changed("state", _state_version(run))
    approval.reject(store, run, context.user(), request.form.get("reason", "").strip() or None)
    context.tell("gate.rejected")
    return redirect(url_for(".report", run_id=run.id), 303)
