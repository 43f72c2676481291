"""One page in the browser: calling `page.js` on it, and waiting until it is idle."""

import asyncio
import time
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as BrowserPage

from extraction.gaps import GapKind
from extraction.messages import message
from scraper.browser.captures import without_times
from scraper.browser.relay import Relay
from scraper.http.failures import Failed

# In seconds.
_POLL = 0.05
_QUIET = 0.25  # with no request and no change, the page is ready
_PATIENCE = 3.5  # with timers or text that never stop
_LOADING_PATIENCE = 15  # with a page that says it is loading, though the relay has nothing to do
LONGEST_LOAD = 120  # a page with a hundred scripts takes fifty, at two requests a second
LONGEST_SCRIPT = 30


class Hung(Failed):
    """The page used up its whole time limit. Similar pages of the site probably would too."""


class Tab:
    """`lines` is the text that was visible when the page was last idle. `hung` says why a wait took too long."""

    def __init__(self, relay: Relay) -> None:
        self.lines: frozenset[str] = frozenset()
        self.hung: Hung | None = None
        self.page: BrowserPage
        self._relay = relay
        self._last_call = time.monotonic()
        self._stopped = False

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self._last_call > LONGEST_LOAD

    def stop(self) -> None:
        """Stop at the next call.

        Unlike a cancellation, this reaches the browser's thread on Windows, so the tab can close.
        """
        self._stopped = True

    async def reopen(self, url: str) -> None:
        await self.page.goto("about:blank")
        await self.page.goto(url, wait_until="commit")
        await self.wait_until_idle()

    async def act(self, function: str, key: str) -> Any:
        """Call a function of `page.js` on a control, wait until the page is idle, and return the function's result."""
        self._relay.pressing = True
        try:
            result = await self._call(function, key)
        except BrowserError:  # the press loaded another document
            result = True
        await self.wait_until_idle()
        self._relay.pressing = False
        return result

    async def wait_until_idle(self) -> None:
        began = changed = now = time.monotonic()
        calm, text = 0.0, None
        while True:
            await asyncio.sleep(_POLL)
            glance = await self._glance()
            before, now = now, time.monotonic()
            if (latest := without_times(glance["text"])) != text or glance["loading"]:
                text, changed = latest, now
                self.lines = frozenset(filter(None, map(str.strip, latest.splitlines())))
            if self._relay.idle_seconds() >= _QUIET:
                calm += min(now - before, _QUIET)  # time in which the machine was too busy to look doesn't count
                is_still = now - changed >= _QUIET and not glance["waiting"]
                if calm >= _LOADING_PATIENCE or (not glance["loading"] and (is_still or calm >= _PATIENCE)):
                    return
            if now - began > LONGEST_LOAD:
                self.hung = Hung(GapKind.UNREACHABLE, message("browser.still_loading", seconds=LONGEST_LOAD))
                return

    async def read(self, function: str, argument: object = None) -> Any:
        """Return the result of a function of `page.js`.

        Try twice, since the page may load another document at any time.
        """
        try:
            return await self._call(function, argument)
        except BrowserError:
            await self.wait_until_idle()
            return await self._call(function, argument)

    async def _glance(self) -> Any:
        try:
            return await self._call("glance")
        except BrowserError:
            if self.page.is_closed():
                raise
            return {"text": "", "loading": True, "waiting": True}  # between two documents

    async def _call(self, function: str, argument: object = None) -> Any:
        if self._stopped:
            raise Failed(GapKind.UNREAD, message("browser.stopped"))
        self._last_call = time.monotonic()
        try:
            async with asyncio.timeout(LONGEST_SCRIPT):
                return await self.page.evaluate(f"argument => facultyScraper.{function}(argument)", argument)
        except TimeoutError:
            self.hung = Hung(GapKind.UNREADABLE, message("browser.hung"))
            raise self.hung from None
