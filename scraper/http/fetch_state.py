"""The state that all requests for one page share: its redirects, its retries and its robots.txt files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from OpenSSL import crypto
from scrapy import Request
from scrapy.settings import BaseSettings

from extraction.messages import Message

FETCH_STATE = "faculty_state"  # its key in `Request.meta`

_BRIEF_SECONDS = 10  # a department may link to a hundred home pages that can't be reached from here


@dataclass(slots=True)
class FetchState:
    trusted: bool | None = None  # whether it may reach private IPs; with None, its first URL decides
    is_brief: bool = False  # whether it gets only one short try, because the page is optional
    conditions: dict[str, str] = field(default_factory=dict)  # headers that ask for the page only if it has changed
    proxied: bool = False  # whether the latest request went through a proxy
    waited: float = 0  # seconds spent waiting for a turn
    insecure: dict[str, Message] = field(default_factory=dict)  # what was wrong with a connection, by host
    untrusted_chains: dict[str, Sequence[crypto.X509]] = field(default_factory=dict)  # by host

    def limits(self, settings: BaseSettings) -> dict[str, float]:
        """Return the entries of `Request.meta` that limit a brief fetch to one short try."""
        seconds = min(_BRIEF_SECONDS, settings.getfloat("DOWNLOAD_TIMEOUT"))
        return {"max_retry_times": 0, "download_timeout": seconds} if self.is_brief else {}


def state_of(request: Request) -> FetchState:
    """Return the request's state. A request from outside the crawl, as in `scrapy fetch`, gets a new one."""
    state: FetchState = request.meta.setdefault(FETCH_STATE, FetchState())
    return state
