"""Joining an older source to a new one that has the same list. Otherwise the old one keeps people who have left."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from extraction.discovery.tasks import Origin
from extraction.document.url_keys import place_of, url_key
from extraction.document.urls import web_url
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.records import Affiliation, PageKind, filled
from scraper.crawl.earlier_pages import EarlierPages
from scraper.output import hints
from storage.db.store import Store, now
from storage.people.rulings import rulings_over
from storage.review.sources import join_source, names_in, restored_sources
from storage.runs.pages import final_url
from storage.runs.runs import Run, State, find_run, newest_runs, runs_of, update_run
from storage.runs.tasks import tasks_of

if TYPE_CHECKING:
    from scraper.fetching.fetcher import Fetcher

_FEWEST_SHARED = 2  # names; one may be a namesake


class SourceJoiner:
    """Joins a source to a later run if that run read all its lists, or has its people and the old URL is dead."""

    def __init__(self, store: Store, runs: Sequence[Run], fetcher: "Fetcher", by: str) -> None:
        self._store, self._fetcher, self._by = store, fetcher, by
        self._crawled = {run.source for run in runs}
        self._runs = [run for run in runs if run.finished and run.state is not State.REJECTED]
        self._names = cache(partial(names_in, store))
        self._pages = cache(self._pages_read)

    async def join(self) -> list[Message]:
        """Join the sources, and return what to tell the user."""
        said, kept_apart = [], restored_sources(self._store)
        for old in newest_runs(self._store):
            if old.finished and web_url(old.source) and old.source not in kept_apart:
                later = [run for run in self._runs if run.started > old.started and run.source != old.source]
                if later and (joined := self._join_if_read(old, later) or await self._join_if_moved(old, later)):
                    said.append(joined)
        return said

    def _join_if_read(self, old: Run, later: Sequence[Run]) -> Message | None:
        if old.source in self._crawled:  # it is up to date
            return None
        earlier = EarlierPages(self._store, old.model_copy(update={"started": now()}))
        lists = {url_key(task.url) for task in earlier.lists()}
        for run in later:
            if lists and run.is_whole and lists <= self._pages(run.id):
                tasks = tasks_of(self._store, run.id, PageKind.LIST)
                is_same = sum(bool(t.records) and t.origin is not Origin.NEXT_PAGE for t in tasks) <= len(lists)
                if self._replace(old, run, is_same):
                    return message("sources.joined", old=hints.quoted(old.source), new=run.source)
        return None

    async def _join_if_moved(self, old: Run, later: Sequence[Run]) -> Message | None:
        is_dead = any(gap.kind is GapKind.DEAD_LINK and gap.url == old.source for gap in old.gaps)
        if old.source in self._crawled and not is_dead:
            return None
        names = self._names(old.source)
        run = max(later, key=lambda run: len(names & self._names(run.source)))
        shared = len(names & self._names(run.source))
        if shared < max(len(names) / 2, _FEWEST_SHARED):
            return None
        has_moved = old.source in self._crawled or await self._has_moved(old, run)
        if has_moved and self._replace(old, run, is_same=shared > len(self._names(run.source)) / 2):
            return message("sources.moved", old=hints.quoted(old.source), new=run.source)
        return None

    async def _has_moved(self, old: Run, run: Run) -> bool:
        """Return whether the old URL is dead now, or has begun to redirect to the new list or to a home page."""
        page = await self._fetcher.fetch(old.source, old.given_url, brief=True)
        if isinstance(page, Gap):
            return page.kind is GapKind.DEAD_LINK
        if url_key(page.url) in self._pages(run.id):
            return url_key(page.url) != url_key(old.source)
        return bool(place_of(final_url(self._store, old.id, old.source)).folders) and not place_of(page.url).folders

    def _pages_read(self, run_id: str) -> set[str]:
        rulings = rulings_over(self._store, find_run(self._store, run_id))
        urls = [task.url for task in tasks_of(self._store, run_id, PageKind.LIST) if not rulings.skips(task.url)]
        return {url_key(each) for url in urls for each in (url, final_url(self._store, run_id, url))}

    def _replace(self, old: Run, run: Run, is_same: bool) -> bool:
        """Join the old source to the run, and return whether it was joined.

        Unless `is_same`, the old source is only a part of the new one. A part that has its own name is not joined.
        """
        run = find_run(self._store, run.id)
        if not is_same and _has_own_name(old, run):
            return False
        with self._store.transaction():
            given = filled(run.given, old.given if is_same else Affiliation(university=old.given.university))
            update_run(self._store, run, given=given, affiliation=filled(given, run.affiliation))
            first = runs_of(self._store, run.source)[0]
            for part in runs_of(self._store, old.source):
                if not is_same and part.started > first.started:
                    update_run(self._store, part, is_partial=True)
            join_source(self._store, old.source, run.source, self._by)
        self._runs = [each for each in self._runs if each.source != old.source]
        return True


def _has_own_name(part: Run, whole: Run) -> bool:
    school = part.given.school or (None if whole.given.school else part.affiliation.school)
    names = ((school, whole.affiliation.school), (part.affiliation.department, whole.affiliation.department))
    return any(own and own != wider for own, wider in names)
