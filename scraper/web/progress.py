"""How the latest crawl stands, whether the page or a terminal began it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scraper.web.crawls import Crawls
from storage.ledger import Spend, invocation_spend
from storage.runs import UNFINISHED, Run, is_working, latest_invocation, runs_in
from storage.store import Store
from storage.tasks import task_counts


class RunProgress(NamedTuple):
    run: Run
    visited: int
    known: int


@dataclass(frozen=True)
class Progress:
    rows: list[RunProgress] = field(default_factory=list)
    spend: Spend = field(default_factory=Spend)
    working: bool = False

    @property
    def unfinished(self) -> list[Run]:
        return [row.run for row in self.rows if row.run.state in UNFINISHED]


def progress_of(store: Store | None, crawls: Crawls) -> Progress:
    """A crawl that is working and has no rows is still starting."""
    busy = crawls.busy  # asked first, so that a crawl which ends meanwhile isn't taken for an interrupted one
    invocation = latest_invocation(store) if store else None
    if not store or not invocation or (busy and invocation == crawls.after):
        return Progress(working=busy)
    working = busy or any(is_working(store, run) for run in runs_in(store, invocation))
    rows = [RunProgress(run, *task_counts(store, run.id)) for run in runs_in(store, invocation)]
    return Progress(rows, invocation_spend(store, invocation), working)
