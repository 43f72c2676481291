"""What a command prints before and after a crawl."""

import logging
from collections.abc import Sequence

from extraction.messages import legible, message
from scraper.config import Config
from scraper.crawl.invocation import Invocation
from scraper.crawl.outcome import Outcome
from scraper.output import hints, phrases, problems, terminal
from scraper.output.terminal import say
from storage.reports.news import News
from storage.reports.summaries import Summary
from storage.runs.runs import UNFINISHED, State

logger = logging.getLogger(__name__)

_MOST_SHOWN = 5  # of one run's gaps or flags; the report has them all


def say_opening(invocation: Invocation) -> None:
    say(message("crawl.database", path=invocation.store.path))
    say(phrases.reader(invocation.config))
    for run in invocation.runs:
        if run.state in (State.RUNNING, State.PAUSED):
            say(message("crawl.resuming", run=run.id, source=run.source))


def say_starred(news: News | None) -> None:
    for name, what in news.starred if news else ():
        say(message("news.starred", name=name, what=what), "bold")


def say_closing(outcome: Outcome, config: Config) -> None:
    summaries = outcome.summaries
    for summary in summaries:
        _say_problems(summary)
    for joined in outcome.joined:
        say(joined, "yellow")
    for old, new in outcome.likely_replaced:
        say(message("sources.may_have_moved", old=hints.quoted(old), new=hints.quoted(new)), "yellow")
    if len(summaries) > 1:
        _say_summaries(summaries)
    elif verdict := phrases.verdict(summaries[0]):
        say(verdict, "bold")
    if doubts := phrases.doubts(outcome.doubted):
        say(doubts, "yellow")
    if config.model:
        say(message("crawl.spent", spend=phrases.spend(outcome.whole_spend, config)))
    flags = sum(len(summary.run.flags) for summary in summaries)
    total = phrases.roll_call(outcome.roll_call, sum(len(summary.gaps) for summary in summaries))
    say(message("crawl.flagged", total=total, n=flags) if flags else total, "bold")
    if news := outcome.news:
        counts = message("news.counts", new=news.new, gone=news.gone, changed=news.changed)
        say(counts if news.new or news.gone or news.changed else message("news.nothing"))
    # `faculty distribute` reads this line from a node's log.
    paused = sum(summary.run.state in UNFINISHED for summary in summaries)
    database = legible(outcome.database)
    logger.info("Ended with status %d in database %s | %s; %d paused", outcome.status, database, total, paused)


def _say_problems(summary: Summary) -> None:
    run = summary.run
    for lines in (problems.gap_lines(summary.gaps), problems.flag_lines(run)):
        for line in lines[:_MOST_SHOWN]:
            say(line, "yellow")
        if len(lines) > _MOST_SHOWN:
            say(message("crawl.more", n=len(lines) - _MOST_SHOWN, run=run.id), "yellow")
    if summary.unread_profiles:
        say(phrases.unread_profiles(summary), "yellow")
    if summary.missing:
        say(phrases.missing(summary), "yellow")
    if run.state in UNFINISHED or run.error:
        say(phrases.unfinished(run), "red" if run.error else "yellow")


def _say_summaries(summaries: Sequence[Summary]) -> None:
    rows = (
        (s.run.id, s.run.source, phrases.state(s), *s.roll_call[:3], len(s.gaps), len(s.run.flags), *phrases.graded(s))
        for s in summaries
    )
    terminal.say_table(terminal.header(message("crawl.summary_columns")), rows)
