"""`faculty export`."""

from pathlib import Path
from typing import Any

import click

import faculty_scraper
from scraper.cli import options
from scraper.config import Config


@click.command()
@click.argument("file", type=options.FILE)
@options.filtered
@options.chinese
@options.force
@options.configured
def export(config: Config, file: Path, force: bool, **chosen: Any) -> None:
    """Write the mentors to a .csv, .xlsx or .jsonl file.

    To give a filter several texts, repeat it or use commas. A person needs to match only one of the texts. If you
    repeat --column, a person must match all of them.
    """
    database = faculty_scraper.open_database(config.db)
    database.export(file, force=force, verbose=True, **chosen)
