"""Giving Scrapy's feeds (`-O`) the merged mentors, however the crawl ends."""

from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler

from extraction.people.twins import once_each
from scraper.catalogue import words
from scraper.spider import FacultySpider
from storage.people import people_as_of
from storage.runs import runs_in
from storage.selection import Filters, select
from storage.sheets import record_of


class MentorFeed:
    """A pipeline closes before the feeds do, after Ctrl-C too, which makes it the last place to fill them."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def close_spider(self) -> None:
        spider = self._crawler.spider
        if not isinstance(spider, FacultySpider):
            return
        await spider.come_to_rest()
        if spider.error or not spider.settings.getdict("FEEDS"):
            return
        store, send = spider.invocation.store, self._crawler.signals.send_catch_log_async
        people = once_each(
            person for run in runs_in(store, spider.invocation.id) for person in people_as_of(store, run)
        )
        for mentor in select(people, Filters()).people:
            await send(signals.item_scraped, item=record_of(mentor, words), response=None, spider=spider)
