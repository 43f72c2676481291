"""Making a rendered page show its whole list, by scrolling and by using its buttons, tabs and filters."""

import re
from collections.abc import Iterable

from playwright.async_api import Error as BrowserError

from extraction import limits
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.browser.captures import Capture
from scraper.browser.controls import Control, heading_for, says_more, tabs_in, ways_onward
from scraper.browser.outline_controls import Choice, OutlineControls, option_key, outline_controls
from scraper.browser.tab import Tab
from scraper.browser.virtual_lists import joined_windows
from scraper.http.failures import Failed

_WAYS_TRIED = 3  # after so many dead buttons, the list has ended
_CAPTURE_CHARACTERS = 5 * limits.PAGE_BYTES  # all captures together, each with the site's menus
_SCROLL_STEP = 0.8  # of the visible height, so that no row falls between two windows
_DIGITS = re.compile(r"\d+")


class Explorer:
    """Collects the page's `captures`. `cut_short` says why it stopped early."""

    def __init__(self, tab: Tab, most_presses: int) -> None:
        self.captures: list[Capture] = []
        self.cut_short: Failed | None = None
        self._tab = tab
        self._most_presses = most_presses
        self._presses = 0
        self._home = ""
        self._has_paged = False  # so the page is no longer as it opened
        self._last_controls: tuple[str, OutlineControls] | None = None

    async def explore(self) -> None:
        try:
            await self._tab.wait_until_idle()
            self._home = self._tab.page.url
            tabs, filters = await self._tabs(), (await self._outline_controls()).filters
            first_lines = self._tab.lines
            await self._to_the_end("")
            first_captures = list(self.captures)
            if tabs:
                await self._through_tabs(tabs, first_captures)
            if filters:
                self._has_paged |= self._tab.lines != first_lines
                await self._through_filters(next(iter(filters.values())), first_captures)
        except Failed as failure:
            self.cut_short = failure
        except (BrowserError, ValueError):
            self.cut_short = Failed(GapKind.UNREADABLE, message("browser.hung"))

    async def _through_tabs(self, tabs: list[Control], first_captures: list[Capture]) -> None:
        if self._has_paged:
            await self._reopen()
        first_lines, unproven = self._tab.lines, list[Capture]()
        for number, tab in enumerate(tabs):
            before = self._tab.lines
            if not await self._open(tab):
                continue
            if self._tab.lines != before:
                await self._to_the_end(heading_for(tab.label))
            elif self._tab.lines == first_lines and (tab.is_chosen or number == 0):
                unproven = [capture._replace(heading=heading_for(tab.label)) for capture in first_captures]
        # The tab that was open from the start changes nothing when pressed, but neither does a dead one.
        if self._tab.lines != first_lines or any(capture.heading for capture in self.captures):
            self.captures[:0] = unproven

    async def _open(self, wanted: Control) -> bool:
        """Press the tab, and return whether it was found.

        Find it by its label, since a press may have rebuilt the page.
        """
        for is_retry in (False, True):
            if is_retry:
                await self._reopen()
            alike = [control for control in await self._tabs() if control.label == wanted.label]
            if alike:
                await self._act("press", next((each for each in alike if each.key == wanted.key), alike[0]).key)
                return True
        self.cut_short = Failed(GapKind.UNREAD, message("browser.tab_not_opened", label=wanted.label))
        return False

    async def _through_filters(self, choices: list[Choice], first_captures: list[Capture]) -> None:
        """Try each choice of the first filter. Under each, try the choices of the filters that still hide people."""
        kept, is_alive = len(self.captures), False
        waiting: list[tuple[Choice, ...]] = [(choice,) for choice in choices]
        while waiting:
            path = waiting.pop(0)
            if (changed := await self._follow(path)) is None:
                continue
            is_alive |= changed
            done = {choice.menu for choice in path}
            filters = (await self._outline_controls()).filters
            if further := next((each for name, each in filters.items() if name not in done), None):
                waiting[:0] = [(*path, choice) for choice in further]
            else:
                await self._to_the_end(heading_for(*(choice.label for choice in path)))
        if not is_alive:
            del self.captures[kept:]  # the filter does nothing, so its options are not headings
        elif not any(capture.heading for capture in self.captures[:kept]):
            del self.captures[: len(first_captures)]  # the option that was chosen at first has been seen again

    async def _follow(self, path: tuple[Choice, ...]) -> bool | None:
        """Make the choices, and return whether they changed the page. Return None if they show nothing to keep."""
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
        """Capture every page of the list.

        A step that only adds rows, as "Load more" does, replaces the last capture.
        """
        seen, page_number = set(self._tab.lines), 1
        await self._keep_capture(heading)
        while True:
            await self._scroll_through(heading, seen)
            before = self._tab.lines
            if not await self._turn(seen, page_number):
                return
            seen |= self._tab.lines
            await self._keep_capture(heading, replace=_only_added(before, self._tab.lines))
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
        """Jump to the end until nothing more loads. If old rows disappear, go back and scroll step by step."""
        while True:
            before = self._tab.lines
            if not await self._scroll(None) or not _shows_more(self._tab.lines, seen):
                return None
            self._count_press()
            if not _only_added(before, self._tab.lines):
                return await self._sweep(seen)
            seen |= self._tab.lines
            await self._keep_capture(heading, replace=True)

    async def _sweep(self, seen: set[str]) -> None:
        """Step through a list that scrolls virtually, and give the last capture all its rows."""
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
            whole = joined_windows(windows)
            self.captures[-1:] = [self.captures[-1]._replace(html=html) for html in ([whole] if whole else windows)]
        await self._scroll(0)  # the next page or tab starts at the top

    async def _scroll(self, step: float | None) -> bool:
        """Scroll the page and its boxes by a share of their height. None scrolls to the end, and 0 to the top."""
        if moved := await self._tab.read("scroll", step):
            await self._tab.wait_until_idle()
        return bool(moved)

    async def _act(self, function: str, key: str) -> bool:
        self._count_press()
        return bool(await self._tab.act(function, key))

    def _count_press(self) -> None:
        self._presses += 1
        if self._presses > self._most_presses:
            raise Failed(GapKind.CAP, message("browser.too_many_presses", limit=self._most_presses))

    async def _keep_capture(self, heading: str, replace: bool = False) -> None:
        html = await self._tab.read("html")
        capture = Capture(self._tab.page.url, html, heading, frozenset(tab.key for tab in await self._tabs()))
        self.captures[len(self.captures) - replace :] = [capture]
        _check_size(capture.html for capture in self.captures)

    async def _outline_controls(self) -> OutlineControls:
        html = await self._tab.read("html")
        if not self._last_controls or self._last_controls[0] != html:
            self._last_controls = html, outline_controls(self._tab.page.url, html)
        return self._last_controls[1]

    async def _tabs(self) -> list[Control]:
        return tabs_in(await self._controls())

    async def _controls(self) -> list[Control]:
        found = await self._outline_controls()
        return [Control(**control) for control in await self._tab.read("controls", [found.tabs, found.onward])]


def _check_size(pages: Iterable[str]) -> None:
    if sum(map(len, pages)) > _CAPTURE_CHARACTERS:
        raise Failed(GapKind.LIMIT, message("browser.views_too_large", limit=_CAPTURE_CHARACTERS))


def _shows_more(lines: frozenset[str], seen: set[str]) -> bool:
    """Return whether the lines show something new. One line that changed only in its digits is just a page counter."""
    new = lines - seen
    return len(new) > 1 or bool(_shapes(new) - _shapes(seen))


def _only_added(before: frozenset[str], after: frozenset[str]) -> bool:
    """Return whether the step only added lines. The button may disappear, and a count such as "20 of 60" may change."""
    gone = [line for line in before - after if not says_more(line)]
    return len(gone) <= 1 and _shapes(gone) <= _shapes(after)


def _shapes(lines: Iterable[str]) -> set[str]:
    return {_DIGITS.sub("", line) for line in lines}
