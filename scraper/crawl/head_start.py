"""Fetching profiles while the lists are still being read, where they are on a host of their own."""

import asyncio
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import Self
from urllib.parse import urlsplit

from extraction.document.urls import without_fragment
from extraction.gaps import Gap
from extraction.records import Observation, Paused, Role
from scraper.crawl.work import Work
from storage.rulings import rulings_of


class HeadStart:
    """The lists matter more, so it leaves their hosts alone, asks for one page at a time, and ends at any failure."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._list_hosts: set[str | None] = set()
        self._waiting: deque[str] = deque()
        self._fetching: asyncio.Task[None] | None = None
        # A ruling may say that those who look like mentors are none.
        may_fetch = work.fetcher and work.config.profiles and not rulings_of(work.store, work.run.source)
        self._room = work.config.max_profiles if may_fetch else 0

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._end()
        if self._fetching:
            await self._fetching

    def add(self, list_url: str, listed: Iterable[Observation]) -> None:
        self._list_hosts.add(urlsplit(list_url).hostname)
        links = [seen.profile_url for seen in listed if seen.profile_url and seen.role is Role.FACULTY][: self._room]
        self._room -= len(links)
        self._waiting += map(without_fragment, links)
        if self._waiting and (not self._fetching or (self._fetching.done() and not self._fetching.exception())):
            self._fetching = asyncio.create_task(self._fetch())

    async def _fetch(self) -> None:
        with suppress(Paused):
            while self._waiting:
                url = self._waiting.popleft()
                if urlsplit(url).hostname not in self._list_hosts and isinstance(await self._work.page(url), Gap):
                    self._end()

    def _end(self) -> None:
        self._room = 0
        self._waiting.clear()
