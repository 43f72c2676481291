"""Bringing a rendered page's whole list into view: waiting, scrolling, and pressing its buttons and tabs."""

import asyncio
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as Tab

from extraction import limits
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.fetching.controls import Control, heading_for, says_more, tabs_in, ways_onward
from scraper.fetching.failures import Failed
from scraper.fetching.relay import Relay
from scraper.fetching.views import View, steady, tab_keys

# In seconds.
_POLL = 0.05
_QUIET = 0.25  # with no request and no change, the page is ready
_PATIENCE = 3.5  # with timers or text that never rest
_LOADING_PATIENCE = 15  # with a page that says it is loading, though the relay has nothing to do
_LONGEST_LOAD = 120  # a page with a hundred scripts takes fifty, at two requests a second
_LONGEST_SCRIPT = 30

_WAYS_TRIED = 3  # dead buttons pressed before the list is taken to have ended
_VIEW_CHARACTERS = 5 * limits.PAGE_BYTES  # all views together, each with the site's menus
_DIGITS = re.compile(r"\d+")


class Explorer:
    """Collects `views`. `cut_short` says why there may be more."""

    def __init__(self, relay: Relay, most_presses: int) -> None:
        self.views: list[View] = []
        self.cut_short: Failed | None = None
        self._relay = relay
        self._most_presses = most_presses
        self._presses = 0
        self._lines: frozenset[str] = frozenset()
        self._last_call = time.monotonic()
        self._stopped = False
        self._tab: Tab

    @property
    def is_stalled(self) -> bool:
        return time.monotonic() - self._last_call > _LONGEST_LOAD

    def stop(self) -> None:
        """Unlike a cancellation, this reaches the browser's thread on Windows, and lets the tab close."""
        self._stopped = True

    async def explore(self, tab: Tab) -> None:
        self._tab = tab
        try:
            await self._settle()
            await self._everything()
        except Failed as failure:
            self.cut_short = failure
        except (BrowserError, TimeoutError, ValueError):
            self.cut_short = Failed(GapKind.UNREADABLE, message("browser.hung"))

    async def _everything(self) -> None:
        address = self._tab.url
        tabs = await self._tabs()
        await self._to_the_end("")
        if tabs and len(self.views) > 1:
            await self._reopen(address)
        first_look, first_views, unproven = self._lines, list(self.views), list[View]()
        for number, tab in enumerate(tabs):
            before = self._lines
            if not await self._open(tab, address):
                continue
            if self._lines != before:
                await self._to_the_end(heading_for(tab))
            elif self._lines == first_look and (tab.is_chosen or number == 0):
                unproven = [view._replace(heading=heading_for(tab)) for view in first_views]
        # The tab that was open from the start changes nothing when pressed, but neither does a dead one.
        if self._lines != first_look or any(view.heading for view in self.views):
            self.views[:0] = unproven

    async def _open(self, wanted: Control, address: str) -> bool:
        """A tab is found again by its label, since a press may have rebuilt the tab bar or left the page."""
        for is_retry in (False, True):
            if is_retry:
                await self._reopen(address)
            alike = [control for control in await self._tabs() if control.label == wanted.label]
            if alike:
                await self._press(next((control for control in alike if control.key == wanted.key), alike[0]))
                return True
        self.cut_short = Failed(GapKind.UNREAD, message("browser.tab_not_opened", label=wanted.label))
        return False

    async def _reopen(self, address: str) -> None:
        await self._tab.goto("about:blank")
        await self._tab.goto(address, wait_until="commit")
        await self._settle()

    async def _to_the_end(self, heading: str) -> None:
        """Where a step only adds to the page, as "Load more" does, its view takes the place of the one before."""
        seen, page_number = set(self._lines), 1
        await self._keep_view(heading)
        while True:
            before = self._lines
            if not await self._step(seen, page_number):
                return
            seen |= self._lines
            await self._keep_view(heading, replace=_only_added(before, self._lines))
            page_number += 1

    async def _step(self, seen: set[str], page_number: int) -> bool:
        for control in ways_onward(await self._controls(), page_number)[:_WAYS_TRIED]:
            await self._press(control)
            if _shows_more(self._lines, seen):
                return True
        if not await self._read("scroll"):
            return False
        self._count_press()
        await self._settle()
        return _shows_more(self._lines, seen)

    async def _press(self, control: Control) -> None:
        self._count_press()
        self._relay.pressing = True
        with suppress(BrowserError):  # the press took the document away
            await self._call("press", control.key)
        await self._settle()
        self._relay.pressing = False

    def _count_press(self) -> None:
        self._presses += 1
        if self._presses > self._most_presses:
            raise Failed(GapKind.CAP, message("browser.too_many_presses", limit=self._most_presses))

    async def _settle(self) -> None:
        began = changed = now = time.monotonic()
        calm, text = 0.0, None
        while True:
            await asyncio.sleep(_POLL)
            glance = await self._glance()
            before, now = now, time.monotonic()
            if (latest := steady(glance["text"])) != text or glance["loading"]:
                text, changed = latest, now
                self._lines = frozenset(filter(None, map(str.strip, latest.splitlines())))
            if self._relay.idle_seconds() >= _QUIET:
                calm += min(now - before, _QUIET)  # time in which the machine was too busy to look doesn't count
                is_still = now - changed >= _QUIET and not glance["waiting"]
                if calm >= _LOADING_PATIENCE or (not glance["loading"] and (is_still or calm >= _PATIENCE)):
                    return
            if now - began > _LONGEST_LOAD:
                self.cut_short = Failed(GapKind.UNREACHABLE, message("browser.still_loading", seconds=_LONGEST_LOAD))
                return

    async def _glance(self) -> Any:
        try:
            return await self._call("glance")
        except BrowserError:
            if self._tab.is_closed():
                raise
            return {"text": "", "loading": True, "waiting": True}  # between two documents

    async def _keep_view(self, heading: str, replace: bool = False) -> None:
        html = await self._read("html")
        view = View(self._tab.url, html, heading, frozenset(tab.key for tab in await self._tabs(html)))
        self.views[len(self.views) - replace :] = [view]
        if sum(len(view.html) for view in self.views) > _VIEW_CHARACTERS:
            raise Failed(GapKind.LIMIT, message("browser.views_too_large", limit=_VIEW_CHARACTERS))

    async def _tabs(self, html: str | None = None) -> list[Control]:
        return tabs_in(await self._controls(tab_keys(self._tab.url, html or await self._read("html"))))

    async def _controls(self, tabs: Sequence[str] = ()) -> list[Control]:
        return [Control(**control) for control in await self._read("controls", list(tabs))]

    async def _read(self, function: str, argument: object = None) -> Any:
        """A page may move on to another document at any moment."""
        try:
            return await self._call(function, argument)
        except BrowserError:
            await self._settle()
            return await self._call(function, argument)

    async def _call(self, function: str, argument: object = None) -> Any:
        if self._stopped:
            raise Failed(GapKind.UNREAD, message("browser.stopped"))
        self._last_call = time.monotonic()
        async with asyncio.timeout(_LONGEST_SCRIPT):
            return await self._tab.evaluate(f"argument => facultyScraper.{function}(argument)", argument)


def _shows_more(lines: frozenset[str], seen: set[str]) -> bool:
    """A pager that counts on past the last page changes one line, and only in its digits."""
    new = lines - seen
    return len(new) > 1 or bool(_shapes(new) - _shapes(seen))


def _only_added(before: frozenset[str], after: frozenset[str]) -> bool:
    """The button itself may go at the end, and a count such as "20 of 60" changes."""
    gone = [line for line in before - after if not says_more(line)]
    return len(gone) <= 1 and _shapes(gone) <= _shapes(after)


def _shapes(lines: Iterable[str]) -> set[str]:
    return {_DIGITS.sub("", line) for line in lines}
