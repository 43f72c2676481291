"""`faculty doctor`."""

import asyncio
import difflib
import os

import click

from extraction.llm.memory import MemoryLedger
from extraction.llm.reader import ModelReader
from extraction.llm.settings import ModelSettings
from extraction.messages import Message, message, verbatim
from extraction.records import Paused, PauseKind
from scraper.browser.executable import find_browser, why_no_rendering
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, terminal
from scraper.output.terminal import say
from storage.database import open_store
from storage.errors import UserError
from storage.paths import resolved
from storage.runs.runs import all_runs

_SUGGESTIONS = 8


@click.command()
@options.configured
def doctor(config: Config) -> int:
    """Check the database, the browser, the key and the model.

    It makes one very small call to the model.
    """
    checks = {
        "database": (message("doctor.database"), _database),
        "browser": (message("doctor.browser"), _browser),
        "model": (message("doctor.model"), _model),
    }
    states = []
    for name, (part, check) in checks.items():
        try:
            working, finding = check(config)
            states.append("ok" if working else "off")
            say(message("doctor.ok" if working else "doctor.off", part=part, finding=finding), "green" * working)
        except (UserError, Paused) as problem:
            finding = problem.pause.in_full if isinstance(problem, Paused) else problem.message
            states.append("failed")
            say(message("doctor.failed", part=part, finding=finding), "red")
        json_mode.add(**{name: {"state": states[-1], "finding": words(finding)}})
    return terminal.FAILED if "failed" in states else terminal.COMPLETE


def _database(config: Config) -> tuple[bool, Message]:
    path = resolved(config.db)
    if not path.exists():
        if not os.access(path.parent, os.W_OK):
            raise UserError(message("doctor.no_folder", folder=path.parent))
        return True, message("doctor.no_database", file=path)
    with open_store(path) as store, store.transaction():
        store.refuse_if_read_only()
        store.verify()
        return True, message("doctor.runs", file=path, runs=message("count.runs", n=len(all_runs(store))))


def _browser(config: Config) -> tuple[bool, Message]:
    if why := why_no_rendering(config.browser):
        return False, message("doctor.no_browser", why=why)
    return True, verbatim(str(find_browser(config.browser)))


def _model(config: Config) -> tuple[bool, Message]:
    if not config.model:
        return False, message("doctor.no_model")
    try:
        asyncio.run(_try(ModelReader(config.model, MemoryLedger(config.budget))))
    except Paused as paused:
        if paused.pause.kind is PauseKind.MODEL and (names := _suggestions(config.model)):
            raise UserError(message("doctor.suggested", why=paused.pause.in_full, models=", ".join(names))) from None
        raise
    return True, message("doctor.answers", endpoint=config.model.shown)


def _suggestions(settings: ModelSettings) -> list[str]:
    """Return the endpoint's other models, those with the most similar names first."""
    from extraction.llm.listing import served_models

    try:
        others = [name for name in asyncio.run(served_models(settings)) if name != settings.model]
    except Paused:
        return []
    return difflib.get_close_matches(settings.model, others, _SUGGESTIONS, cutoff=0)


async def _try(model: ModelReader) -> None:
    try:
        await model.check()
    finally:
        await model.close()
