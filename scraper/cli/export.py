"""`faculty export`."""

import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import faculty_scraper
from extraction.messages import legible
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode
from storage.sheets.formats import FORMATS


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option(
    "--format",
    type=click.Choice([suffix[1:] for suffix in FORMATS]),
    default="csv",
    help="The format for stdout. A file's ending gives its format.",
)
@options.filtered
@options.chinese
@options.force
@options.configured
def export(config: Config, file: Path, format: str, chinese: bool, force: bool, **chosen: Any) -> None:
    """Write the mentors to a .csv, .xlsx, .json or .jsonl file.

    If FILE is -, it writes to stdout. To give a filter several texts, repeat it or use commas. A person needs to match
    only one of the texts. If you repeat --column, a person must match all of them.
    """
    database = faculty_scraper.open_database(config.db)
    if str(file) != "-":
        json_mode.add(
            file=legible(file), rows=database.export(file, chinese=chinese, force=force, verbose=True, **chosen)
        )
    elif json_mode.is_on():
        json_mode.add(people=list(map(asdict, database.mentors(**chosen))))
    else:
        stdout = sys.stdout.buffer
        with redirect_stdout(sys.stderr):
            database.export(stdout, format=format, chinese=chinese, verbose=True, **chosen)
