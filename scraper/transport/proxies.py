"""Choosing a request's proxy.

Private code: Scrapy reads the system's settings again for every request, and misreads a proxy that has no scheme.
"""

from functools import lru_cache
from urllib.request import proxy_bypass

from scrapy import Request
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.utils.httpobj import urlparse_cached


class Proxies(HttpProxyMiddleware):
    def __init__(self, auth_encoding: str | None = "latin-1") -> None:
        super().__init__(auth_encoding)
        self._is_bypassed = lru_cache(maxsize=None)(proxy_bypass)

    def _get_proxy(self, url: str, orig_type: str) -> tuple[bytes | None, str]:
        """Read `host:port` as an HTTP proxy, as curl does. Scrapy would give it the scheme of the page."""
        return super()._get_proxy(url.strip(), "http")

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if self.proxies and "proxy" not in request.meta and self._is_bypassed(urlparse_cached(request).hostname or ""):
            self._set_proxy_and_creds(request, None, None, None)
        else:
            super().process_request(request)
