"""HTTPS for sites that were set up long ago."""

from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from scraper.fetching.failures import is_tls_error

if TYPE_CHECKING:
    from scraper.fetching.old_tls import OldTlsHandler


class HttpsHandler(HTTP11DownloadHandler):
    """Scrapy's handler, and where its handshake fails, one that still speaks TLS 1.0."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._old_tls: OldTlsHandler | None = None
        self._old_sites: set[str] = set()

    async def download_request(self, request: Request) -> Response:
        site = urlparse_cached(request).netloc
        if site not in self._old_sites:
            try:
                return await super().download_request(request)
            except DownloadFailedError as error:
                if not is_tls_error(error):
                    raise
        response = await self._old_handler().download_request(request)
        self._old_sites.add(site)
        return response

    async def close(self) -> None:
        await super().close()
        if self._old_tls:
            await self._old_tls.close()

    def _old_handler(self) -> "OldTlsHandler":
        from scraper.fetching.old_tls import OldTlsHandler  # aiohttp is slow to import, and seldom needed

        self._old_tls = self._old_tls or OldTlsHandler(self._crawler)
        return self._old_tls
