"""Starting the browser only when a page needs it.

Private code: scrapy-playwright's handler starts with Scrapy's engine, and has no public way to start later.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from playwright.async_api import Error as BrowserError
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler


class LateBrowserHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    async def launch(self, choices: Iterable[Mapping[str, object]]) -> bool:
        """Start the browser with the first launch options that work, and return whether any did."""
        await self._maybe_launch_in_thread()
        for options in choices:
            self.config.launch_options = dict(options)
            with suppress(BrowserError):
                await self._maybe_future_from_coro(self._maybe_launch_browser())
                return True
        return False
