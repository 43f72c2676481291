"""Writing to a terminal. Markup in a page's text is not read, and control characters are removed."""

import json
import os
import re
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from extraction.messages import Message, message
from scraper.catalogue import words
from scraper.catalogue.language import language_of, system_language
from scraper.config import outside_settings
from storage.errors import UserError, WrongUsage

COMPLETE, FAILED, WRONG_USAGE, INCOMPLETE = 0, 1, 2, 3

FOR_THE_PAGE = "_FACULTY_PAGE"  # set when the web page starts a crawl; the page words the errors itself

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_ALIGNED = 2_000  # rows; aligning takes a millisecond and 10 kB for each
_PIPE_WIDTH = 400  # in a file or a pipe, a table's row stays one line

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)

_language: str | None = None


def speak(chosen: str | None) -> None:
    """Use this language from now on. With None, use the language of the settings or the system."""
    global _language
    _language = chosen


def language() -> str:
    global _language
    _language = _language or _configured_language() or system_language()
    return _language


def _configured_language() -> str | None:
    try:
        return language_of(outside_settings().get("FACULTY_LANG", ""))
    except UserError:  # that error needs a language too
        return None


def worded(said: Message) -> str:
    """Return the message in the terminal's language."""
    return words(said, language())


def harmless(text: object) -> str:
    """Return the text or the worded message, with a space in place of each control character."""
    return _CONTROLS.sub(" ", worded(text) if isinstance(text, Message) else str(text))


def say(text: Message | str = "", style: str = "") -> None:
    out.print(Text(harmless(text), style), soft_wrap=True)


def say_marked(pieces: Iterable[tuple[str, bool]]) -> None:
    """Print a line from its pieces, and highlight those that are marked."""
    out.print(
        Text.assemble(*((harmless(text), "green bold" * is_marked) for text, is_marked in pieces)), soft_wrap=True
    )


def warn(text: Message | str, style: str = "yellow") -> None:
    err.print(Text(harmless(text), style), soft_wrap=True)


def say_json(value: object) -> None:
    """Print one line of UTF-8 JSON, whatever the console's code page is."""
    text = _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))


def header(names: Message) -> list[str]:
    """Return a table's column names. One catalogue entry holds them, separated by commas."""
    return worded(names).split(", ")


def say_table(columns: Sequence[Message | str], rows: Iterable[Sequence[object]]) -> None:
    names, *lines = ([harmless("" if cell is None else cell) for cell in row] for row in (columns, *rows))
    if len(lines) > _MOST_ALIGNED:
        print(*map("\t".join, (names, *lines)), sep="\n", file=out.file)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in names:
        table.add_column(name, overflow="fold")
    for cells in lines:
        table.add_row(*map(Text, cells))
    (out if out.is_terminal else Console(width=_PIPE_WIDTH, stderr=out.stderr)).print(table)


def fail(error: UserError) -> int:
    """Show the error, and return its exit status."""
    if os.environ.get(FOR_THE_PAGE):
        sys.stderr.write(f"\n{error.message.model_dump_json()}\n")
    else:
        warn(message("phrase.error", error=error.message), "red")
    return WRONG_USAGE if isinstance(error, WrongUsage) else FAILED
