"""Bringing a rendered page's whole list into view: scrolling, and working its buttons, tabs and filters."""

import re
from collections.abc import Iterable

from playwright.async_api import Error as BrowserError

from extraction import limits
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.browser.captures import View
from scraper.browser.controls import Control, heading_for, says_more, tabs_in, ways_onward
from scraper.browser.outline_controls import Choice, Look, look_at, option_key
from scraper.browser.tab import Tab
from scraper.browser.virtual_lists import unrolled
from scraper.http.failures import Failed

_WAYS_TRIED = 3  # dead buttons pressed before the list is taken to have ended
_VIEW_CHARACTERS = 5 * limits.PAGE_BYTES  # all views together, each with the site's menus
_SCROLL_STEP = 0.8  # of the visible height, so that no row falls between two windows
_DIGITS = re.compile(r"\d+")


class Explorer:
    """Collects `views`. `cut_short` says why there may be more."""

    def __init__(self, tab: Tab, most_presses: int) -> None:
        self.views: list[View] = []
        self.cut_short: Failed | None = None
        self._tab = tab
        self._most_presses = most_presses
        self._presses = 0
        self._home = ""
        self._has_paged = False  # so the page is no longer as it opened
        self._looked: tuple[str, Look] | None = None

    async def explore(self) -> None:
        try:
            await self._tab.settle()
            self._home = self._tab.page.url
            tabs, filters = await self._tabs(), (await self._look()).filters
            first_look = self._tab.lines
            await self._to_the_end("")
            first_views = list(self.views)
            if tabs:
                await self._through_tabs(tabs, first_views)
            if filters:
                self._has_paged |= self._tab.lines != first_look
                await self._through_filters(next(iter(filters.values())), first_views)
        except Failed as failure:
            self.cut_short = failure
        except (BrowserError, ValueError):
            self.cut_short = Failed(GapKind.UNREADABLE, message("browser.hung"))

    async def _through_tabs(self, tabs: list[Control], first_views: list[View]) -> None:
        if self._has_paged:
            await self._reopen()
        first_look, unproven = self._tab.lines, list[View]()
        for number, tab in enumerate(tabs):
            before = self._tab.lines
            if not await self._open(tab):
                continue
            if self._tab.lines != before:
                await self._to_the_end(heading_for(tab.label))
            elif self._tab.lines == first_look and (tab.is_chosen or number == 0):
                unproven = [view._replace(heading=heading_for(tab.label)) for view in first_views]
        # The tab that was open from the start changes nothing when pressed, but neither does a dead one.
        if self._tab.lines != first_look or any(view.heading for view in self.views):
            self.views[:0] = unproven

    async def _open(self, wanted: Control) -> bool:
        """A tab is found again by its label, since a press may have rebuilt the tab bar or left the page."""
        for is_retry in (False, True):
            if is_retry:
                await self._reopen()
            alike = [control for control in await self._tabs() if control.label == wanted.label]
            if alike:
                await self._act("press", next((each for each in alike if each.key == wanted.key), alike[0]).key)
                return True
        self.cut_short = Failed(GapKind.UNREAD, message("browser.tab_not_opened", label=wanted.label))
        return False

    async def _through_filters(self, choices: list[Choice], first_views: list[View]) -> None:
        """Try each choice of the first filter, and under it each choice of the filters that then still hide people."""
        kept, is_alive = len(self.views), False
        waiting: list[tuple[Choice, ...]] = [(choice,) for choice in choices]
        while waiting:
            path = waiting.pop(0)
            if (changed := await self._follow(path)) is None:
                continue
            is_alive |= changed
            done = {choice.menu for choice in path}
            if further := next((each for name, each in (await self._look()).filters.items() if name not in done), None):
                waiting[:0] = [(*path, choice) for choice in further]
            else:
                await self._to_the_end(heading_for(*(choice.label for choice in path)))
        if not is_alive:
            del self.views[kept:]  # a dead filter's first option is no heading for everyone
        elif not any(view.heading for view in self.views[:kept]):
            del self.views[: len(first_views)]  # the option that was chosen at first has been seen again

    async def _follow(self, path: tuple[Choice, ...]) -> bool | None:
        """Return whether the choices changed the page. None says that they show nothing to keep."""
        if self._has_paged or not option_key(await self._tab.read("html"), path[0]):
            await self._reopen()
        changed = was_chosen = False
        for choice in path:
            before, key = self._tab.lines, option_key(await self._tab.read("html"), choice)
            if not key:
                self.cut_short = Failed(GapKind.UNREAD, message("browser.option_not_chosen", label=choice.label))
                return None
            was_chosen = not await self._act("choose", key)
            if self._tab.lines == before and (not was_chosen or choice is path[-1]):
                await self._act("apply", key)
            changed |= self._tab.lines != before
        return changed if changed or was_chosen else None

    async def _reopen(self) -> None:
        await self._tab.reopen(self._home)
        self._has_paged = False

    async def _to_the_end(self, heading: str) -> None:
        """Where a step only adds to the page, as "Load more" does, its view takes the place of the one before."""
        seen, page_number = set(self._tab.lines), 1
        await self._keep_view(heading)
        while True:
            await self._scroll_through(heading, seen)
            before = self._tab.lines
            if not await self._turn(seen, page_number):
                return
            seen |= self._tab.lines
            await self._keep_view(heading, replace=_only_added(before, self._tab.lines))
            page_number += 1

    async def _turn(self, seen: set[str], page_number: int) -> bool:
        for control in ways_onward(await self._controls(), page_number)[:_WAYS_TRIED]:
            before = self._tab.lines
            await self._act("press", control.key)
            self._has_paged |= self._tab.lines != before
            if _shows_more(self._tab.lines, seen):
                return True
        return False

    async def _scroll_through(self, heading: str, seen: set[str]) -> None:
        """Jump to the end until nothing more comes. If rows go as others come, the jump has passed over some."""
        while True:
            before = self._tab.lines
            if not await self._scroll(None) or not _shows_more(self._tab.lines, seen):
                return None
            self._count_press()
            if not _only_added(before, self._tab.lines):
                return await self._sweep(seen)
            seen |= self._tab.lines
            await self._keep_view(heading, replace=True)

    async def _sweep(self, seen: set[str]) -> None:
        """Step through a list that scrolls virtually, and give the last view all its rows."""
        await self._scroll(0)
        windows = [await self._tab.read("html")]
        try:
            while True:
                before = self._tab.lines
                seen |= before
                if not await self._scroll(_SCROLL_STEP):
                    break
                if self._tab.lines != before:
                    windows.append(await self._tab.read("html"))
                    _check_size(windows)
                self._count_press()
        finally:
            whole = unrolled(windows)
            self.views[-1:] = [self.views[-1]._replace(html=html) for html in ([whole] if whole else windows)]
        await self._scroll(0)  # the next page or tab starts at the top

    async def _scroll(self, step: float | None) -> bool:
        """Scroll the page and its boxes on by a share of their height, with None to the end, or with 0 to the top."""
        if moved := await self._tab.read("scroll", step):
            await self._tab.settle()
        return bool(moved)

    async def _act(self, function: str, key: str) -> bool:
        self._count_press()
        return bool(await self._tab.act(function, key))

    def _count_press(self) -> None:
        self._presses += 1
        if self._presses > self._most_presses:
            raise Failed(GapKind.CAP, message("browser.too_many_presses", limit=self._most_presses))

    async def _keep_view(self, heading: str, replace: bool = False) -> None:
        html = await self._tab.read("html")
        view = View(self._tab.page.url, html, heading, frozenset(tab.key for tab in await self._tabs()))
        self.views[len(self.views) - replace :] = [view]
        _check_size(view.html for view in self.views)

    async def _look(self) -> Look:
        html = await self._tab.read("html")
        if not self._looked or self._looked[0] != html:
            self._looked = html, look_at(self._tab.page.url, html)
        return self._looked[1]

    async def _tabs(self) -> list[Control]:
        return tabs_in(await self._controls())

    async def _controls(self) -> list[Control]:
        look = await self._look()
        return [Control(**control) for control in await self._tab.read("controls", [look.tabs, look.onward])]


def _check_size(pages: Iterable[str]) -> None:
    if sum(map(len, pages)) > _VIEW_CHARACTERS:
        raise Failed(GapKind.LIMIT, message("browser.views_too_large", limit=_VIEW_CHARACTERS))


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
