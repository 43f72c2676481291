"""Running an invocation in Scrapy, and the words before and after it."""

import asyncio
import logging
from collections.abc import Coroutine, Mapping, Sequence
from typing import TypeVar

from scrapy.crawler import AsyncCrawlerProcess, Crawler, CrawlerProcessBase
from scrapy.settings import Settings

from extraction.people.twins import once_each
from scraper import phrases, terminal
from scraper.config import is_ours
from scraper.crawl.invocation import Invocation
from scraper.scrapy_checks import check_scrapy_settings
from scraper.spider import FacultySpider
from scraper.terminal import counted, say
from storage.errors import UserError
from storage.ledger import invocation_spend
from storage.people import people_as_of
from storage.reports import Summary, listed_by, summary_of
from storage.runs import UNFINISHED, Run, State, runs_in
from storage.selection import roll_call

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

_MOST_SHOWN = 5  # of one run's gaps or flags; the report has them all


def new_process(overrides: Mapping[str, str]) -> AsyncCrawlerProcess:
    """A process with our settings, from any folder. Twisted allows one in a program's life."""
    settings = Settings()
    settings.setmodule("scraper.settings", "project")
    settings.setdict({name: value for name, value in overrides.items() if not is_ours(name)}, "cmdline")
    check_scrapy_settings(settings)
    return AsyncCrawlerProcess(settings)


def run_quietly(process: CrawlerProcessBase, invocation: Invocation) -> None:
    crawler = process.create_crawler(FacultySpider)
    process.crawl(crawler, invocation=invocation)
    process.start()
    _raise_its_failure(crawler, process)


async def crawl_in(process: AsyncCrawlerProcess, invocation: Invocation) -> None:
    crawler = process.create_crawler(FacultySpider)
    await process.crawl(crawler, invocation=invocation)
    _raise_its_failure(crawler, process)


def run_until_done(process: AsyncCrawlerProcess, work: Coroutine[object, object, Result]) -> Result:
    """Keep the process running for work that makes several crawls, one after another."""
    from twisted.internet import reactor  # importing it before the process exists would install the wrong one

    task = asyncio.get_event_loop().create_task(work)
    task.add_done_callback(lambda _: reactor.stop())  # type: ignore[misc]
    process.start(stop_after_crawl=False)
    if not task.done():
        raise UserError("Stopped before the end.")
    return task.result()


def _raise_its_failure(crawler: Crawler, process: CrawlerProcessBase) -> None:
    if process.bootstrap_failed or not isinstance(crawler.spider, FacultySpider):
        raise UserError("Scrapy could not start; the lines above say why. Check the settings that you gave it.")
    if crawler.spider.error:
        raise crawler.spider.error


def launch(process: CrawlerProcessBase, invocation: Invocation) -> int:
    """Crawl, give the roll call, and return the exit status."""
    say(f"Database: {invocation.store.path}")
    say(phrases.reader(invocation.config))
    for run in invocation.runs:
        if run.state in (State.RUNNING, State.PAUSED):
            say(f"Resuming run {run.id} of {run.source}")
    run_quietly(process, invocation)
    return _close(invocation)


def _close(invocation: Invocation) -> int:
    store, summaries, listed = invocation.store, [], []
    for run in runs_in(store, invocation.id):
        people = people_as_of(store, run)
        summaries.append(summary_of(store, run, people))
        listed += listed_by(run, people)
        _say_troubles(summaries[-1])
    if len(summaries) > 1:
        say_summaries(summaries)
    if invocation.config.model:
        say(f"Spent: {phrases.spend(invocation_spend(store, invocation.id), invocation.config)}")
    flags = sum(len(summary.run.flags) for summary in summaries)
    total = phrases.roll_call(roll_call(once_each(listed)), sum(len(summary.gaps) for summary in summaries))
    say(total + (f"; {counted(flags, 'flag')}" if flags else ""), "bold")
    status = _status([summary.run for summary in summaries])
    paused = sum(summary.run.state in UNFINISHED for summary in summaries)
    logger.info("Ended with status %d in database %s | %s; %d paused", status, store.path, total, paused)
    return status


def _status(runs: Sequence[Run]) -> int:
    if all(run.state is State.FAILED for run in runs):
        return terminal.FAILED
    return terminal.COMPLETE if all(run.complete for run in runs) else terminal.INCOMPLETE


def _say_troubles(summary: Summary) -> None:
    run = summary.run
    for lines in ([phrases.gap(gap) for gap in summary.gaps], [phrases.flag(flag) for flag in run.flags]):
        for line in lines[:_MOST_SHOWN]:
            say(line, "yellow")
        if len(lines) > _MOST_SHOWN:
            say(f"…and {len(lines) - _MOST_SHOWN} more in `faculty report {run.id}`.", "yellow")
    if summary.unread_profiles:
        say(phrases.unread_profiles(summary), "yellow")
    if summary.missing:
        say(phrases.missing(summary), "yellow")
    if run.state in UNFINISHED or run.error:
        say(phrases.unfinished(run), "red" if run.error else "yellow")


def say_summaries(summaries: Sequence[Summary]) -> None:
    rows = (
        (s.run.id, s.run.source, phrases.state(s), *s.roll_call[:3], len(s.gaps), len(s.run.flags)) for s in summaries
    )
    terminal.say_table(("run", "source", "state", "mentors", "others", "held", "gaps", "flags"), rows)
