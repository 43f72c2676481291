"""The progress of the latest crawl, whether the page or a terminal started it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scraper.web.crawls import Crawls
from storage.db.store import Store, now
from storage.people.people import last_decision
from storage.reports.news import News, news_of
from storage.reports.summaries import SourceVerdict, Summary, summary_of
from storage.runs.ledger import Spend, run_spend
from storage.runs.runs import UNFINISHED, Run, is_working, latest_invocation, newest_runs, runs_in, stop_requested
from storage.runs.tasks import task_counts


@dataclass
class Kept:
    """What is slow to work out, each with the time of the last decision before it was made."""

    summaries: dict[str, tuple[str, Summary]] = field(default_factory=dict)  # by run
    news: tuple[str, list[Run], News | None] = ("", [], None)


class RunProgress(NamedTuple):
    """A run has no `summary` while it is being worked on."""

    run: Run
    visited: int
    known: int
    summary: Summary | None


@dataclass(frozen=True)
class Progress:
    """`spend` includes what the runs spent before they were resumed."""

    rows: list[RunProgress] = field(default_factory=list)
    spend: Spend = field(default_factory=Spend)
    working: bool = False
    stopping: bool = False
    news: News | None = None

    @property
    def unfinished(self) -> list[Run]:
        return [row.run for row in self.rows if row.run.state in UNFINISHED]

    @property
    def verdicts(self) -> set[SourceVerdict | None]:
        return {row.summary.verdict for row in self.rows if row.summary}

    @property
    def is_unread(self) -> bool:
        """Whether no list could be read, so that the mentors of earlier crawls are kept."""
        return all(row.summary and row.summary.is_unread for row in self.rows)

    @property
    def found_anyone(self) -> bool:
        return any(row.summary and row.summary.roll_call.people for row in self.rows)


def progress_of(store: Store | None, crawls: Crawls, kept: Kept) -> Progress:
    """Return the progress, with no rows while the crawl starts. The page asks often, so `kept` is a cache."""
    busy = crawls.busy  # asked first, so that a crawl which ends meanwhile isn't taken for an interrupted one
    invocation = latest_invocation(store) if store else None
    if not store or not invocation or (busy and invocation == crawls.after):
        return Progress(working=busy)
    working = busy or any(is_working(store, run) for run in runs_in(store, invocation))
    runs, decided, rows = _runs(store, invocation, crawls), last_decision(store), []
    for run in runs:
        is_idle = not (working and run.state in UNFINISHED)
        rows.append(
            RunProgress(run, *task_counts(store, run.id), _summary(store, run, decided, kept) if is_idle else None)
        )
    if not working and kept.news[:2] != (decided, runs):
        kept.news = decided, runs, news_of(store, runs)
    spend, stopping = run_spend(store, *(run.id for run in runs)), working and stop_requested(store, invocation)
    return Progress(rows, spend, working, stopping, None if working else kept.news[2])


def _runs(store: Store, invocation: str, crawls: Crawls) -> list[Run]:
    """Return the invocation's runs, and the other runs of the refresh that it was part of."""
    runs = runs_in(store, invocation)
    if not crawls.refreshed:
        return runs
    began, ended = crawls.refreshed[0], crawls.refreshed[1] or now()
    if any(run.started > ended for run in runs):
        return runs
    refreshed = (run for run in newest_runs(store) if began < run.started < ended)
    return list({run.id: run for run in (*refreshed, *runs)}.values())


def _summary(store: Store, run: Run, decided: str, kept: Kept) -> Summary:
    time, summary = kept.summaries.get(run.id, ("", None))
    if not summary or (time, summary.run) != (decided, run):
        kept.summaries[run.id] = decided, (summary := summary_of(store, run))
    return summary
