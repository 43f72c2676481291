"""`faculty distribute`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import click

from scraper import terminal
from scraper.cli import options
from scraper.cluster.nodes import Ending, Node, NodeError
from scraper.cluster.shares import Share, share_out
from scraper.config import Config
from scraper.inputs.sources import read_sources, sources_csv
from scraper.terminal import counted, say, warn
from storage.errors import UserError, WrongUsage
from storage.files import replace_file

_POLL_SECONDS = 1
_SECRETS = ("OPENAI_API_KEY", "FACULTY_WEBHOOK")  # Scrapyd writes a job's settings to its log


@dataclass
class _Job:
    node: Node
    share: Share
    id: str = ""
    heard: float = field(default_factory=time.monotonic)
    ending: Ending | None = None
    problem: str | None = None


@click.command()
@click.option("--urls", "url_list", type=options.FILE, required=True, help="A text, CSV or XLSX file of addresses.")
@click.option("--node", "addresses", multiple=True, required=True, help="A Scrapyd node's address; repeat for each.")
@click.option("--project", default="default", show_default=True, help="The project's name on the nodes.")
@click.option("--patience", default=120.0, show_default=True, help="Seconds of silence after which a node is given up.")
@click.option("--retry-gaps", is_flag=True, help="As in `faculty crawl`.")
@options.configured
def distribute(
    config: Config, url_list: Path, addresses: tuple[str, ...], project: str, patience: float, retry_gaps: bool
) -> int:
    """Share a list of addresses out over Scrapyd nodes, and wait for them.

    The budget is split between the jobs, and settings given with -s go to each. A node has its own model, key and
    database.
    """
    if secret := next((name for name in _SECRETS if name in config.overrides), None):
        raise WrongUsage(f"{secret} would reach the nodes' logs. Set it in each node's own environment.")
    sources, nodes = read_sources(url_list), _answering([Node(address, project) for address in addresses])
    jobs = [_Job(node, share) for node, share in zip(cycle(nodes), share_out(sources, len(nodes), config.budget))]
    for job in jobs:
        _start(job, config, retry_gaps)
    while waiting := [job for job in jobs if not (job.ending or job.problem)]:
        time.sleep(_POLL_SECONDS)
        for job in waiting:
            _look_at(job, patience)
    return _close(jobs, url_list.with_name(f"{url_list.stem.removesuffix('-again')}-again.csv"))


def _answering(nodes: Sequence[Node]) -> list[Node]:
    answering = []
    for node in nodes:
        try:
            node.check()
            answering.append(node)
        except NodeError as error:
            warn(f"Left out {node.name}: {error}")
    if not answering:
        raise UserError("No node can take a job. Start `scrapyd` on each, and check the addresses.")
    return answering


def _start(job: _Job, config: Config, retry_gaps: bool) -> None:
    try:
        job.id = job.node.schedule(job.share, config.overrides, retry_gaps)
    except NodeError as error:
        job.problem = f"not started: {error}"
    else:
        budget = f"{job.share.budget.calls:,} calls and {job.share.budget.tokens:,} tokens"
        say(f"Job {job.id} on {job.node.name}: {counted(len(job.share.sources), 'list')}, at most {budget}")


def _look_at(job: _Job, patience: float) -> None:
    try:
        if job.node.state(job.id) not in ("pending", "running"):
            job.ending = job.node.ending(job.id)
            job.problem = None if job.ending else "it ended without a roll call; see its log on the node"
        job.heard = time.monotonic()
    except NodeError as error:
        if time.monotonic() - job.heard > patience:
            job.problem = f"the node was lost: {error}"


def _close(jobs: Sequence[_Job], again_file: Path) -> int:
    rows = ((j.id, j.node.name, len(j.share.sources), j.ending.words if j.ending else j.problem) for j in jobs)
    terminal.say_table(("job", "node", "lists", "result"), rows)
    for name, database in dict.fromkeys((job.node.name, job.ending.database) for job in jobs if job.ending):
        say(f"On {name}: {database}")
    say("Copy the nodes' databases here, and combine them with `faculty merge DB...`.")
    again = [job for job in jobs if not job.ending or job.ending.status != terminal.COMPLETE]
    if not again:
        return terminal.COMPLETE
    replace_file(again_file, sources_csv(source for job in again for source in job.share.sources))
    for job in again:
        say(f"Run again: job {job.id or '(not started)'} of {job.node.name}", "yellow")
    say(f"Their lists are in {again_file}: give it as --urls, with --retry-gaps.", "yellow")
    return terminal.INCOMPLETE if any(job.ending for job in jobs) else terminal.FAILED
