"""Naming what went wrong with a download."""

import socket
import ssl
from collections.abc import Iterator

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from twisted.internet.error import DNSLookupError

from extraction.gaps import GapKind


class Failed(Exception):
    """A request that gave no page. `reason` is one plain clause."""

    def __init__(self, kind: GapKind, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason


class NoAnswer(Failed):
    """The host was found but sent no response, so another try or another scheme may do better."""


def failure_of(error: Exception, size_limit: int, proxied: bool = False) -> Failed:
    """The error's own text is never quoted: it may hold a proxy's password."""
    if isinstance(error, exceptions.DownloadCancelledError | exceptions.IgnoreRequest):
        return Failed(GapKind.LIMIT, f"the page is over {size_limit:,} bytes")
    if is_tls_error(error):
        return NoAnswer(GapKind.TLS, "no secure connection could be agreed with the site, even with old TLS versions")
    if isinstance(error, exceptions.CannotResolveHostError) and not proxied:
        return lookup_failure(error)
    if isinstance(error, UnicodeError | exceptions.UnsupportedURLSchemeError):
        return Failed(GapKind.DEAD_LINK, "the address is not a valid one")
    return NoAnswer(GapKind.UNREACHABLE, _cause(error) + (", going through your proxy" if proxied else ""))


def lookup_failure(error: Exception) -> Failed:
    """Twisted keeps the resolver's error only as text."""
    signs = ("timeout", f"[Errno {socket.EAI_AGAIN}]")
    if any(sign in str(cause) for cause in _causes(error) if isinstance(cause, DNSLookupError) for sign in signs):
        return Failed(GapKind.UNREACHABLE, "the name server did not answer")
    return Failed(GapKind.DEAD_LINK, "there is no such host")


def is_tls_error(error: Exception) -> bool:
    return any(
        isinstance(cause, SSL.Error | ssl.SSLError) and not isinstance(cause, SSL.SysCallError | SSL.ZeroReturnError)
        for cause in _causes(error)
    )


def _cause(error: Exception) -> str:
    match error:
        case exceptions.DownloadTimeoutError():
            return "the site did not answer in time"
        case exceptions.DownloadConnectionRefusedError():
            return "the connection was refused"
        case exceptions.ResponseDataLossError():
            return "the page broke off part-way"
        case TunnelError():
            return "no tunnel was opened"
    return f"the connection failed ({type(error).__name__})"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        yield from (failure.value for failure in getattr(error, "reasons", ()))
        error = error.__cause__
