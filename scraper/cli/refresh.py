"""`faculty refresh`."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path

import click

import faculty_scraper
from extraction.document.url_keys import url_key
from extraction.document.urls import web_url
from extraction.messages import legible, message
from scraper.cli import options
from scraper.cli.releases import say_outdated_releases
from scraper.config import CRAWL_SETTING_NAMES, Config
from scraper.crawl.outcome import Outcome
from scraper.crawl.plan import Plan, Start, Wanted
from scraper.inputs.known_sources import runs_named
from scraper.launch.announcements import say_closing, say_starred
from scraper.launch.runner import Stopped, as_command, run_plan
from scraper.output import json_mode, terminal
from scraper.output.terminal import say
from storage.database import open_store
from storage.db.store import Store
from storage.errors import UserError
from storage.runs.runs import Run, State, runs_of
from storage.sheets.formats import format_of


@click.command()
@click.argument("places", nargs=-1, metavar="[NAME_OR_URL]...")
@click.option("--out", type=options.FILE, help="Then export the mentors to this file.")
@click.option("--retry-gaps", is_flag=True, help="Fetch only the pages that failed last time.")
@options.chinese
@options.force
@options.configured
def refresh(
    config: Config, places: tuple[str, ...], out: Path | None, retry_gaps: bool, chinese: bool, force: bool
) -> int:
    """Crawl every source again, and show what changed.

    To refresh only some, give their universities, schools or URLs. Changes for the people you starred come first. Each
    source keeps the names that you gave it, and the highest limits that it has had. If a refresh stops, run the same
    command again to continue.
    """
    if out:
        format_of(out)
    with open_store(config.db) as store:
        runs, of_whole_universities = runs_named(store, list(map(legible, places)))
        limits = {run.source: _widest_limits(store, run) for run in runs}
    if not (online := [run for run in runs if web_url(run.source)]):
        raise UserError(message("refresh.nothing"))
    outcomes = _crawled(config, online, limits, retry_gaps, of_whole_universities)
    if json_mode.is_on():
        _add_to_json(outcomes, config)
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
    return _status_of(outcomes)


def _status_of(outcomes: list[Outcome]) -> int:
    statuses = {outcome.status for outcome in outcomes}
    return statuses.pop() if len(statuses) == 1 else terminal.INCOMPLETE


def _add_to_json(outcomes: list[Outcome], config: Config) -> None:
    """Add the keys of a crawl's result, and what these runs found to have changed."""
    results = [asdict(faculty_scraper.CrawlResult._of(outcome)) for outcome in outcomes]
    lists = {key: [item for each in results for item in each[key]] for key in results[0] if key != "status"}
    runs = {source["run"] for source in lists["sources"]}
    changes = [asdict(each) for each in faculty_scraper.open_database(config.db).changes() if each.run in runs]
    json_mode.add(**lists, status=_status_of(outcomes), changes=changes)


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
    config: Config,
    runs: list[Run],
    limits: dict[str, dict[str, str]],
    retry_gaps: bool,
    of_whole_universities: list[Run],
) -> list[Outcome]:
    """Crawl the sources, in groups that share their settings. There is usually one group.

    New and moved schools are looked for only where the whole university was asked for.
    """
    alike: dict[tuple[tuple[str, str], ...], list[Start]] = defaultdict(list)
    for run in runs:
        alike[tuple(sorted((limits[run.source] | config.overrides).items()))].append(
            Start(run.source, run.given, from_last_run=retry_gaps, listing=run.listing)
        )
    listings = sorted(
        (run.listing for run in of_whole_universities if run.listing), key=lambda listing: listing.is_whole
    )
    universities = {url_key(each.url): Wanted(each.url, earlier=each) for each in listings}  # a whole one wins
    outcomes = []
    with as_command(config.overrides):
        for settings, starts in alike.items():
            listed = {url_key(start.listing.url) for start in starts if start.listing} & universities.keys()
            plan = Plan(starts, universities=[universities[key] for key in sorted(listed)])
            try:
                outcomes.append(run_plan(Config.load(dict(settings)), plan, config.overrides, progress=True))
            except Stopped as stopped:
                return [*outcomes, stopped.outcome]
    return outcomes
