"""Keeping session cookies, which some sites set before they redirect to the same page or to a sibling host.

Private code: Scrapy's private check of a cookie's domain downloads the public suffix list, and has no setting.
"""

from collections.abc import Iterable
from http.cookiejar import Cookie

from scrapy import Request
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http.cookies import CookieJar

from extraction.text.domains import is_public_suffix


class OfflineCookies(CookiesMiddleware):
    def _process_cookies(self, cookies: Iterable[Cookie], *, jar: CookieJar, request: Request) -> None:
        for cookie in cookies:
            if not (cookie.domain_specified and is_public_suffix(cookie.domain.lstrip("."))):
                jar.set_cookie_if_ok(cookie, request)
