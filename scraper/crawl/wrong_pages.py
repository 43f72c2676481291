"""Telling whether a page that stands in for another, being saved by the user or reached by a redirect, is that page."""

from extraction.fields.names import name_key
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.records import PageKind
from scraper.crawl.earlier import EarlierPages
from storage.pages import supplied_urls
from storage.runs import Run, update_run
from storage.store import Store
from storage.tasks import Task, TaskState, observations_by_task, observations_of, save_reading, save_tasks, tasks_of


def refuse_wrong_pages(store: Store, run: Run, earlier: EarlierPages) -> None:
    """Give each wrong page a gap. One that names only strangers is another department's, and gives nobody."""
    tasks, supplied = tasks_of(store, run.id, PageKind.LIST), supplied_urls(store, run.id)
    moved = {task.url for task in tasks if task.redirected and earlier.led_elsewhere(task.url)}
    standing_in = [task for task in tasks if not task.gaps and task.url in moved | supplied]
    if not any(earlier.had_people(task.url) or earlier.had_gap(task.url) for task in standing_in):
        return
    listed = {name_key(seen.name) for seen in observations_of(store, run.id) if seen.kind is PageKind.LIST}
    for task in standing_in:
        fills_gap = task.url in supplied and earlier.had_gap(task.url)
        fault = (_no_help(task, tasks) if fills_gap else None) or _loses_people(earlier.names_on(task.url), listed)
        if fault:
            gap = Gap(kind=GapKind.WRONG_PAGE, url=task.url, reason=fault)
            names = {name_key(seen.name) for seen in observations_by_task(store, run.id, task)}
            with store.transaction():
                if task.url in supplied and names.isdisjoint(earlier.all_names()):
                    save_reading(store, run.id, task, (), ())
                    task = task.model_copy(update={"records": 0, "flags": ()})
                    update_run(store, run, affiliation=run.given)  # earlier runs say where these people are
                update = {"gaps": (gap,), "state": TaskState.GAP, "skip_reason": None}
                save_tasks(store, run.id, [task.model_copy(update=update)])


def _no_help(task: Task, tasks: list[Task]) -> Message | None:
    if not task.records:
        return None if task.leads else message("crawl.saved_nobody")
    twin = next((other for other in tasks if other.url != task.url and other.fingerprint == task.fingerprint), None)
    return message("crawl.saved_repeat", url=twin.url) if twin else None


def _loses_people(before: set[str], listed: set[str]) -> Message | None:
    """People move between the pages of a list, so it is the whole run that must still have most of them."""
    lost = len(before - listed)
    return message("crawl.other_people", lost=lost, n=len(before)) if 2 * lost > len(before) else None
