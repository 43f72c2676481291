"""`faculty crawl` and `faculty demo`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import faculty_scraper
from extraction.messages import message
from extraction.records import Affiliation
from scraper import demo as college
from scraper.cli import options
from scraper.cli.releases import say_outdated_releases
from scraper.config import Config
from scraper.crawl.plan import plan_for_places
from scraper.launch.estimate import say_estimate
from scraper.launch.runner import Stopped, as_command
from scraper.output import json_mode, terminal
from storage.database import open_store
from storage.people.people import has_people
from storage.sheets.formats import format_of

_out = click.option("--out", type=options.FILE, default="mentors.csv", show_default=True, help="The file to write.")


@click.command()
@click.argument("places", nargs=-1, metavar="NAME_URL_OR_FILE...")
@click.option("--urls", "url_list", type=options.FILE, help="A text, CSV or Excel file of URLs or names.")
@click.option("--url", "saved_from", help="The URL of the saved page, if the file doesn't have it.")
@_out
@click.option("--no-export", is_flag=True, help="Save to the database only. Write no file.")
@click.option("--university", help="Use this name for the university.")
@click.option("--school", help="Use this name for the school.")
@click.option("--department", help="Use this department for people whose pages give none.")
@click.option("--retry-gaps", is_flag=True, help="Fetch only the pages that failed last time.")
@click.option("--estimate", is_flag=True, help="Read the lists and show the likely cost. Call no model.")
@options.chinese
@options.force
@options.configured
def crawl(
    config: Config,
    places: tuple[str, ...],
    url_list: Path | None,
    saved_from: str | None,
    out: Path,
    no_export: bool,
    retry_gaps: bool,
    estimate: bool,
    chinese: bool,
    force: bool,
    **given: str | None,
) -> int:
    """Crawl faculty lists, and export the mentors.

    Give a university's name or home page, and then the schools that you want. With no school, all are crawled.

    Or give the URL of a list or of a department's home page. You can also give pages that you saved from a browser
    (.html, .mhtml or a folder), or a list in an .xlsx, .docx or .pdf file.

    If a crawl stops, run the same command again to continue.
    """
    format_of(out)
    if estimate:
        with as_command(config.overrides):
            return say_estimate(config, plan_for_places(places, url_list, saved_from, Affiliation(**given), retry_gaps))
    status = _crawl(config, places, url_list=url_list, saved_from=saved_from, retry_gaps=retry_gaps, **given)
    if not no_export and _has_people(config):
        faculty_scraper.open_database(config.db).export(out, chinese=chinese, force=force, verbose=True)
    say_outdated_releases(config)
    return status


def _crawl(config: Config, places: Sequence[str], **arguments: Any) -> int:
    try:
        with as_command(config.overrides):
            result = faculty_scraper.crawl(places, settings=config.overrides, verbose=True, **arguments)
    except Stopped as stopped:
        result = faculty_scraper.CrawlResult._of(stopped.outcome)
    if json_mode.is_on():
        json_mode.add(**asdict(result))
    return result.status


def _has_people(config: Config) -> bool:
    with open_store(config.db) as store:
        return has_people(store)


@click.command()
@_out
@options.force
@options.configured
def demo(config: Config, out: Path, force: bool) -> int:
    """Try a crawl on a made-up college. It needs no internet."""
    format_of(out)
    own = {"FACULTY_DB": str(college.DATABASE), "DOWNLOAD_DELAY": "0"}  # the server is our own
    config = Config.load(own | config.overrides)
    with college.served() as url:
        status = _crawl(config, [url])
    if _has_people(config):
        faculty_scraper.open_database(config.db).export(out, force=force, verbose=True, source=url)
    terminal.say(message("crawl.after_demo", db=config.db))
    return status
