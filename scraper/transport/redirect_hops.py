"""Giving each hop of a redirect the pace and the proxy of its own host.

Private code: Scrapy keeps the slot and the proxy of the first host, and builds each hop in private methods.
"""

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import BaseRedirectMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from extraction.document.urls import web_url
from extraction.gaps import GapKind
from extraction.messages import message
from scraper.http.failures import Failed, not_a_web_url


class Hops(BaseRedirectMiddleware):
    def _redirect(self, redirected: Request, request: Request, reason: Any) -> Request:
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

    def follow_refresh(self, request: Request, response: Response, url: str) -> Request:
        return self._redirect(self._redirect_request_using_get(request, response, url), request, "meta refresh")
