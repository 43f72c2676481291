"""`--help`, and Click's own errors, in the terminal's language."""

import copy
import gettext
import tomllib
from functools import cache
from importlib import import_module
from importlib.resources import files

import click

from scraper.output import terminal

_CLICKS_MODULES = ("core", "decorators", "exceptions", "formatting", "parser", "termui", "types")
_CHINESE_WIDTH = 58  # Click counts characters, and a Chinese one is two wide


@cache
def chinese() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("scraper.catalogue").joinpath("help", "zh.toml").read_text(encoding="utf-8"))


def translated_text(text: str) -> str:
    """Return one of Click's messages, or a section's title, in the terminal's language."""
    return chinese()["click"].get(text, text) if terminal.language() == "zh" else text


def translate_click() -> None:
    """Replace Click's `gettext` functions. The real ones need compiled files, and follow only the system's locale."""
    for module in (import_module(f"click.{name}") for name in _CLICKS_MODULES):
        vars(module).update(_=translated_text, ngettext=lambda *forms: translated_text(gettext.ngettext(*forms)))


def translated(command: click.Command, path: str) -> click.Command:
    """Return the command at this path, such as "review edit", with its help in the terminal's language."""
    if terminal.language() != "zh":
        return command
    command, options = copy.copy(command), chinese()["options"]
    command.help = chinese()["commands"][path]
    command.short_help = command.help.partition("。")[0] + "。"
    command.context_settings = {**command.context_settings, "terminal_width": _CHINESE_WIDTH}
    command.params, command._help_option = list(map(copy.copy, command.params)), None
    for option in (param for param in command.params if isinstance(param, click.Option)):
        option.help = options.get(f"{path} {option.opts[-1]}") or options[option.opts[-1]]
    if isinstance(command, click.Group):
        command.commands = {name: translated(each, f"{path} {name}") for name, each in command.commands.items()}
    return command
