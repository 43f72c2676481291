"""What a command prints before and after a crawl."""

import logging
from collections import Counter
from collections.abc import Sequence

from extraction.messages import legible, message
from scraper.config import Config
from scraper.crawl.invocation import Invocation
from scraper.crawl.outcome import Outcome
from scraper.output import hints, phrases, problems, terminal
from scraper.output.terminal import say
from storage.reports.news import News
from storage.reports.summaries import SourceVerdict, Summary
from storage.runs.runs import UNFINISHED, Run

logger = logging.getLogger(__name__)

_MOST_SHOWN = 5  # of one run's gaps or flags; the report has them all


def say_opening(invocation: Invocation) -> None:
    say(message("crawl.database", path=invocation.store.path))
    say(phrases.reader(invocation.config))
    invocation.tell = say
    invocation.tell_resumed()


def say_starred(news: News | None) -> None:
    for name, what in news.starred if news else ():
        say(message("news.starred", name=name, what=what), "bold")


def say_closing(outcome: Outcome, config: Config) -> None:
    if not (summaries := outcome.summaries):
        say(message("campus.stopped"), "yellow")
        return
    for name, summary in zip(_names_of([summary.run for summary in summaries]), summaries, strict=True):
        if len(summaries) > 1 and summary.verdict is not SourceVerdict.GOOD:
            say(name, "bold")
        _say_problems(summary)
    for joined in outcome.joined:
        say(joined, "yellow")
    for old, new in outcome.likely_replaced:
        say(message("sources.may_have_moved", old=hints.quoted(old), new=hints.quoted(new)), "yellow")
    if len(summaries) > 1:
        _say_summaries(summaries)
    elif verdict := phrases.verdict(summaries[0]):
        say(verdict, "bold")
    for problem in outcome.not_found:
        say(problem, "red")
    if doubts := phrases.doubts(outcome.doubted):
        say(doubts, "yellow")
    if config.model:
        say(message("crawl.spent", spend=phrases.spend(outcome.whole_spend, config)))
    flags = sum(len(summary.run.flags) for summary in summaries)
    total = phrases.roll_call(outcome.roll_call, sum(len(summary.gaps) for summary in summaries))
    say(message("crawl.flagged", total=total, n=flags) if flags else total, "bold")
    if (news := outcome.news) and not all(summary.is_unread for summary in summaries):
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
    if summary.many_are_held:
        say(hints.for_many_held(summary.roll_call.held), "yellow")
    if summary.missing:
        say(phrases.missing(summary), "yellow")
    if run.state in UNFINISHED or run.error:
        say(phrases.unfinished(run), "red" if run.error else "yellow")


def _say_summaries(summaries: Sequence[Summary]) -> None:
    names = _names_of([summary.run for summary in summaries])
    rows = ((name, *_figures(summary)) for name, summary in zip(names, summaries, strict=True))
    terminal.say_table(terminal.header(message("campus.summary_columns")), rows)


def _figures(summary: Summary) -> tuple[object, ...]:
    verdict, with_email, _ = phrases.graded(summary)
    return summary.roll_call.mentors, with_email, summary.doubted.rows, verdict or phrases.state(summary)


def _names_of(runs: Sequence[Run]) -> list[str]:
    """Return a name for each source. The university and the URL are shown only where they tell sources apart."""
    is_one_university = len({run.affiliation.university for run in runs} - {None}) == 1
    units = ([name for _, name in run.affiliation][is_one_university:] for run in runs)
    names = [" ".join(filter(None, each)) for each in units]
    bearers = Counter(names)
    return [
        name if name and bearers[name] == 1 else f"{name} {run.source}".strip()
        for name, run in zip(names, runs, strict=True)
    ]
