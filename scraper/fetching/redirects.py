"""Scrapy's redirects, with each hop paced and proxied as its own host requires."""

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware, MetaRefreshMiddleware, RedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from extraction.document.urls import web_url
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.fetching.failures import Failed, not_a_web_url
from scraper.fetching.responses import forward_of, header, is_redirect

DONT_REFRESH = "faculty_dont_refresh"  # in `Request.meta`: only HTTP redirects are followed


class _Hops(BaseRedirectMiddleware):
    def _redirect(self, redirected: Request, request: Request, reason: Any) -> Request:
        """Scrapy would keep the slot and the proxy that it chose for the first host."""
        if not web_url(redirected.url):
            raise not_a_web_url()
        if redirected.meta.get("download_slot") == urlparse_cached(request).hostname:
            del redirected.meta["download_slot"]
        if redirected.meta.pop("_scheme_proxy", False):
            redirected.meta.pop("proxy", None)
        try:
            return super()._redirect(redirected, request, reason)
        except IgnoreRequest:
            reason = message("fetch.too_many_redirects", limit=self.max_redirect_times)
            raise Failed(GapKind.DEAD_LINK, reason) from None


class HttpRedirects(_Hops, RedirectMiddleware):
    """Follows 301, 302, 303, 307 and 308."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if is_redirect(response) and not web_url(header(response, "location"), request.url):
            raise not_a_web_url()
        return super().process_response(request, response)


class PageRedirects(_Hops, MetaRefreshMiddleware):
    """Follows a page that only sends its visitor on. Scrapy would also leave a full list that has a refresh tag."""

    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        if request.meta.get("dont_redirect") or request.meta.get(DONT_REFRESH):
            return response
        url = forward_of(response, self._maxdelay, self._ignore_tags)
        if url is None:
            return response
        if not web_url(url):
            raise not_a_web_url()
        return self._redirect(self._redirect_request_using_get(request, response, url), request, "meta refresh")
