"""`faculty sources` and its subcommands."""

from dataclasses import asdict

import click

from extraction.messages import message
from faculty_scraper import Source
from scraper.cli import options
from scraper.cli.releases import after_subcommand
from scraper.config import Config
from scraper.inputs.sources import start_url
from scraper.output import hints, json_mode, phrases
from scraper.output.terminal import header, say, say_table
from storage.database import open_store
from storage.db.store import Store
from storage.reports.summaries import summary_of
from storage.review.sources import remove_source, replace_source, restore_source
from storage.runs.runs import newest_runs, removed_sources


@click.group(invoke_without_command=True)
@options.configured
def sources(config: Config) -> None:
    """List, replace, remove or restore the start URLs."""
    if click.get_current_context().invoked_subcommand:
        return
    with open_store(config.db) as store:
        summaries, removed = [summary_of(store, run) for run in newest_runs(store)], sorted(removed_sources(store))
        json_mode.add(sources=[asdict(Source._of(summary)) for summary in summaries], removed=removed)
        rows = ((s.run.source, phrases.when(s.run.started), s.roll_call.mentors) for s in summaries)
        say_table(header(message("sources.columns")), rows)
        for source in removed:
            say(message("sources.is_removed", source=source), "dim")


sources.result_callback()(after_subcommand)


@sources.command()
@click.argument("old")
@click.argument("new")
@options.stored
def replace(config: Config, store: Store, old: str, new: str) -> None:
    """Say that a list has moved to a NEW URL.

    Its people keep their ids, corrections and notes.
    """
    new = _source(new)
    is_unread = replace_source(store, _source(old), new, config.user)
    say(message("sources.replaced", old=old, new=new))
    if is_unread:
        say(message("sources.crawl_next", url=hints.quoted(new)), "yellow")


@sources.command()
@click.argument("url")
@options.stored
def remove(config: Config, store: Store, url: str) -> None:
    """Leave a source out of exports and releases.

    Nothing is deleted. If you crawl the source again, it comes back.
    """
    say(message("sources.removed", source=remove_source(store, _source(url), config.user)))


@sources.command()
@click.argument("url")
@options.stored
def restore(config: Config, store: Store, url: str) -> None:
    """Bring back a removed or replaced source.

    Its people, runs and reviews come back too.
    """
    say(message("sources.restored", source=restore_source(store, _source(url), config.user)))


def _source(typed: str) -> str:
    """Return the source's URL. A source of saved pages starts with `file:`."""
    return typed if typed.startswith("file:") else start_url(typed)
