"""Rendering pages that need their scripts, in a browser that is already installed."""

import asyncio
import time
from contextlib import suppress
from importlib.resources import files
from urllib.parse import urlsplit

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as BrowserPage
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright.page import PageMethod

from extraction import limits
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.records import Page
from scraper.browser.captures import combined
from scraper.browser.explorer import Explorer
from scraper.browser.relay import Relay, RelayCache, Send
from scraper.browser.tab import Hung, Tab
from scraper.http.failures import Failed
from scraper.transport.browser_handler import LateBrowserHandler

_OPEN_TABS = 4
_CLOSING_SECONDS = 20
_ARGUMENTS = [
    # No name or address resolves, so what escapes the relay (a WebSocket, a pop-up, a prefetch) reaches nothing.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
]

_Template = tuple[str, int]  # a host and a depth of path, which the pages of one template share


class Renderer:
    def __init__(self, crawler: Crawler, send: Send, program: str | None) -> None:
        self._send = send
        self._program = program
        self._user_agent = crawler.settings["USER_AGENT"]
        self._most_presses = crawler.settings.getint("FACULTY_MAX_PRESSES")
        self._script = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
        self._handler = LateBrowserHandler(crawler)
        self._launching = asyncio.ensure_future(self._launch())
        self._tabs = asyncio.Semaphore(_OPEN_TABS)
        self._visits: set[asyncio.Task[None]] = set()
        self._cache = RelayCache()
        self._hanging: dict[_Template, Failed] = {}
        self._last_success: dict[_Template, float] = {}

    async def render(self, response: Response, fragment: str, trusted: bool) -> tuple[Page, list[Gap]]:
        """Return the page, and a gap for each reason why it may have more. Raise `Failed` if it showed nothing."""
        if not await asyncio.shield(self._launching):
            why = message("browser.did_not_start", program=self._program or "")
            raise Failed(GapKind.NEEDS_BROWSER, message("browser.needed", why=why))
        relay, template = Relay(self._send, response, trusted, self._cache), _template_of(response.url)
        async with self._tabs:
            if hung := self._hanging.get(template):
                raise Failed(hung.kind, message("browser.hung_before", cause=hung.reason))
            tab, began = Tab(relay), time.monotonic()
            explorer = Explorer(tab, self._most_presses)
            await self._visit(self._request(f"{response.url}#{fragment}".rstrip("#"), relay, tab, explorer), tab)
            if not tab.hung:
                self._last_success[template] = time.monotonic()
            elif self._last_success.get(template, began) <= began:  # no similar page has worked meanwhile
                self._hanging[template] = tab.hung
        cut_short = tab.hung or explorer.cut_short
        if not explorer.captures:
            raise cut_short or Failed(GapKind.UNREADABLE, message("browser.not_opened"))
        body = combined(explorer.captures).encode()
        if len(body) > limits.PAGE_BYTES:
            raise Failed(GapKind.LIMIT, message("browser.too_large", limit=limits.PAGE_BYTES))
        url = explorer.captures[0].url
        page = Page(url=url, body=body, headers={"content-type": "text/html; charset=utf-8"}, rendered=True)
        causes = {failure.kind: failure.reason for failure in (*relay.failures, cut_short) if failure}
        return page, [Gap(kind=kind, url=url, reason=reason) for kind, reason in causes.items()]

    async def close(self) -> None:
        with suppress(BrowserError, TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._launching
                if self._visits:
                    await asyncio.wait(self._visits, timeout=_CLOSING_SECONDS / 4)
                await self._handler.close()

    async def _visit(self, request: Request, tab: Tab) -> None:
        """Run the request, and give up if the tab stalls. Some of the browser's steps have no time limit."""
        visit = asyncio.ensure_future(self._download(request))
        self._visits.add(visit)
        visit.add_done_callback(self._visits.discard)
        try:
            while not visit.done() and not tab.is_stalled:
                await asyncio.wait([visit], timeout=1)
        finally:
            tab.stop()
        if not visit.done():
            tab.hung = Hung(GapKind.UNREADABLE, message("browser.no_answer"))

    async def _download(self, request: Request) -> None:
        with suppress(BrowserError):  # what was seen before a crash is kept
            await self._handler.download_request(request)

    async def _launch(self) -> bool:
        """Start the browser, and return whether that worked."""
        options = {"executable_path": self._program, "args": _ARGUMENTS, "headless": True, "handle_sigint": False}
        # The sandbox doesn't work as root or in most containers.
        return await self._handler.launch(options | {"chromium_sandbox": each} for each in (True, False))

    def _request(self, url: str, relay: Relay, tab: Tab, explorer: Explorer) -> Request:
        async def prepare(page: BrowserPage, _: Request) -> None:
            tab.page = page
            await page.route("**", relay.serve)
            await page.add_init_script(self._script)
            page.on("popup", lambda popup: popup.close())

        async def explore(page: BrowserPage) -> None:
            try:
                await explorer.explore()
            finally:
                relay.cancel()
                # This stops the page's scripts, and leaves the handler nothing to wait for. A hung page can't leave.
                await (page.close() if tab.hung else page.goto("about:blank"))

        context = {"user_agent": self._user_agent, "service_workers": "block", "accept_downloads": False}
        meta = {
            "playwright": True,
            "playwright_context_kwargs": context,
            "playwright_page_init_callback": prepare,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(explore)],
        }
        return Request(url, meta=meta)


def _template_of(url: str) -> _Template:
    parts = urlsplit(url)
    return parts.netloc, parts.path.rstrip("/").count("/")
