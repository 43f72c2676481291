"""Downloading with Python's own OpenSSL, which still has the TLS versions and ciphers that pyOpenSSL has dropped.

Private code: Scrapy's aiohttp handler is private, and has no setting for its TLS context or its resolver.
"""

import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp.abc import AbstractResolver, ResolveResult
from OpenSSL import crypto
from scrapy import Request
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler
from scrapy.crawler import Crawler

from scraper.transport.certificates import Certificates
from scraper.transport.resolver import resolve

_LEGACY_SERVER_CONNECT = 0x4  # `ssl` names this option only from Python 3.12


class OldTlsHandler(AiohttpDownloadHandler):
    experimental = False

    def __init__(self, crawler: Crawler, certificates: Certificates) -> None:
        super().__init__(crawler)
        self._certificates = certificates
        self._ssl_context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
        self._ssl_context.set_ciphers("DEFAULT:@SECLEVEL=0")
        self._ssl_context.options |= _LEGACY_SERVER_CONNECT
        self._session.connector._resolver = _ReactorResolver()  # type: ignore[union-attr]

    @asynccontextmanager
    async def _make_request(self, request: Request, timeout: float) -> AsyncIterator[Any]:
        async with super()._make_request(request, timeout) as response:
            # Python 3.13 is the first to give the chain through a public method.
            chain = response._ssl_object._sslobj.get_unverified_chain() or []  # type: ignore[union-attr]
            pems = (certificate.public_bytes().encode() for certificate in chain)
            self._certificates.keep([crypto.load_certificate(crypto.FILETYPE_PEM, pem) for pem in pems])
            yield response


class _ReactorResolver(AbstractResolver):
    """Returns the IPs that the guard checked. aiohttp's own lookup might get others."""

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        found = ((str(ip), socket.AF_INET if ip.version == 4 else socket.AF_INET6) for ip in await resolve(host))
        return [ResolveResult(hostname=host, host=ip, port=port, family=kind, proto=0, flags=0) for ip, kind in found]

    async def close(self) -> None:
        """There is nothing to close."""
