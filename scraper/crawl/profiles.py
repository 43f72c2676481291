"""Fetching and reading the profiles of a run's possible mentors."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import partial

from extraction.document.urls import without_fragment
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.model.client.reader import ModelReader
from extraction.people.merging import merge
from extraction.profiles.reading import Profile, read_profiles
from extraction.records import (
    MAY_BE_MENTORS,
    Empty,
    Page,
    PageKind,
    Paused,
    PauseKind,
    ProfileReading,
    blank_profile,
)
from scraper.crawl.work import Work
from storage.events import Step
from storage.pages import failed_fetches, fetched_urls, saved_fetch
from storage.rulings import ruled_observations
from storage.tasks import Task, TaskState, add_tasks, save_reading, save_tasks, tasks_of

_FETCHES_AT_ONCE = 8
_FOLLOW_UPS = 2  # a shell is rendered, and may then show the tab that has the research
_SAVED_TOGETHER = 100  # readings in one transaction; other runs get their turn between them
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
    """All the profiles are read together, after a resume too, so that what is learned about the site is the same."""

    def __init__(self, work: Work) -> None:
        self._work, self._store, self._run = work, work.store, work.run.id
        self._tasks: dict[tuple[str, str], Task] = {}
        self._colleagues: set[str] = set()
        self._follow_ups: dict[str, dict[_Request, None]] = {}
        self._homepages: set[str] = set()
        self.gaps: list[Gap] = []

    async def read(self) -> None:
        self._queue()
        try:
            await self._fetch((without_fragment(task.url), False) for task in self._tasks.values())
        except Paused as paused:
            if paused.pause.kind is not PauseKind.STOPPED:
                await self._read_all(None)  # what was fetched is worth having meanwhile
            raise
        for rounds_left in reversed(range(_FOLLOW_UPS + 1)):
            wanted = await self._read_all(self._work.model)
            self._work.pause_signal.check()
            if not (rounds_left and await self._follow_up(wanted)):
                break
        save_tasks(
            self._store, self._run, (t.model_copy(update={"state": TaskState.DONE}) for t in self._tasks.values())
        )

    def _queue(self) -> None:
        people = merge(seen for seen in ruled_observations(self._store, self._work.run) if seen.kind is PageKind.LIST)
        self._colleagues = {person.name for person in people}
        wanted = [(link, person.name) for person in people if person.role in MAY_BE_MENTORS for link in person.links]
        if len(wanted) > (most := self._work.config.max_profiles):
            reason = message("crawl.profiles_capped", n=len(wanted) - most, most=most)
            self.gaps.append(Gap(kind=GapKind.CAP, url=self._work.run.source, reason=reason))
        add_tasks(
            self._store, self._run, (Task(kind=PageKind.PROFILE, url=url, name=name) for url, name in wanted[:most])
        )
        self._tasks = {(task.url, task.name): task for task in tasks_of(self._store, self._run, PageKind.PROFILE)}

    async def _fetch(self, requests: Iterable[_Request]) -> None:
        queue = iter(dict.fromkeys(requests))

        async def worker() -> None:
            for url, render in queue:
                await self._work.page(url, render, aside=url in self._homepages)

        for result in await asyncio.gather(*(worker() for _ in range(_FETCHES_AT_ONCE)), return_exceptions=True):
            if result:
                raise result

    async def _follow_up(self, wanted: dict[str, list[_Request]]) -> bool:
        """Fetch what the readings asked for, and say whether that brought anything new."""
        new = {url: [r for r in requests if r not in self._follow_ups.get(url, {})] for url, requests in wanted.items()}
        await self._fetch(request for requests in new.values() for request in requests)
        for url, requests in new.items():
            self._follow_ups.setdefault(url, {}).update(dict.fromkeys(requests))
        return any(self._saved(*request) for requests in new.values() for request in requests)

    async def _read_all(self, model: ModelReader | None) -> dict[str, list[_Request]]:
        """Store every profile's reading, and return what more each one asks for."""
        wanted: dict[str, list[_Request]] = {}
        batch: list[tuple[Task, ProfileReading]] = []
        async for profile, reading in read_profiles(self._fetched(), model, self._colleagues):
            batch.append((self._tasks[profile.url, profile.name], reading))
            if requests := _wanted(profile.url, reading):
                wanted[profile.url] = requests
                self._homepages.add(without_fragment(reading.observation.homepage or ""))
            if reading.pause:
                self._work.pause_signal.set(reading.pause)
            if len(batch) >= _SAVED_TOGETHER:
                self._save(batch)
                batch = []
                await asyncio.sleep(0)
        self._save(batch)
        return wanted

    def _fetched(self) -> list[Profile]:
        """The profiles whose pages came. The others are stored with the reason."""
        tried, failed = set(fetched_urls(self._store, self._run)), failed_fetches(self._store, self._run)
        came, dead = [], []
        for task in self._tasks.values():
            url = without_fragment(task.url)
            if url in failed and not self._saved(url):
                dead.append((task, _unread(task, failed[url])))
            elif url in tried:
                came.append(Profile(task.name, task.url, partial(self._pages, task.url)))
        self._save(dead)
        return came

    def _pages(self, link: str) -> list[Page]:
        url, extras = without_fragment(link), self._follow_ups.get(link, {})
        main = ((link, True) in extras and self._saved(link, True)) or self._saved(url)
        return [page for page in (main, *(self._saved(each) for each, render in extras if not render)) if page]

    def _saved(self, url: str, render: bool = False) -> Page | None:
        result = saved_fetch(self._store, self._run, url, render)
        return result if isinstance(result, Page) else None

    def _save(self, readings: Sequence[tuple[Task, ProfileReading]]) -> None:
        with self._store.transaction():
            for task, reading in readings:
                save_reading(self._store, self._run, task, [reading.observation], reading.decisions)
            if readings:
                effects = (f"stored {len(readings)} profiles",)
                self._work.monitor.record(
                    self._work.run.event(Step.READ, subject=readings[0][0].url, side_effects=effects)
                )


def _wanted(link: str, reading: ProfileReading) -> list[_Request]:
    render = [(link, True)] if Empty.NEEDS_BROWSER in reading.observation.empty.values() else []
    return render + [(url, False) for url in reading.sub_pages]


def _unread(task: Task, gap: Gap) -> ProfileReading:
    return ProfileReading(
        observation=blank_profile(task.name, task.url, _WHY_EMPTY.get(gap.kind, Empty.PROFILE_UNREADABLE))
    )
