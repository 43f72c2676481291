"""A run's lists: which of its pages are one list, and the records on them."""

from collections.abc import Iterator, Sequence

from extraction.document.url_keys import url_key
from extraction.records import Observation, PageKind
from storage.db.store import Store
from storage.runs.tasks import Origin, Task, observations_of, tasks_of


def list_records(store: Store, run: str) -> list[Observation]:
    """Return what the run saw on lists, and not on profiles."""
    return [seen for seen in observations_of(store, run) if seen.kind is PageKind.LIST]


def lists_in(tasks: Sequence[Task]) -> list[list[Task]]:
    """Return the pages that a pager joins, whichever way the crawl came to them. Each list starts with its earliest."""
    by_url = {task.url: task for task in tasks}
    joined: dict[str, list[str]] = {url: [] for url in by_url}
    given_totals: dict[int, str] = {}
    for task in tasks:
        neighbours = [task.pager, *task.next_pages]
        total = task.stated_total or task.stated_pages
        if task.origin is Origin.GIVEN and total:  # saved files, whose pagers lead nowhere
            neighbours.append(given_totals.setdefault(total, task.url))
        for url in filter(by_url.__contains__, neighbours):
            joined[task.url].append(url)
            joined[url].append(task.url)
    return [pages for task in tasks if (pages := [by_url[url] for url in _take_connected(task.url, joined)])]


def _take_connected(first: str, joined: dict[str, list[str]]) -> Iterator[str]:
    waiting = [first]
    while waiting:
        if (url := waiting.pop()) in joined:
            waiting += joined.pop(url)
            yield url


def first_pages(store: Store, run: str) -> dict[str, str]:
    """Return, by the key of each list page's URL before and after redirects, a key that its whole list shares."""
    sql = """SELECT url, final_url FROM fetches JOIN tasks USING (run, url)
             WHERE run = ? AND kind = ? AND final_url IS NOT NULL"""
    final = dict(store.rows(sql, run, PageKind.LIST))
    firsts: dict[str, str] = {}
    for pages in lists_in(tasks_of(store, run, PageKind.LIST)):
        keys = [url_key(url) for page in pages for url in (page.url, final.get(page.url, page.url))]
        firsts |= dict.fromkeys(keys, next((firsts[key] for key in keys if key in firsts), keys[0]))
    return firsts
