"""Names come from an injected resolver, and the driver sends every connection to this test's own loopback servers."""

import socket
from ipaddress import ip_address

import pytest

from extraction.gaps import GapKind
from scraper.catalogue import words
from scraper.transport.ips import is_private
from tests.scraper.fetching.fetch_driver import PUBLIC, PUBLIC_6, fetch_all
from tests.site_server import SiteServer, redirect

HOSTS = {
    "cs.example.edu": PUBLIC,
    "robots.example.edu": PUBLIC,
    "inside.example.edu": "127.0.0.1",
    "proxied.example.edu": "198.18.0.5",
    "inside-6.example.edu": "fd00::7",
    "both.example.edu": f"127.0.0.1 {PUBLIC}",
    "proxied-6.example.edu": "fd00::8 198.18.0.7",
    "printer": "198.18.0.6",
}


@pytest.fixture(scope="module")
def crawl():
    with SiteServer({"/": "secret"}) as private, SiteServer({"/": "list"}) as site:
        site.pages["/redirect"] = redirect(private.url())
        site.pages["/refresh"] = f"<meta http-equiv=refresh content='0; url={private.url()}'>"
        site.pages["/robots.txt"] = lambda visit: redirect(private.url()) if "robots." in visit.headers["host"] else ""
        public, stand_in = site.url("/", "cs.example.edu"), site.url("/", "proxied.example.edu")
        jobs = {
            "link": {"url": private.url(), "start": public},
            "name": {"url": private.url("/", "inside.example.edu"), "start": public},
            "user name": {"url": private.url("/", "cs.example.edu@127.0.0.1"), "start": public},
            "mapped": {"url": private.url("/", "[::ffff:127.0.0.1]"), "start": public},
            "IPv6": {"url": private.url("/", "[::1]"), "start": public},
            "IPv6 name": {"url": private.url("/", "inside-6.example.edu"), "start": public},
            "half private start": {"url": private.url(), "start": site.url("/", "both.example.edu")},
            "stand-in with IPv6": {"url": site.url("/", "proxied-6.example.edu"), "start": public},
            "redirect": site.url("/redirect", "cs.example.edu"),
            "refresh": site.url("/refresh", "cs.example.edu"),
            "saved page": {"url": private.url(), "start": "file:///saved/people.html"},
            "from a stand-in": {"url": private.url(), "start": stand_in},
            "bare name with a stand-in": {"url": private.url("/", "printer"), "start": stand_in},
            "unknown start": {"url": private.url(), "start": "http://unknown.example.edu/"},
            "robots": site.url("/", "robots.example.edu"),
            "stand-in": {"url": stand_in, "start": public},
            "from inside": {"url": site.url(), "start": site.url("/", "inside.example.edu")},
            "from loopback": {"url": site.url("/", "inside.example.edu"), "start": site.url()},
        }
        yield fetch_all(jobs, hosts=HOSTS), private


@pytest.mark.parametrize(
    "job",
    [
        "link",
        "name",
        "user name",
        "mapped",
        "IPv6",
        "IPv6 name",
        "half private start",
        "redirect",
        "refresh",
        "saved page",
        "from a stand-in",
        "bare name with a stand-in",
        "unknown start",
    ],
)
def test_a_public_start_leads_to_no_private_address(crawl, job):
    results, private = crawl
    assert (results[job].kind, private.requests) == (GapKind.PRIVATE_ADDRESS, [])


@pytest.mark.parametrize("job", ["robots", "stand-in", "stand-in with IPv6", "from inside", "from loopback"])
def test_what_is_allowed_is_fetched(crawl, job):
    assert crawl[0][job].body == b"list"


def test_the_setting_allows_private_addresses():
    with SiteServer({"/": "secret"}) as private:
        job = {"url": private.url(), "start": "http://cs.example.edu/"}
        assert fetch_all({"link": job}, hosts=HOSTS, FACULTY_ALLOW_PRIVATE="yes")["link"].body == b"secret"


def test_a_name_is_connected_to_at_the_address_that_was_judged():
    with SiteServer({"/": "list"}) as site:
        jobs = {str(number): site.url(f"/?{number}", "fickle.example.edu") for number in range(3)}
        results = fetch_all(jobs, hosts={"fickle.example.edu": [PUBLIC, *["127.0.0.1"] * 9]})
    assert ({results[job].body for job in jobs}, results["meant_for"]) == ({b"list"}, {PUBLIC})


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
@pytest.mark.parametrize(("host", "records"), [("six.example.edu", f"127.0.0.1 ::1 {PUBLIC_6}"), (f"[{PUBLIC_6}]", "")])
def test_a_host_is_reached_over_ipv6_and_only_at_its_public_ip(host, records):
    with SiteServer({"/": "list"}) as site:
        results = fetch_all({"list": site.url("/", host)}, hosts={host: records})
    assert (results["list"].body, results["meant_for"]) == (b"list", {PUBLIC_6})
    assert site.requests[-1].headers["host"] == f"{host}:{site.port}"


def test_a_proxy_on_loopback_is_used_and_is_no_way_in():
    listed = "http://only-the-proxy-knows.example.edu/"
    with SiteServer({listed: "list"}) as proxy:
        hidden = ("127.0.0.1", "inside.example.edu", "localhost", "0x7f.1", "2130706433", "nas.local")
        jobs = {host: {"url": proxy.url("/", host), "start": listed} for host in hidden}
        environment = {"http_proxy": proxy.url("", "user:word@127.0.0.1"), "no_proxy": ""}
        results = fetch_all({"list": listed} | jobs, hosts=HOSTS, environment=environment)
    assert results["list"].body == b"list"
    assert {results[host].kind for host in hidden} == {GapKind.PRIVATE_ADDRESS}
    assert proxy.paths == [f"{listed}robots.txt", listed]
    assert {visit.headers["proxy-authorization"] for visit in proxy.requests} == {"Basic dXNlcjp3b3Jk"}


@pytest.mark.parametrize("proxies_http", [False, True])
def test_a_proxy_may_lack_its_scheme_and_falling_back_to_http_never_skips_it(proxies_http):
    with SiteServer({"/": "direct"}) as site, SiteServer() as proxy:
        plain, place = site.url("/", "cs.example.edu"), f"127.0.0.1:{proxy.port}"
        proxy.pages[plain] = "proxied"
        environment = {"https_proxy": place, "no_proxy": ""} | ({"http_proxy": place} if proxies_http else {})
        jobs = {"list": plain.replace("http", "https")}
        result = fetch_all(jobs, hosts=HOSTS, environment=environment, RETRY_TIMES=0)["list"]
    assert (proxy.requests[0].method, site.requests) == ("CONNECT", [])
    assert result.body == b"proxied" if proxies_http else "no tunnel was opened" in words(result.reason)


def test_a_socks_proxy_is_named_and_one_beside_an_http_proxy_does_no_harm():
    with SiteServer({"http://cs.example.edu/": "list"}) as proxy:
        socks = proxy.url().replace("http", "socks")
        environment = {"http_proxy": proxy.url(), "https_proxy": socks, "all_proxy": socks, "no_proxy": ""}
        jobs = {scheme: f"{scheme}://cs.example.edu/" for scheme in ("http", "https")}
        results = fetch_all(jobs, hosts=HOSTS, environment=environment)
    assert results["http"].body == b"list" and "set HTTPS_PROXY to an http://" in words(results["https"].reason)


@pytest.mark.parametrize(
    "address",
    [
        "0.0.0.0",
        "10.1.2.3",
        "100.64.0.1",
        "169.254.1.1",
        "172.16.0.1",
        "192.168.0.1",
        "198.18.0.1",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
    ],
)
def test_private_ranges(address):
    assert is_private(ip_address(address))


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "2400::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"])
def test_public_ranges(address):
    assert not is_private(ip_address(address))
