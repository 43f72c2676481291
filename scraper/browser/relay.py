"""Fetching what the browser asks for. The browser has no network, so its requests are guarded and paced like ours."""

import asyncio
import json
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from playwright.async_api import Error as BrowserError
from playwright.async_api import Request as BrowserRequest
from playwright.async_api import Route
from scrapy import Request
from scrapy.http import Response
from scrapy.utils.datatypes import LocalCache
from w3lib.url import canonicalize_url

from extraction.discovery.scope import same_site
from extraction.document.decode import decode_page
from extraction.gaps import GapKind
from extraction.messages import message
from extraction.records import Page
from scraper.http.failures import Failed
from scraper.http.requests import request_for
from scraper.http.responses import page_of

_DATA = ("document", "xhr", "fetch")
_CODE = ("script", "stylesheet")  # styles decide which pager or panel is visible
_MOST_REQUESTS = 2000
_OTHER_SITE_SECONDS = 15  # a font or statistics host may be out of reach, and the list need not wait for it
# The client sends its own name and the cookies that servers set. One that a script sets may be a challenge's answer.
_UNSENT = ("user-agent", "cookie", "host", "accept-encoding", "accept-language", "content-length", "sec-", "proxy-")
_UNPASSED = (b"content-encoding", b"content-length", b"transfer-encoding", b"content-security-policy", b"location")
_CACHED_SCRIPTS = 200
_VARYING = re.compile(r"\?.*|(?<=/)\d+(?=[/.]\D|$|\?)")  # the query, and an id in the path

Send = Callable[[Request, bool], Awaitable[Response]]  # takes a request, and whether it may reach private IPs


class RelayCache:
    """What renderings share: fetched scripts and styles, and the URLs that never answer."""

    def __init__(self) -> None:
        self.code = LocalCache[tuple[str, bool], Response](_CACHED_SCRIPTS)
        self.silent: set[str] = set()


class Relay:
    """Serves one rendering. Create it in the crawl's event loop; on Windows the browser calls it from another."""

    def __init__(self, send: Send, page: Response, trusted: bool, cache: RelayCache) -> None:
        self.failures: list[Failed] = []
        self.pressing = False
        self._send = send
        self._page = self._arrived = page
        self._trusted = trusted
        self._code, self._silent = cache.code, cache.silent
        self._loop = asyncio.get_running_loop()
        self._count = 0
        self._open: set[asyncio.Future[Response]] = set()
        self._last_answer = 0.0

    def idle_seconds(self) -> float:
        return 0 if self._open else time.monotonic() - self._last_answer

    def cancel(self) -> None:
        for fetching in self._open:
            fetching.cancel()

    async def serve(self, route: Route) -> None:
        with suppress(BrowserError):  # the page has closed or moved on
            response = await self._response(route.request) if route.request.resource_type in _DATA + _CODE else None
            if response is None:
                await route.abort("aborted")  # any other code replaces the document with an error page
            elif route.request.resource_type == "document" and _has_moved(route.request, response):
                # A real redirect would bypass the route, and the page's links need its true URL.
                self._arrived = response
                onward = f"<script>location.replace({json.dumps(response.url.replace('<', '%3C'))})</script>"
                await route.fulfill(content_type="text/html", body=onward)
            else:
                headers, body = _passed_on(response, route.request.resource_type)
                await route.fulfill(status=response.status, headers=headers, body=body)

    async def _response(self, asked: BrowserRequest) -> Response | None:
        if asked.method == "GET" and asked.resource_type == "document":
            for page in (self._page, self._arrived):
                if not _has_moved(asked, page):
                    return page
        fetching = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._fetch(asked), self._loop))
        self._open.add(fetching)
        try:
            await asyncio.wait([fetching])
            return None if fetching.cancelled() else fetching.result()
        except Failed as failure:
            self._note(asked, failure)
        finally:
            self._open.discard(fetching)
            self._last_answer = time.monotonic()
        return None

    async def _fetch(self, asked: BrowserRequest) -> Response:
        key = (asked.url, self._trusted)
        if asked.resource_type in _CODE and key in self._code:
            return self._code[key]
        self._count += 1
        if self._count > _MOST_REQUESTS:
            raise Failed(GapKind.LIMIT, message("browser.too_many_requests", limit=_MOST_REQUESTS))
        response = await self._download(asked)
        if asked.resource_type == "document":
            page_of(response, asked.url)  # a challenge never gets to run
        elif response.status >= 400 or response.status == 202:
            self._note_refusal(asked, response)
        elif asked.resource_type in _CODE:
            self._code[key] = response
        return response

    async def _download(self, asked: BrowserRequest) -> Response:
        """Return the response.

        Skip URLs like one that timed out, but never a document, which may be the list's next page.
        """
        timeout, like = Failed(GapKind.UNREACHABLE, message("fetch.timeout")), _VARYING.sub("", asked.url)
        if like in self._silent and asked.resource_type != "document":
            raise timeout
        try:
            async with asyncio.timeout(None if same_site(asked.url, self._page.url) else _OTHER_SITE_SECONDS):
                return await self._send(_request(asked), self._trusted)
        except (TimeoutError, Failed) as error:
            if isinstance(error, Failed) and timeout.reason not in (error.reason, error.reason.params.get("cause")):
                raise
        self._silent.add(like)
        raise timeout

    def _note_refusal(self, asked: BrowserRequest, response: Response) -> None:
        try:
            page_of(response, asked.url)
        except Failed as failure:
            self._note(asked, failure)

    def _note(self, asked: BrowserRequest, failure: Failed) -> None:
        """Record a failed request for data.

        Dead counters and login checks are common, so they count only after a press.
        """
        is_common = failure.kind in (GapKind.DEAD_LINK, GapKind.BLOCKED, GapKind.UNREADABLE)
        is_data = asked.resource_type in _DATA and same_site(asked.url, self._page.url)
        if is_data and (self.pressing or not is_common):
            reason = message("browser.data_failed", url=asked.url[:200], cause=failure.reason)
            self.failures.append(Failed(failure.kind, reason))


def _has_moved(asked: BrowserRequest, response: Response) -> bool:
    return canonicalize_url(asked.url) != canonicalize_url(response.url)


def _request(asked: BrowserRequest) -> Request:
    if asked.method not in ("GET", "POST"):
        raise Failed(GapKind.UNREADABLE, message("browser.method_not_sent", method=asked.method))
    headers = {name: value for name, value in asked.headers.items() if not name.lower().startswith(_UNSENT)}
    return request_for(asked.url).replace(method=asked.method, headers=headers, body=asked.post_data_buffer or b"")


def _passed_on(response: Response, kind: str) -> tuple[dict[str, str], bytes]:
    kept = {name: values for name, values in response.headers.items() if name.lower() not in _UNPASSED}
    headers = {name.decode("latin-1").lower(): b"\n".join(values).decode("latin-1") for name, values in kept.items()}
    if kind != "document":
        return headers, response.body
    # The browser gets the same text as our reader. A GBK page stays GBK, since its scripts and queries are too.
    text, found = decode_page(Page(url=response.url, body=response.body, headers=headers))
    encoding = "gb18030" if found in ("gbk", "gb18030") else "utf-8"
    return headers | {"content-type": f"text/html; charset={encoding}"}, text.encode(encoding, "replace")
