"""The options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from extraction.messages import message
from scraper.config import Config
from storage.errors import WrongUsage
from storage.store import Store

Command = Callable[..., int | None]

FILE = click.Path(dir_okay=False, path_type=Path)
PATH = click.Path(path_type=Path)
force = click.option("--force", is_flag=True, help="Replace the file even if it was edited since we wrote it.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def configured(command: Command) -> Command:
    """Add `-s` and `--db`, and pass the command a Config first."""

    @click.option(
        "-s", "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change a setting; may be repeated."
    )
    @click.option("--db", metavar="FILE", help="The database; short for -s FACULTY_DB=FILE.")
    @functools.wraps(command)
    def wrapper(settings: tuple[str, ...], db: str | None, **arguments: Any) -> int | None:
        if any("=" not in pair for pair in settings):
            raise WrongUsage(message("setting.usage"))
        # A command under a group inherits what the group was given.
        given = click.get_current_context().meta.setdefault("overrides", {})
        given |= dict(pair.split("=", 1) for pair in settings) | ({"FACULTY_DB": db} if db else {})
        return command(Config.load(given), **arguments)

    return wrapper


def stored(command: Command) -> Command:
    """As `configured`, and pass the open database second."""

    @configured
    @functools.wraps(command)
    def wrapper(config: Config, **arguments: Any) -> int | None:
        with Store(config.db) as store:
            return command(config, store, **arguments)

    return wrapper
