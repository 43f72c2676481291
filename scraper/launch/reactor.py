"""Running any number of crawls in one process, from any thread, and from inside a running asyncio loop.

Twisted's reactor can start only once, so ours keeps running in a daemon thread. It leaves the program's signal handlers
and logging alone.
"""

import asyncio
import threading
from collections.abc import Coroutine, Mapping
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.resolver import dnscache
from scrapy.settings import Settings
from scrapy.utils.misc import build_from_crawler, load_object
from scrapy.utils.reactor import is_reactor_installed
from twisted.internet import asyncioreactor

from extraction.messages import message
from storage.errors import UserError

Result = TypeVar("Result")

_POLL_SECONDS = 0.1  # on Windows, Ctrl-C doesn't end a wait

_starting = threading.Lock()
_thread: "_ReactorThread | None" = None
_crawlers: set[Crawler] = set()


def project_settings(overrides: Mapping[str, Any]) -> Settings:
    """Return `scraper.settings`, with the overrides at the priority of `-s`."""
    settings = Settings()
    settings.setmodule("scraper.settings", "project")
    settings.setdict(dict(overrides), "cmdline")
    return settings


def run(work: Coroutine[Any, Any, Result]) -> Result:
    """Return the coroutine's result, once it has run in the reactor's thread.

    Ctrl-C cancels it, waits until it has cleaned up, and is then raised. A second Ctrl-C ends that wait.
    """
    try:
        loop = _reactor_loop()
    except UserError:
        work.close()
        raise
    started: Future[asyncio.Task[Result]] = Future()
    ended: Future[None] = Future()

    def start() -> None:
        task = loop.create_task(work)
        task.add_done_callback(lambda _: ended.set_result(None))
        started.set_result(task)

    loop.call_soon_threadsafe(start)
    try:
        _wait_for(ended)
    except KeyboardInterrupt:
        loop.call_soon_threadsafe(started.result().cancel)
        _wait_for(ended)
        raise
    return started.result().result()


async def run_spider(spider: type[Spider], settings: Settings, **arguments: Any) -> Crawler:
    """Return the crawler once its spider has closed. Cancelling this shuts it down as Ctrl-C does in Scrapy."""
    crawler = AsyncCrawlerRunner(settings).create_crawler(spider)
    if not _crawlers:
        _set_up_dns(crawler)
    _crawlers.add(crawler)
    crawling = asyncio.create_task(crawler.crawl_async(**arguments))
    try:
        await asyncio.shield(crawling)
    except asyncio.CancelledError:
        while not (crawling.done() or crawler.engine.running):  # an engine that is still starting can't be stopped
            await asyncio.wait([crawling], timeout=_POLL_SECONDS)
        await crawler.stop_async()
        await crawling
        raise
    finally:
        _crawlers.discard(crawler)
    return crawler


def _wait_for(future: Future[None]) -> None:
    while not future.done():
        wait([future], _POLL_SECONDS)


def _set_up_dns(crawler: Crawler) -> None:
    """Install the resolver as CrawlerProcess does. Its cache gives a connection the IP that the guard checked."""
    from twisted.internet import reactor

    dnscache.clear()  # its entries never expire, and a notebook stays open for days
    resolver = build_from_crawler(load_object(crawler.settings["TWISTED_DNS_RESOLVER"]), crawler, reactor=reactor)
    resolver.install_on_reactor()
    reactor.suggestThreadPoolSize(crawler.settings.getint("REACTOR_THREADPOOL_MAXSIZE"))


class _ReactorThread(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="faculty-reactor", daemon=True)
        self.loop = asyncio.SelectorEventLoop()  # Twisted can't use the default loop of Windows
        asyncioreactor.install(self.loop)  # type: ignore[no-untyped-call]

    def run(self) -> None:
        from twisted.internet import reactor

        asyncio.set_event_loop(self.loop)
        reactor.run(installSignalHandlers=False)  # type: ignore[misc, call-arg]


def _reactor_loop() -> asyncio.AbstractEventLoop:
    global _thread
    with _starting:
        if not is_reactor_installed():
            _thread = _ReactorThread()
            _thread.start()
    if not _thread or not _thread.is_alive() or _thread is threading.current_thread():
        raise UserError(message("crawl.reactor_in_use"))
    return _thread.loop
