"""Whether each ruling still matches what its source shows."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.audit.rulings import Fit, fit_of
from extraction.people.rulings import Ruling
from extraction.records import PageKind
from storage.db.store import Store
from storage.people.rulings import rulings_of, rulings_over
from storage.runs.runs import Run, newest_runs
from storage.runs.tasks import observations_of, tasks_of


class RulingStatus(NamedTuple):
    """`records` is the number of entries that the ruling covers in the run."""

    ruling: Ruling
    run: Run
    fit: Fit
    records: int


def ruling_statuses(store: Store, run: Run, rulings: Sequence[Ruling]) -> list[RulingStatus]:
    if not rulings:
        return []
    seen = rulings_over(store, run, rulings), tasks_of(store, run.id, PageKind.LIST), observations_of(store, run.id)
    return [RulingStatus(ruling, run, *fit_of(ruling, *seen)) for ruling in rulings]


def all_ruling_statuses(store: Store) -> list[RulingStatus]:
    return [each for run in newest_runs(store) for each in ruling_statuses(store, run, rulings_of(store, run.source))]
