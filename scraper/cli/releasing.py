"""`faculty approve`, `reject`, `publish` and `rollback`."""

from pathlib import Path

import click

from extraction.messages import message
from scraper import terminal
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.terminal import say, warn
from storage import gate, releases
from storage.runs import chosen_runs, standing_runs
from storage.store import Store


@click.command()
@click.argument("run", required=False)
@click.option("--all", "every", is_flag=True, help="Every source's newest run.")
@click.option("--accept-gaps", is_flag=True, help="Approve although people may be missing.")
@click.option("--accept-flags", is_flag=True, help="Approve although the run is flagged.")
@options.stored
def approve(config: Config, store: Store, run: str | None, every: bool, accept_gaps: bool, accept_flags: bool) -> int:
    """Approve runs for publishing; by default, those of the latest crawl.

    The clean ones are approved and the rest are listed. The exit status is 3 if some were refused, and 1 if all were.
    """
    runs, refused = standing_runs(store) if every and run is None else chosen_runs(store, run), 0
    for each in runs:
        if obstacles := gate.approve(store, each, config.user, accept_gaps, accept_flags):
            refused += 1
            warn(message("run.not_approved", run=each.id, source=each.source, obstacles=tuple(obstacles.values())))
        else:
            say(message("run.approved", run=each.id, source=each.source))
    if not refused:
        return terminal.COMPLETE
    return terminal.FAILED if refused == len(runs) else terminal.INCOMPLETE


@click.command()
@click.argument("run", required=False)
@click.option("--reason", help="Kept in the log.")
@options.stored
def reject(config: Config, store: Store, run: str | None, reason: str | None) -> None:
    """Reject runs, so that exports ignore them; by default, those of the latest crawl."""
    runs = chosen_runs(store, run)
    with store.transaction():
        for each in runs:
            gate.reject(store, each, config.user, reason)
    for each in runs:
        say(message("run.rejected", run=each.id, source=each.source))


@click.command()
@click.argument("file", type=options.FILE)
@options.force
@options.stored
def publish(config: Config, store: Store, file: Path, force: bool) -> None:
    """Replace FILE with every source's newest approved run, as a numbered release."""
    release, changed, left_out = releases.publish(store, file, config.user, words, force)
    mentors = message("count.mentors", n=release.people)
    what = message("release.described", number=release.number, file=file, mentors=mentors, hash=release.hash)
    say(message("release.published" if changed else "release.same", release=what))
    for source in left_out:
        say(message("release.left_out", source=source), "yellow")


@click.command()
@click.argument("file", type=options.FILE)
@options.force
@options.stored
def rollback(config: Config, store: Store, file: Path, force: bool) -> None:
    """Restore the release of FILE before the newest."""
    release = releases.rollback(store, file, config.user, force)
    say(message("release.restored", number=release.number, file=file, hash=release.hash))
