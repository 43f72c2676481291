"""`faculty review import`."""

from pathlib import Path

import click

from extraction.document.attachments.rows import Row
from extraction.messages import message, term
from scraper import terminal
from scraper.chinese_sheets import chinese_headings, style_of
from scraper.cli import options
from scraper.config import Config
from scraper.inputs.rows import header_key
from scraper.inputs.tables import read_table
from scraper.terminal import say
from storage.errors import UserError
from storage.imports import Refusal, import_rows
from storage.sheets import COLUMNS, DOUBT, EXPORT_ID, STATUS_COLUMNS, unguarded
from storage.store import Store

_CELLS_SHOWN = 10
_CHARACTERS_SHOWN = 60


@click.command("import")
@click.argument("file", type=options.FILE)
@options.stored
def import_(config: Config, store: Store, file: Path) -> int:
    """Take back an edited export: corrections, new rows, and columns of your own.

    The exit status is 3 if cells were refused, having lost characters or been changed elsewhere since the export.
    """
    imported = import_rows(store, file, _rows(file), config.user)
    say(message("import.done", corrected=imported.corrected, added=imported.added, noted=imported.noted))
    for column, number in imported.ignored.items():
        say(message("import.not_taken", n=number, column=column or message("import.no_header")), "yellow")
    for refusal, cells in imported.refused.items():
        say(message("import.cells_refused", n=len(cells), why=term(refusal)), "yellow")
        for line, column, text in cells[:_CELLS_SHOWN]:
            say(message("import.cell", line=line, column=column, text=" ".join(text.split())[:_CHARACTERS_SHOWN]))
    return terminal.COMPLETE if imported.is_whole else terminal.INCOMPLETE


def _rows(file: Path) -> list[tuple[int, dict[str, str]]]:
    if file.suffix.lower() == ".jsonl":
        raise UserError(message("import.json_lines", file=file))
    ours = {header_key(column): column for column in (*COLUMNS, *STATUS_COLUMNS, EXPORT_ID, DOUBT)}
    header, *rows = read_table(file, (*COLUMNS, *chinese_headings())) or [Row(1, ())]
    style = style_of(header.cells)
    columns = [ours.get(header_key(cell)) or style.column(unguarded(cell.strip())) for cell in header.cells]
    if "id" not in columns:
        raise UserError(message("import.no_ids", file=file))
    if twice := next((column for column in columns if column and columns.count(column) > 1), None):
        if "??" in twice:
            raise UserError(message("import.headers_lost", file=file, why=term(Refusal.DAMAGED)))
        raise UserError(message("import.column_twice", file=file, column=twice))
    for row in rows:
        if any(map(str.strip, row.cells[len(columns) :])):
            raise UserError(message("import.extra_cells", file=file, line=row.line))
    return [
        (row.line, {c: style.our_value(c, text) for c, text in zip(columns, row.cells, strict=False)}) for row in rows
    ]
