"""`faculty shortlist` and its subcommands."""

from collections.abc import Mapping, Sequence

import click

from extraction.messages import message
from extraction.people.shortlist import NOTE, STAR, STARRED, STATUS, is_starred
from scraper.cli import options
from scraper.config import Config
from scraper.output import phrases
from scraper.output.terminal import header, say, say_table
from storage.database import open_store
from storage.db.store import Store
from storage.errors import WrongUsage
from storage.people.people import everyone
from storage.review.reviews import changed_columns, review_session

_who = click.argument("who", nargs=-1, required=True)
_status = click.option("--status", help="Any words, such as 已联系 or replied. An empty text clears it.")
_note = click.option("--note", help="Your note. An empty text clears it.")


@click.group(invoke_without_command=True)
@options.configured
def shortlist(config: Config) -> None:
    """List the people you starred, with your notes.

    WHO is a name. If two people have the same name, use the id. To write the list to a sheet, run `faculty export FILE
    --starred`.
    """
    if click.get_current_context().invoked_subcommand:
        return
    with open_store(config.db) as store:
        starred = [person.as_listed() for person in everyone(store) if is_starred(person)]
    rows = ((phrases.headline(p), p.email, *map(p.own_columns.get, (STATUS, NOTE))) for p in starred)
    if starred:
        say_table(header(message("shortlist.columns")), rows)
    else:
        say(message("shortlist.empty"))


@shortlist.command()
@_who
@_status
@_note
@options.stored
def add(config: Config, store: Store, who: tuple[str, ...], **texts: str | None) -> None:
    """Star people."""
    say(message("shortlist.added", names=_noted(store, config.user, who, {STAR: STARRED, **texts})))


@shortlist.command("set")
@_who
@_status
@_note
@click.option("--column", "pairs", multiple=True, metavar="NAME=TEXT", help="Set another column of your own.")
@options.stored
def set_(config: Config, store: Store, who: tuple[str, ...], pairs: tuple[str, ...], **texts: str | None) -> None:
    """Set a status or a note for people. They don't need a star."""
    if any("=" not in pair for pair in pairs) or not (pairs or any(text is not None for text in texts.values())):
        raise WrongUsage(message("shortlist.set_usage"))
    columns = texts | dict(pair.split("=", 1) for pair in pairs)
    say(message("shortlist.noted", names=_noted(store, config.user, who, columns)))


@shortlist.command()
@_who
@options.stored
def remove(config: Config, store: Store, who: tuple[str, ...]) -> None:
    """Remove people's stars. Their status and note stay."""
    say(message("shortlist.removed", names=_noted(store, config.user, who, {STAR: ""})))


def _noted(store: Store, by: str, who: Sequence[str], columns: Mapping[str, str | None]) -> str:
    """Set the columns that have a text, and return the people's names."""
    given = {name: text for name, text in columns.items() if text is not None}
    with review_session(store, by) as session:
        people = list(map(session.find, who))
        for person in people:
            if changes := changed_columns(person, given):
                session.note(person, changes)
    return ", ".join(person.name for person in people)
