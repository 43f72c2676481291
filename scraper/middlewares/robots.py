"""Obeying each site's robots.txt, as RFC 9309 describes."""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from extraction.document.decode import decode
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.http.failures import Failed
from scraper.http.fetch_state import FETCH_STATE, state_of
from scraper.http.requests import CRAWL_DELAY, DONT_REFRESH
from scraper.http.responses import is_challenge, is_server_fault
from scraper.transport.errors import failure_of

LONGEST_CRAWL_DELAY = 60  # seconds; at this pace one department already takes two hours
_READ_BYTES = 512_000  # as much as the RFC asks a crawler to read
_FAILURE_SECONDS = 30  # a dead host's other pages fail at once, and later it gets another chance


@dataclass(slots=True)
class _Site:
    loading: asyncio.Lock = field(default_factory=asyncio.Lock)
    rules: RobotParser | None = None
    failure: Failed | None = None
    expires: float = float("-inf")
    failed_briefly: bool = False  # it failed on one short try, so a normal request tries again


class Robots(RobotsTxtMiddleware):
    """Scrapy's own ignores Crawl-delay, and allows everything while robots.txt is loading or can't be read."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Use only the product's name, since the words after it might match another robot's group.
        self._agent = (crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"]).partition("/")[0]
        self._parser_class = load_object(crawler.settings["ROBOTSTXT_PARSER"])
        self._sites: dict[tuple[str, bool], _Site] = defaultdict(_Site)

    def process_request_2(self, rp: RobotParser | None, request: Request) -> None:
        if rp and not rp.allowed(request.url, self._agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise Failed(GapKind.ROBOTS, message("fetch.robots_forbids"))
        delay = (rp.crawl_delay(self._agent) if rp else None) or 0
        if delay > LONGEST_CRAWL_DELAY:
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise Failed(GapKind.ROBOTS, message("fetch.robots_delay", asked=delay, limit=LONGEST_CRAWL_DELAY))
        request.meta[CRAWL_DELAY] = delay

    async def robot_parser(self, request: Request) -> RobotParser | None:
        """Return the site's rules, or None if it has none. Raise `Failed` if they can't be read now."""
        parts = urlparse_cached(request)
        origin = f"{parts.scheme}://{parts.netloc}"
        state = state_of(request)
        site = self._sites[origin, bool(state.trusted)]  # the file may redirect to a private IP
        async with site.loading:
            if time.monotonic() > site.expires or (site.failure and site.failed_briefly and not state.is_brief):
                try:
                    site.rules, site.failure, site.expires = await self._load(origin, request), None, float("inf")
                except Failed as failure:
                    site.failure, site.expires = failure, time.monotonic() + _FAILURE_SECONDS
                    site.failed_briefly = state.is_brief
        if site.failure:
            raise site.failure.with_traceback(None)
        return site.rules

    async def _load(self, origin: str, request: Request) -> RobotParser | None:
        response = await self._download(f"{origin}/robots.txt", request)
        if response is None:
            return None
        self.crawler.stats.inc_value("robotstxt/response_count")
        self.crawler.stats.inc_value(f"robotstxt/response_status_count/{response.status}")
        if is_server_fault(response) and is_challenge(response):
            raise Failed(GapKind.BLOCKED, message("fetch.challenge", status=response.status))
        if is_server_fault(response):
            raise Failed(GapKind.UNREACHABLE, message("fetch.robots_fault", status=response.status))
        text = decode(response.body[:_READ_BYTES]) if 200 <= response.status < 300 else ""
        rules: RobotParser = build_from_crawler(self._parser_class, self.crawler, text.encode())
        await self.crawler.signals.send_catch_log_async(signals.robots_parsed, robotparser=rules, request=request)
        return rules

    async def _download(self, url: str, request: Request) -> Response | None:
        state = state_of(request)
        meta = {
            "dont_obey_robotstxt": True,
            DONT_REFRESH: True,
            FETCH_STATE: state,
            **state.limits(self.crawler.settings),
        }
        self.crawler.stats.inc_value("robotstxt/request_count")
        try:
            return await self.crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
        except Exception as error:
            if not isinstance(error, IgnoreRequest):
                self.crawler.stats.inc_value(f"robotstxt/exception_count/{type(error)}")
            failure = error if isinstance(error, Failed) else failure_of(error, self.crawler.settings, state.proxied)
            if failure.kind in (GapKind.UNREACHABLE, GapKind.TLS):
                raise failure from None
            return None
