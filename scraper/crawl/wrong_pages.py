"""Checking that a page which the user saved, or which a redirect led to, is the page that was asked for."""

from extraction.discovery.tasks import Task, TaskState
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.records import Page, PageKind
from extraction.text.names import name_key
from scraper.crawl.earlier_pages import EarlierPages
from scraper.crawl.other_departments import lists_other_source, names_other_unit
from scraper.fetching.page_notes import is_url_typed, saved_from
from storage.db.store import Store
from storage.runs.lists import list_records
from storage.runs.pages import saved_fetch, supplied_urls
from storage.runs.runs import Run, State, move, update_run
from storage.runs.tasks import observations_by_task, save_reading, save_tasks, tasks_of


def refuse_wrong_pages(store: Store, run: Run, earlier: EarlierPages) -> None:
    """Give each wrong page a gap. If it names only unknown people, it is another department's, so drop them."""
    tasks, supplied = tasks_of(store, run.id, PageKind.LIST), supplied_urls(store, run.id)
    moved = {task.url for task in tasks if task.redirected and earlier.led_elsewhere(task.url)}
    substitutes = [task for task in tasks if not task.gaps and task.url in moved | supplied]
    if not any(earlier.had_people(task.url) or earlier.had_gap(task.url) for task in substitutes):
        return
    check = _Check(store, run, earlier, tasks)
    with store.transaction():
        for task in substitutes:
            if task.url in supplied:
                check.saved_page(task)
            elif fault := check.lost_people(task):
                check.refuse(task, fault)


class _Check:
    def __init__(self, store: Store, run: Run, earlier: EarlierPages, tasks: list[Task]) -> None:
        self._store, self._run, self._earlier, self._tasks = store, run, earlier, tasks
        self._listed = {name_key(seen.name) for seen in list_records(store, run.id)}

    def saved_page(self, task: Task) -> None:
        page = saved_fetch(self._store, self._run.id, task.url)
        assert isinstance(page, Page)
        names = {name_key(seen.name) for seen in observations_by_task(self._store, self._run.id, task)}
        is_strange, lost = names.isdisjoint(self._earlier.all_names()), self.lost_people(task)
        may_replace = lost and names and is_strange and not saved_from(page.headers)
        replaced = self._earlier.unconfirmed_uploads(task.url) if may_replace else []
        fault = None
        if replaced or self._earlier.had_gap(task.url):
            fault = self._no_help(task) or (self._other_department(task, page, names) if is_strange else None)
        if fault := fault or (None if replaced else lost):
            self.refuse(self._without_people(task) if is_strange else task, fault)
        elif replaced:
            self._replace(task, replaced)

    def lost_people(self, task: Task) -> Message | None:
        """Return a reason if the run has lost most of this page's people.

        They may have moved to any page of the run.
        """
        before = self._earlier.names_on(task.url)
        lost = len(before - self._listed)
        return message("crawl.other_people", lost=lost, n=len(before)) if 2 * lost > len(before) else None

    def refuse(self, task: Task, fault: Message) -> None:
        gap = Gap(kind=GapKind.WRONG_PAGE, url=task.url, reason=fault)
        update = {"gaps": (gap,), "state": TaskState.GAP, "skip_reason": None}
        save_tasks(self._store, self._run.id, [task.model_copy(update=update)])

    def _no_help(self, task: Task) -> Message | None:
        if not task.records:
            return None if task.leads else message("crawl.saved_nobody")
        twins = (other for other in self._tasks if other.url != task.url and other.fingerprint == task.fingerprint)
        return next((message("crawl.saved_repeat", url=twin.url) for twin in twins), None)

    def _other_department(self, task: Task, page: Page, names: set[str]) -> Message | None:
        """Return a reason if the page is another department's.

        Trust a page that records this URL, or that the user accepted.
        """
        if not is_url_typed(page.headers) or self._earlier.was_accepted(task.url):
            return None
        other_unit = names_other_unit(self._store, self._run, page)
        return other_unit or lists_other_source(self._store, self._run, names, self._listed - names)

    def _without_people(self, task: Task) -> Task:
        save_reading(self._store, self._run.id, task, (), ())
        update_run(self._store, self._run, affiliation=self._run.given)  # earlier runs give the others' affiliation
        return task.model_copy(update={"records": 0, "flags": ()})

    def _replace(self, task: Task, replaced: list[Run]) -> None:
        """Flag that this page replaces an earlier saved page.

        Reject the earlier runs only if this one has their other pages.
        """
        flag = message("crawl.saved_replaces", n=len(self._earlier.names_on(task.url)))
        save_tasks(self._store, self._run.id, [task.model_copy(update={"flags": (*task.flags, flag)})])
        for run in replaced if self._earlier.is_last(replaced[-1]) else ():
            move(self._store, run, State.REJECTED, why=GapKind.WRONG_PAGE)
