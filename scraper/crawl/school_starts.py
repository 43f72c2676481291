"""Turning the universities of a plan into one start for each school."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from extraction.discovery.school_lists import School
from extraction.discovery.schools import is_known_home
from extraction.document.url_keys import url_key
from extraction.messages import Message, message
from extraction.people.across_sources import SCHOOL_SEPARATOR
from extraction.records import Affiliation, filled
from scraper.crawl.campus import Campus
from scraper.crawl.plan import Plan, Start, Wanted
from storage.db.store import Store
from storage.errors import UserError
from storage.review.sources import replace_source, replaced_sources, restored_sources
from storage.runs.runs import Listing, all_sources, newest_runs

if TYPE_CHECKING:
    from scraper.fetching.fetcher import Fetcher


class SchoolStarts:
    """`problems` says what wasn't found, and `changes` which schools are new, have moved or have no link."""

    def __init__(self, store: Store, fetcher: "Fetcher", user: str, tell: Callable[[Message], None]) -> None:
        self._store, self._fetcher, self._user, self._tell = store, fetcher, user, tell
        self._moved: dict[str, str] = {}
        self.problems: list[Message] = []
        self.changes: list[Message] = []

    async def plan_with_schools(self, plan: Plan) -> Plan:
        """Return the plan with starts in place of its universities. One that fails doesn't stop the others."""
        by_place: dict[str, list[Wanted]] = defaultdict(list)
        for wanted in plan.universities:
            by_place[wanted.place].append(wanted)
        found = await asyncio.gather(*(self._starts_at(place, wanted) for place, wanted in by_place.items()))
        given = (replace(start, url=self._moved.get(start.url, start.url)) for start in plan.starts)
        starts = {url_key(start.url): start for each in (*found, given) for start in each}
        return replace(plan, starts=list(starts.values()), universities=())

    async def _starts_at(self, place: str, wanted: Sequence[Wanted]) -> list[Start]:
        otherwise = [each.otherwise for each in wanted if each.otherwise]
        try:
            campus = await Campus.find(place, self._fetcher, may_be_school=len(otherwise) == len(wanted))
        except UserError as error:
            if len(otherwise) < len(wanted):
                self.problems.append(error.message)
            elif is_known_home(place):
                self.changes.append(message("campus.as_one", why=error.message))
            return otherwise
        self._tell(message("campus.found", name=campus.name or place, url=campus.url, n=len(campus.schools)))
        self._follow_moves(campus)
        if not all(each.school or each.earlier for each in wanted):
            self.changes += (message("campus.unlinked", name=name) for name in campus.unlinked)
        starts = []
        for each in wanted:
            try:
                starts += self._starts_for(campus, await self._chosen(campus, each), each)
            except UserError as error:
                self.problems.append(error.message)
        return _one_for_each_site(starts)

    async def _chosen(self, campus: Campus, wanted: Wanted) -> list[School]:
        if wanted.school:
            return await campus.schools_named(wanted.school)
        if not wanted.earlier:
            return campus.schools
        known = set(map(url_key, [*all_sources(self._store), *replaced_sources(self._store)]))
        new = [school for school in campus.schools if wanted.earlier.is_whole and url_key(school.url) not in known]
        self.changes += (message("campus.new", name=school.name, url=school.url) for school in new)
        return new

    def _starts_for(self, campus: Campus, schools: Iterable[School], wanted: Wanted) -> list[Start]:
        """Return a start for each school. If the user has replaced its URL with a better one, that one is used."""
        better = {url_key(old): new for old, new in replaced_sources(self._store).items()}
        return [
            Start(
                better.get(url_key(school.url), school.url),
                filled(Affiliation(school=school.name), wanted.given, Affiliation(university=campus.name)),
                from_last_run=wanted.retry_gaps,
                listing=Listing(url=campus.url, is_whole=not wanted.school),
            )
            for school in schools
        ]

    def _follow_moves(self, campus: Campus) -> None:
        """Move a source to the URL that the university now gives for its school, so that its reviews stay."""
        bearers = Counter(school.name for school in campus.schools)
        urls = {school.name: school.url for school in campus.schools if bearers[school.name] == 1}
        listed = {url_key(school.url) for school in campus.schools}
        left, kept_apart = set(map(url_key, replaced_sources(self._store))), restored_sources(self._store)
        for run in newest_runs(self._store):
            name, is_listed_here = run.given.school or "", run.listing and run.listing.is_at(campus.url)
            has_other_url = name in urls and url_key(run.source) not in listed and url_key(urls[name]) not in left
            if is_listed_here and has_other_url and run.source not in kept_apart:
                with suppress(UserError):  # the new URL is a source already, with other people
                    replace_source(self._store, run.source, urls[name], self._user)
                    self._moved[run.source] = urls[name]
                    self.changes.append(message("campus.moved", name=name, old=run.source, new=urls[name]))


def _one_for_each_site(starts: Iterable[Start]) -> list[Start]:
    """Return one start for the schools that share a site. It has all their names."""
    sites: dict[str, list[Start]] = defaultdict(list)
    for start in starts:
        sites[url_key(start.url)].append(start)
    names = {key: dict.fromkeys(str(start.given.school) for start in same) for key, same in sites.items()}
    return [
        replace(first, given=filled(Affiliation(school=SCHOOL_SEPARATOR.join(names[key])), first.given))
        for key, (first, *_) in sites.items()
    ]
