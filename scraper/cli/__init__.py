"""The `faculty` command. Each subcommand is imported when it is used, so that a small one starts quickly."""

import sys
from importlib import import_module
from itertools import takewhile
from typing import Any, cast

import click

from extraction.messages import message
from scraper.cli.chinese_help import translate_click, translated, translated_text
from scraper.output import json_mode, terminal
from storage.errors import UserError
from storage.paths import advice_for

# The sections of `faculty --help`, each with its commands and their modules.
_SECTIONS = {
    "Everyday commands": {
        "crawl": "crawl",
        "schools": "schools",
        "demo": "crawl",
        "serve": "serve",
        "mcp": "mcp",
        "match": "match",
        "shortlist": "shortlist",
        "track": "track",
        "export": "export",
        "refresh": "refresh",
        "explain": "explain",
        "report": "report",
    },
    "Review and publishing": {
        "review": "review",
        "approve": "releases",
        "reject": "releases",
        "publish": "releases",
        "releases": "releases",
        "rollback": "releases",
    },
    "Upkeep": {
        "doctor": "doctor",
        "runs": "report",
        "sources": "sources",
        "log": "report",
        "merge": "merge",
        "distribute": "distribute",
        "extract": "extract",
        "snapshot": "replay",
        "replay": "replay",
    },
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_NAME_WIDTH = max(map(len, _MODULES))


def _command(name: str) -> click.Command:
    return translated(getattr(import_module(f"scraper.cli.{_MODULES[name]}"), name), name)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in _MODULES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(translated_text(title)):
                formatter.write_dl(
                    [(name.ljust(_NAME_WIDTH), _command(name).get_short_help_str(formatter.width)) for name in names]
                )

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        terminal.speak(None)
        translate_click()
        return click.Group.make_context(cast(click.Group, translated(self, "faculty")), *arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and exit with the status that it returns. None means 0."""
        words = list(takewhile("--".__ne__, ctx.args))
        with json_mode.printing_at_end():
            try:
                status = super().invoke(ctx)
                sys.stdout.flush()
            except BrokenPipeError:
                raise  # Click ends quietly
            except (UserError, OSError) as error:
                json_mode.add_error(problem := _as_user_error(error))
                status = terminal.fail(problem)
            except (click.ClickException, click.Abort, KeyboardInterrupt) as error:
                if "--json" in words:  # Click may have stopped before it came to that option
                    json_mode.turn_on()
                json_mode.add_error(error)
                raise
        ctx.exit(status or terminal.COMPLETE)


def _as_user_error(error: UserError | OSError) -> UserError:
    if isinstance(error, UserError):
        return error
    file = error.filename or message("file.output")
    return UserError(message("file.unusable", file=file, advice=advice_for(error)))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="faculty-scraper")
def main() -> None:
    """Turn a department's faculty list into a sheet of mentors.

    Start with `faculty demo`, `faculty crawl UNIVERSITY SCHOOL` or `faculty serve`.

    Exit status: 0 means complete. 3 means that the crawl has gaps or is paused, and its results are kept. 1 means
    failed. 2 means that the command was typed wrongly.
    """
