"""Our notes about a fetched page. They are stored in its headers, so they are saved and replayed with it.

A site can't forge them, since we keep only a few of its own headers.
"""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter

from extraction.document.url_keys import page_key
from extraction.document.urls import web_url
from extraction.gaps import Gap
from extraction.messages import Message
from extraction.records import Page

_GAPS_HEADER, _GAPS = "x-faculty-gaps", TypeAdapter(Sequence[Gap])
_INSECURE_HEADER, _INSECURE = "x-faculty-insecure", TypeAdapter(dict[str, Message])
_SAVED_FROM_HEADER = "x-faculty-saved-from"
_NO_URL_HEADER = "x-faculty-no-url"


def noted(page: Page, gaps: Sequence[Gap], insecure: dict[str, Message]) -> Page:
    notes = {_GAPS_HEADER: _GAPS.dump_json(gaps).decode()} if gaps else {}
    notes |= {_INSECURE_HEADER: _INSECURE.dump_json(insecure).decode()} if insecure else {}
    return page.model_copy(update={"headers": page.headers | notes})


def without_notes(page: Page) -> Page:
    ours = (_GAPS_HEADER, _INSECURE_HEADER)
    return page.model_copy(update={"headers": {k: v for k, v in page.headers.items() if k not in ours}})


def with_typed_url(saved: Page, url: str) -> Page:
    """Return a saved page under the URL that the user gave, with a note if it records another URL or none."""
    if web_url(saved.url):
        notes = {_SAVED_FROM_HEADER: saved.url} if page_key(saved.url) != page_key(url) else {}
    else:
        notes = {_NO_URL_HEADER: "1"}
    return saved.model_copy(update={"url": url, "headers": saved.headers | notes})


def saved_from(headers: Mapping[str, str]) -> str | None:
    return headers.get(_SAVED_FROM_HEADER)


def is_url_typed(headers: Mapping[str, str]) -> bool:
    """Return whether a saved page's URL comes only from the user, and not from the file."""
    return _SAVED_FROM_HEADER in headers or _NO_URL_HEADER in headers


def render_gaps(page: Page) -> Sequence[Gap]:
    """Return the gaps that ended this page's rendering early. The page holds all that was seen before them."""
    return _GAPS.validate_json(page.headers.get(_GAPS_HEADER, "[]"))


def insecure_hosts(headers: Mapping[str, str]) -> dict[str, Message]:
    """Return the hosts on the way to a page that had no valid secure connection, each with its fault."""
    return _INSECURE.validate_json(headers.get(_INSECURE_HEADER, "{}"))
