"""`--json`: one document on stdout, and everything else on stderr."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

import click

from scraper.catalogue import words
from scraper.output import terminal
from storage.errors import UserError

_document: dict[str, Any] | None = None
_redirection = ExitStack()


@contextmanager
def printing_at_end() -> Iterator[None]:
    """Print the document after the command, if it was turned on. One with no values gives what the command said."""
    global _document
    try:
        with _redirection:
            yield
    finally:
        if (document := _document) is not None:
            said = terminal.out.export_text().splitlines()
            _document, terminal.out.record = None, False
            terminal.say_json(document or {"messages": said})


def turn_on() -> None:
    global _document
    if _document is None:
        _document, terminal.out.record = {}, True
        _redirection.enter_context(redirect_stdout(sys.stderr))


def is_on() -> bool:
    return _document is not None


def add(**values: Any) -> None:
    """Put these values into the document, if there is one."""
    if _document is not None:
        _document.update(values)


def add_error(error: BaseException) -> None:
    if isinstance(error, UserError):
        add(error={"code": error.message.code, "message": words(error.message)})
    elif isinstance(error, click.ClickException):
        add(error={"code": "usage", "message": error.format_message()})
    else:
        add(error={"code": "stopped", "message": "The command was stopped."})
