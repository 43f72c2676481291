import datetime
import ssl
import warnings
from contextlib import ExitStack

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from extraction.gaps import GapKind
from scraper.catalogue import words
from scraper.fetching.page_notes import insecure_hosts
from tests.product import NAMES, department, path_of, profile_page
from tests.scraper.fetching.fetch_driver import PUBLIC, fetch_all
from tests.site_server import SiteServer, redirect

HOST = "cs.example.edu"
KEY = rsa.generate_private_key(65537, 2048)
CA_ISSUERS = x509.AuthorityInformationAccessOID.CA_ISSUERS
PEM = serialization.Encoding.PEM


def certificate(subject, issuer, until=2200, host=None, issuer_url=None) -> bytes:
    """One with no host is an authority's."""
    names = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject))
    dates = datetime.datetime(2001, 1, 1), datetime.datetime(until, 1, 1)
    use = x509.SubjectAlternativeName([x509.DNSName(host)]) if host else x509.BasicConstraints(True, None)
    builder = x509.CertificateBuilder(*names, KEY.public_key(), x509.random_serial_number(), *dates)
    if issuer_url:
        place = x509.AccessDescription(CA_ISSUERS, x509.UniformResourceIdentifier(issuer_url))
        builder = builder.add_extension(x509.AuthorityInformationAccess([place]), critical=False)
    return builder.add_extension(use, critical=not host).sign(KEY, hashes.SHA256()).public_bytes(PEM)


def serving(folder, chain: bytes, old=False) -> ssl.SSLContext:
    file = folder / "site.pem"
    file.write_bytes(KEY.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()) + chain)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    if old:
        context.set_ciphers("AES128-SHA:@SECLEVEL=0")
        with warnings.catch_warnings(action="ignore"):
            context.minimum_version = context.maximum_version = ssl.TLSVersion.TLSv1
    return context


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    (folder / "root.pem").write_bytes(certificate("Root", "Root"))
    middle = certificate("Middle", "Root")
    sound, expired = (certificate("Site", "Middle", until, HOST) + middle for until in (2200, 2002))
    contexts = {
        "sound": serving(folder, sound),
        "expired": serving(folder, expired),
        "another's": serving(folder, certificate("Site", "Middle", host="other.example.edu") + middle),
        "self-signed": serving(folder, certificate("Site", "Site", host=HOST)),
        "old": serving(folder, sound, old=True),
        "old and expired": serving(folder, expired, old=True),
        "keyless": ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        "http only": None,
    }
    with ExitStack() as stack:
        sites = {name: stack.enter_context(SiteServer({"/": "list"}, context)) for name, context in contexts.items()}
        jobs = {name: f"https://{HOST}:{site.port}/" for name, site in sites.items()}
        sites["sound"].pages["/down"] = redirect(sites["http only"].url("/", HOST))
        jobs["sent to http"] = sites["sound"].url("/down", HOST)
        jobs["http"] = sites["http only"].url("/", HOST)
        options = {"hosts": {HOST: "127.0.0.1"}, "environment": {"SSL_CERT_FILE": str(folder / "root.pem")}}
        options |= {"RETRY_TIMES": 0, "DOWNLOAD_TIMEOUT": 3}
        strict = {f"strict, {name}": jobs[name] for name in ("expired", "http only")}
        return fetch_all(jobs, **options) | fetch_all(strict, **options, DOWNLOAD_VERIFY_CERTIFICATES=True)


@pytest.mark.parametrize(
    ("job", "scheme", "faults"),
    [
        ("sound", "https", []),
        ("old", "https", []),
        ("http", "http", []),
        ("expired", "https", ["insecure.out_of_date"]),
        ("old and expired", "https", ["insecure.out_of_date"]),
        ("another's", "https", ["insecure.other_host"]),
        ("self-signed", "https", ["insecure.untrusted"]),
        ("http only", "http", ["insecure.plain_http"]),
        ("sent to http", "http", ["insecure.plain_http"]),
    ],
)
def test_a_neglected_site_is_still_fetched_and_its_fault_is_noted(results, job, scheme, faults):
    page = results[job]
    assert (page.body, page.url.partition(":")[0]) == (b"list", scheme)
    assert [fault.code for fault in insecure_hosts(page.headers).values()] == faults


@pytest.mark.parametrize(
    ("served", "ip", "faults", "paths"),
    [
        (certificate("Middle", "Root"), PUBLIC, [], ["/robots.txt", "/middle.der"]),
        (certificate("Middle", "Middle"), PUBLIC, ["insecure.untrusted"], ["/robots.txt", "/middle.der"]),
        (None, PUBLIC, ["insecure.untrusted"], ["/robots.txt", "/middle.der"]),
        (certificate("Middle", "Root"), "127.0.0.1", ["insecure.untrusted"], []),
    ],
    ids=["sound", "signed by itself", "no certificate", "at a private IP"],
)
def test_a_missing_intermediate_is_fetched_once_and_past_the_guard(tmp_path, served, ip, faults, paths):
    (tmp_path / "root.pem").write_bytes(certificate("Root", "Root"))
    with SiteServer({"/middle.der": ssl.PEM_cert_to_DER_cert(served.decode()) if served else "Hello"}) as authority:
        alone = certificate("Site", "Middle", host=HOST, issuer_url=authority.url("/middle.der", "ca.example.edu"))
        with SiteServer({"/": "list"}, serving(tmp_path, alone)) as site:
            jobs = {str(n): site.url(f"/?{n}", HOST) for n in range(2)}
            environment = {"SSL_CERT_FILE": str(tmp_path / "root.pem")}
            results = fetch_all(jobs, hosts={HOST: PUBLIC, "ca.example.edu": ip}, environment=environment)
    for job in jobs:
        assert [fault.code for fault in insecure_hosts(results[job].headers).values()] == faults
    assert authority.paths == paths


def test_a_handshake_that_cannot_succeed_is_named(results):
    assert results["keyless"].kind == GapKind.TLS


def test_scrapys_setting_refuses_a_bad_certificate_and_plain_http(results):
    assert "certificate is not valid" in words(results["strict, expired"].reason)
    assert results["strict, http only"].kind == GapKind.TLS


def test_a_host_with_a_bad_certificate_is_one_flag_of_the_run(faculty, tmp_path):
    with SiteServer(department(NAMES[:6]), serving(tmp_path, certificate("Site", "Site", host=HOST))) as site:
        said = faculty.crawl(site.url("/people.html"))
    assert "127.0.0.1 was read although its certificate is not from a trusted authority" in said
    assert [flag["kind"] for flag in faculty.report()["runs"][0]["flags"]] == ["insecure"]
    assert faculty.names() == NAMES[:6]
    assert all("whose certificate is not valid" in person["doubt"] for person in faculty.people())


def test_an_email_from_a_home_page_with_a_bad_certificate_has_a_doubt(faculty, site, tmp_path):
    name = NAMES[0]
    with SiteServer({"/": profile_page(name)}, serving(tmp_path, certificate("Site", "Site", host=HOST))) as home:
        link = f'<p>个人主页：<a href="{home.url("/", "localhost")}">个人主页</a></p>'
        site.pages[path_of(name)] = f"<title>{name}</title><h2>{name}</h2><p>职称：教授</p>{link}"
        faculty.crawl(site.url("/people.html"))
    for _ in range(2):  # the second time the home page is down, and its values are kept
        first, *others = faculty.people()
        assert first["email"] and "came from localhost" in first["doubt"]
        assert not any(person["doubt"] for person in others)
        faculty.crawl(site.url("/people.html"))
