"""The progress of the latest crawl, whether the page or a terminal started it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scraper.web.crawls import Crawls
from storage.db.store import Store
from storage.people.people import last_decision
from storage.reports.summaries import SourceVerdict, Summary, summary_of
from storage.runs.ledger import Spend, run_spend
from storage.runs.runs import UNFINISHED, Run, is_working, latest_invocation, runs_in, stop_requested
from storage.runs.tasks import task_counts

Summaries = dict[str, tuple[str, Summary]]  # by run, with the time of the last decision before each was made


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

    @property
    def unfinished(self) -> list[Run]:
        return [row.run for row in self.rows if row.run.state in UNFINISHED]

    @property
    def verdicts(self) -> set[SourceVerdict | None]:
        return {row.summary.verdict for row in self.rows if row.summary}

    @property
    def found_anyone(self) -> bool:
        return any(row.summary and row.summary.roll_call.people for row in self.rows)


def progress_of(store: Store | None, crawls: Crawls, kept: Summaries) -> Progress:
    """Return the progress, with no rows while the crawl starts. The page asks often, so `kept` caches summaries."""
    busy = crawls.busy  # asked first, so that a crawl which ends meanwhile isn't taken for an interrupted one
    invocation = latest_invocation(store) if store else None
    if not store or not invocation or (busy and invocation == crawls.after):
        return Progress(working=busy)
    working = busy or any(is_working(store, run) for run in runs_in(store, invocation))
    runs, decided, rows = runs_in(store, invocation), last_decision(store), []
    for run in runs:
        is_idle = not (working and run.state in UNFINISHED)
        if is_idle and not (run.id in kept and kept[run.id][0] == decided and kept[run.id][1].run == run):
            kept[run.id] = decided, summary_of(store, run)
        rows.append(RunProgress(run, *task_counts(store, run.id), kept[run.id][1] if is_idle else None))
    return Progress(
        rows, run_spend(store, *(run.id for run in runs)), working, working and stop_requested(store, invocation)
    )
