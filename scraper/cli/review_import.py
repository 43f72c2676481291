"""`faculty review import`."""

from pathlib import Path

import click

from extraction.messages import message, term
from scraper.cli import options
from scraper.config import Config
from scraper.inputs.edited_sheets import read_edited
from scraper.output import json_mode, terminal
from scraper.output.terminal import say
from storage.db.store import Store
from storage.sheets.imports import import_rows

_CELLS_SHOWN = 10
_CHARACTERS_SHOWN = 60


@click.command("import")
@click.argument("file", type=options.FILE)
@options.stored
def import_(config: Config, store: Store, file: Path) -> int:
    """Import an exported sheet that you have edited.

    It reads your corrections, new rows and your own columns. The exit status is 3 if some cells were not imported. This
    happens when a cell has lost characters, shows an error, or was changed somewhere else after the export.
    """
    sheet = read_edited(file)
    imported = import_rows(store, file, sheet.rows, sheet.outside, config.user)
    counts = {"corrected": imported.corrected, "added": imported.added, "noted": imported.noted}
    json_mode.add(**counts, refused={refusal.value: len(cells) for refusal, cells in imported.refused.items()})
    say(message("import.done", **counts))
    for refusal, cells in imported.refused.items():
        say(message("import.cells_refused", n=len(cells), why=term(refusal)), "yellow")
        for place, column, text in cells[:_CELLS_SHOWN]:
            shown = " ".join(text.split())[:_CHARACTERS_SHOWN]
            if column:
                say(message("import.cell", place=place.named, column=column, text=shown))
            else:
                say(message("import.words", place=place.named, text=shown))
    return terminal.COMPLETE if imported.is_whole else terminal.INCOMPLETE
