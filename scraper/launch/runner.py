"""Running a crawl in Scrapy: in our reactor's thread, or in the process that `scrapy crawl` has made."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from scrapy.crawler import Crawler, CrawlerProcessBase
from scrapy.settings import Settings
from scrapy.utils.log import configure_logging, log_scrapy_info

from extraction.messages import message
from scraper.config import Config, is_ours
from scraper.crawl.invocation import Invocation
from scraper.crawl.outcome import Outcome, outcome_of
from scraper.crawl.plan import Plan
from scraper.inputs.scrapy_settings import check_feeds, check_scrapy_settings
from scraper.launch import reactor
from scraper.launch.announcements import say_closing, say_opening, say_starred
from scraper.launch.process import ending_signals_as_ctrl_c, hang_up_as_ctrl_c
from scraper.spider import FacultySpider
from storage.database import open_store
from storage.errors import UserError

logger = logging.getLogger(__name__)


class Stopped(KeyboardInterrupt):
    """Ctrl-C, raised once the crawl has paused."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__()
        self.outcome = outcome


def scrapy_settings(overrides: Mapping[str, Any]) -> Settings:
    """Return the project's settings with these overrides. Ours stay in the Config, so that Scrapy logs no key."""
    settings = reactor.project_settings({name: value for name, value in overrides.items() if not is_ours(name)})
    check_scrapy_settings(settings)
    return settings


@contextmanager
def as_command(overrides: Mapping[str, str]) -> Iterator[None]:
    """Take over the logging and the signals. Only a command may do this, and the library never does."""
    settings = scrapy_settings(overrides)
    configure_logging(settings)
    log_scrapy_info(settings)
    with ending_signals_as_ctrl_c():
        yield


def run_plan(
    config: Config, plan: Plan, overrides: Mapping[str, Any], verbose: bool = False, progress: bool = False
) -> Outcome:
    """Return the outcome of a crawl. Ctrl-C raises Stopped, and a second one the plain KeyboardInterrupt."""
    settings = scrapy_settings(overrides)
    check_feeds(settings)
    outcomes: list[Outcome] = []

    async def crawl() -> None:
        with open_store(config.db, create=True) as store:  # opened here, since a connection belongs to one thread
            invocation = Invocation(store, config, plan)
            if verbose:
                say_opening(invocation)
            try:
                outcomes.append(await run_invocation(settings, invocation, verbose or progress))
            except asyncio.CancelledError:
                outcomes.append(outcome_of(invocation))
            if verbose:
                say_starred(outcomes[0].news)
                say_closing(outcomes[0], config)

    try:
        reactor.run(crawl())
    except KeyboardInterrupt:
        if outcomes:
            raise Stopped(outcomes[0]) from None
        raise
    return outcomes[0]


async def run_invocation(settings: Settings, invocation: Invocation, show_progress: bool = False) -> Outcome:
    try:
        crawler = await reactor.run_spider(FacultySpider, settings, invocation=invocation, progress=show_progress)
    except UserError:
        raise
    except Exception as error:
        logger.info("Scrapy could not start", exc_info=True)
        raise UserError(message("crawl.no_start", why=f"{type(error).__name__}: {error}")) from error
    return _outcome(crawler)


def run_in_process(process: CrawlerProcessBase, invocation: Invocation) -> Outcome:
    say_opening(invocation)
    crawler = process.create_crawler(FacultySpider)
    process.crawl(crawler, invocation=invocation)
    with hang_up_as_ctrl_c():
        process.start()
    if process.bootstrap_failed or not crawler.spider:
        raise UserError(message("crawl.no_start", why=message("crawl.see_above")))
    outcome = _outcome(crawler)
    say_starred(outcome.news)
    say_closing(outcome, invocation.config)
    return outcome


def _outcome(crawler: Crawler) -> Outcome:
    spider = crawler.spider
    assert isinstance(spider, FacultySpider)
    if spider.error:
        raise spider.error
    return spider.outcome or outcome_of(spider.invocation)
