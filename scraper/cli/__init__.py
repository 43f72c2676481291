"""The `faculty` command. Each subcommand is imported when it is used, so that a small one starts quickly."""

import sys
from importlib import import_module
from typing import Any, cast

import click

from extraction.messages import message
from scraper.cli.chinese_help import translate_click, translated
from scraper.output import terminal
from storage.errors import UserError
from storage.paths import advice_for

_MODULES = {
    "crawl": "crawl",
    "demo": "crawl",
    "match": "match",
    "shortlist": "shortlist",
    "refresh": "refresh",
    "export": "export",
    "serve": "serve",
    "report": "report",
    "explain": "explain",
    "runs": "report",
    "sources": "sources",
    "log": "report",
    "review": "review",
    "approve": "releases",
    "reject": "releases",
    "publish": "releases",
    "releases": "releases",
    "rollback": "releases",
    "extract": "extract",
    "snapshot": "replay",
    "replay": "replay",
    "distribute": "distribute",
    "merge": "merge",
    "doctor": "doctor",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"scraper.cli.{_MODULES[cmd_name]}"), cmd_name)
        return translated(command, cmd_name)

    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        terminal.speak(None)
        translate_click()
        return click.Group.make_context(cast(click.Group, translated(self, "faculty")), *arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and exit with the status that it returns. None means 0."""
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
            ctx.exit(status or terminal.COMPLETE)
        except UserError as error:
            ctx.exit(terminal.fail(error))
        except BrokenPipeError:
            raise  # Click ends quietly
        except OSError as error:
            file = error.filename or message("file.output")
            ctx.exit(terminal.fail(UserError(message("file.unusable", file=file, advice=advice_for(error)))))


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="faculty-scraper")
def main() -> None:
    """Turn a department's faculty list into a sheet of mentors.

    Start with `faculty demo`, `faculty crawl URL` or `faculty serve`.

    Exit status: 0 complete; 3 ended with gaps or paused, results kept; 1 failed; 2 wrong usage.
    """
