"""Finding a university's schools in Scrapy, with no database and no crawl."""

from collections.abc import AsyncIterator, Mapping
from typing import Any

from scrapy import Request, Spider

from scraper.config import Config
from scraper.crawl.campus import Campus
from scraper.fetching.fetcher import Fetcher
from scraper.launch import reactor
from scraper.launch.runner import scrapy_settings
from scraper.spider import fetch_settings


class _SchoolSpider(Spider):
    name = "schools"
    place: str
    result: Campus | Exception

    async def start(self) -> AsyncIterator[Request]:
        try:
            self.result = await self._find(Fetcher(self.crawler))
        except Exception as error:  # Scrapy would only log it
            self.result = error
        for request in list[Request]():  # Scrapy wants a generator
            yield request

    async def _find(self, fetcher: Fetcher) -> Campus:
        try:
            return await Campus.find(self.place, fetcher)
        finally:
            await fetcher.close()


def find_campus(place: str, config: Config, overrides: Mapping[str, Any]) -> Campus:
    settings = scrapy_settings(overrides)
    settings.setdict(fetch_settings(config), "cmdline")
    spider = reactor.run(reactor.run_spider(_SchoolSpider, settings, place=place)).spider
    assert isinstance(spider, _SchoolSpider)
    if isinstance(spider.result, Exception):
        raise spider.result
    return spider.result
