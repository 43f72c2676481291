"""The subcommands of `faculty review` that decide for a whole group."""

from collections.abc import Iterable

import click

from extraction.audit.rulings import Fit
from extraction.messages import message, term
from extraction.people.rulings import Ruling, RulingKind
from extraction.records import Role
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import hints, json_mode, phrases
from scraper.output.terminal import header, say, say_table
from storage.db.store import Store
from storage.people.ruling_status import all_ruling_statuses
from storage.reports.summaries import summary_of
from storage.review.rulings import RulingEffect, make_ruling, undo_ruling
from storage.runs.runs import find_run

_source = click.option("--source", default="", help="The start URL of the crawl, if you crawled more than one.")


@click.command()
@click.argument("role", type=click.Choice([role.value for role in Role]), metavar="ROLE")
@click.option("--under", "heading", default="", metavar="HEADING", help="Only the people under this heading.")
@click.option("--on", "url", default="", metavar="URL", help="Only the people on this list (all its pages).")
@_source
@options.stored
def everyone(config: Config, store: Store, role: str, heading: str, url: str, source: str) -> None:
    """Set the role of everyone under a heading or on a list.

    ROLE is faculty, emeritus, adjunct, postdoc, staff or student. People that later crawls find there get this role
    too.
    """
    ruling = Ruling(kind=RulingKind.ROLE, role=Role(role), heading=heading, url=url, source=source)
    _say_settled(store, make_ruling(store, ruling, config.user))


@click.command("no-name")
@click.argument("texts", nargs=-1, required=True, metavar="TEXT...")
@_source
@options.stored
def no_name(config: Config, store: Store, texts: tuple[str, ...], source: str) -> None:
    """Say that a text is not a person's name."""
    rulings = [Ruling(kind=RulingKind.NO_NAME, name=text, source=source) for text in texts]
    with store.transaction():
        settled = [each for ruling in rulings for each in make_ruling(store, ruling, config.user)]
    _say_settled(store, settled)


@click.command()
@click.argument("url")
@_source
@options.stored
def skip(config: Config, store: Store, url: str, source: str) -> None:
    """Leave out a list, with its people, gaps and flags."""
    _say_settled(store, make_ruling(store, Ruling(kind=RulingKind.SKIP, url=url, source=source), config.user))


@click.command()
@click.argument("url")
@_source
@options.stored
def read(config: Config, store: Store, url: str, source: str) -> None:
    """Add a list that the crawl did not find."""
    _say_settled(store, make_ruling(store, Ruling(kind=RulingKind.READ, url=url, source=source), config.user))


@click.command()
@options.stored
def rulings(config: Config, store: Store) -> None:
    """List your decisions about groups.

    It also shows whether each decision still matches the pages.
    """
    statuses = all_ruling_statuses(store)
    json_mode.add(
        rulings=[
            {"id": each.id, "ruling": words(each.description), "source": each.source, "fit": fit, "records": records}
            for each, _, fit, records in statuses
        ]
    )
    if not statuses:
        say(message("ruling.none"))
        return
    rows = (
        (
            ruling.id,
            ruling.description,
            message("ruling.records", n=records) if fit is Fit.MATCHES else term(fit),
            f"{ruling.by}, {phrases.when(ruling.time)}",
            ruling.source,
        )
        for ruling, _, fit, records in statuses
    )
    say_table(header(message("ruling.columns")), rows)


@click.command()
@click.argument("ruling", metavar="ID")
@options.stored
def revoke(config: Config, store: Store, ruling: str) -> None:
    """Undo a decision about a group.

    `faculty review rulings` shows the ids.
    """
    _say_settled(store, [undo_ruling(store, ruling, config.user)])


def _say_settled(store: Store, settled: Iterable[RulingEffect]) -> None:
    newest = {}
    for each in settled:
        say(message("ruling.with_id", done=each.description, id=each.ruling.id))
        if each.needs_crawl:
            why = message("ruling.profiles_wait", n=each.unread) if each.unread else message("ruling.list_waits")
            say(message("ruling.crawl_now", why=why, source=hints.quoted(each.run.source)), "yellow")
        newest[each.run.source] = each.run.id
    for run in newest.values():
        if verdict := phrases.verdict(summary_of(store, find_run(store, run))):
            say(verdict, "bold")


COMMANDS = (everyone, no_name, skip, read, rulings, revoke)
