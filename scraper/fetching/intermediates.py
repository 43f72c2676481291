"""Fetching the intermediate certificates that a site leaves out, as Chrome, Edge and Safari do."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from cryptography import x509
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

from scraper.fetching.client import Client
from scraper.http.failures import Failed
from scraper.http.fetch_state import FetchState
from scraper.http.requests import request_for
from scraper.transport.certificates import Certificates

_MOST_MISSING = 3  # a real chain has one or two intermediates


class Intermediates:
    """A fetched certificate is never trusted by itself. It only links the site's certificate to a known authority."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._certificates = Certificates()
        self._fetched: dict[tuple[str, bool], crypto.X509 | None] = {}
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def check_again(self, state: FetchState) -> None:
        """Complete the fetch's untrusted chains, and correct the faults that were noted for them."""
        for host, shown in state.untrusted_chains.items():
            if self._client.guard.http_skips_proxy(host):
                continue
            chain = await self._completed(shown, bool(state.trusted))
            if fault := self._certificates.fault_in(host, chain):
                state.insecure[host] = fault
            else:
                del state.insecure[host]

    async def _completed(self, shown: Sequence[crypto.X509], trusted: bool) -> list[crypto.X509]:
        chain, last = list(shown), shown[0]
        for _ in range(_MOST_MISSING):
            issuer = await self._issuer_of(last, trusted)
            if not issuer:
                break
            chain.append(last := issuer)
            if self._certificates.is_trusted(chain):
                break
        return chain

    async def _issuer_of(self, certificate: crypto.X509, trusted: bool) -> crypto.X509 | None:
        if not (url := _issuer_url(certificate)):
            return None
        async with self._locks[url]:
            if (url, trusted) not in self._fetched:
                self._fetched[url, trusted] = await self._fetch(url, trusted)
        return self._fetched[url, trusted]

    async def _fetch(self, url: str, trusted: bool) -> crypto.X509 | None:
        try:
            response = await self._client.get(request_for(url), FetchState(trusted, is_brief=True))
            return crypto.load_certificate(crypto.FILETYPE_ASN1, response.body)
        except (Failed, crypto.Error):
            return None


def _issuer_url(certificate: crypto.X509) -> str | None:
    try:
        places = certificate.to_cryptography().extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except (x509.ExtensionNotFound, x509.DuplicateExtension, x509.UnsupportedGeneralNameType, ValueError):
        return None
    issuers = (place for place in places if place.access_method == AuthorityInformationAccessOID.CA_ISSUERS)
    return next((url for place in issuers if (url := str(place.access_location.value)).startswith("http")), None)
