"""Sending items through the pipelines to the feeds, however the crawl ends.

Private code: Scrapy resumes a shutdown only after a response, and our items belong to no response.
"""

import asyncio
from collections.abc import Iterable
from itertools import islice
from typing import Any

from scrapy.crawler import Crawler
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object


async def send_items(crawler: Crawler, items: Iterable[object]) -> None:
    """Return once every item has passed the pipelines. `start` can't yield them, since Ctrl-C cancels it."""
    scraper, at_once = crawler.engine.scraper, max(1, crawler.settings.getint("CONCURRENT_ITEMS"))
    waiting = iter(items)
    while batch := list(islice(waiting, at_once)):
        await asyncio.gather(*(scraper.start_itemproc_async(item, response=None) for item in batch))
    # A shutdown that began meanwhile is waiting for these items.
    if scraper.slot and scraper.slot.closing and not scraper.slot.closing.called:
        scraper._check_if_closing()


class _WaitsForItems:
    """Makes Scrapy's ITEM_PROCESSOR wait for the spider's items before it closes the pipelines.

    No pipeline can do that, since they all close at once.
    """

    async def close_spider_async(self: Any) -> None:
        await self.crawler.spider.finish()
        await super().close_spider_async()  # type: ignore[misc]


def keep_pipelines_open(settings: BaseSettings) -> None:
    processor: type[ItemPipelineManager] = load_object(settings["ITEM_PROCESSOR"])
    if not issubclass(processor, _WaitsForItems):
        waiting = type(processor.__name__, (_WaitsForItems, processor), {})
        settings.set("ITEM_PROCESSOR", waiting, settings.getpriority("ITEM_PROCESSOR") or 0)
