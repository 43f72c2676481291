"""A run's lists: which of its pages are one list, and the records on them."""

from extraction.discovery.tasks import lists_in
from extraction.document.url_keys import url_key
from extraction.records import Observation, PageKind
from storage.db.store import Store
from storage.runs.tasks import observations_of, tasks_of


def list_records(store: Store, run: str) -> list[Observation]:
    """Return what the run saw on lists, and not on profiles."""
    return [seen for seen in observations_of(store, run) if seen.kind is PageKind.LIST]


def first_pages(store: Store, run: str) -> dict[str, str]:
    """Map the key of each list page's URL, before and after redirects, to the key of its list's first page."""
    sql = """SELECT url, final_url FROM fetches JOIN tasks USING (run, url)
             WHERE run = ? AND kind = ? AND final_url IS NOT NULL"""
    final = dict(store.rows(sql, run, PageKind.LIST))
    firsts: dict[str, str] = {}
    for pages in lists_in(tasks_of(store, run, PageKind.LIST)):
        keys = [url_key(url) for page in pages for url in (page.url, final.get(page.url, page.url))]
        firsts |= dict.fromkeys(keys, next((firsts[key] for key in keys if key in firsts), keys[0]))
    return firsts
