"""`faculty snapshot` and `faculty replay`."""

import asyncio
from pathlib import Path

import click

from extraction.messages import legible, message
from scraper.catalogue import words
from scraper.cli import options
from scraper.config import Config
from scraper.output import json_mode, terminal
from scraper.output.terminal import say
from scraper.replay.folders import cases_in
from scraper.replay.player import Player
from scraper.replay.snapshots import write_snapshot
from storage.db.store import Store
from storage.errors import UserError
from storage.paths import possible
from storage.runs.runs import chosen_runs


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.argument("run", required=False)
@options.stored
def snapshot(config: Config, store: Store, folder: Path, run: str | None) -> None:
    """Save a run as a test case.

    Without RUN, it saves the runs of the latest crawl.
    """
    runs, folder = chosen_runs(store, run), possible(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(message("snapshot.not_empty", folder=folder))
    if unfinished := next((each for each in runs if not each.finished), None):
        raise UserError(message("snapshot.unfinished", run=unfinished.id))
    for each in runs:
        write_snapshot(store, each, folder / each.id if len(runs) > 1 else folder)
    json_mode.add(folder=legible(folder), runs=[each.id for each in runs])
    say(message("snapshot.wrote", n=len(runs), folder=folder))
    say(message("snapshot.private"), "yellow")


@click.command()
@click.argument("folders", nargs=-1, required=True, type=options.PATH, metavar="DIR...")
@click.option("--update", is_flag=True, help="Accept the new result of each snapshot.")
@click.option("--live", is_flag=True, help="Ask your model, and don't use the saved answers.")
@options.configured
def replay(config: Config, folders: tuple[Path, ...], update: bool, live: bool) -> int:
    """Run test cases offline, and show what changed.

    It shows who is lost, new or changed. DIR is a snapshot, a labelled case, or a folder of them. The exit status is 0
    if all cases match, and 1 if not.
    """
    cases = [case for folder in folders for case in cases_in(possible(folder))]
    player = Player(config, live, update)
    failed = asyncio.run(_play_all(player, cases))
    if player.score.labelled or player.score.listed:
        reader = config.model.shown if live and config.model else message("replay.built_in")
        say(message("replay.scored", score=player.score.summary(), reader=reader))
    say(message("replay.matched", matched=len(cases) - failed, n=len(cases)), "bold")
    return terminal.FAILED if failed else terminal.COMPLETE


async def _play_all(player: Player, cases: list[Path]) -> int:
    found = {}
    for case in cases:
        try:
            differences = await player.play(case)
        except UserError as error:
            differences = [error.message]
        found[legible(case.parent)] = list(map(words, differences))
        say(
            message("replay.differs" if differences else "replay.same", folder=case.parent),
            "red" if differences else "green",
        )
        for line in differences:
            say(f"  {terminal.worded(line)}")
    json_mode.add(differences=found)
    return sum(map(bool, found.values()))
