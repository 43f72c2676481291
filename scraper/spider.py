"""The Scrapy spider. Its queue is the database's tasks, so it fetches from `start` and has no callbacks."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extraction.records import Affiliation
from scraper.config import Config, is_ours
from scraper.crawl.invocation import Invocation
from scraper.crawl.plan import plan_for, sources_from
from scraper.crawl.progress import show_progress
from scraper.fetching.fetcher import Fetcher
from scraper.inputs.sources import Source
from scraper.scrapy_checks import check_feeds
from storage.errors import UserError, WrongUsage
from storage.store import Store

_ARGUMENTS = ("url", "urls", "university", "school", "department", "retry_gaps")
_FOR_FETCHING = ("browser", "allow_private", "max_presses")


def invocation_for(settings: BaseSettings, arguments: dict[str, str]) -> Invocation:
    """The invocation that Scrapy's `-s` settings and `-a` arguments ask for."""
    if unknown := [name for name in arguments if name not in _ARGUMENTS and not name.startswith("_")]:
        raise WrongUsage(f"The spider has no argument {unknown[0]!r}. It takes: {', '.join(_ARGUMENTS)}.")
    check_feeds(settings)
    config = Config.load({name: str(settings[name]) for name in settings if is_ours(name)})
    given = Affiliation(**{name: arguments.get(name) or None for name in Affiliation.model_fields})
    retry_gaps = str(arguments.get("retry_gaps", "")).lower() not in ("", "0", "no", "false")
    url, url_list = arguments.get("url"), arguments.get("urls")
    sources = sources_from([url] if url else [], Path(url_list) if url_list else None)
    sources += TypeAdapter(list[Source]).validate_json(arguments.get("_sources", "[]"))  # from `faculty distribute`
    plan = plan_for(sources, given, retry_gaps)
    return Invocation(Store(config.db, create=True), config, plan)


class FacultySpider(Spider):
    name = "faculty"
    invocation: Invocation
    error: UserError | None = None
    _crawling: "asyncio.Task[None] | None" = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, invocation: Invocation | None = None, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args)
        spider.invocation = invocation or invocation_for(crawler.settings, kwargs)
        for name in _FOR_FETCHING:
            crawler.settings.set(f"FACULTY_{name.upper()}", getattr(spider.invocation.config, name), "cmdline")
        return spider

    async def start(self) -> AsyncIterator[Request]:
        self._crawling = asyncio.create_task(self._crawl())
        try:
            await asyncio.shield(self._crawling)
        except asyncio.CancelledError:  # Ctrl-C
            self.invocation.stop()
            raise
        for request in list[Request]():  # Scrapy wants a generator, and nothing goes through its scheduler
            yield request

    async def _crawl(self) -> None:
        display = asyncio.create_task(show_progress(self.invocation))
        try:
            await self.invocation.crawl(Fetcher(self.crawler))
        except UserError as error:
            self.error = error
        finally:
            display.cancel()
            await asyncio.wait([display])

    async def come_to_rest(self) -> None:
        """Calls in flight are paid for, so their answers are awaited and stored."""
        self.invocation.stop()
        if self._crawling:
            await self._crawling

    async def closed(self, reason: str) -> None:
        await self.come_to_rest()
