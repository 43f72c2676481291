"""Session cookies, which some sites set and then redirect to the page itself, or to a sibling host."""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar

from extraction.text.domains import is_public_suffix


class OfflineCookies(CookiesMiddleware):
    """Scrapy's own would download the public suffix list."""

    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        for cookie in cookies:
            if not (cookie.domain_specified and is_public_suffix(cookie.domain.lstrip("."))):
                jar.set_cookie_if_ok(cookie, request)
