"""Checking a site's certificate after the handshake, so that a bad one is reported and the page is still read."""

import ssl
from collections.abc import Sequence
from functools import cached_property
from ipaddress import ip_address

import certifi
from OpenSSL import crypto
from service_identity import CertificateError, VerificationError
from service_identity.cryptography import verify_certificate_hostname, verify_certificate_ip_address
from twisted.internet.ssl import Certificate

from extraction.messages import Message, message

_OUT_OF_DATE = (9, 10)  # OpenSSL's codes for "not yet valid" and "has expired"


class Certificates:
    """The chains that sites have sent, by the bytes of their first certificate."""

    def __init__(self) -> None:
        self._chains: dict[bytes, Sequence[crypto.X509]] = {}
        self._faults: dict[tuple[str, bytes], Message | None] = {}

    def keep(self, chain: Sequence[crypto.X509]) -> None:
        if chain:
            self._chains[crypto.dump_certificate(crypto.FILETYPE_ASN1, chain[0])] = chain

    def fault(self, host: str, shown: Certificate | bytes | None) -> Message | None:
        """Return the warning that a browser would give for a response's certificate, if any."""
        first = _as_bytes(shown)
        if (host, first) not in self._faults:
            self._faults[host, first] = self.fault_in(host, self.chain_of(shown))
        return self._faults[host, first]

    def chain_of(self, shown: Certificate | bytes | None) -> Sequence[crypto.X509]:
        return self._chains.get(_as_bytes(shown), ())

    def fault_in(self, host: str, chain: Sequence[crypto.X509]) -> Message | None:
        if not chain or (error := self._error_in(chain)) not in (None, *_OUT_OF_DATE):
            return message("insecure.untrusted", host=host)
        if error:
            return message("insecure.out_of_date", host=host)
        return None if _names(chain[0], host) else message("insecure.other_host", host=host)

    def is_trusted(self, chain: Sequence[crypto.X509]) -> bool:
        return self._error_in(chain) is None

    def _error_in(self, chain: Sequence[crypto.X509]) -> int | None:
        try:
            crypto.X509StoreContext(self._authorities, chain[0], chain[1:]).verify_certificate()
        except crypto.X509StoreContextError as error:
            return int(error.errors[0])
        return None

    @cached_property
    def _authorities(self) -> crypto.X509Store:
        """The system's authorities (or those in SSL_CERT_FILE), plus Mozilla's, since Python on macOS may find none."""
        context, store = ssl.create_default_context(), crypto.X509Store()
        context.load_verify_locations(certifi.where())
        for authority in context.get_ca_certs(binary_form=True):
            store.add_cert(crypto.load_certificate(crypto.FILETYPE_ASN1, authority))
        return store


def _as_bytes(shown: Certificate | bytes | None) -> bytes:
    return shown.dump() if isinstance(shown, Certificate) else shown or b""


def _names(certificate: crypto.X509, host: str) -> bool:
    try:
        ip_address(host)
        verify = verify_certificate_ip_address
    except ValueError:
        verify = verify_certificate_hostname  # type: ignore[assignment]
    try:
        verify(certificate.to_cryptography(), host.rstrip("."))
    except (CertificateError, VerificationError, ValueError):
        return False
    return True
