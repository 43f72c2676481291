"""Requests through Scrapy's downloader, whose middlewares guard, retry and redirect them."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from extraction.document.urls import web_url
from extraction.messages import message
from scraper.fetching.clock import stop_clock_for
from scraper.fetching.failures import Failed, failure_of, not_a_web_url
from scraper.fetching.guard import Guard
from scraper.fetching.pace import FairDownloader
from scraper.fetching.redirects import DONT_REFRESH
from scraper.fetching.responses import KEEP_PART
from scraper.fetching.trip import TRIP, Trip
from storage.errors import WrongUsage


class Client:
    """Its methods raise `Failed`. `trusted` says that the run may reach private IPs."""

    def __init__(self, crawler: Crawler) -> None:
        guard = crawler.get_downloader_middleware(Guard)
        if not guard:
            raise WrongUsage(message("request_policy.no_guard"))
        if not isinstance(crawler.engine.downloader, FairDownloader):
            raise WrongUsage(message("request_policy.other_downloader"))
        self.guard = guard
        self._crawler = crawler

    async def get(self, request: Request, trip: Trip) -> Response:
        """Return the response at the end of the redirects, those that pages make included. It may have broken off."""
        request.meta.update(KEEP_PART | trip.limits(self._crawler.settings))
        request.headers.update(trip.conditions)
        return await self._download(request, trip)

    async def send(self, request: Request, trusted: bool) -> Response:
        """Return the response at the end of the HTTP redirects. A browser follows the others itself."""
        return await self._download(request.replace(meta={DONT_REFRESH: True}), Trip(trusted))

    async def _download(self, request: Request, trip: Trip) -> Response:
        request.meta[TRIP] = trip
        try:
            return await self._crawler.engine.download_async(request)
        except Failed:
            raise
        except Exception as error:
            raise failure_of(error, self._crawler.settings, trip.proxied) from error
        finally:
            stop_clock_for(trip.waited)
            trip.waited = 0


def request_for(url: str) -> Request:
    """Return a request for the URL. The guard judges its host as Scrapy has normalised it, and not as it is given."""
    try:
        request = Request(web_url(url) or "", callback=NO_CALLBACK)
        if urlsplit(request.url).hostname:
            return request
    except ValueError:
        pass
    raise not_a_web_url()
