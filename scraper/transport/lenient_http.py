"""Reading HTTP/1.1 as leniently as browsers do, and keeping each connection's certificate chain.

Private code: Twisted's parser is private, and its class is hard-coded. Like Scrapy, we swap the class of each parser.
"""

import re
from typing import Any

from scrapy.core.downloader.handlers import http11
from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionLost
from twisted.internet.interfaces import ISSLTransport
from twisted.python.failure import Failure
from twisted.web._newclient import STATUS

from scraper.transport.certificates import Certificates

_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
# With any other value, these headers say nothing of where the body ends.
_FRAMING = {b"content-length": re.compile(rb"\d+(?: ?, ?\d+)*"), b"transfer-encoding": re.compile(rb"(?i)chunked")}


class _Parser(http11._LenientHTTPClientParser):
    MAX_LENGTH = 256 * 1024  # bytes in a header, as in Chromium

    def lineReceived(self, line: bytes) -> None:
        if self.state != STATUS or line.strip():
            super().lineReceived(line)

    def headerReceived(self, name: bytes, value: bytes) -> None:
        name = name.strip().lower()
        if _NAME.fullmatch(name) and (name not in _FRAMING or _FRAMING[name].fullmatch(value)):
            super().headerReceived(name, value)  # type: ignore[no-untyped-call]

    def expect_more(self) -> None:
        """Treat the end of a page without a stated length as lost data."""
        is_page = b"html" in b"".join(self.headers.getRawHeaders(b"content-type", [])).lower()
        if is_page and getattr(self.bodyDecoder, "contentLength", 0) is None:
            self.bodyDecoder.contentLength = 1  # type: ignore[union-attr]


class _Protocol(http11._LenientHTTP11ClientProtocol):
    certificates: Certificates

    def request(self, request: Any) -> Deferred[Any]:
        answer = super().request(request)
        self._parser.__class__ = _Parser
        return answer.addCallback(self._keep_chain, self.transport)

    def _keep_chain(self, response: Any, transport: Any) -> Any:
        if ISSLTransport.providedBy(transport):
            self.certificates.keep(transport.getHandle().get_peer_cert_chain() or [])
        return response

    def connectionLost(self, reason: Failure) -> None:  # type: ignore[override]
        """Treat a reset as lost data, and not as the page's end.

        Under TLS, a reset looks like many servers' normal close.
        """
        is_reset = reason.check(ConnectionLost) and not ISSLTransport.providedBy(self.transport)  # type: ignore[no-untyped-call]
        if is_reset and isinstance(self._parser, _Parser):
            self._parser.expect_more()
        super().connectionLost(reason)  # type: ignore[no-untyped-call]


class TolerantFactory(http11._LenientHTTP11ClientFactory):
    def __init__(self, certificates: Certificates, *for_twisted: Any) -> None:
        super().__init__(*for_twisted)  # type: ignore[no-untyped-call]
        self._certificates = certificates

    def buildProtocol(self, addr: object) -> _Protocol:
        protocol = _Protocol(self._quiescentCallback)  # type: ignore[no-untyped-call]
        protocol.certificates = self._certificates
        return protocol
