"""`faculty merge`."""

from pathlib import Path

import click

from extraction.messages import legible, message
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode
from scraper.output.terminal import say
from storage.database import open_store
from storage.merging import merge_database


@click.command()
@click.argument("databases", nargs=-1, required=True, type=options.FILE, metavar="DB...")
@options.configured
def merge(config: Config, databases: tuple[Path, ...]) -> None:
    """Add other databases to this one.

    It copies their runs, model answers and reviews. It is safe to run twice.
    """
    for path in databases:
        open_store(path).close()  # a wrong name is refused before anything is made
    with open_store(config.db, create=True) as store:
        counts = {}
        for path in databases:
            merged = merge_database(store, path)
            counts[legible(path)] = {"runs": merged.runs, "reviews": merged.reviews}
            json_mode.add(merged=counts)
            runs, reviews = message("count.runs", n=merged.runs), message("count.reviews", n=merged.reviews)
            say(message("database.merged", other=path, runs=runs, reviews=reviews, file=store.path))
