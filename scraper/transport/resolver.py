"""Looking up each host once in a crawl, so that a connection gets the IPv4 or IPv6 address that the guard checked."""

import asyncio
import socket
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError
from scrapy.resolver import HostResolution
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver, IResolutionReceiver
from twisted.internet.threads import deferToThread
from zope.interface import implementer  # type: ignore[import-untyped]

from scraper.transport import ips


class NoNameServer(CannotResolveHostError):
    """The name server didn't answer, so the host may still exist."""


@implementer(IHostnameResolver)
class Resolver:
    """The class for `TWISTED_DNS_RESOLVER`. One of Scrapy's two resolvers has no IPv6, and the other has no timeout."""

    def __init__(self, reactor: Any, timeout: float) -> None:
        self.unanswered: set[str] = set()
        self._reactor = reactor
        self._timeout = timeout
        self._known: dict[str, list[ips.Ip]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, reactor: Any) -> Self:
        return cls(reactor, crawler.settings.getfloat("DNS_TIMEOUT"))

    def install_on_reactor(self) -> None:
        self._reactor.installNameResolver(self)

    def resolveHostName(
        self,
        resolutionReceiver: Any,
        hostName: str,
        portNumber: int = 0,
        addressTypes: Sequence[type] | None = None,
        transportSemantics: str = "TCP",
    ) -> HostResolution:
        async def deliver() -> None:
            for ip in self._known.get(hostName) or await self._look_up(hostName):
                kind = IPv4Address if ip.version == 4 else IPv6Address
                if addressTypes is None or kind in addressTypes:
                    resolutionReceiver.addressResolved(kind("TCP", str(ip), portNumber))
            resolutionReceiver.resolutionComplete()

        resolutionReceiver.resolutionBegan(resolution := HostResolution(hostName))
        deferred_from_coro(deliver())
        return resolution

    async def _look_up(self, host: str) -> list[ips.Ip]:
        self.unanswered.discard(host)
        try:
            async with asyncio.timeout(self._timeout):
                lookup = deferToThread(socket.getaddrinfo, host, 0, type=socket.SOCK_STREAM)
                found = await maybe_deferred_to_future(lookup)
        except (OSError, ValueError) as error:
            if isinstance(error, TimeoutError) or getattr(error, "errno", None) == socket.EAI_AGAIN:
                self.unanswered.add(host)
            return []
        return self._known.setdefault(host, _usable([ip_address(peer[0]) for *_, peer in found]))


def _usable(found: list[ips.Ip]) -> list[ips.Ip]:
    """Return the IPs to use, IPv4 first since many IPv6 records are dead. Drop private IPs if there are public ones."""
    public = [ip for ip in found if ips.is_stand_in(ip) or not ips.is_private(ip)]
    return sorted(dict.fromkeys(public or found), key=lambda ip: ip.version)


async def resolve(host: str) -> list[ips.Ip]:
    """Return the host's IPs from the reactor's resolver. Raise `CannotResolveHostError` if there are none."""
    from twisted.internet import reactor

    resolver, receiver = reactor.nameResolver, _Receiver()
    resolver.resolveHostName(receiver, host)
    await receiver.complete.wait()
    if not receiver.found:
        raise (NoNameServer if host in getattr(resolver, "unanswered", ()) else CannotResolveHostError)(host)
    return receiver.found


@implementer(IResolutionReceiver)
class _Receiver:
    def __init__(self) -> None:
        self.found: list[ips.Ip] = []
        self.complete = asyncio.Event()

    def resolutionBegan(self, resolutionInProgress: object) -> None:
        """Twisted can't cancel a resolution, so there is nothing to keep."""

    def addressResolved(self, address: Any) -> None:
        self.found.append(ip_address(address.host))

    def resolutionComplete(self) -> None:
        self.complete.set()
