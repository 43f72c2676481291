"""Fetching a page. The crawl gets all its pages here."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from extraction.document.breaks import BROKE_OFF
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.records import Page
from scraper.browser.executable import find_browser, why_no_rendering
from scraper.catalogue import words
from scraper.fetching.client import Client
from scraper.fetching.conditional import NOT_MODIFIED, conditions_for, is_same_version
from scraper.fetching.intermediates import Intermediates
from scraper.fetching.page_notes import noted, without_notes
from scraper.http.failures import Failed, NoAnswer, broke_off
from scraper.http.fetch_state import FetchState
from scraper.http.requests import request_for
from scraper.http.responses import page_of

if TYPE_CHECKING:
    from scraper.browser.renderer import Renderer

logger = logging.getLogger(__name__)


class Fetcher:
    """Any number of fetches may be awaited at once, or cancelled; they take turns by host."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._client = Client(crawler)
        self._intermediates = Intermediates(self._client)
        self._browser_setting: str | None = crawler.settings.get("FACULTY_BROWSER")
        self._why_no_rendering = why_no_rendering(self._browser_setting)
        self._renderer: Renderer | None = None
        self._insists_on_tls = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._caches = crawler.settings.getbool("HTTPCACHE_ENABLED")  # it would store a 304 as the page
        self._has_https: dict[str, bool] = {}
        self._previews: dict[str, Page | Gap] = {}

    async def preview(self, url: str, start: str) -> Page | Gap:
        """Fetch a page before its run exists. The next `fetch` of the URL gets this result, and sends no request."""
        if url not in self._previews:
            self._previews[url] = await self.fetch(url, start)
        return self._previews[url]

    async def fetch(
        self,
        url: str,
        start: str,
        render: bool = False,
        picture: bool = False,
        brief: bool = False,
        known: Page | None = None,
    ) -> Page | Gap:
        """Return the page or a gap, and never raise. With `picture`, an image counts as a page.

        `known` is the page from an earlier visit. It is returned if the site says that it hasn't changed. A rendered
        page may be incomplete: see `page_notes`.
        """
        if not render and url in self._previews:
            return self._previews.pop(url)
        try:
            state = FetchState(
                await self._client.guard.trusts(start), brief, {} if self._caches else conditions_for(known)
            )
            return await self._fetch(url, state, render, picture, known)
        except Failed as failure:
            gap = Gap(kind=failure.kind, url=url, reason=failure.reason)
        except Exception as error:
            logger.debug("Fetching %s failed", url, exc_info=True)
            reason = message("fetch.not_understood", error=type(error).__name__)
            gap = Gap(kind=GapKind.UNREADABLE, url=url, reason=reason)
        self._crawler.stats.inc_value(f"faculty/not_fetched/{gap.kind}")
        logger.info("Not fetched: %s: %s", url, words(gap.reason))
        return gap

    def expect(self, urls: Iterable[str]) -> None:
        """Say which URLs will be fetched next. It only helps to share a university's turns among its hosts."""
        self._client.downloader.expect(urls)

    async def close(self) -> None:
        if self._renderer:
            await self._renderer.close()

    async def _fetch(self, url: str, state: FetchState, render: bool, picture: bool, known: Page | None) -> Page:
        if render and self._why_no_rendering:
            raise Failed(GapKind.NEEDS_BROWSER, message("browser.needed", why=self._why_no_rendering))
        response = await self._get(url, state)
        if state.conditions and response.status == NOT_MODIFIED and not is_same_version(response, known):
            state.conditions = {}
            response = await self._get(url, state)
        if known and state.conditions and response.status == NOT_MODIFIED:
            page = without_notes(known)
        else:
            page = page_of(response, url, picture)  # a challenge ends here, and so never reaches the browser
        await self._intermediates.check_again(state)
        gaps = list[Gap]()
        if url.lower().startswith("https:") and (final := urlparse_cached(response)).scheme == "http":
            state.insecure[final.hostname or ""] = message("insecure.plain_http", host=final.hostname or "")
        if render:
            if BROKE_OFF in page.headers:
                raise broke_off()
            page, gaps = await self._renderer_in_use().render(response, urlsplit(url).fragment, bool(state.trusted))
        return noted(page, gaps, state.insecure)

    async def _get(self, url: str, state: FetchState) -> Response:
        """Return the response. If HTTPS has never answered, try HTTP, unless that would bypass the user's proxy."""
        request = request_for(url)
        parts = urlparse_cached(request)
        needs_tls = self._insists_on_tls or self._client.guard.http_skips_proxy(parts.hostname or "")
        if parts.scheme == "http" or needs_tls or self._has_https.get(parts.netloc):
            return await self._client.get(request, state)
        plain = parts._replace(scheme="http", netloc=parts.netloc.removesuffix(":443")).geturl()
        if parts.netloc in self._has_https:
            return await self._client.get(request_for(plain), state)
        try:
            response = await self._client.get(request, state)
        except NoAnswer as failure:
            response = await self._instead(plain, state, failure)
            self._has_https.setdefault(parts.netloc, response.url.startswith("https:"))
        else:
            self._has_https[parts.netloc] = True
        return response

    async def _instead(self, plain: str, state: FetchState, failure: NoAnswer) -> Response:
        """Try plain HTTP, and raise the first failure if that fails too. A TLS port answers plain HTTP with 400."""
        with suppress(NoAnswer):
            response = await self._client.get(request_for(plain), state)
            if response.status != 400:
                return response
        raise failure

    def _renderer_in_use(self) -> "Renderer":
        from scraper.browser.renderer import Renderer  # plain crawls never load Playwright

        self._renderer = self._renderer or Renderer(
            self._crawler, self._client.send, find_browser(self._browser_setting)
        )
        return self._renderer
