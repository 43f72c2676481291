"""Scrapy's redirects, with each hop paced and proxied as its own host requires."""

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.http import Response
from scrapy.settings import BaseSettings

from extraction.document.urls import web_url
from scraper.http.failures import not_a_web_url
from scraper.http.requests import DONT_REFRESH
from scraper.http.responses import forward_of, header, is_redirect
from scraper.transport.redirect_hops import Hops


class HttpRedirects(Hops, RedirectMiddleware):
    """Follows 301, 302, 303, 307 and 308."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if is_redirect(response) and not web_url(header(response, "location"), request.url):
            raise not_a_web_url()
        return super().process_response(request, response)


class PageRedirects(Hops, MetaRefreshMiddleware):
    """Follows a page that only redirects. Scrapy's own would also leave a full list that has a refresh tag."""

    def __init__(self, settings: BaseSettings) -> None:
        super().__init__(settings)
        self._longest_delay = settings.getint("METAREFRESH_MAXDELAY")
        self._ignored_tags = settings.getlist("METAREFRESH_IGNORE_TAGS")

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if request.meta.get("dont_redirect") or request.meta.get(DONT_REFRESH):
            return response
        url = forward_of(response, self._longest_delay, self._ignored_tags)
        if url is None:
            return response
        if not web_url(url):
            raise not_a_web_url()
        return self.follow_refresh(request, response, url)
