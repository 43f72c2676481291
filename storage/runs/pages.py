"""Saved pages: what each URL gave in each run. Equal bodies are stored once."""

import json
import zlib
from collections.abc import Collection, Iterator
from typing import NamedTuple

from extraction.gaps import Gap
from extraction.records import Page
from storage.db.store import Store
from storage.files import content_hash


class Fetch(NamedTuple):
    url: str
    render: bool
    result: Page | Gap


def save_fetch(store: Store, run: str, fetch: Fetch, supplied: bool = False) -> None:
    """Store a page or a failure. A `supplied` page came from the user, and can't be fetched again."""
    result = fetch.result
    with store.transaction():
        if isinstance(result, Gap):
            values: tuple[object, ...] = (None, None, None, None, result.model_dump_json())
        else:
            page = content_hash(result.body)
            store.execute("INSERT OR IGNORE INTO pages VALUES (?, ?)", page, zlib.compress(result.body))
            values = (page, result.url, json.dumps(result.headers), result.rendered, None)
        sql = "REPLACE INTO fetches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        store.execute(sql, run, fetch.url, fetch.render, *values, supplied)


def saved_fetch(store: Store, run: str, url: str, render: bool = False) -> Page | Gap | None:
    sql = """SELECT gap, final_url, body, headers, rendered FROM fetches LEFT JOIN pages ON hash = page
             WHERE run = ? AND url = ? AND render = ?"""
    for gap, final_url, body, headers, rendered in store.rows(sql, run, url, render):
        try:
            if gap:
                return Gap.model_validate_json(gap)
            return Page(url=final_url, body=zlib.decompress(body), headers=json.loads(headers), rendered=rendered)
        except (zlib.error, ValueError, TypeError) as error:
            raise store.damaged() from error
    return None


def saved_body(store: Store, url: str) -> bytes:
    """Return what the URL gave in the latest run that got it, or nothing."""
    sql = """SELECT id FROM runs WHERE EXISTS (SELECT 1 FROM fetches WHERE run = id AND url = ? AND gap IS NULL)
             ORDER BY updated DESC LIMIT 1"""
    pages = (saved_fetch(store, run, url) for (run,) in store.rows(sql, url))
    return next((page.body for page in pages if isinstance(page, Page)), b"")


def fetches_of(store: Store, run: str) -> Iterator[Fetch]:
    for url, render in store.rows("SELECT url, render FROM fetches WHERE run = ? ORDER BY url, render", run):
        if result := saved_fetch(store, run, url, render):
            yield Fetch(url, bool(render), result)


def fetched_urls(store: Store, run: str) -> list[str]:
    return [url for (url,) in store.rows("SELECT DISTINCT url FROM fetches WHERE run = ?", run)]


def plain_fetches(store: Store, run: str) -> dict[str, Gap | None]:
    """Return the URLs that the run has tried without a browser, each with any failure."""
    rows = store.rows("SELECT url, gap FROM fetches WHERE run = ? AND NOT render", run)
    return {url: Gap.model_validate_json(gap) if gap else None for url, gap in rows}


def served_page(store: Store, run: str, url: str) -> Page | None:
    """Return the page that the site itself gave the run for this URL."""
    is_served = store.value("SELECT NOT supplied FROM fetches WHERE run = ? AND url = ? AND NOT render", run, url)
    page = saved_fetch(store, run, url) if is_served else None
    return page if isinstance(page, Page) else None


def served_urls(store: Store, run: str) -> set[str]:
    """Return the URLs for which the site itself gave a page."""
    return {url for (url,) in store.rows("SELECT url FROM fetches WHERE run = ? AND gap IS NULL AND NOT supplied", run)}


def final_url(store: Store, run: str, url: str) -> str:
    """Return where the URL led in this run, after redirects."""
    return store.value("SELECT final_url FROM fetches WHERE run = ? AND url = ? AND NOT render", run, url) or url


def supplied_urls(store: Store, run: str) -> set[str]:
    return {url for (url,) in store.rows("SELECT url FROM fetches WHERE run = ? AND gap IS NULL AND supplied", run)}


def distinct_headers(store: Store, run: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield each distinct set of headers, ignoring ETag and Last-Modified, with the first URL that has it."""
    sql = """SELECT min(url), json_remove(headers, '$.etag', '$."last-modified"') FROM fetches
             WHERE run = ? AND gap IS NULL GROUP BY 2 ORDER BY 1"""
    for url, headers in store.rows(sql, run):
        yield url, json.loads(headers)


def failed_fetches(store: Store, run: str) -> dict[str, Gap]:
    rows = store.rows("SELECT url, gap FROM fetches WHERE run = ? AND gap IS NOT NULL ORDER BY render DESC", run)
    return {url: Gap.model_validate_json(gap) for url, gap in rows}


def inherit_fetches(store: Store, run: str, earlier: str, useless: Collection[str], wrong: Collection[str]) -> None:
    """Copy an earlier run's pages to this run. Skip the `wrong` ones, and the `useless` ones that can be refetched."""
    sql = """INSERT INTO fetches SELECT ?, url, render, page, final_url, headers, rendered, gap, supplied FROM fetches
             WHERE run = ? AND gap IS NULL AND (supplied OR url NOT IN (SELECT value FROM json_each(?)))
             AND url NOT IN (SELECT value FROM json_each(?))"""
    store.execute(sql, run, earlier, json.dumps(list(useless)), json.dumps(list(wrong)))


def forget_failed_fetches(store: Store, run: str, urls: Collection[str]) -> None:
    sql = "DELETE FROM fetches WHERE run = ? AND url = ? AND gap IS NOT NULL"
    store.execute_many(sql, ((run, url) for url in urls))
