"""The Scrapy spider. Its queue is the database's tasks, so it fetches from `start` and has no callbacks."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings

from extraction.messages import message
from extraction.records import Affiliation
from scraper import settings as ours
from scraper.catalogue import words
from scraper.config import Config, is_ours
from scraper.crawl.invocation import Invocation
from scraper.crawl.outcome import Outcome, outcome_of
from scraper.crawl.plan import plan_for, sources_from
from scraper.crawl.progress import show_progress
from scraper.fetching.fetcher import Fetcher
from scraper.inputs.scrapy_settings import check_feeds
from scraper.inputs.sources import GivenSource
from scraper.transport.item_pipelines import keep_pipelines_open, send_items
from storage.database import open_store
from storage.errors import WrongUsage
from storage.people.columns import record_of

_ARGUMENTS = ("url", "urls", "university", "school", "department", "retry_gaps")
_FOR_FETCHING = ("browser", "allow_private", "public_only", "max_presses")
# The settings that belong to a project, and those that we merge with the project's own.
_NOT_DEFAULTS = (
    *("BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE", "LOG_LEVEL", "ITEM_PIPELINES"),
    *("ADDONS", "DOWNLOAD_HANDLERS", "DOWNLOADER_MIDDLEWARES"),
)


def fetch_settings(config: Config) -> dict[str, Any]:
    """Return those of our settings that the fetcher reads from Scrapy's."""
    return {f"FACULTY_{name.upper()}": getattr(config, name) for name in _FOR_FETCHING}


def invocation_for(settings: BaseSettings, arguments: dict[str, str]) -> Invocation:
    """Return the invocation for Scrapy's `-s` settings and `-a` arguments."""
    if unknown := [name for name in arguments if name not in _ARGUMENTS and not name.startswith("_")]:
        raise WrongUsage(message("crawl.no_argument", name=repr(unknown[0]), known=", ".join(_ARGUMENTS)))
    check_feeds(settings)
    config = Config.load({name: str(settings[name]) for name in settings if is_ours(name)})
    given = Affiliation(**{name: arguments.get(name) for name in Affiliation.model_fields})
    retry_gaps = str(arguments.get("retry_gaps", "")).lower() not in ("", "0", "no", "false")
    url, url_list = arguments.get("url"), arguments.get("urls")
    sources = sources_from([url] if url else [], Path(url_list) if url_list else None)
    sources += TypeAdapter(list[GivenSource]).validate_json(
        arguments.get("_sources", "[]")
    )  # from `faculty distribute`
    plan = plan_for(sources, given, retry_gaps)
    return Invocation(open_store(config.db, create=True), config, plan)


class FacultySpider(Spider):
    """The spider brings its own settings, so it runs in any project. It sets `outcome` or `error` when it ends."""

    name = "faculty"
    invocation: Invocation
    outcome: Outcome | None = None
    error: Exception | None = None
    _shows_progress: bool
    _owns_store: bool
    _crawling: "asyncio.Task[None] | None" = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        for name in dir(ours):
            if name.isupper() and name not in _NOT_DEFAULTS:
                settings.set(name, getattr(ours, name), "addon")  # a project's own value wins

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, *args: Any, invocation: Invocation | None = None, progress: bool = True, **kwargs: Any
    ) -> Self:
        spider = super().from_crawler(crawler, *args)
        spider.invocation = invocation or invocation_for(crawler.settings, kwargs)
        spider._shows_progress, spider._owns_store = progress, not invocation
        settings = crawler.settings  # merged here, since a runner applies its own again after `update_settings`
        settings.set("ADDONS", ours.ADDONS | settings.getdict("ADDONS"), settings.getpriority("ADDONS") or 0)
        keep_pipelines_open(settings)
        settings.setdict(fetch_settings(spider.invocation.config), "cmdline")
        return spider

    async def start(self) -> AsyncIterator[Request]:
        self._crawling = asyncio.create_task(self._crawl_and_send())
        try:
            await asyncio.shield(self._crawling)
        except asyncio.CancelledError:  # Ctrl-C
            self.invocation.stop()
            raise
        if self.error and self._owns_store:  # none of our commands will report it
            raise self.error
        for request in list[Request]():  # Scrapy wants a generator, and nothing goes through its scheduler
            yield request

    async def _crawl_and_send(self) -> None:
        try:
            await self._crawl()
            self.outcome = outcome_of(self.invocation)
            for name, number in self.outcome.stats().items():
                self.crawler.stats.set_value(name, number)
            await send_items(self.crawler, (record_of(mentor, words) for mentor in self.outcome.mentors))
        except Exception as error:
            self.error = error

    async def _crawl(self) -> None:
        display = asyncio.create_task(show_progress(self.invocation) if self._shows_progress else asyncio.sleep(0))
        try:
            await self.invocation.crawl(Fetcher(self.crawler))
        finally:
            display.cancel()
            await asyncio.wait([display])

    async def finish(self) -> None:
        """Pause the crawl. Return once the answers of the calls in flight are stored and the mentors are sent."""
        self.invocation.stop()
        if self._crawling:
            await self._crawling

    async def closed(self, reason: str) -> None:
        await self.finish()
        if self._owns_store:
            self.invocation.store.close()
