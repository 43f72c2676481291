"""`faculty report`, `faculty runs` and `faculty log`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import click

from extraction.discovery.tasks import TaskState
from extraction.messages import Message, keyword, message
from extraction.records import Action, ReaderName, Role
from faculty_scraper import Source
from scraper.catalogue import json_of
from scraper.cli import options
from scraper.config import Config
from scraper.output import hints, json_mode, phrases, problems, terminal
from scraper.output.terminal import say, worded
from storage.db.store import Store
from storage.reports.summaries import PageReport, Report, Summary, all_summaries, report_of
from storage.runs.events import all_events, events_of
from storage.runs.runs import UNFINISHED, Alert, State, chosen_runs

_MOST_LINES = 40  # of changes, and of profiles that need a look; --json has them all


@click.command()
@click.argument("run", required=False)
@options.stored
def report(config: Config, store: Store, run: str | None) -> None:
    """Show what happened in a run, page by page.

    RUN is a run's id, or its first characters. Without RUN, it shows every run of the latest crawl.
    """
    reports = [report_of(store, each) for each in chosen_runs(store, run)]
    if json_mode.is_on():
        json_mode.add(**_as_json(reports))
        return
    for each in reports:
        _say_outcome(each, config)
        _say_pages(each)
        _say_fields(each)
        _say_changes(each)


def _as_json(reports: Sequence[Report]) -> dict[str, object]:
    """Return the runs and their gaps, with the state of the run that is least far along."""
    return {
        "state": min((each.summary.run.state for each in reports), key=list(State).index),
        "gaps": [phrases.gap_record(gap) for each in reports for gap in each.summary.gaps],
        "runs": [_run_json(each) for each in reports],
    }


def _run_json(report: Report) -> dict[str, object]:
    summary = report.summary
    return (
        json_of(summary.run)
        | json_of(summary, exclude={"run"})
        | {"school": summary.run.affiliation.school}
        | {"roll_call": summary.roll_call._asdict(), "alert_overdue": any(a.overdue for a in summary.run.alerts)}
        | json_of(report, exclude={"summary"})
    )


def _say_outcome(report: Report, config: Config) -> None:
    summary, run, health = report.summary, report.summary.run, report.health
    say(message("report.run", run=run.id, source=run.source, state=phrases.state(summary)), "bold")
    say(phrases.roll_call(summary.roll_call, len(summary.gaps)))
    if verdict := phrases.verdict(summary):
        say(verdict)
    if doubts := phrases.doubts(summary.doubted):
        say(doubts)
    reader = run.versions.get("model") or keyword(ReaderName.BUILT_IN)
    say(message("report.started", time=phrases.when(run.started), seconds=run.seconds, reader=reader))
    say(message("report.spent", spend=phrases.spend(report.spend, config)))
    say(message("report.health", n=health.steps, rate=health.failure_rate, p95=health.p95_seconds))
    lines = [
        *problems.gap_lines(summary.gaps, in_full=True),
        *problems.flag_lines(run, in_full=True),
        *map(_alert, run.alerts),
    ]
    if summary.many_are_held:
        lines.append(worded(hints.for_many_held(summary.roll_call.held)))
    if summary.missing:
        lines.append(phrases.missing(summary))
    if (run.state in UNFINISHED and not summary.replaced) or run.error:
        lines.append(phrases.unfinished(run))
    for line in lines:
        say(line, "yellow")


def _alert(alert: Alert) -> str:
    parts = [message("report.alert", time=phrases.when(alert.time), alert=alert.message)]
    if alert.acknowledged:
        by, time = str(alert.acknowledged_by), phrases.when(alert.acknowledged)
        parts.append(message("report.acknowledged", by=by, time=time))
    elif alert.overdue:
        parts.append(message("report.overdue"))
    return " ".join(map(worded, parts))


def _say_pages(report: Report) -> None:
    say(message("report.lists"), "bold")
    if explanation := report.entries.explanation:
        say(f"  {worded(explanation)}")
    for page in report.pages:
        say(f"  {page.task.url}: {_page_roll_call(page)}")
        for decision in page.decisions:
            say(f"    {'  ' * decision.chunk.count('.')}{phrases.decision(decision)}", "dim")
    visited = {page.task.url for page in report.pages}
    if left := [link for page in report.pages for link in page.task.left_links if link.url not in visited]:
        say(message("left.heading"), "bold")
        _say_some([f"{link.label} ({link.url}): {worded(link.reason)}" for link in left])
    if report.profiles:
        say(message("report.profiles"), "bold")
        usual = Counter(worded(d.reason) for page in report.profiles for d in page.decisions if d.action is Action.KEEP)
        odd = (
            (page.task, d)
            for page in report.profiles
            for d in page.decisions
            if d.discarded or d.action is not Action.KEEP
        )
        _say_some([f"{number} × {reason}" for reason, number in usual.most_common()])
        _say_some([f"{task.name} ({task.url}): {phrases.decision(decision)}" for task, decision in odd])


def _page_roll_call(page: PageReport) -> str:
    task = page.task
    if task.skip_reason:
        return phrases.clause(task.skip_reason)
    notes = [_tally(page.roles) if page.roles else message("report.nobody")]
    if task.stated_total:
        notes.append(message("report.stated", n=task.stated_total))
    if task.state is not TaskState.DONE:
        notes.append(keyword(task.state))
    return worded(message("report.notes", notes=tuple(notes)))


def _tally(counts: Mapping[Role, int] | Mapping[ReaderName, int]) -> Message:
    parts = tuple(message("report.so_many", n=number, kind=keyword(kind)) for kind, number in counts.items())
    return message("phrase.parts", parts=parts)


def _say_fields(report: Report) -> None:
    say(message("report.fields"), "bold")
    for field in report.readers | report.empty:
        given = _tally(report.readers[field]) if field in report.readers else message("report.none")
        say(message("report.field", field=keyword(field), given=given))
        for reason, number in report.empty.get(field, {}).items():
            say(message("report.empty", n=number, why=phrases.clause(reason)), "dim")


def _say_changes(report: Report) -> None:
    if report.previous_run:
        found = report.changes
        changed = len({change.name for change in found.changed})
        say(
            message("report.since", run=report.previous_run, new=len(found.new), gone=len(found.gone), changed=changed),
            "bold",
        )
        _say_some(phrases.changes(found))
    say()


def _say_some(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LINES]:
        say(f"  {line}")
    if len(lines) > _MOST_LINES:
        say(message("report.more", n=len(lines) - _MOST_LINES))


@click.command()
@options.stored
def runs(config: Config, store: Store) -> None:
    """List the runs, oldest first."""
    summaries = all_summaries(store)
    if json_mode.is_on():
        json_mode.add(runs=[asdict(Source._of(summary)) for summary in summaries])
    else:
        terminal.say_table(terminal.header(message("report.runs_header")), map(_run_row, summaries))


def _run_row(summary: Summary) -> tuple[object, ...]:
    run = summary.run
    counts = (summary.roll_call.mentors, summary.roll_call.held, len(summary.gaps), len(run.flags))
    return run.id, phrases.when(run.started), phrases.state(summary), *counts, *phrases.graded(summary), run.source


@click.command()
@click.argument("run", required=False)
@options.stored
def log(config: Config, store: Store, run: str | None) -> None:
    """Print the events as JSON Lines.

    Without RUN, it prints the events of all runs.
    """
    events = events_of(store, chosen_runs(store, run)[0].id) if run else all_events(store)
    records = (event.model_dump(mode="json") for event in events)
    if json_mode.is_on():
        json_mode.add(events=list(records))
    else:
        for record in records:
            terminal.say_json(record)
