"""The records of how crawls went, and of what they found to have changed."""

from dataclasses import dataclass
from typing import Literal, Self

from extraction.document.urls import web_url
from storage.db.store import Store
from storage.runs.runs import UNFINISHED, is_working, runs_in
from storage.runs.tasks import task_counts


@dataclass(frozen=True)
class Progress:
    """How far a crawl is. `unfinished` has the URLs to crawl again if it is no longer running."""

    id: str
    is_running: bool
    pages_read: int
    pages_known: int
    unfinished: list[str]

    @classmethod
    def _of(cls, store: Store, invocation: str) -> Self:
        is_running = any(is_working(store, run) for run in runs_in(store, invocation))
        runs = runs_in(store, invocation)  # read again, since one may have ended meanwhile
        counts = [task_counts(store, run.id) for run in runs]
        unfinished = [run.source for run in runs if run.state in UNFINISHED and web_url(run.source)]
        return cls(invocation, is_running, sum(n for n, _ in counts), sum(n for _, n in counts), unfinished)


@dataclass(frozen=True)
class Change:
    """One row of the table `changes`. `field`, `old_value` and `new_value` are None for someone who is new or gone."""

    date: str
    id: str
    name: str
    university: str | None
    school: str | None
    change: Literal["new", "gone", "changed"]
    field: str | None
    old_value: str | None
    new_value: str | None
    source: str
    run: str
