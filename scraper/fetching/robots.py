"""What each site's robots.txt asks of us, read as RFC 9309 says."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from protego import Protego
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.httpobj import urlparse_cached

from extraction.document.decode import decode
from extraction.gaps import GapKind
from scraper.fetching.failures import Failed
from scraper.fetching.responses import is_passing_fault

LONGEST_CRAWL_DELAY = 60  # seconds; at this pace one department already takes two hours
_READ_BYTES = 512_000  # as much as the RFC asks a crawler to read
_FAILURE_SECONDS = 30  # a dead host's other pages fail at once, and later it gets another chance


@dataclass(slots=True)
class _Site:
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: Protego | None = None
    failure: Failed | None = None
    expires: float = float("-inf")


class Robots:
    def __init__(self, settings: BaseSettings, download: Callable[[Request, bool], Awaitable[Response]]) -> None:
        self._obey = settings.getbool("ROBOTSTXT_OBEY")
        # The product's name alone: the words after it must not match some other robot's group.
        self._agent = (settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]).partition("/")[0]
        self._download = download
        self._sites: dict[tuple[str, bool], _Site] = {}

    async def admit(self, request: Request, trusted: bool) -> float:
        """The delay that the site asks for. Raises `Failed` where the request is not welcome."""
        parts = urlparse_cached(request)
        rules = await self._rules(f"{parts.scheme}://{parts.netloc}", trusted) if self._obey else None
        if rules is None:
            return 0
        if not rules.can_fetch(request.url, self._agent):
            raise Failed(GapKind.ROBOTS, "robots.txt forbids this address")
        delay = rules.crawl_delay(self._agent) or 0
        if delay > LONGEST_CRAWL_DELAY:
            reason = f"robots.txt has a Crawl-delay of {delay:g} seconds, and we wait {LONGEST_CRAWL_DELAY} at the most"
            raise Failed(GapKind.ROBOTS, reason)
        return delay

    async def _rules(self, origin: str, trusted: bool) -> Protego | None:
        site = self._sites.get((origin, trusted)) or self._sites.setdefault((origin, trusted), _Site())
        async with site.loading:
            if time.monotonic() > site.expires:
                try:
                    site.rules, site.failure, site.expires = await self._load(origin, trusted), None, float("inf")
                except Failed as failure:
                    site.failure, site.expires = failure, time.monotonic() + _FAILURE_SECONDS
        if site.failure:
            raise site.failure.with_traceback(None)
        return site.rules

    async def _load(self, origin: str, trusted: bool) -> Protego | None:
        """A file that isn't there allows everything; one that can't be read just now allows nothing."""
        try:
            response = await self._download(Request(f"{origin}/robots.txt"), trusted)
        except Failed as failure:
            if failure.kind in (GapKind.UNREACHABLE, GapKind.TLS):
                raise
            return None
        if is_passing_fault(response):
            raise Failed(GapKind.UNREACHABLE, f"the site answered HTTP {response.status} when asked for robots.txt")
        return Protego.parse(decode(response.body[:_READ_BYTES])) if response.status == 200 else None
