"""The guard, which stops a public page from leading the crawl into the user's own network."""

import asyncio
import logging
from collections import defaultdict
from functools import lru_cache
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from pydantic import TypeAdapter
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.http.request import NO_CALLBACK
from scrapy.utils.httpobj import urlparse_cached

from extraction.gaps import GapKind
from extraction.messages import message
from scraper.http.failures import Failed
from scraper.http.fetch_state import state_of
from scraper.http.requests import LOOKUP_ERROR
from scraper.middlewares.cache import Cache
from scraper.transport import ips
from scraper.transport.resolver import resolve

logger = logging.getLogger(__name__)

_HOSTLESS = ("data", "file")  # off, unless the user turns their handlers on; no page can lead to them


class Guard:
    """The first downloader middleware. Every request and redirect passes it.

    It looks names up with the reactor's resolver, whose cache then gives the connection the same IPs.
    """

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        self._crawler = crawler
        self._allow_private, self._public_only = (
            TypeAdapter(bool).validate_python(settings.get(name) or False)
            for name in ("FACULTY_ALLOW_PRIVATE", "FACULTY_PUBLIC_ONLY")
        )
        self._proxies = getproxies() if settings.getbool("HTTPPROXY_ENABLED") else {}
        self._private: dict[str, set[bool]] = {}
        self._unknown_here: set[str] = set()
        self._lookups: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._bypassed = lru_cache(maxsize=None)(proxy_bypass)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        parts, state = urlparse_cached(request), state_of(request)
        if parts.scheme in _HOSTLESS:
            return
        if state.trusted is None:
            state.trusted = await self.trusts(request.url)
        host = parts.hostname or ""
        state.proxied = self._is_proxied(parts.scheme, host)
        if state.proxied and "proxy" not in request.meta and self._proxies[parts.scheme].lower().startswith("socks"):
            reason = message("fetch.socks_proxy", scheme=parts.scheme, name=f"{parts.scheme.upper()}_PROXY")
            raise Failed(GapKind.UNREACHABLE, reason)
        if state.trusted and state.proxied:
            return
        try:
            if any(await self._are_private(parts.scheme, host)) and not state.trusted:
                raise Failed(GapKind.PRIVATE_ADDRESS, message("fetch.private_ip", host=host))
        except CannotResolveHostError as error:
            if not self._crawler.get_downloader_middleware(Cache):
                raise
            request.meta[LOOKUP_ERROR] = error  # a cached crawl works offline

    def process_exception(self, request: Request, exception: Exception) -> None:
        """Log a refusal for `scrapy fetch` and `scrapy shell`, which would say nothing. The crawl makes it a gap."""
        if isinstance(exception, Failed) and request.callback is not NO_CALLBACK:
            logger.error("Not fetched: %s: %s", request.url, exception)

    def _is_proxied(self, scheme: str, host: str) -> bool:
        return scheme in self._proxies and not self._bypassed(host)

    def http_skips_proxy(self, host: str) -> bool:
        """Return whether the host is reached through a proxy over HTTPS, but directly over HTTP."""
        return self._is_proxied("https", host) and not self._is_proxied("http", host)

    async def trusts(self, start: str) -> bool:
        """Return whether a run from this start URL may reach private IPs. A saved page counts as public."""
        if self._allow_private or self._public_only:
            return self._allow_private
        try:
            parts = urlsplit(start)
            host = parts.hostname or ""
            return parts.scheme in ("http", "https") and all(await self._are_private(parts.scheme, host))
        except (CannotResolveHostError, ValueError):
            return False

    async def _are_private(self, scheme: str, host: str) -> set[bool]:
        """Return whether each of the host's IPs is private. If only a proxy can look it up, judge by its name."""
        proxied = self._is_proxied(scheme, host)
        # With two lookups at once, we could check one answer and connect to the other.
        async with self._lookups[host]:
            if host not in self._private and not (proxied and host in self._unknown_here):
                try:
                    self._private[host] = await _judge(host)
                except CannotResolveHostError:
                    if not proxied:
                        raise
                    self._unknown_here.add(host)
        return self._private.get(host) or {ips.sounds_local(host)}


async def _judge(host: str) -> set[bool]:
    try:
        return {ips.is_private(ip_address(host))}
    except ValueError:
        return {ips.sounds_local(host) if ips.is_stand_in(ip) else ips.is_private(ip) for ip in await resolve(host)}
