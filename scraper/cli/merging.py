"""`faculty merge`."""

from pathlib import Path

import click

from scraper.cli import options
from scraper.config import Config
from scraper.terminal import counted, say
from storage.combining import merge_database
from storage.store import Store


@click.command()
@click.argument("databases", nargs=-1, required=True, type=options.FILE, metavar="DB...")
@options.configured
def merge(config: Config, databases: tuple[Path, ...]) -> None:
    """Add other databases' runs, answers and reviews to this one. Doing it twice changes nothing."""
    for path in databases:
        Store(path).close()  # a wrong name is refused before anything is made
    with Store(config.db, create=True) as store:
        for path in databases:
            merged = merge_database(store, path)
            say(f"{path}: {counted(merged.runs, 'run')} and {counted(merged.reviews, 'review')} added to {store.path}")
