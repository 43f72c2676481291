"""`faculty doctor`."""

import asyncio
import os

import click

from extraction.model.client.memory import MemoryLedger
from extraction.model.client.reader import ModelReader
from extraction.records import Paused
from scraper import terminal
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.fetching.browser import find_browser, why_no_rendering
from scraper.terminal import counted, say
from storage.errors import UserError
from storage.runs import all_runs
from storage.store import Store


@click.command()
@options.configured
def doctor(config: Config) -> int:
    """Check the database, the browser, the key and the model, with one tiny call."""
    status = terminal.COMPLETE
    for name, check in (("database", _database), ("browser", _browser), ("model", _model)):
        try:
            working, said = check(config)
            say(f"{'ok  ' if working else 'off '} {name}: {said}", "green" if working else "")
        except (UserError, Paused) as problem:
            say(f"FAIL {name}: {problem}", "red")
            status = terminal.FAILED
    return status


def _database(config: Config) -> tuple[bool, str]:
    path = config.db.expanduser().resolve()
    if not path.exists():
        if not os.access(path.parent, os.W_OK):
            raise UserError(f"{path.parent} is missing or read-only. Make it, or set FACULTY_DB to another file.")
        return True, f"{path} will be made by the first crawl"
    with Store(path) as store, store.transaction():
        store.verify()
        return True, f"{path}, {counted(len(all_runs(store)), 'run')}"


def _browser(config: Config) -> tuple[bool, str]:
    if why := why_no_rendering(config.browser):
        return False, (
            f"{words(why)}, so pages that need scripts will be gaps. To read them, install Chrome, Edge or"
            ' Chromium, and run pip install ".[browser]" in the project\'s folder.'
        )
    return True, str(find_browser(config.browser))


def _model(config: Config) -> tuple[bool, str]:
    if not config.model:
        return False, "the built-in reader runs. To use a model, set FACULTY_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."
    asyncio.run(_try(ModelReader(config.model, MemoryLedger(config.budget))))
    return True, f"{config.model.endpoint} takes the key and answers"


async def _try(model: ModelReader) -> None:
    try:
        await model.check()
    finally:
        await model.close()
