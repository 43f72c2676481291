"""`faculty refresh`."""

import json
from collections import Counter, defaultdict
from pathlib import Path

import click

import faculty_scraper
from extraction.document.url_keys import url_key
from extraction.document.urls import web_url
from extraction.messages import message
from scraper.cli import options
from scraper.cli.releases import say_outdated_releases
from scraper.config import CRAWL_SETTING_NAMES, Config
from scraper.crawl.outcome import Outcome
from scraper.crawl.plan import Plan, Start, Wanted
from scraper.launch.announcements import say_closing, say_starred
from scraper.launch.runner import Stopped, as_command, run_plan
from scraper.output import terminal
from scraper.output.terminal import say
from storage.database import open_store
from storage.db.store import Store
from storage.errors import UserError
from storage.review.sources import find_source
from storage.runs.runs import Run, State, newest_runs, runs_of
from storage.sheets.formats import format_of


@click.command()
@click.argument("urls", nargs=-1, metavar="[URL]...")
@click.option("--out", type=options.FILE, help="Then export the mentors to this file.")
@click.option("--retry-gaps", is_flag=True, help="Fetch only the pages that failed last time.")
@options.chinese
@options.force
@options.configured
def refresh(
    config: Config, urls: tuple[str, ...], out: Path | None, retry_gaps: bool, chinese: bool, force: bool
) -> int:
    """Crawl every source again, and show what changed.

    Give URLs from `faculty sources` to refresh only those. Changes for the people you starred come first. Each source
    keeps the names that you gave it, and the highest limits that it has had. If a refresh stops, run the same command
    again to continue.
    """
    if out:
        format_of(out)
    with open_store(config.db) as store:
        wanted = {find_source(store, url) for url in urls}
        runs = [run for run in newest_runs(store) if run.source in wanted or not urls]
        limits = {run.source: _widest_limits(store, run) for run in runs}
    if not (online := [run for run in runs if web_url(run.source)]):
        raise UserError(message("refresh.nothing"))
    outcomes = _crawled(config, online, limits, retry_gaps, finds_schools=not urls)
    news = [outcome.news for outcome in outcomes if outcome.news]
    was_read = any(not summary.is_unread for outcome in outcomes for summary in outcome.summaries)
    if was_read and not any(each.starred for each in news):
        say(message("news.none_starred"), "bold")
    for each in news:
        say_starred(each)
    for outcome in outcomes:
        say_closing(outcome, config)
    _say_narrowed([limits[run.source] for run in online], config)
    for run in (run for run in runs if run not in online):
        say(message("refresh.saved", source=run.source), "yellow")
    if out:
        faculty_scraper.open_database(config.db).export(out, chinese=chinese, force=force, verbose=True)
    say_outdated_releases(config)
    statuses = {outcome.status for outcome in outcomes}
    return statuses.pop() if len(statuses) == 1 else terminal.INCOMPLETE


def _widest_limits(store: Store, last: Run) -> dict[str, str]:
    """Return the widest value that each limit has had for the source. One small crawl must not limit a refresh."""
    had = [run.settings for run in runs_of(store, last.source) if run.state is not State.REJECTED]
    values = {name: [settings[name] for settings in had if name in settings] for name in CRAWL_SETTING_NAMES}
    return {name: max(each, key=json.loads) for name, each in values.items() if each}


def _say_narrowed(limits: list[dict[str, str]], config: Config) -> None:
    """Warn about switches that are off. Unlike a numeric limit, they give no gap."""
    off = Counter(name for each in limits for name, value in each.items() if value == "false")
    for name, sources in off.items():
        if name not in config.overrides:
            say(message("refresh.narrowed", n=sources, name=name), "yellow")


def _crawled(
    config: Config, runs: list[Run], limits: dict[str, dict[str, str]], retry_gaps: bool, finds_schools: bool
) -> list[Outcome]:
    """Crawl the sources, in groups that share their settings. There is usually one group."""
    alike: dict[tuple[tuple[str, str], ...], list[Start]] = defaultdict(list)
    for run in runs:
        alike[tuple(sorted((limits[run.source] | config.overrides).items()))].append(
            Start(run.source, run.given, from_last_run=retry_gaps, listing=run.listing)
        )
    listings = sorted((run.listing for run in runs if run.listing), key=lambda listing: listing.is_whole)
    universities = {url_key(each.url): Wanted(each.url, earlier=each) for each in listings}  # a whole one wins
    outcomes = []
    with as_command(config.overrides):
        for settings, starts in alike.items():
            listed = {url_key(start.listing.url) for start in starts if start.listing and finds_schools}
            plan = Plan(starts, universities=[universities[key] for key in sorted(listed)])
            try:
                outcomes.append(run_plan(Config.load(dict(settings)), plan, config.overrides, progress=True))
            except Stopped as stopped:
                return [*outcomes, stopped.outcome]
    return outcomes
