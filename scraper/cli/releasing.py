"""`faculty approve`, `reject`, `publish` and `rollback`."""

from pathlib import Path

import click

from scraper import terminal
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.terminal import counted, say, warn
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
            reasons = "".join(f"\n  {words(why)}" for why in obstacles.values())
            warn(f"Not approved: run {each.id} of {each.source}" + reasons)
        else:
            say(f"Approved run {each.id} of {each.source}")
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
        say(f"Rejected run {each.id} of {each.source}")


@click.command()
@click.argument("file", type=options.FILE)
@options.force
@options.stored
def publish(config: Config, store: Store, file: Path, force: bool) -> None:
    """Replace FILE with every source's newest approved run, as a numbered release."""
    release, changed, left_out = releases.publish(store, file, config.user, words, force)
    what = f"release {release.number} of {file}: {counted(release.people, 'mentor')}, sha256 {release.hash}"
    say(f"Published {what}" if changed else f"Nothing to do; this is already {what}")
    for source in left_out:
        say(f"Left out, with no approved run: {source}", "yellow")


@click.command()
@click.argument("file", type=options.FILE)
@options.force
@options.stored
def rollback(config: Config, store: Store, file: Path, force: bool) -> None:
    """Restore the release of FILE before the newest."""
    release = releases.rollback(store, file, config.user, force)
    say(f"Restored release {release.number} of {file}; verified sha256 {release.hash}")
