"""Whether each ruling still matches what its source shows."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from extraction.discovery.tasks import Task, TaskState
from extraction.people.rulings import Ruling, RulingKind, Rulings
from extraction.records import Observation, PageKind
from storage.db.store import Store
from storage.people.rulings import rulings_of, rulings_over
from storage.runs.runs import Run, newest_runs
from storage.runs.tasks import observations_of, tasks_of


class Fit(StrEnum):
    MATCHES = "matches"
    UNREAD = "unread"  # its pages wait for a crawl, or are in a gap
    STALE = "stale"


class RulingStatus(NamedTuple):
    """`records` is the number of entries that it covers in the source's newest run."""

    ruling: Ruling
    run: Run
    fit: Fit
    records: int


def fit_of(
    ruling: Ruling, rulings: Rulings, tasks: Sequence[Task], observations: Sequence[Observation]
) -> tuple[Fit, int]:
    """Return how the ruling stands in one run, and the number of records that it covers."""
    records = sum(rulings.covers(ruling, seen) for seen in observations)
    pages = [task for task in tasks if not ruling.url or rulings.same_list(task.url, ruling.url)]
    is_left = any(rulings.same_list(link.url, ruling.url) for task in tasks for link in task.left_links)
    if records or (ruling.kind is RulingKind.SKIP and (pages or is_left)):
        return Fit.MATCHES, records
    if ruling.kind is RulingKind.READ and any(page.leads for page in pages):
        return Fit.MATCHES, 0
    is_unread = any(page.state is not TaskState.DONE for page in pages or tasks)
    return Fit.UNREAD if is_unread or (ruling.kind is RulingKind.READ and not pages) else Fit.STALE, 0


def ruling_statuses(store: Store, run: Run, rulings: Sequence[Ruling]) -> list[RulingStatus]:
    if not rulings:
        return []
    seen = rulings_over(store, run, rulings), tasks_of(store, run.id, PageKind.LIST), observations_of(store, run.id)
    return [RulingStatus(ruling, run, *fit_of(ruling, *seen)) for ruling in rulings]


def all_ruling_statuses(store: Store) -> list[RulingStatus]:
    return [each for run in newest_runs(store) for each in ruling_statuses(store, run, rulings_of(store, run.source))]
