"""The flags of a run that has read its pages: the audit's, and those about how pages were fetched."""

from collections.abc import Collection, Iterator

from extraction.document.urls import without_fragment
from extraction.flags import Flag, FlagKind
from extraction.messages import message
from scraper.fetching.page_notes import insecure_hosts, saved_from
from storage.db.store import Store
from storage.reports.audit import change_flags_of, page_flags_of
from storage.runs.pages import distinct_headers
from storage.runs.runs import Run
from storage.runs.tasks import homepages_in


def flags_of(store: Store, run: Run, shrink_limit: float) -> list[Flag]:
    """Return the run's flags. Personal home pages get none, since they are so often broken."""
    homepages = set(map(without_fragment, homepages_in(store, run.id)))
    return [
        *page_flags_of(store, run),
        *_insecure(store, run, homepages),
        *_saved_elsewhere(store, run),
        *change_flags_of(store, run, shrink_limit, homepages),
    ]


def _insecure(store: Store, run: Run, homepages: Collection[str]) -> Iterator[Flag]:
    by_host: dict[str, Flag] = {}
    for url, headers in distinct_headers(store, run.id):
        for host, fault in insecure_hosts(headers).items() if url not in homepages else ():
            reason = message("insecure.flag", fault=fault)
            by_host.setdefault(host, Flag(kind=FlagKind.INSECURE, url=url, reason=reason))
    yield from by_host.values()


def _saved_elsewhere(store: Store, run: Run) -> Iterator[Flag]:
    """Flag each saved page that records another URL. It may still be right, as with a library's proxy."""
    for url, headers in distinct_headers(store, run.id):
        if origin := saved_from(headers):
            yield Flag(kind=FlagKind.PAGE, url=url, reason=message("crawl.saved_elsewhere", url=origin))
