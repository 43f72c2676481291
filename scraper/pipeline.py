"""Sending the mentors through the item pipelines to the feeds, however the crawl ends."""

import asyncio
from collections.abc import Sequence
from typing import Any

from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from extraction.people.person import Person
from scraper.catalogue import words
from storage.sheets.formats import record_of


async def send_items(crawler: Crawler, mentors: Sequence[Person]) -> None:
    """Return once every mentor has passed the pipelines. `start` can't yield them, since Ctrl-C cancels it."""
    scraper, at_once = crawler.engine.scraper, max(1, crawler.settings.getint("CONCURRENT_ITEMS"))
    for first in range(0, len(mentors), at_once):
        items = (record_of(mentor, words) for mentor in mentors[first : first + at_once])
        await asyncio.gather(*(scraper.start_itemproc_async(item, response=None) for item in items))
    # A shutdown that began meanwhile waits for these items, and Scrapy wakes it only when a response is done.
    if scraper.slot and scraper.slot.closing and not scraper.slot.closing.called:
        scraper._check_if_closing()


class MentorFeed:
    """Makes Scrapy's ITEM_PROCESSOR wait for the mentors before it closes the pipelines.

    No pipeline can do that, since they all close at once. Named in ITEM_PIPELINES, this class does nothing.
    """

    async def close_spider_async(self: Any) -> None:
        await self.crawler.spider.drain()
        await super().close_spider_async()  # type: ignore[misc]


def keep_pipelines_open(settings: BaseSettings) -> None:
    processor: type[ItemPipelineManager] = load_object(settings["ITEM_PROCESSOR"])
    if not issubclass(processor, MentorFeed):
        waiting = type(processor.__name__, (MentorFeed, processor), {})
        settings.set("ITEM_PROCESSOR", waiting, settings.getpriority("ITEM_PROCESSOR") or 0)
