import datetime
import ssl
import warnings

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from extraction.gaps import GapKind
from tests.scraper.fetching.fetch_driver import fetch_all
from tests.site_server import SiteServer


def expired_certificate() -> bytes:
    key = rsa.generate_private_key(65537, 2048)
    name = x509.Name.from_rfc4514_string("CN=other.example.edu")
    dates = datetime.datetime(2001, 1, 1), datetime.datetime(2002, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    file = tmp_path_factory.mktemp("tls") / "site.pem"
    file.write_bytes(expired_certificate())
    expired, old, keyless = (ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER) for _ in range(3))
    expired.load_cert_chain(file)
    old.load_cert_chain(file)
    old.set_ciphers("AES128-SHA:@SECLEVEL=0")
    with warnings.catch_warnings(action="ignore"):
        old.minimum_version = old.maximum_version = ssl.TLSVersion.TLSv1
    pages = {"/": "list"}
    with (
        SiteServer(pages, expired) as a,
        SiteServer(pages, old) as b,
        SiteServer(pages, keyless) as c,
        SiteServer(pages) as d,
    ):
        host = "cs.example.edu"
        jobs = {"expired": a.url("/", host), "old": b.url("/", host), "keyless": c.url("/", host)}
        jobs["http only"] = d.url("/", host).replace("http:", "https:")
        return fetch_all(jobs, hosts={host: "127.0.0.1"}, RETRY_TIMES=0, DOWNLOAD_TIMEOUT=3)


@pytest.mark.parametrize(("job", "scheme"), [("expired", "https:"), ("old", "https:"), ("http only", "http:/")])
def test_a_neglected_site_is_still_fetched(results, job, scheme):
    assert (results[job].body, results[job].url[:6]) == (b"list", scheme)


def test_a_handshake_that_cannot_succeed_is_named(results):
    assert results["keyless"].kind == GapKind.TLS
