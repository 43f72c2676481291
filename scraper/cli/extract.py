"""`faculty extract`."""

from dataclasses import asdict
from pathlib import Path

import click

from extraction.messages import keyword, message
from extraction.saved_page import Extracted
from faculty_scraper.pages import ListPage, read_page
from scraper.catalogue import json_of
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, phrases, problems, terminal
from storage.people.selection import roll_call


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--url", help="The page's URL. It is used to complete the page's links.")
@click.option("--profile", metavar="NAME", help="Read the page as this person's profile.")
@options.configured
def extract(config: Config, file: Path, url: str | None, profile: str | None) -> int:
    """Read one saved page, and show its people.

    It fetches nothing and saves nothing.
    """
    found = read_page(file, url, profile, config.overrides)
    if json_mode.is_on():
        decisions = [json_of(decision, exclude={"text"}) for decision in found.decisions]
        json_mode.add(**asdict(ListPage._of(found)), decisions=decisions)
    else:
        terminal.say(phrases.reader(config))
        _show(found)
    for flag in found.flags:
        terminal.warn(message("extract.flag", why=flag.reason))
    return terminal.INCOMPLETE if found.gaps else terminal.COMPLETE


def _show(found: Extracted) -> None:
    rows = [
        (p.name, keyword(p.role), p.title, p.email, "；".join(p.research), p.profile_url, phrases.holds(p))
        for p in found.people
    ]
    if rows:
        terminal.say_table(terminal.header(message("extract.columns")), rows)
    for person in found.people:
        if person.doubt:
            terminal.say(message("extract.doubt", name=person.name, why=person.doubt), "yellow")
    for url in found.next_pages:
        terminal.say(message("extract.next_page", url=url))
    for line in problems.gap_lines(found.gaps):
        terminal.say(line, "yellow")
    terminal.say(phrases.roll_call(roll_call(found.people), len(found.gaps)), "bold")
