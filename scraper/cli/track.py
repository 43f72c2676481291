"""`faculty track`."""

from pathlib import Path

import click

from extraction.messages import message
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, terminal, tracking
from scraper.output.terminal import say
from storage.db.store import Store


@click.command()
@click.argument("file", type=options.FILE)
@options.stored
def track(config: Config, store: Store, file: Path) -> int:
    """Keep your shortlist in an Excel workbook.

    The first time, it writes FILE, an .xlsx file with the people you starred. After that, it takes your edits in, and
    brings FILE up to date. Your colours, columns, formulas and other sheets stay. Close FILE first.

    The exit status is 3 if some cells could not be taken in or updated. They stay as they are.
    """
    from scraper.inputs import trackers  # its libraries are slow to import

    tracked = trackers.track(store, file, config.user, terminal.language())
    if json_mode.is_on():
        json_mode.add(**tracking.record_of(tracked))
    else:
        say(message("track.done", file=file, n=len(tracked.people)), "bold")
        for line in tracking.done(tracked):
            say(line)
        for line in tracking.problems(tracked):
            say(line, "yellow")
    return terminal.INCOMPLETE if tracked.unsettled else terminal.COMPLETE
