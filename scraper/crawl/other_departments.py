"""Detecting a saved list from another department, when no earlier crawl shows who should be on it."""

from collections.abc import Iterator

from extraction.discovery.affiliation import affiliation_of
from extraction.document.outline import outline_of
from extraction.messages import Message, message
from extraction.records import Affiliation, Page, PageKind
from extraction.text.normalising import fold, has_cjk
from storage.db.store import Store
from storage.review.sources import names_in
from storage.runs.pages import served_page, supplied_urls
from storage.runs.runs import Run, State, newest_runs, runs_of
from storage.runs.tasks import tasks_of


def names_other_unit(store: Store, run: Run, page: Page) -> Message | None:
    """Return a reason if the page names another university, school or department than the source's."""
    known = list(_known_affiliations(store, run))
    for field, stated in affiliation_of(outline_of(page)):
        names = (getattr(each, field) for each in known) if stated else ()
        comparable = [name for name in names if name and has_cjk(name) == has_cjk(stated)]
        if comparable and not any(_may_be_same(name, stated) for name in comparable):
            return message("crawl.saved_other_unit", stated=stated, known=comparable[0])
    return None


def lists_other_source(store: Store, run: Run, names: set[str], own_names: set[str]) -> Message | None:
    """Return a reason if most of the page's people belong to another source that shares nobody with this one."""
    for other in newest_runs(store):
        theirs = names_in(store, other.source) if other.source != run.source else set()
        if 2 * len(names & theirs) > len(names) and theirs.isdisjoint(own_names):
            return message("crawl.saved_other_source", url=other.source)
    return None


def _known_affiliations(store: Store, run: Run) -> Iterator[Affiliation]:
    """Yield the affiliations from the user and the site. Skip earlier saved pages, which may be wrong too."""
    yield run.given
    for task in tasks_of(store, run.id, PageKind.LIST)[:1]:
        if page := served_page(store, run.id, task.url):
            yield affiliation_of(outline_of(page))
    for earlier in runs_of(store, run.source):
        if earlier.id != run.id and earlier.state is not State.REJECTED and not supplied_urls(store, earlier.id):
            yield earlier.affiliation


def _may_be_same(one: str, other: str) -> bool:
    """Return whether one name is the other, or a short form of it.

    >>> _may_be_same("计算机学院", "计算机科学与技术学院"), _may_be_same("信息学院", "法学院")
    (True, False)
    """
    short, long = sorted((fold(one), fold(other)), key=len)
    letters = iter(long)
    return all(letter in letters for letter in short)
