"""Mentors as Scrapy's items, in our project and in a user's own."""

import asyncio
import json
import signal
import sys
import threading
from pathlib import Path

import pytest
from scrapy.pipelines import ItemPipelineManager
from scrapy.settings import Settings

from scraper.launch import reactor
from scraper.spider import FacultySpider
from tests.model_server import ModelServer
from tests.product import FAST, NAMES, faithful, finish, list_page, path_of, wait_until
from tests.site_server import Served

FEEDS = {"feed.json": {"format": "json"}}


class Tagging:
    """Slow, and of no use once it is closed, like a pipeline that writes to a server."""

    def open_spider(self):
        self.tag = "seen"

    async def process_item(self, item):
        await asyncio.sleep(0.01)
        return item | {"tag": self.tag}

    def close_spider(self):
        self.tag = "too late"


class OwnProcessor(ItemPipelineManager):
    async def process_item_async(self, item):
        return item | {"tag": "seen"}


def fed():
    return sorted((item["name"], item["tag"]) for item in json.loads(Path("feed.json").read_bytes()))


def in_another_project(url, **settings):
    """Return the stats of a crawl that begins with Scrapy's defaults, and none of our settings."""
    own = {"ITEM_PIPELINES": {Tagging: 1}, "FEEDS": FEEDS, "DOWNLOAD_DELAY": 0, "FACULTY_BROWSER": "off"}
    return reactor.run(reactor.run_spider(FacultySpider, Settings(own | settings), url=url)).stats.get_stats()


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({}, "finished"),
        ({"CLOSESPIDER_ITEMCOUNT": 2, "CONCURRENT_ITEMS": 1}, "closespider_itemcount"),
        ({"CLOSESPIDER_PAGECOUNT": 4, "DOWNLOAD_DELAY": 0.05}, "closespider_pagecount"),
        ({"CLOSESPIDER_PAGECOUNT": 4, "ITEM_PROCESSOR": OwnProcessor, "ITEM_PIPELINES": {}}, "closespider_pagecount"),
    ],
)
def test_every_mentor_passes_an_open_pipeline_however_the_crawl_closes(faculty, site, settings, reason):
    stats = in_another_project(site.url("/people.html"), **settings)
    assert (stats["finish_reason"], stats["item_scraped_count"]) == (reason, 6)
    assert fed() == [(name, "seen") for name in sorted(NAMES[:6])]
    assert faculty.names() == NAMES[:6]


def test_the_spider_brings_its_manners_and_gives_its_stats(faculty, site):
    site.pages["/robots.txt"] = Served("User-agent: *\nDisallow: /2.html", headers={"Content-Type": "text/plain"})
    site.pages["/people.html"] = list_page(NAMES[:6], after='<a href="2.html">下一页</a>')
    with ModelServer(faithful) as model:
        reader = {"FACULTY_MODEL": "m", "OPENAI_BASE_URL": model.url, "FACULTY_PROFILES": 0}
        stats = in_another_project(site.url("/people.html"), ADDONS={}, **reader)
    assert site.paths == ["/robots.txt", "/people.html"]
    assert site.requests[-1].headers["user-agent"].startswith("faculty-scraper/")
    counts = ("people/mentors", "gaps/robots", "decisions/keep", "calls", "tokens/input")
    sent = faculty.report()["runs"][0]["spend"]["usage"]["input_tokens"]
    assert [stats[f"faculty/{name}"] for name in counts] == [6, 1, 1, 1, sent] and sent > 0


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process there")
def test_ctrl_c_in_a_users_own_project_still_fills_the_feed(faculty, site):
    pipeline = "class Tag:\n    def process_item(self, item):\n        return item | {'tag': 'seen'}\n"
    Path("own.py").write_text(f"SPIDER_MODULES = ['scraper.spider']\nITEM_PIPELINES = {{'own.Tag': 1}}\n{pipeline}")
    faculty.environment["SCRAPY_SETTINGS_MODULE"] = "own"
    ended = threading.Event()
    site.pages[path_of(NAMES[0])] = lambda _: ended.wait(60) and ""
    words = ("-a", f"url={site.url('/people.html')}", "-O", "feed.json", "-L", "ERROR", *FAST)
    crawl = faculty.start("crawl", "faculty", *words, module="scrapy")
    wait_until(lambda: path_of(NAMES[0]) in site.paths)
    crawl.send_signal(signal.SIGINT)
    wait_until(lambda: faculty.report()["state"] == "PAUSED")
    ended.set()
    assert finish(crawl).output == ""
    assert fed() == [(name, "seen") for name in sorted(NAMES[:6])]
