"""`faculty distribute`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import click

from extraction.messages import Message, message
from scraper.catalogue import words
from scraper.cli import options
from scraper.cluster.nodes import Ending, Node, NodeError
from scraper.cluster.shares import Share, share_out
from scraper.config import Config
from scraper.crawl.plan import sources_from
from scraper.inputs.sources import sources_csv
from scraper.output import json_mode, terminal
from scraper.output.terminal import say, warn
from storage.errors import UserError, WrongUsage
from storage.files import replace_file

_POLL_SECONDS = 1
_SECRETS = ("OPENAI_API_KEY", "FACULTY_WEBHOOK")  # Scrapyd writes a job's settings to its log


@dataclass
class _Job:
    node: Node
    share: Share
    id: str = ""
    last_answer: float = field(default_factory=time.monotonic)
    ending: Ending | None = None
    problem: Message | None = None


@click.command()
@click.argument("places", nargs=-1, metavar="[NAME_OR_URL]...")
@click.option("--urls", "url_list", type=options.FILE, help="A text, CSV or Excel file of URLs or names.")
@click.option(
    "--node", "node_urls", multiple=True, required=True, help="A Scrapyd node's URL. Repeat it for each node."
)
@click.option("--project", default="default", show_default=True, help="The project's name on the nodes.")
@click.option("--patience", default=120.0, show_default=True, help="How many seconds to wait for a silent node.")
@click.option("--retry-gaps", is_flag=True, help="Fetch only the pages that failed last time.")
@options.configured
def distribute(
    config: Config,
    places: tuple[str, ...],
    url_list: Path | None,
    node_urls: tuple[str, ...],
    project: str,
    patience: float,
    retry_gaps: bool,
) -> int:
    """Crawl a list of URLs or names on several Scrapyd nodes.

    The command waits until all jobs end. The jobs share the budget, and each gets the settings that you give with -s.
    Each node uses its own model, key and database.
    """
    if secret := next((name for name in _SECRETS if name in config.overrides), None):
        raise WrongUsage(message("cluster.secret", name=secret))
    if not (sources := sources_from(places, url_list)):
        raise WrongUsage(message("campus.nothing_to_share"))
    nodes = _answering([Node(url, project) for url in node_urls])
    jobs = [_Job(node, share) for node, share in zip(cycle(nodes), share_out(sources, len(nodes), config.budget))]
    for job in jobs:
        _start(job, config, retry_gaps)
    while waiting := [job for job in jobs if not (job.ending or job.problem)]:
        time.sleep(_POLL_SECONDS)
        for job in waiting:
            _poll(job, patience)
    file = url_list or Path("urls.csv")
    return _say_results(jobs, file.with_name(f"{file.stem.removesuffix('-again')}-again.csv"))


def _answering(nodes: Sequence[Node]) -> list[Node]:
    answering = []
    for node in nodes:
        try:
            node.check()
            answering.append(node)
        except NodeError as error:
            warn(message("cluster.left_out", node=node.name, why=error.message))
    if not answering:
        raise UserError(message("cluster.no_node"))
    return answering


def _start(job: _Job, config: Config, retry_gaps: bool) -> None:
    try:
        job.id = job.node.schedule(job.share, config.overrides, retry_gaps)
    except NodeError as error:
        job.problem = message("cluster.not_started", why=error.message)
    else:
        lists = message("count.lists", n=len(job.share.sources))
        calls, tokens = job.share.budget.calls, job.share.budget.tokens
        say(message("cluster.job", job=job.id, node=job.node.name, lists=lists, calls=calls, tokens=tokens))


def _poll(job: _Job, patience: float) -> None:
    try:
        if job.node.state(job.id) not in ("pending", "running"):
            job.ending = job.node.ending(job.id)
            job.problem = None if job.ending else message("cluster.no_roll_call")
        job.last_answer = time.monotonic()
    except NodeError as error:
        if time.monotonic() - job.last_answer > patience:
            job.problem = message("cluster.lost", why=error.message)


def _record(job: _Job) -> dict[str, object]:
    ending = {"status": job.ending and job.ending.status, "database": job.ending and job.ending.database}
    return {"id": job.id or None, "node": job.node.name, **ending, "problem": job.problem and words(job.problem)}


def _say_results(jobs: Sequence[_Job], again_file: Path) -> int:
    """Print the results, write the lists that need another crawl to `again_file`, and return the exit status."""
    rows = ((j.id, j.node.name, len(j.share.sources), j.ending.words if j.ending else j.problem) for j in jobs)
    json_mode.add(jobs=list(map(_record, jobs)))
    terminal.say_table(terminal.header(message("cluster.header")), rows)
    for name, database in dict.fromkeys((job.node.name, job.ending.database) for job in jobs if job.ending):
        say(message("cluster.database", node=name, file=database))
    say(message("cluster.combine"))
    again = [job for job in jobs if not job.ending or job.ending.status != terminal.COMPLETE]
    if not again:
        return terminal.COMPLETE
    replace_file(again_file, sources_csv(source for job in again for source in job.share.sources))
    for job in again:
        say(message("cluster.again", job=job.id or message("cluster.no_job"), node=job.node.name), "yellow")
    say(message("cluster.again_file", file=again_file), "yellow")
    return terminal.INCOMPLETE if any(job.ending for job in jobs) else terminal.FAILED
