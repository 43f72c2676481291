"""The options that several commands share."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from extraction.messages import legible, message
from extraction.records import Supervises
from scraper.config import Config
from scraper.output import json_mode, terminal
from storage.database import open_store
from storage.errors import WrongUsage

Command = Callable[..., int | None]

FILE = click.Path(dir_okay=False, path_type=Path)
PATH = click.Path(path_type=Path)
force = click.option("--force", is_flag=True, help="Replace the file, even if someone has edited it.")
chinese = click.option("--chinese", is_flag=True, help="Use Chinese headings and values. You can still import it.")
_json = click.option(
    "--json",
    is_flag=True,
    expose_value=False,
    callback=lambda _, __, is_given: json_mode.turn_on() if is_given else None,
    help="Print one JSON document. Everything else goes to stderr.",
)


_FILTERS = (
    click.option("--all", "everyone", is_flag=True, help="Include other roles, held people and people who have left."),
    click.option("--university", multiple=True, help="A university's name, a part of it, or a short form."),
    click.option("--department", multiple=True, help="Part of a department's or school's name."),
    click.option("--title", multiple=True, help="A title, such as 教授. It does not match 副教授."),
    click.option(
        "--supervises",
        type=click.Choice([e.value for e in Supervises]),
        help="Which students they supervise. master includes doctoral.",
    ),
    click.option("--recruiting", is_flag=True, help="Only people who say that they take students."),
    click.option(
        "--early-career", is_flag=True, help="Only people with a recent doctorate or a junior professor's rank."
    ),
    click.option(
        "--published-since",
        type=click.IntRange(1900, 2100),
        metavar="YEAR",
        help="Only people who list a paper from this year or later.",
    ),
    click.option("--has-email", is_flag=True, help="Only people with an email."),
    click.option("--has-doubt", is_flag=True, help="Only the rows that you should check."),
    click.option("--research", multiple=True, help="A topic of their research, in Chinese or English."),
    click.option(
        "--new-since",
        type=click.DateTime(["%Y-%m-%d"]),
        callback=lambda _, __, moment: moment and moment.date(),
        help="Only people first seen on or after this day.",
    ),
    click.option("--starred", is_flag=True, help="Only your shortlist."),
    click.option("--status", multiple=True, help="Only people with this status."),
    click.option(
        "--column", multiple=True, metavar="NAME[=TEXT]", help="Your own column is not empty, or has this text."
    ),
    click.option(
        "--keep-unknown/--drop-unknown",
        default=None,
        help="Keep or leave out the people whom a filter can't judge. By default, only `match` keeps them.",
    ),
)


def filtered(command: Command) -> Command:
    """Add the filter options. They have the same names as in the library."""
    return functools.reduce(lambda inner, option: option(inner), reversed(_FILTERS), command)


def configured(command: Command) -> Command:
    """Work like `with_settings`, and also add `--json`."""
    return _json(with_settings(command))


def with_settings(command: Command) -> Command:
    """Add `-s` and `--db`, and pass the command a Config first."""

    @click.option(
        "-s", "--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change a setting. You can repeat it."
    )
    @click.option("--db", metavar="FILE", help="The database file. Same as -s FACULTY_DB=FILE.")
    @functools.wraps(command)
    def wrapper(settings: tuple[str, ...], db: str | None, **arguments: Any) -> int | None:
        if any("=" not in pair for pair in settings):
            raise WrongUsage(message("setting.usage"))
        given = given_settings()
        given |= dict(pair.split("=", 1) for pair in settings) | ({"FACULTY_DB": db} if db else {})
        config = Config.load(given)
        if config.lang:
            terminal.speak(config.lang)
        # `places` may name files, whose names must keep their bytes.
        texts = {name: _legible(value) for name, value in arguments.items() if name != "places"}
        return command(config, **arguments | texts)

    return wrapper


def given_settings() -> dict[str, str]:
    """Return the `-s` settings so far, which a group and its subcommand share."""
    given: dict[str, str] = click.get_current_context().meta.setdefault("overrides", {})
    return given


def _legible(value: object) -> object:
    """Return the argument as valid Unicode: in an ASCII locale, a Chinese word comes as undecoded bytes."""
    if isinstance(value, tuple):
        return tuple(map(_legible, value))
    return legible(value) if isinstance(value, str) else value


def stored(command: Command) -> Command:
    """Work like `configured`, and also pass the open database as the second argument."""

    @configured
    @functools.wraps(command)
    def wrapper(config: Config, **arguments: Any) -> int | None:
        with open_store(config.db) as store:
            return command(config, store, **arguments)

    return wrapper
