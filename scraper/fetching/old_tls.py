"""Downloads on Python's own OpenSSL, which still has the TLS versions and ciphers that pyOpenSSL's has dropped."""

import socket
import ssl

from aiohttp.abc import AbstractResolver, ResolveResult
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler
from scrapy.crawler import Crawler

from scraper.fetching.guard import resolve

_LEGACY_SERVER_CONNECT = 0x4  # `ssl` names this option only from Python 3.12


class OldTlsHandler(AiohttpDownloadHandler):
    experimental = False

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._ssl_context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
        self._ssl_context.set_ciphers("DEFAULT:@SECLEVEL=0")
        self._ssl_context.options |= _LEGACY_SERVER_CONNECT
        self._session.connector._resolver = _ReactorResolver()  # type: ignore[union-attr]


class _ReactorResolver(AbstractResolver):
    """Gives the address that the guard judged, where a lookup of aiohttp's own might get another."""

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        address = await resolve(host)
        return [ResolveResult(hostname=host, host=address, port=port, family=socket.AF_INET, proto=0, flags=0)]

    async def close(self) -> None:
        """It holds nothing."""
