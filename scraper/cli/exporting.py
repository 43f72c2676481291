"""`faculty export`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

from extraction.records import Supervises
from scraper import demo
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.terminal import counted, say
from storage import exports
from storage.people import everyone
from storage.selection import Filters, select
from storage.sheets import format_of
from storage.store import Store


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--all", "everyone", is_flag=True, help="Add other roles, and held and gone people.")
@click.option("--department", "departments", multiple=True, help="Part of a department's or school's name.")
@click.option("--title", "titles", multiple=True, help="A title, such as 教授; lower grades of it don't match.")
@click.option(
    "--supervises", type=click.Choice([level.value for level in Supervises]), help="master includes doctoral."
)
@click.option("--has-email", is_flag=True, help="Only people with an address.")
@click.option("--research", multiple=True, help="A keyword in the research directions or the biography.")
@click.option("--new-since", type=click.DateTime(["%Y-%m-%d"]), help="Only people first seen on or after this day.")
@options.force
@options.stored
def export(config: Config, store: Store, file: Path, force: bool, new_since: datetime | None, **chosen: Any) -> None:
    """Write the mentors to a .csv, .xlsx or .jsonl file.

    --department, --title and --research may be repeated, or take several values with commas; any of them matches.
    """
    write_export(store, file, Filters(new_since=new_since and new_since.date(), **chosen), force)


def write_export(store: Store, file: Path, filters: Filters, force: bool) -> None:
    format_of(file)
    selection = select(everyone(store), filters)
    exports.export(store, file, selection.people, words, filters.everyone, force or demo.wrote(file))
    who = ("person", "people") if filters.everyone else ("mentor", "mentors")
    say(f"Wrote {counted(len(selection.people), *who)} to {file}")
    if selection.held:
        say(f"Left out {selection.held} held for review; `faculty review` shows them.", "yellow")
    if selection.rejected:
        say(f"Left out {selection.rejected} rejected in review.")
    for name, number in selection.unjudged.items():
        say(f"The {name} filter could not judge {counted(number, *who)}, whose field is empty; left out.", "yellow")
