"""Fetching and reading the profiles of a run's possible mentors."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from urllib.parse import urlsplit

from extraction.discovery.employer import common_university
from extraction.discovery.tasks import Task
from extraction.document.urls import without_fragment
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.people.merging import possible_mentors
from extraction.profiles.reading import read_profiles, reading_order
from extraction.profiles.screening import Profile
from extraction.records import Affiliation, Empty, Page, PageKind, PauseKind, ProfileReading, blank_profile, filled
from scraper.crawl.context import RunContext
from storage.people.rulings import ruled_observations
from storage.runs.events import EventKind
from storage.runs.pages import plain_fetches, saved_fetch
from storage.runs.runs import find_run, update_run
from storage.runs.tasks import add_tasks, finish_tasks, save_reading, tasks_of

_FETCHES_AT_ONCE = 8
_FOLLOW_UPS = 2  # a shell is rendered, and may then show the tab that has the research
_READ_TOGETHER = 50  # the rules run faster on a batch than between two downloads
_SAVED_TOGETHER = 100  # readings in one transaction
_BIOGRAPHIES = 200  # enough to tell where the people work
_WHY_EMPTY = {
    GapKind.DEAD_LINK: Empty.PROFILE_DEAD,
    GapKind.NOT_RECORDED: Empty.PROFILE_DEAD,
    GapKind.BLOCKED: Empty.PROFILE_BLOCKED,
    GapKind.ROBOTS: Empty.PROFILE_BLOCKED,
    GapKind.PRIVATE_ADDRESS: Empty.PROFILE_BLOCKED,
    GapKind.UNREACHABLE: Empty.PROFILE_UNREACHABLE,
    GapKind.TLS: Empty.PROFILE_UNREACHABLE,
}

_Request = tuple[str, bool]  # a URL, and whether to render it


class Profiles:
    """Reads profiles in a fixed order, also after a resume, so that the rules always learn the same about a site."""

    def __init__(self, context: RunContext) -> None:
        self._context, self._store, self._run = context, context.store, context.run.id
        self._tasks: dict[tuple[str, str], Task] = {}
        self._colleagues: set[str] = set()
        self._follow_ups: dict[str, dict[_Request, None]] = {}
        self._homepages: set[str] = set()
        self._tried: dict[str, Gap | None] = {}  # each URL that has been tried, with any failure
        self._page_arrived = asyncio.Event()
        self._unsaved: list[tuple[Task, ProfileReading]] = []
        self._biographies: dict[str, str] = {}
        self.gaps: list[Gap] = []

    async def read(self) -> None:
        self._queue()
        wanted = await self._read_all([(without_fragment(task.url), False) for task in self._tasks.values()])
        for _ in range(_FOLLOW_UPS):
            if not await self._follow_up(wanted):
                break
            wanted = await self._read_all()
        finish_tasks(self._store, self._run, PageKind.PROFILE)
        self._name_university()

    def _name_university(self) -> None:
        run = find_run(self._store, self._run)
        if not run.affiliation.university and (said := common_university(self._biographies.values())):
            update_run(self._store, run, affiliation=filled(run.affiliation, Affiliation(university=said)))

    def _queue(self) -> None:
        listed = (seen for seen in ruled_observations(self._store, self._context.run) if seen.kind is PageKind.LIST)
        self._colleagues, wanted = possible_mentors(listed)
        if len(wanted) > (most := self._context.config.max_profiles):
            reason = message("crawl.profiles_capped", n=len(wanted) - most, most=most)
            self.gaps.append(Gap(kind=GapKind.CAP, url=self._context.run.source, reason=reason))
        add_tasks(
            self._store, self._run, (Task(kind=PageKind.PROFILE, url=url, name=name) for url, name in wanted[:most])
        )
        tasks = tasks_of(self._store, self._run, PageKind.PROFILE)
        self._tasks = {(t.url, t.name): t for t in sorted(tasks, key=lambda task: reading_order(task.name, task.url))}
        self._tried = plain_fetches(self._store, self._run)

    async def _fetch(self, requests: Iterable[_Request]) -> None:
        untried = [(url, render) for url, render in dict.fromkeys(requests) if render or url not in self._tried]
        queue = _hosts_in_turn(untried)
        if self._context.fetcher:
            self._context.fetcher.expect(url for url, _ in untried)

        async def worker() -> None:
            for url, render in queue:
                result = await self._context.page(url, render, optional=url in self._homepages)
                if not render:
                    self._tried[url] = result if isinstance(result, Gap) else None
                    self._page_arrived.set()

        for result in await asyncio.gather(*(worker() for _ in range(_FETCHES_AT_ONCE)), return_exceptions=True):
            if result:
                raise result

    async def _follow_up(self, wanted: dict[str, list[_Request]]) -> bool:
        """Fetch the pages that the readings asked for, and return whether any new page came."""
        new = {url: [r for r in requests if r not in self._follow_ups.get(url, {})] for url, requests in wanted.items()}
        await self._fetch(request for requests in new.values() for request in requests)
        for url, requests in new.items():
            self._follow_ups.setdefault(url, {}).update(dict.fromkeys(requests))
        return any(self._saved(*request) for requests in new.values() for request in requests)

    async def _read_all(self, requests: Sequence[_Request] = ()) -> dict[str, list[_Request]]:
        """Fetch the requests, and store each profile's reading. Return the further pages that each one asks for."""
        fetching = asyncio.create_task(self._fetch(requests))
        fetching.add_done_callback(lambda _: self._page_arrived.set())
        wanted: dict[str, list[_Request]] = {}
        pause = None
        try:
            arriving = self._arriving(fetching)
            async for profile, reading in read_profiles(arriving, self._context.model, self._colleagues):
                self._keep(self._tasks[profile.url, profile.name], reading)
                pause = pause or reading.pause  # the rules can still read the remaining profiles
                if more := _wanted(profile.url, reading):
                    wanted[profile.url] = more
                    self._homepages.add(without_fragment(reading.observation.homepage or ""))
            self._save()
            await fetching
        finally:
            fetching.cancel()
            await asyncio.gather(fetching, return_exceptions=True)
        if pause:
            self._context.pause_signal.set(pause)
        self._context.pause_signal.check()
        return wanted

    async def _arriving(self, fetching: asyncio.Task[None]) -> AsyncIterator[list[Profile]]:
        """Yield the profiles in order, as their pages arrive. For a page that failed, store the reason."""
        batch: list[Profile] = []
        for task in self._tasks.values():
            url = without_fragment(task.url)
            # A model should start at once. The rules can wait for a full batch.
            if len(batch) == _READ_TOGETHER or (batch and self._context.model and url not in self._tried):
                yield batch
                batch = []
            while url not in self._tried and not fetching.done():
                self._page_arrived.clear()
                await self._page_arrived.wait()
            if (pause := self._context.pause_signal.pause) and pause.kind is PauseKind.STOPPED:
                break
            if gap := self._tried.get(url):
                self._keep(task, _unread(task, gap))
            elif url in self._tried:
                batch.append(Profile(task.name, task.url, partial(self._pages, task.url)))
        yield batch

    def _pages(self, link: str) -> list[Page]:
        url, extras = without_fragment(link), self._follow_ups.get(link, {})
        main = ((link, True) in extras and self._saved(link, True)) or self._saved(url)
        return [page for page in (main, *(self._saved(each) for each, render in extras if not render)) if page]

    def _saved(self, url: str, render: bool = False) -> Page | None:
        result = saved_fetch(self._store, self._run, url, render)
        return result if isinstance(result, Page) else None

    def _keep(self, task: Task, reading: ProfileReading) -> None:
        self._unsaved.append((task, reading))
        if reading.observation.biography and len(self._biographies) < _BIOGRAPHIES:
            self._biographies[task.name] = reading.observation.biography
        if len(self._unsaved) >= _SAVED_TOGETHER:
            self._save()

    def _save(self) -> None:
        readings, self._unsaved = self._unsaved, []
        with self._store.transaction():
            for task, reading in readings:
                save_reading(self._store, self._run, task, [reading.observation], reading.decisions)
            if readings:
                effects = (f"stored {len(readings)} profiles",)
                self._context.monitor.record(
                    self._context.run.event(EventKind.READ, subject=readings[0][0].url, side_effects=effects)
                )


def _hosts_in_turn(requests: Iterable[_Request]) -> Iterator[_Request]:
    """Return each request once, alternating between hosts, so that a slow host delays no other."""
    by_host: dict[str, list[_Request]] = defaultdict(list)
    for request in dict.fromkeys(requests):
        by_host[urlsplit(request[0]).netloc].append(request)
    return filter(None, chain.from_iterable(zip_longest(*by_host.values())))


def _wanted(link: str, reading: ProfileReading) -> list[_Request]:
    render = [(link, True)] if Empty.NEEDS_BROWSER in reading.observation.empty.values() else []
    return render + [(url, False) for url in reading.sub_pages]


def _unread(task: Task, gap: Gap) -> ProfileReading:
    return ProfileReading(
        observation=blank_profile(task.name, task.url, _WHY_EMPTY.get(gap.kind, Empty.PROFILE_UNREADABLE))
    )
