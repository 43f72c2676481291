"""What the steps of one run share, and how they get a page."""

import asyncio
import logging
import re
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from traceback import format_exception
from typing import TYPE_CHECKING

from extraction.gaps import Gap, GapKind
from extraction.llm.reader import ModelReader
from extraction.messages import message
from extraction.people.person import digest
from extraction.records import Page
from scraper.config import Config
from scraper.crawl.earlier_pages import EarlierPages
from scraper.crawl.monitor import Monitor
from scraper.crawl.pause import PauseSignal
from scraper.fetching.clock import working_clock
from storage.db.store import Store
from storage.runs.events import Event, EventKind, Status, write_event
from storage.runs.pages import Fetch, save_fetch, saved_fetch
from storage.runs.runs import Run

if TYPE_CHECKING:
    from scraper.fetching.fetcher import Fetcher

logger = logging.getLogger(__name__)

_SHORTEST_SECRET = 4  # a shorter key is a placeholder, and removing it would garble the traceback


@dataclass(frozen=True)
class RunContext:
    """Without a `fetcher`, as in a replay, only saved pages are available."""

    store: Store
    run: Run
    config: Config
    fetcher: "Fetcher | None"
    model: ModelReader | None
    pause_signal: PauseSignal
    monitor: Monitor
    retrying: bool  # whether it retries the last run's gaps

    @cached_property
    def earlier(self) -> EarlierPages:
        return EarlierPages(self.store, self.run)

    async def page(self, url: str, render: bool = False, picture: bool = False, optional: bool = False) -> Page | Gap:
        """Return this run's result for the URL, and fetch it first if needed.

        An `optional` page, such as someone's own site, gets one short try, and its failure raises no alert.
        """
        if saved := saved_fetch(self.store, self.run.id, url, render):
            return saved
        if not self.fetcher:
            unrecorded = Gap(kind=GapKind.NOT_RECORDED, url=url, reason=message("replay.not_recorded"))
            save_fetch(self.store, self.run.id, Fetch(url, render, unrecorded))
            return unrecorded
        began = working_clock()
        async with self.pause_signal.interruptible():
            known = None if render else self.earlier.page(url)
            result = await self.fetcher.fetch(url, self.run.given_url, render, picture, optional, known)
        with self.store.transaction():
            save_fetch(self.store, self.run.id, Fetch(url, render, result))
            event = self._fetch_event(url, result, working_clock() - began)
            if optional:
                write_event(self.store, event)
            else:
                self.monitor.record(event)
        return result

    def record_crash(self, error: Exception, url: str) -> None:
        """Keep the traceback for `faculty log`."""
        traceback = _without_secrets("".join(format_exception(error)), self.config)
        logger.info("Run %s failed at %s\n%s", self.run.id, url, traceback)
        details = {"subject": url, "error_code": type(error).__name__, "traceback": traceback}
        self.monitor.record(self.run.event(EventKind.CRASH, status=Status.FAILED, **details))

    def _fetch_event(self, url: str, result: Page | Gap, seconds: float) -> Event:
        if isinstance(result, Page):
            return self.run.event(EventKind.FETCH, subject=url, duration=seconds, input_hash=digest(url))
        status = Status.FAILED if result.kind is GapKind.UNREACHABLE else Status.REFUSED
        return self.run.event(EventKind.FETCH, subject=url, duration=seconds, status=status, error_code=result.kind)


def _without_secrets(text: str, config: Config) -> str:
    """Return the text without keys and passwords. An exception may quote a request's headers or URL."""
    secrets = [config.webhook, config.model.api_key if config.model else None]
    for secret in (each.get_secret_value() for each in secrets if each):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[secret]")
    return re.sub(r"(?<=://)[^/\s]*@", "[secret]@", text.encode(errors="replace").decode())


# One model reader serves all the runs, so that they share its limit on calls in flight.
current_context: ContextVar[RunContext] = ContextVar("current_context")


async def sleep_unless_paused(seconds: float) -> None:
    async with current_context.get().pause_signal.interruptible():
        await asyncio.sleep(seconds)
