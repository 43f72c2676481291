"""Session cookies, which some sites set and then redirect to the page itself."""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Response
from scrapy.http.cookies import CookieJar
from scrapy.utils.httpobj import urlparse_cached


class HostCookies(CookiesMiddleware):
    """Each host has its own jar, so the public suffix list, which Scrapy would download, isn't needed."""

    def process_request(self, request: Request) -> Request | Response | None:  # type: ignore[override]
        request.meta["cookiejar"] = urlparse_cached(request).hostname
        return super().process_request(request)

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        for cookie in cookies:
            jar.set_cookie_if_ok(cookie, request)
