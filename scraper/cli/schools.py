"""`faculty schools`."""

from dataclasses import asdict

import click

import faculty_scraper
from extraction.messages import message
from scraper.cli import options
from scraper.config import Config
from scraper.launch.runner import as_command
from scraper.output import hints, json_mode, terminal


@click.command()
@click.argument("university", nargs=-1, required=True, metavar="NAME_OR_URL")
@options.configured
def schools(config: Config, university: tuple[str, ...]) -> None:
    """List a university's schools, as its own site gives them.

    Give the university's name, or the URL of its home page or its list of schools. Nobody is crawled.
    """
    place = " ".join(university)
    with as_command(config.overrides):
        found = faculty_scraper.find_schools(place, settings=config.overrides)
    if json_mode.is_on():
        json_mode.add(**asdict(found))
        return
    terminal.say(message("campus.found", name=found.university or place, url=found.url, n=len(found.schools)), "bold")
    terminal.say_table(terminal.header(message("campus.columns")), ((each.name, each.url) for each in found.schools))
    terminal.say(message("campus.next", university=hints.quoted(place), school=hints.quoted(found.schools[0].name)))
