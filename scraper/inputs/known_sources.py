"""Choosing among the sources that were crawled, by URL or by name."""

from collections.abc import Sequence

from extraction.discovery.school_names import names_meant
from extraction.discovery.universities import split_off_school
from extraction.messages import message, verbatim
from extraction.people.across_sources import SCHOOL_SEPARATOR
from extraction.text.normalising import plain
from scraper.inputs.sources import is_name
from storage.db.store import Store
from storage.errors import UserError
from storage.people.filter_values import university_test
from storage.review.sources import find_source
from storage.runs.runs import Run, newest_runs

_MOST_CHOICES = 20


def runs_named(store: Store, places: Sequence[str]) -> tuple[list[Run], list[Run]]:
    """Return the newest runs of these sources, and those among them whose whole university was named.

    As in `faculty crawl`, the names after a university are its schools. No places stand for every source.
    """
    runs = newest_runs(store)
    if not places:
        return runs, runs
    chosen: set[str] = set()
    whole: set[str] = set()
    scope = runs
    for place in (part for each in places for part in (split_off_school(plain(each)) if is_name(each) else [each])):
        if not is_name(place):
            chosen.add(find_source(store, place))
            scope = runs
        elif schools := _of_school(place, scope):
            chosen.update(run.source for run in schools)
            whole.difference_update(() if scope is runs else (run.source for run in scope))
        elif university := _of_university(place, runs):
            whole.update(run.source for run in university)
            scope = university
        else:
            names = dict.fromkeys(" ".join(filter(None, dict(run.affiliation).values())) or run.source for run in scope)
            choices = tuple(map(verbatim, list(names)[:_MOST_CHOICES]))
            raise UserError(message("sources.no_such_name", name=place[:200], choices=choices))
    return [run for run in runs if run.source in chosen | whole], [run for run in runs if run.source in whole]


def _of_university(name: str, runs: Sequence[Run]) -> list[Run]:
    fits = university_test(name)
    return [run for run in runs if run.affiliation.university and fits(run.affiliation.university)]


def _of_school(name: str, runs: Sequence[Run]) -> list[Run]:
    meant = set(names_meant(name, [each for run in runs for each in _unit_names(run)]))
    return [run for run in runs if not meant.isdisjoint(_unit_names(run))]


def _unit_names(run: Run) -> list[str]:
    return list(filter(None, [*(run.affiliation.school or "").split(SCHOOL_SEPARATOR), run.affiliation.department]))
