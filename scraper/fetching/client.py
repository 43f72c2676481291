"""Requests through Scrapy's downloader, whose middlewares guard, retry and redirect them."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from extraction.messages import message
from scraper.fetching.clock import stop_clock_for
from scraper.http.failures import Failed
from scraper.http.fetch_state import FETCH_STATE, FetchState
from scraper.http.requests import DONT_REFRESH
from scraper.http.responses import KEEP_PART
from scraper.middlewares.guard import Guard
from scraper.transport.errors import failure_of
from scraper.transport.pace import FairDownloader
from storage.errors import WrongUsage


class Client:
    """Its methods raise `Failed`. `trusted` means that the run may reach private IPs."""

    def __init__(self, crawler: Crawler) -> None:
        guard = crawler.get_downloader_middleware(Guard)
        if not guard:
            raise WrongUsage(message("request_policy.no_guard"))
        if not isinstance(crawler.engine.downloader, FairDownloader):
            raise WrongUsage(message("request_policy.other_downloader"))
        self.guard = guard
        self.downloader = crawler.engine.downloader
        self._crawler = crawler

    async def get(self, request: Request, state: FetchState) -> Response:
        """Return the final response, after HTTP and page redirects. Its body may be incomplete."""
        request.meta.update(KEEP_PART | state.limits(self._crawler.settings))
        request.headers.update(state.conditions)
        return await self._download(request, state)

    async def send(self, request: Request, trusted: bool) -> Response:
        """Return the final response, after HTTP redirects only. A browser follows the others itself."""
        return await self._download(request.replace(meta={DONT_REFRESH: True}), FetchState(trusted))

    async def _download(self, request: Request, state: FetchState) -> Response:
        request.meta[FETCH_STATE] = state
        try:
            return await self._crawler.engine.download_async(request)
        except Failed:
            raise
        except Exception as error:
            raise failure_of(error, self._crawler.settings, state.proxied) from error
        finally:
            stop_clock_for(state.waited)
            state.waited = 0
