"""The progress display, on a terminal only."""

import asyncio

from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from extraction.messages import message
from scraper.crawl.invocation import Invocation
from scraper.output import phrases, terminal
from storage.runs.ledger import invocation_spend
from storage.runs.runs import UNFINISHED, runs_in
from storage.runs.tasks import task_counts

_REDRAW_SECONDS = 1


async def show_progress(invocation: Invocation) -> None:
    """Show the progress until this task is cancelled."""
    if not terminal.err.is_terminal:
        return
    note = TextColumn(terminal.worded(message("crawl.pages")) + "  {task.description}", markup=False)
    columns = (SpinnerColumn(), BarColumn(24), MofNCompleteColumn(), note, TimeElapsedColumn())
    ended: dict[str, tuple[int, int]] = {}
    with Progress(*columns, console=terminal.err, transient=True) as progress:
        bar = progress.add_task("", total=None)
        while True:
            if not (runs := runs_in(invocation.store, invocation.id)):
                progress.update(bar, description=terminal.worded(message("campus.searching")))
                await asyncio.sleep(_REDRAW_SECONDS)
                continue
            counts = {run.id: ended.get(run.id) or task_counts(invocation.store, run.id) for run in runs}
            ended = {run.id: counts[run.id] for run in runs if run.state not in UNFINISHED}
            visited, known = map(sum, zip(*counts.values(), strict=True))
            notes = (
                [terminal.worded(message("crawl.lists_done", n=len(ended), total=len(runs)))] if len(runs) > 1 else []
            )
            if invocation.config.model:
                notes.append(phrases.spend(invocation_spend(invocation.store, invocation.id), invocation.config))
            progress.update(bar, completed=visited, total=known, description="; ".join(notes))
            await asyncio.sleep(_REDRAW_SECONDS)
