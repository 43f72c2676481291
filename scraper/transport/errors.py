"""Turning the libraries' download errors into our failures.

Private code: Scrapy has no public name for its error about a body that unpacks to more than the size limit.
"""

import ssl
from collections.abc import Iterator

from OpenSSL import SSL
from scrapy import exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.settings import BaseSettings
from scrapy.utils._compression import _DecompressionMaxSizeExceeded

from extraction.gaps import GapKind
from extraction.messages import Message, message
from scraper.http.failures import Failed, NoAnswer
from scraper.transport.resolver import NoNameServer

_TOO_LARGE = (exceptions.DownloadCancelledError, _DecompressionMaxSizeExceeded)
_LONGEST_QUOTE = 200  # characters


def failure_of(error: Exception, settings: BaseSettings, proxied: bool) -> Failed:
    """Return the error as a failure. Never quote a network error's text, since it may hold a proxy's password."""
    if any(isinstance(cause, _TOO_LARGE) for cause in _causes(error)):
        return Failed(GapKind.LIMIT, message("fetch.too_large", limit=settings.getint("DOWNLOAD_MAXSIZE")))
    if isinstance(error, exceptions.IgnoreRequest):
        said = str(error)[:_LONGEST_QUOTE] or type(error).__name__
        return Failed(GapKind.UNREADABLE, message("fetch.dropped", said=said))
    if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error)):
        return Failed(GapKind.TLS, message("fetch.bad_certificate"))
    if is_tls_error(error):
        return NoAnswer(GapKind.TLS, message("fetch.no_tls"))
    if isinstance(error, NoNameServer):
        return Failed(GapKind.UNREACHABLE, message("fetch.no_name_server"))
    if isinstance(error, exceptions.CannotResolveHostError) and not proxied:
        return Failed(GapKind.DEAD_LINK, message("fetch.no_such_host"))
    if isinstance(error, UnicodeError | exceptions.UnsupportedURLSchemeError):
        return Failed(GapKind.DEAD_LINK, message("fetch.invalid_url"))
    cause = _cause(error)
    return NoAnswer(GapKind.UNREACHABLE, message("fetch.through_proxy", cause=cause) if proxied else cause)


def is_tls_error(error: Exception) -> bool:
    return any(
        isinstance(cause, SSL.Error | ssl.SSLError) and not isinstance(cause, SSL.SysCallError | SSL.ZeroReturnError)
        for cause in _causes(error)
    )


def _cause(error: Exception) -> Message:
    match error:
        case exceptions.DownloadTimeoutError():
            return message("fetch.timeout")
        case exceptions.DownloadConnectionRefusedError():
            return message("fetch.connection_refused")
        case exceptions.ResponseDataLossError():
            return message("fetch.broke_off")
        case TunnelError():
            return message("fetch.no_tunnel")
    return message("fetch.connection_failed")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        yield from (failure.value for failure in getattr(error, "reasons", ()))
        error = error.__cause__
