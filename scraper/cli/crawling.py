"""`faculty crawl` and `faculty demo`."""

from pathlib import Path

import click

from extraction.records import Affiliation, Page
from scraper import demo as college
from scraper import terminal
from scraper.cli import options
from scraper.cli.exporting import write_export
from scraper.config import Config
from scraper.crawl.estimate import say_estimate
from scraper.crawl.launch import Stopped, as_command, run_plan
from scraper.crawl.plan import Plan, plan_for, sources_from
from scraper.inputs.saved import SUFFIXES, saved_pages
from scraper.inputs.sources import start_url
from storage.errors import WrongUsage
from storage.people import has_people
from storage.selection import Filters
from storage.sheets import format_of
from storage.store import Store

_LISTS = (".txt", ".csv", ".tsv", ".xlsx")
_out = click.option("--out", type=options.FILE, default="mentors.csv", show_default=True, help="The export.")


@click.command()
@click.argument("places", nargs=-1, metavar="URL_OR_FILE...")
@click.option("--urls", "url_list", type=options.FILE, help="A text, CSV or XLSX file of addresses.")
@click.option("--url", "saved_from", help="The address of the one saved page, where the file doesn't tell it.")
@_out
@click.option("--no-export", is_flag=True, help="Only fill the database.")
@click.option("--university", help="In place of what the pages say.")
@click.option("--school", help="In place of what the pages say.")
@click.option("--department", help="For people whose pages name none.")
@click.option("--retry-gaps", is_flag=True, help="Keep the last run's pages; fetch only its gaps and dead profiles.")
@click.option("--estimate", is_flag=True, help="Read the lists and say what a run would cost; no call is made.")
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
    force: bool,
    **given: str | None,
) -> int:
    """Crawl faculty lists, then export the mentors.

    Give a list's address, a department's home page, or pages saved from a browser (.html, .mhtml, or a folder).
    The same command resumes an unfinished run.
    """
    format_of(out)
    files = [place for place in places if _is_file(place)]
    urls = [place for place in places if place not in files]
    plan = plan_for(sources_from(urls, url_list), Affiliation(**given), retry_gaps, _saved(files, saved_from))
    if estimate:
        with as_command(config.overrides):
            return say_estimate(config, plan)
    return _crawl(config, plan, None if no_export else out, Filters(), force)


def _is_file(place: str) -> bool:
    if "://" in place:
        return False
    path = Path(place)
    if path.suffix.lower() in _LISTS and path.exists():
        raise WrongUsage(f"{place} looks like a list of addresses. Give it as: faculty crawl --urls {place}")
    # `cs.example.edu/people.htm` is an address without its scheme; `people.htm` and `saved/people.htm` are files.
    in_no_host = len(path.parts) == 1 or "." not in path.parts[0].strip(".")
    return path.exists() or (path.suffix.lower() in SUFFIXES and in_no_host)


def _saved(files: list[str], url: str | None) -> list[Page]:
    pages = [page for file in files for page in saved_pages(Path(file))]
    if not url:
        return pages
    if len(files) != 1 or Path(files[0]).is_dir():
        raise WrongUsage("--url gives the address of one saved page. To crawl an address, leave --url out.")
    return [pages[0].model_copy(update={"url": start_url(url)}), *pages[1:]]


def _crawl(config: Config, plan: Plan, out: Path | None, filters: Filters, force: bool) -> int:
    try:
        with as_command(config.overrides):
            status = run_plan(config, plan, config.overrides, verbose=True).status
    except Stopped as stopped:
        status = stopped.outcome.status
    with Store(config.db) as store:
        if out and has_people(store):
            write_export(store, out, filters, force)
    return status


@click.command()
@_out
@options.force
@options.configured
def demo(config: Config, out: Path, force: bool) -> int:
    """Crawl an invented college that is served on this computer."""
    format_of(out)
    own = {"FACULTY_DB": str(college.DATABASE), "DOWNLOAD_DELAY": "0"}  # the only server that it hurries is ours
    config = Config.load(own | config.overrides)
    with college.served() as url:
        status = _crawl(config, plan_for(sources_from([url]), Affiliation(), False), out, Filters(source=url), force)
    terminal.say(f"Look further with `faculty report --db {config.db}` or `faculty serve --db {config.db}`.")
    return status
