"""Keeps a public page from steering the crawl into the user's own network."""

import asyncio
from collections import defaultdict
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from pydantic import TypeAdapter
from scrapy.settings import BaseSettings
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.error import DNSLookupError

from extraction.gaps import GapKind
from scraper.fetching.failures import Failed, lookup_failure

Address = IPv4Address | IPv6Address

# Proxies such as Clash, Surge and sing-box answer every name with a stand-in from these ranges, where nothing real is.
_STAND_INS = (ip_network("198.18.0.0/15"), ip_network("240.0.0.0/4"))
_TRANSLATED = ip_network("64:ff9b::/96")
_LOCAL_ENDINGS = (".localhost", ".local", ".localdomain", ".internal", ".lan", ".home.arpa")


class Guard:
    """Names are looked up with the reactor's resolver, whose cache then gives the connection the same address."""

    def __init__(self, settings: BaseSettings) -> None:
        self._allow_private = TypeAdapter(bool).validate_python(settings.get("FACULTY_ALLOW_PRIVATE") or False)
        self._proxies = getproxies() if settings.getbool("HTTPPROXY_ENABLED") else {}
        self._private: dict[str, bool] = {}
        self._unknown_here: set[str] = set()
        self._lookups: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._bypassed = lru_cache(maxsize=None)(proxy_bypass)

    def is_proxied(self, scheme: str, host: str) -> bool:
        return scheme in self._proxies and not self._bypassed(host)

    async def trusts(self, start: str) -> bool:
        """Whether a run from this start may go anywhere. A saved page has no host, and counts as public."""
        if self._allow_private:
            return True
        try:
            parts = urlsplit(start)
            return parts.scheme in ("http", "https") and await self._is_private(parts.scheme, parts.hostname or "")
        except (Failed, ValueError):
            return False

    async def check(self, scheme: str, host: str, trusted: bool) -> None:
        if trusted and self.is_proxied(scheme, host):
            return
        if await self._is_private(scheme, host) and not trusted:
            raise Failed(GapKind.PRIVATE_ADDRESS, f"a public page leads to {host}, which is a private address")

    async def _is_private(self, scheme: str, host: str) -> bool:
        """Behind a proxy, only the proxy may be able to look a name up, and then the name is all that we can judge."""
        proxied = self.is_proxied(scheme, host)
        # Of two lookups at once, one could be judged and the other used.
        async with self._lookups[host]:
            if host not in self._private and not (proxied and host in self._unknown_here):
                try:
                    self._private[host] = await _judge(host)
                except (DNSLookupError, ValueError) as error:
                    if not proxied:
                        raise lookup_failure(error) from error
                    self._unknown_here.add(host)
        return self._private[host] if host in self._private else _sounds_local(host)


async def resolve(host: str) -> str:
    from twisted.internet import reactor

    return str(await maybe_deferred_to_future(reactor.resolve(host)))  # type: ignore[arg-type]


def is_private(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        inner = IPv4Address(address.packed[-4:]) if address in _TRANSLATED else address.ipv4_mapped or address.sixtofour
        return is_private(inner) if inner else not address.is_global or address.is_reserved or address.is_site_local
    return not address.is_global or address.is_multicast


async def _judge(host: str) -> bool:
    try:
        return is_private(ip_address(host))
    except ValueError:
        address = ip_address(await resolve(host))
    if any(address in stand_ins for stand_ins in _STAND_INS):
        return _sounds_local(host)
    return is_private(address)


def _sounds_local(host: str) -> bool:
    """A bare name, one with a local ending, or an address in another notation, such as 0x7f.1."""
    name = host.rstrip(".")
    return "." not in name or name.endswith(_LOCAL_ENDINGS) or name.rpartition(".")[2][:1].isdigit()
