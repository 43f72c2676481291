"""`faculty export`."""

from datetime import datetime
from pathlib import Path
from typing import Any

import click

import faculty_scraper
from extraction.records import Supervises
from scraper.cli import options
from scraper.config import Config


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--all", "everyone", is_flag=True, help="Add other roles, and held and gone people.")
@click.option("--department", multiple=True, help="Part of a department's or school's name.")
@click.option("--title", multiple=True, help="A title, such as 教授; lower grades of it don't match.")
@click.option(
    "--supervises", type=click.Choice([level.value for level in Supervises]), help="master includes doctoral."
)
@click.option("--has-email", is_flag=True, help="Only people with an address.")
@click.option("--research", multiple=True, help="A keyword in the research directions or the biography.")
@click.option("--new-since", type=click.DateTime(["%Y-%m-%d"]), help="Only people first seen on or after this day.")
@options.force
@options.configured
def export(config: Config, file: Path, force: bool, new_since: datetime | None, **chosen: Any) -> None:
    """Write the mentors to a .csv, .xlsx or .jsonl file.

    --department, --title and --research may be repeated, or take several values with commas; any of them matches.
    """
    database = faculty_scraper.open_database(config.db)
    database.export(file, force=force, verbose=True, new_since=new_since.date() if new_since else None, **chosen)
