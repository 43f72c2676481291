"""Requests through Scrapy's downloader. Every hop passes the guard and robots.txt, and waits for its turn."""

import asyncio
from collections.abc import Awaitable, Callable
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from extraction.document.urls import web_url
from extraction.gaps import GapKind
from scraper.fetching.failures import Failed, NoAnswer, failure_of
from scraper.fetching.guard import Guard
from scraper.fetching.pace import Pace
from scraper.fetching.responses import forward_of, header, is_passing_fault, redirect_of
from scraper.fetching.robots import Robots

_FIRST_BACK_OFF = 0.5  # seconds, doubled for each retry
_LONGEST_RETRY_AFTER = 60  # seconds; a site that asks for more is not retried in this run

Hop = Callable[[Request, bool], Awaitable[Response]]


class Client:
    """Its methods raise `Failed`. `trusted` says that the run may reach private addresses."""

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self.guard = Guard(settings)
        self._crawler = crawler
        self._pace = Pace(settings)
        self._robots = Robots(settings, lambda request, trusted: self._follow(request, trusted, self._guarded))
        self._retries = settings.getint("RETRY_TIMES") if settings.getbool("RETRY_ENABLED") else 0
        self._redirects = settings.getint("REDIRECT_MAX_TIMES")
        self._size_limit = settings.getint("DOWNLOAD_MAXSIZE")

    async def get(self, url: str, trusted: bool) -> Response:
        """The response at the end of the redirects, those that pages make included."""
        return await self._follow(request_for(url), trusted, self._admitted, through_pages=True)

    async def send(self, request: Request, trusted: bool) -> Response:
        return await self._follow(request, trusted, self._admitted)

    async def _follow(self, request: Request, trusted: bool, hop: Hop, through_pages: bool = False) -> Response:
        for _ in range(self._redirects + 1):
            response = await hop(request, trusted)
            target = redirect_of(response) or (forward_of(response) if through_pages else None)
            if target is None:
                return response
            onward = request_for(target, response.url)
            keeps_body = response.status in (307, 308) and request.body
            request = request.replace(url=onward.url) if keeps_body else onward
        raise Failed(GapKind.DEAD_LINK, f"the address redirects more than {self._redirects} times")

    async def _admitted(self, request: Request, trusted: bool) -> Response:
        parts = urlparse_cached(request)
        await self.guard.check(parts.scheme, parts.hostname or "", trusted)
        self._pace.slow_down(parts.hostname or "", await self._robots.admit(request, trusted))
        return await self._retried(request)

    async def _guarded(self, request: Request, trusted: bool) -> Response:
        parts = urlparse_cached(request)
        await self.guard.check(parts.scheme, parts.hostname or "", trusted)
        return await self._retried(request)

    async def _retried(self, request: Request) -> Response:
        for retry in range(self._retries):
            try:
                response = await self._download(request)
                if not is_passing_fault(response) or (asked := _retry_after(response)) > _LONGEST_RETRY_AFTER:
                    return response
                self._pace.rest(urlparse_cached(request).hostname or "", asked)
            except NoAnswer as failure:
                if failure.kind is GapKind.TLS:
                    raise
            await asyncio.sleep(_FIRST_BACK_OFF * 2**retry)
        return await self._download(request)

    async def _download(self, request: Request) -> Response:
        parts = urlparse_cached(request)
        host = parts.hostname or ""
        proxied = self.guard.is_proxied(parts.scheme, host)
        # Saying "no proxy" spares Scrapy a search of the environment for each request.
        meta = {"cookiejar": host} if proxied else {"cookiejar": host, "proxy": None}
        async with self._pace.turn(host):
            try:
                return await self._crawler.engine.download_async(request.replace(meta=meta))
            except Exception as error:
                raise failure_of(error, self._size_limit, proxied) from error


def request_for(link: str, base: str = "") -> Request:
    """The guard judges the host of the request, as Scrapy has normalised it, and never that of the link."""
    try:
        request = Request(web_url(link, base) or "")
        if urlsplit(request.url).hostname:
            return request
    except ValueError:
        pass
    raise Failed(GapKind.DEAD_LINK, "the link leads to something other than an http or https address")


def _retry_after(response: Response) -> int:
    seconds = header(response, "retry-after").strip()[:9]
    return int(seconds) if seconds.isdecimal() else 0
