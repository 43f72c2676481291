"""Scrapy's HTTP cache, which here never stores a failure that a retry might fix."""

from pathlib import Path
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy.statscollectors import StatsCollector
from scrapy.utils.project import data_path

from scraper.http.requests import LOOKUP_ERROR
from scraper.http.responses import has_lost_data, is_challenge, is_passing_fault
from scraper.middlewares.compression import Decompression


class Cache(HttpCacheMiddleware):
    def __init__(self, settings: Settings, stats: StatsCollector) -> None:
        super().__init__(_with_a_folder(settings) if settings.getbool("HTTPCACHE_ENABLED") else settings, stats)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        cache = super().from_crawler(crawler)
        cache.policy = _LastingOnly(cache.policy, crawler)
        return cache

    def process_request(self, request: Request) -> Request | Response | None:  # type: ignore[override]
        lookup_error = request.meta.pop(LOOKUP_ERROR, None)
        cached = super().process_request(request)
        if lookup_error and not cached:
            raise lookup_error
        return cached


class _LastingOnly:
    """The user's `HTTPCACHE_POLICY`, without temporary faults, challenges, and redirects to the same URL."""

    def __init__(self, policy: Any, crawler: Crawler) -> None:
        self._policy = policy
        self._retried = {int(code) for code in crawler.settings.getlist("RETRY_HTTP_CODES")}
        self._unzip = Decompression(crawler=crawler)  # the cache sees bodies as they were sent
        self._unzip.stats = None

    def should_cache_request(self, request: Request) -> bool:
        return bool(self._policy.should_cache_request(request))

    def should_cache_response(self, response: Response, request: Request) -> bool:
        return self._lasts(response, request) and self._policy.should_cache_response(response, request)

    def is_cached_response_fresh(self, cached: Response, request: Request) -> bool:
        return self._may_answer(cached, request) and self._policy.is_cached_response_fresh(cached, request)

    def is_cached_response_valid(self, cached: Response, response: Response, request: Request) -> bool:
        return self._may_answer(cached, request) and self._policy.is_cached_response_valid(cached, response, request)

    def _may_answer(self, cached: Response, request: Request) -> bool:
        """Return whether to use the cached response.

        A URL that redirects to itself answers differently the second time.
        """
        return request.url not in request.meta.get("redirect_urls", ()) and self._lasts(cached, request)

    def _lasts(self, response: Response, request: Request) -> bool:
        if response.status in self._retried or is_passing_fault(response):
            return False
        plain = self._unzip.process_response(request, response.copy())
        return isinstance(plain, Response) and not (is_challenge(plain) or has_lost_data(plain))


def _with_a_folder(settings: Settings) -> Settings:
    """Return settings with a cache folder. Without a scrapy.cfg, Scrapy finds none and turns the cache off."""
    try:
        data_path(settings["HTTPCACHE_DIR"])
    except NotConfigured:
        settings = settings.copy()
        settings.frozen = False
        settings.set("HTTPCACHE_DIR", str(Path(".scrapy", settings["HTTPCACHE_DIR"]).resolve()), "cmdline")
    return settings
