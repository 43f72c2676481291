"""`faculty doctor`."""

import asyncio
import os

import click

from extraction.messages import Message, message, verbatim
from extraction.model.client.memory import MemoryLedger
from extraction.model.client.reader import ModelReader
from extraction.records import Paused
from scraper import terminal
from scraper.cli import options
from scraper.config import Config
from scraper.fetching.browser import find_browser, why_no_rendering
from scraper.terminal import say
from storage.errors import UserError
from storage.runs import all_runs
from storage.store import Store


@click.command()
@options.configured
def doctor(config: Config) -> int:
    """Check the database, the browser, the key and the model, with one tiny call."""
    status = terminal.COMPLETE
    checks = {
        message("doctor.database"): _database,
        message("doctor.browser"): _browser,
        message("doctor.model"): _model,
    }
    for part, check in checks.items():
        try:
            working, finding = check(config)
            say(message("doctor.ok" if working else "doctor.off", part=part, finding=finding), "green" * working)
        except (UserError, Paused) as problem:
            finding = problem.pause.reason if isinstance(problem, Paused) else problem.message
            say(message("doctor.failed", part=part, finding=finding), "red")
            status = terminal.FAILED
    return status


def _database(config: Config) -> tuple[bool, Message]:
    path = config.db.expanduser().resolve()
    if not path.exists():
        if not os.access(path.parent, os.W_OK):
            raise UserError(message("doctor.no_folder", folder=path.parent))
        return True, message("doctor.no_database", file=path)
    with Store(path) as store, store.transaction():
        store.verify()
        return True, message("doctor.runs", file=path, runs=message("count.runs", n=len(all_runs(store))))


def _browser(config: Config) -> tuple[bool, Message]:
    if why := why_no_rendering(config.browser):
        return False, message("doctor.no_browser", why=why)
    return True, verbatim(str(find_browser(config.browser)))


def _model(config: Config) -> tuple[bool, Message]:
    if not config.model:
        return False, message("doctor.no_model")
    asyncio.run(_try(ModelReader(config.model, MemoryLedger(config.budget))))
    return True, message("doctor.answers", endpoint=config.model.endpoint)


async def _try(model: ModelReader) -> None:
    try:
        await model.check()
    finally:
        await model.close()
