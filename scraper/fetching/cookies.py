"""Session cookies, which some sites set and then redirect to the page itself."""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar


class HostCookies(CookiesMiddleware):
    """The client gives each host its own jar, so the public suffix list, which Scrapy would download, isn't needed."""

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        for cookie in cookies:
            jar.set_cookie_if_ok(cookie, request)
