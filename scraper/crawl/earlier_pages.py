"""What each page of a source showed the last time that it was read in full. Failed reads since then don't count."""

from functools import cached_property

from extraction.discovery.tasks import Origin, Task
from extraction.document.url_keys import url_key
from extraction.gaps import GapKind
from extraction.records import Page, PageKind
from extraction.text.names import name_key
from storage.db.store import Store
from storage.people.review_index import review_index
from storage.runs.pages import final_url, served_page, supplied_urls
from storage.runs.runs import Run, State, runs_of
from storage.runs.tasks import observations_by_task, tasks_of


class EarlierPages:
    def __init__(self, store: Store, run: Run) -> None:
        self._store, self._run = store, run

    def had_people(self, url: str) -> bool:
        return any(task.records for _, task in self._last_read(url))

    def had_list(self, url: str) -> bool:
        """Return whether the page listed people, or led on to lists of mentors."""
        hubs = (task for _, task in self._last_read(url) if task.promise and task.is_for_mentors)
        return self.had_people(url) or any(task.leads for task in hubs)

    def had_gap(self, url: str) -> bool:
        """Return whether the page was a gap in the last run.

        A shortfall doesn't count, since it is about a whole list.
        """
        return any(gap.url == url and gap.kind is not GapKind.SHORTFALL for run in self._runs[:1] for gap in run.gaps)

    def led_elsewhere(self, url: str) -> bool:
        """Return whether the URL now leads to another page than it did."""
        before = (final_url(self._store, run.id, task.url) for run, task in self._last_read(url))
        return url_key(final_url(self._store, self._run.id, url)) != url_key(next(before, url))

    def page(self, url: str) -> Page | None:
        """Return the last run's copy of the page, unless it had a gap."""
        return served_page(self._store, self._runs[0].id, url) if self._runs and not self.had_gap(url) else None

    def names_on(self, url: str) -> set[str]:
        records = (observations_by_task(self._store, run.id, task) for run, task in self._last_read(url))
        return {name_key(seen.name) for listed in records for seen in listed}

    def all_names(self) -> set[str]:
        return {name for _, task in self._pages.values() for name in self.names_on(task.url)}

    def lists(self) -> list[Task]:
        """Return the first page of each list that had people."""
        return [task for _, task in self._pages.values() if task.records and task.origin is not Origin.NEXT_PAGE]

    def is_last(self, run: Run) -> bool:
        return any(last.id == run.id for last in self._runs[:1])

    def was_accepted(self, url: str) -> bool:
        """Return whether the last run reported this page as wrong, and the user approved the run anyway."""
        gaps = (gap for run in self._runs[:1] if run.approval for gap in run.gaps)
        return any(gap.url == url and gap.kind is GapKind.WRONG_PAGE for gap in gaps)

    def unconfirmed_uploads(self, url: str) -> list[Run]:
        """Return the runs in which a saved page gave this URL's people, oldest first.

        Return none if the site, an approval or a review has confirmed those people.
        """
        reviewed, uploads = {review.person for review in review_index(self._store).reviews}, []
        for run in runs_of(self._store, self._run.source):
            is_earlier = run.started < self._run.started and run.finished and run.state is not State.REJECTED
            tasks = tasks_of(self._store, run.id, PageKind.LIST) if is_earlier else ()
            for task in (task for task in tasks if task.url == url and task.records):
                people = {seen.person for seen in observations_by_task(self._store, run.id, task)}
                if run.approval or people & reviewed or url not in supplied_urls(self._store, run.id):
                    return []
                uploads.append(run)
        return uploads

    def _last_read(self, url: str) -> list[tuple[Run, Task]]:
        return [found] if (found := self._pages.get(url_key(url))) else []

    @cached_property
    def _runs(self) -> list[Run]:
        """The finished runs before this one, newest first, back to the last that read the whole source."""
        runs: list[Run] = []
        for run in reversed(runs_of(self._store, self._run.source)):
            if run.started < self._run.started and run.finished and run.state is not State.REJECTED:
                runs.append(run)
                if run.is_whole:
                    break
        return runs

    @cached_property
    def _pages(self) -> dict[str, tuple[Run, Task]]:
        pages: dict[str, tuple[Run, Task]] = {}
        for run in self._runs:
            for task in tasks_of(self._store, run.id, PageKind.LIST):
                if _is_baseline(task, run):
                    pages.setdefault(url_key(task.url), (run, task))
        return pages


def _is_baseline(task: Task, run: Run) -> bool:
    """Return whether later runs are compared with this reading. A changed page counts once the user approves it."""
    kinds = {gap.kind for gap in task.gaps}
    if kinds & {GapKind.WRONG_PAGE, GapKind.UNREAD} and run.approval:
        return True
    return not task.skip_reason and GapKind.WRONG_PAGE not in kinds and bool(task.records or not kinds)
