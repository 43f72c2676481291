"""Pacing the requests to each host and university, and sharing the connections among the hosts.

Private code: Scrapy's downloader queues and sends requests in private methods, and has no hook for a host's own delay.
"""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine, Iterable
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.core.downloader import Downloader, Slot
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.internet.defer import Deferred

from extraction.discovery.scope import registered_domain
from extraction.gaps import GapKind
from extraction.messages import message
from extraction.text.domains import domain_parts
from scraper.http.failures import Failed
from scraper.http.fetch_state import state_of
from scraper.http.requests import CRAWL_DELAY
from scraper.http.responses import LONGEST_RETRY_AFTER, retry_after
from scraper.transport.university_pace import UniversityLine

_SHORTEST_REST = 0.5  # seconds, after a 429 that names no time


class HostSlot(Slot):
    """A slot whose delay is never less than the host asked for, even with AutoThrottle."""

    def __init__(
        self, plain: Slot, shared_places: Callable[[], int], university: UniversityLine | None, host: str
    ) -> None:
        super().__init__(plain.concurrency, plain.delay, plain.jitter)
        self.crawl_delay = 0.0
        self.resting_until = 0.0
        self.university, self.host = university, host
        self._shared_places = shared_places

    def download_delay(self) -> float:
        return max(super().download_delay(), self.crawl_delay, self.resting_until - self.lastseen)

    def free_transfer_slots(self) -> int:
        if self.university and not self.university.lets_send(self, self.host):
            return 0
        return min(super().free_transfer_slots(), self._shared_places())


class FairDownloader(Downloader):
    """Adds Crawl-delay, Retry-After, cancellation, and a fair share of `CONCURRENT_REQUESTS` for each host.

    Scrapy applies that setting only in its scheduler, and the crawl's requests don't go through the scheduler.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._places = self.total_concurrency or 2**31  # to Scrapy, 0 means no bound
        self._in_line: dict[Slot, None] = {}  # for one of those places, in order
        self._queued_at: dict[Request, float] = {}
        self._transfers: dict[Request, asyncio.Task[Any] | None] = {}
        self._closed_until: dict[str, float] = {}  # by slot key, since Scrapy drops a slot that is idle
        self._universities: dict[str, UniversityLine] = {}
        crawler.signals.connect(self._rest_if_asked, signals.response_downloaded)

    def _free_places(self) -> int:
        return self._places - len(self._transfers)

    def _get_slot(self, request: Request, spider: Spider | None = None) -> tuple[str, HostSlot]:
        key, slot = super()._get_slot(request)
        if not isinstance(slot, HostSlot):
            university, host = self._university_of(request.url), urlsplit(request.url).netloc
            slot = self.slots[key] = HostSlot(slot, self._free_places, university, host)
            slot.concurrency = min(slot.concurrency, max(self._places // 2, 1))  # a slow host can't take every place
        return key, slot

    def expect(self, urls: Iterable[str]) -> None:
        """Note the URLs that will soon be requested, so that a host with very many gets its turns first."""
        for url in urls:
            if university := self._university_of(url):
                university.expected[urlsplit(url).netloc] += 1

    def _university_of(self, url: str) -> UniversityLine | None:
        delay = self.settings.getfloat("DOWNLOAD_DELAY")
        if not delay or not domain_parts(url).suffix:  # an IP or a local name stands alone
            return None
        return self._universities.setdefault(registered_domain(url), UniversityLine(delay, self._process_queue))

    def _rest_if_asked(self, response: Response, request: Request) -> None:
        """Note how long the host asks us to wait.

        A signal does this, since a middleware would run after the next request.
        """
        seconds = retry_after(response) or (_SHORTEST_REST if response.status == 429 else 0)
        if not seconds:
            return
        key, slot = self._get_slot(request)
        if seconds > LONGEST_RETRY_AFTER:
            self._closed_until[key] = max(self._closed_until.get(key, 0), time.monotonic() + seconds)
        else:
            slot.resting_until = max(slot.resting_until, time.monotonic() + seconds)

    def _refusal(self, request: Request) -> Failed | None:
        """Return a failure if the request's host has asked for a longer wait than we accept."""
        seconds = self._closed_until.get(self.get_slot_key(request), -math.inf) - time.monotonic()
        if seconds <= 0:
            return None
        return Failed(GapKind.UNREACHABLE, message("fetch.resting", n=math.ceil(seconds / 60)))

    async def _enqueue_request(self, request: Request) -> Response:
        if refusal := self._refusal(request):
            raise refusal
        _, slot = self._get_slot(request)
        slot.crawl_delay = max(slot.crawl_delay, request.meta.pop(CRAWL_DELAY, 0))
        self._queued_at[request] = time.monotonic()
        try:
            return await super()._enqueue_request(request)
        except asyncio.CancelledError:
            if transfer := self._transfers.get(request):
                transfer.cancel()
            raise
        finally:
            self._queued_at.pop(request, None)

    def _process_queue(self, slot: Slot) -> None:
        self._in_line[slot] = None
        while self._in_line and self._free_places() > 0:
            first = next(iter(self._in_line))
            del self._in_line[first]
            while first.queue and first.queue[0][1].called:  # cancelled while it waited
                first.queue.popleft()
            if first.queue:
                super()._process_queue(first)
            if first.queue and self._free_places() <= 0:
                self._in_line[first] = None

    def _wait_for_download(
        self, slot: Slot, request: Request, queue_dfd: Deferred[Response]
    ) -> Coroutine[Any, Any, None]:
        """Take the transfer's place at once. Scrapy takes it later, so with no delay it would send its whole queue."""
        slot.transferring.add(request)
        if isinstance(slot, HostSlot) and slot.university:
            slot.university.note_request(slot.host)
        self._transfers[request] = None
        return self._transfer(slot, request, queue_dfd)

    async def _transfer(self, slot: Slot, request: Request, answer: Deferred[Response]) -> None:
        try:
            if not answer.called and (refusal := self._refusal(request)):  # it was in the queue already
                answer.errback(refusal)
            if not answer.called:
                self._transfers[request] = asyncio.current_task()
                state_of(request).waited += time.monotonic() - self._queued_at[request]
                await super()._wait_for_download(slot, request, answer)
        finally:
            slot.transferring.discard(request)
            self._transfers.pop(request, None)
            if isinstance(slot, HostSlot) and slot.university:
                slot.university.note_answer()
            self._process_queue(slot)
