"""`faculty shortlist` and its subcommands."""

from collections.abc import Mapping, Sequence

import click

from extraction.messages import Message, message
from extraction.people.person import Person
from extraction.people.shortlist import (
    DAYS,
    FOLLOW_UP,
    NOTE,
    STAR,
    STARRED,
    STATUS,
    WHAT_CHANGED,
    day_in,
    is_due,
    is_starred,
)
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, phrases
from scraper.output.terminal import header, say, say_table
from storage.database import open_store
from storage.db.store import Store
from storage.errors import WrongUsage
from storage.people.columns import record_of
from storage.people.people import everyone
from storage.reports.news import Timelines
from storage.review.reviews import changed_columns, review_session, typed_day

_who = click.argument("who", nargs=-1, required=True)
_status = click.option("--status", help="Any words, such as 已联系 or replied. An empty text clears it.")
_note = click.option("--note", help="Your note. An empty text clears it.")
_written = click.option("--written", metavar="DAY", help="When you wrote, such as 2027-03-01 or today.")
_follow_up = click.option(
    "--follow-up", metavar="DAY", help="When to write again: a date, or +14 for 14 days from now."
)


@click.group(invoke_without_command=True)
@options.configured
def shortlist(config: Config) -> None:
    """List the people you starred, and who is due a follow-up.

    WHO is a name. If two people have the same name, use the id. To keep the list in Excel, run `faculty track
    FILE.xlsx`.
    """
    if click.get_current_context().invoked_subcommand:
        return
    with open_store(config.db) as store:
        starred = [person.as_listed() for person in everyone(store) if is_starred(person)]
        timelines = Timelines()
        news = {person.id: timelines.since_starred(store, person) for person in starred}
    if json_mode.is_on():
        extras = ({"due": is_due(person), WHAT_CHANGED: list(map(words, news[person.id]))} for person in starred)
        json_mode.add(people=[record_of(person, words) | more for person, more in zip(starred, extras, strict=True)])
    elif starred:
        _say_starred(starred, news)
    else:
        say(message("shortlist.empty"))


def _say_starred(starred: Sequence[Person], news: Mapping[str, Sequence[Message]]) -> None:
    rows = ((phrases.headline(p), p.email, *map(p.own_columns.get, (STATUS, NOTE, *DAYS))) for p in starred)
    say_table([*header(message("shortlist.columns")), *map(phrases.heading, DAYS)], rows)
    for person in starred:
        for each in news[person.id]:
            say(message("track.news", name=person.name, news=each))
    for person in filter(is_due, starred):
        say(message("track.due_since", name=person.name, day=person.own_columns[FOLLOW_UP]), "bold yellow")
    for person in starred:
        if (text := person.own_columns.get(FOLLOW_UP)) and not day_in(text):
            say(message("track.no_reminder", name=person.name, text=text), "yellow")


@shortlist.command()
@_who
@_status
@_note
@_written
@_follow_up
@options.stored
def add(config: Config, store: Store, who: tuple[str, ...], **texts: str | None) -> None:
    """Star people."""
    say(message("shortlist.added", names=_noted(store, config.user, who, {STAR: STARRED, **texts})))


@shortlist.command("set")
@_who
@_status
@_note
@_written
@_follow_up
@click.option("--column", "pairs", multiple=True, metavar="NAME=TEXT", help="Set another column of your own.")
@options.stored
def set_(config: Config, store: Store, who: tuple[str, ...], pairs: tuple[str, ...], **texts: str | None) -> None:
    """Set a status, a date or a note for people. They don't need a star."""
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
    given |= {name: typed_day(given[name]) for name in DAYS if name in given}
    with review_session(store, by) as session:
        people = list(map(session.find, who))
        for person in people:
            if changes := changed_columns(person, given):
                session.note(person, changes)
    return ", ".join(person.name for person in people)
