"""`faculty approve`, `reject`, `publish`, `releases` and `rollback`."""

from itertools import groupby
from pathlib import Path

import click

from extraction.messages import message, term
from extraction.people.changes import Changes
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, phrases, terminal
from scraper.output.terminal import say, warn
from storage.database import open_store
from storage.db.store import Store
from storage.paths import publishable
from storage.releases.differences import differences
from storage.releases.outdated import outdated_files
from storage.releases.publishing import publish_approved
from storage.releases.releases import Release, current_release, releases_of
from storage.releases.rollback import newest_release, restore
from storage.review import approval
from storage.runs.runs import chosen_runs, newest_runs

_CHANGES_SHOWN = 40


@click.command()
@click.argument("run", required=False)
@click.option("--all", "every", is_flag=True, help="The newest run of each source.")
@click.option("--accept-gaps", is_flag=True, help="Approve even if people may be missing.")
@click.option("--accept-flags", is_flag=True, help="Approve even if the run has flags.")
@options.stored
def approve(config: Config, store: Store, run: str | None, every: bool, accept_gaps: bool, accept_flags: bool) -> int:
    """Approve runs, so that you can publish them.

    Without RUN, it takes the runs of the latest crawl. It approves the runs that have no problems, and lists the
    others. The exit status is 3 if some were not approved, and 1 if none were.
    """
    runs, refused = newest_runs(store) if every and run is None else chosen_runs(store, run), {}
    for each in runs:
        if obstacles := approval.approve(store, each, config.user, accept_gaps, accept_flags):
            refused[each.id] = list(map(words, obstacles.values()))
            warn(message("run.not_approved", run=each.id, source=each.source, obstacles=tuple(obstacles.values())))
        else:
            say(message("run.approved", run=each.id, source=each.source))
            if note := approval.superseded(store, each):
                say(note, "yellow")
    json_mode.add(approved=[each.id for each in runs if each.id not in refused], refused=refused)
    if not refused:
        return terminal.COMPLETE
    return terminal.FAILED if len(refused) == len(runs) else terminal.INCOMPLETE


@click.command()
@click.argument("run", required=False)
@click.option("--reason", help="Your reason. It is saved in the log.")
@options.stored
def reject(config: Config, store: Store, run: str | None, reason: str | None) -> None:
    """Reject runs, so that exports don't use them.

    Without RUN, it takes the runs of the latest crawl.
    """
    runs = chosen_runs(store, run)
    with store.transaction():
        for each in runs:
            approval.reject(store, each, config.user, reason)
    json_mode.add(rejected=[each.id for each in runs])
    for each in runs:
        say(message("run.rejected", run=each.id, source=each.source))
    _say_outdated(store)


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--with-column", "columns", multiple=True, metavar="NAME", help="Publish this column of your own too.")
@options.force
@options.stored
def publish(config: Config, store: Store, file: Path, columns: tuple[str, ...], force: bool) -> None:
    """Write the approved runs to FILE as a new release.

    It uses the newest approved run of each source, and replaces FILE. Each release gets a number. Your stars, notes and
    other columns are left out, unless you name them with --with-column.
    """
    release, changed, notes = publish_approved(store, file, config.user, words, force, columns)
    json_mode.add(**_record(release), changed=changed)
    mentors = message("count.mentors", n=release.people)
    what = message("release.described", number=release.number, file=file, mentors=mentors, hash=release.hash)
    say(message("release.published" if changed else "release.same", release=what))
    for note in phrases.release_notes(notes):
        say(note, "yellow")


@click.command()
@options.stored
def releases(config: Config, store: Store) -> None:
    """List the releases of each published file.

    It shows how each release differs from the one before it, and which files are out of date.
    """
    made = releases_of(store)
    current = [current_release(store, file) for file in {Path(release.file) for release in made}]
    differing = {file: differences(store, list(each), {}) for file, each in groupby(made, lambda each: each.file)}
    json_mode.add(releases=[_record(each) | {"current": each in current} for each in made])
    rows = (_row(each, each in current, differing[each.file].get(each.number)) for each in made)
    terminal.say_table(terminal.header(message("release.columns")), rows)
    for file, found in differing.items():
        for number, (earlier, changes) in list(found.items())[-1:]:
            say(message("release.since", file=file, number=number, earlier=earlier, tally=phrases.tally(changes)))
            for line in phrases.changes(changes)[:_CHANGES_SHOWN]:
                say(f"  {line}")
    _say_outdated(store)


def _record(release: Release) -> dict[str, object]:
    return {name: getattr(release, name) for name in ("file", "number", "hash", "state", "people", "by", "time")}


def _row(release: Release, is_current: bool, difference: tuple[int, Changes] | None) -> tuple[object, ...]:
    state = message("release.current") if is_current else term(release.state)
    people = release.people if release.number else None
    made_by, tally = f"{release.by}, {phrases.when(release.time)}", difference and phrases.tally(difference[1])
    return release.file, release.number, state, people, made_by, tally


@click.command()
@click.argument("file", type=options.FILE)
@click.option("--to", "number", type=int, metavar="N", help="Go to this release, older or newer. It asks you first.")
@click.option("--yes", is_flag=True, help="Don't ask.")
@options.force
@options.stored
def rollback(config: Config, store: Store, file: Path, number: int | None, yes: bool, force: bool) -> None:
    """Go back to an earlier release of FILE.

    Without --to, it restores the release before the newest. `faculty releases` lists them.
    """
    shown = None
    if number is not None and not yes:
        shown = newest_release(store, publishable(file), number).number
        question = message("release.ask", file=file, number=number, current=shown)
        if shown != number and not click.confirm(terminal.harmless(question)):
            raise click.Abort
    release = restore(store, file, config.user, words, number, shown, force)
    json_mode.add(**_record(release))
    say(message("release.restored", number=release.number, file=file, hash=release.hash))
    if note := phrases.withheld_from(release):
        say(note, "yellow")
    _say_outdated(store)


def say_outdated_releases(config: Config) -> None:
    with open_store(config.db) as store:
        _say_outdated(store)


def after_subcommand(status: int | None, **_: object) -> int | None:
    """Print which published files are now out of date, and return the subcommand's exit status."""
    say_outdated_releases(Config.load(options.given_settings()))
    return status


def _say_outdated(store: Store) -> None:
    for file, why in outdated_files(store).items():
        say(message("outdated.file", file=file, why=why), "yellow")
