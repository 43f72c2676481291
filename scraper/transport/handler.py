"""Downloading from old or badly configured sites.

Private code: Scrapy has no setting for its connection pool, and Twisted none for the pool's protocol or total size.
"""

from functools import partial
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached
from twisted.web.client import HTTPConnectionPool

from scraper.http.fetch_state import state_of
from scraper.transport.certificates import Certificates
from scraper.transport.errors import is_tls_error
from scraper.transport.lenient_http import TolerantFactory

if TYPE_CHECKING:
    from scraper.transport.old_tls import OldTlsHandler


_MOST_IDLE = 32  # with 64 requests and 32 runs' locks, that stays within the 256 open files that macOS allows


class _BoundedPool(HTTPConnectionPool):
    """Limits the total of idle connections. Twisted limits them only for each host."""

    def _putConnection(self, key: object, connection: object) -> None:
        super()._putConnection(key, connection)  # type: ignore[no-untyped-call]
        for timeout in list(self._timeouts.values())[:-_MOST_IDLE]:
            timeout.reset(0)


class TolerantHandler(HTTP11DownloadHandler):
    """Scrapy's handler. If its handshake fails, it tries one that has TLS 1.0. It notes bad certificates."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._certificates = Certificates()
        self._pool = _BoundedPool(self._pool._reactor)  # type: ignore[no-untyped-call]
        self._pool.maxPersistentPerHost = crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        self._pool._factory = partial(TolerantFactory, self._certificates)  # type: ignore[assignment]
        self._old_tls: OldTlsHandler | None = None
        self._old_sites: set[str] = set()

    async def download_request(self, request: Request) -> Response:
        response = await self._download(request)
        parts = urlparse_cached(request)
        host = parts.hostname or ""
        if parts.scheme == "https" and (fault := self._certificates.fault(host, response.certificate)):
            state = state_of(request)
            state.insecure[host] = fault
            if fault.code == "insecure.untrusted" and (chain := self._certificates.chain_of(response.certificate)):
                state.untrusted_chains[host] = chain
        return response

    async def _download(self, request: Request) -> Response:
        site = urlparse_cached(request)
        if site.scheme != "https" or site.netloc not in self._old_sites:
            try:
                return await super().download_request(request)
            except DownloadFailedError as error:
                if not is_tls_error(error):
                    raise
        response = await self._old_handler().download_request(request)
        self._old_sites.add(site.netloc)
        return response

    async def close(self) -> None:
        await super().close()
        if self._old_tls:
            await self._old_tls.close()

    def _old_handler(self) -> "OldTlsHandler":
        from scraper.transport.old_tls import OldTlsHandler  # aiohttp is slow to import, and seldom needed

        self._old_tls = self._old_tls or OldTlsHandler(self._crawler, self._certificates)
        return self._old_tls
