"""Plain fetches from loopback servers. Each fixture is one crawl, and each test looks at a part of it."""

import gzip
import socket
from copy import deepcopy
from itertools import pairwise

import pytest

from extraction.document.outline import outline_of
from extraction.gaps import GapKind
from extraction.records import Page
from scraper.catalogue import words
from tests.product import EMAILS, NAMES, path_of
from tests.scraper.fetching.fetch_driver import fetch_all
from tests.site_server import Raw, Served, SiteServer, in_turn, redirect

LIST = "<ul>" + "<li>Ann Lee, Professor of Examples" * 30 + "</ul>"
LOGIN = "<h1>Sign in</h1><form><input name=user><input type='password'></form>"
SIZE_LIMIT = 100_000


def with_session(visit):
    if visit.headers.get("cookie") == "session=1":
        return LIST
    return Served(status=302, headers={"Set-Cookie": "session=1", "Location": "/session"})


def raw(head, body=LIST, reset=False):
    return Raw(f"{head}\r\nContent-Type: text/html\r\n\r\n{body}".encode(), reset)


OK = "HTTP/1.1 200 OK\r\nConnection: close"
SLOPPY = {
    "/space-in-header": raw(f"{OK}\r\nCache-Control : no-cache"),
    "/odd-headers": raw(f"{OK}\r\nno colon\r\nPowered by: me\r\n: nothing\r\n作者: 某"),
    "/odd-framing": raw(f"{OK}\r\nContent-Length: unknown\r\nTransfer-Encoding: identity"),
    "/long-header": raw(f"{OK}\r\nLink: {'x' * 100_000}"),
    "/blank-line": raw(f"\r\n{OK}"),
    "/no-checksum": Served(gzip.compress(LIST.encode())[:-8], headers={"Content-Encoding": "gzip"}),
}
WHOLE = "<ul><li>Ann Lee<li>Bo Chan<li>Cy Diaz</ul>"
HALF = WHOLE[: WHOLE.index("az")]
BREAKING = {
    "/short": Served(HALF, headers={"Content-Length": "90000"}),
    "/reset": raw(OK, HALF, reset=True),
    "/chunks": raw(f"{OK}\r\nTransfer-Encoding: chunked", f"{len(HALF):x}\r\n{HALF}\r\n"),
    "/cut-gzip": Served(gzip.compress(WHOLE.encode(), 0)[: 15 + len(HALF)], headers={"Content-Encoding": "gzip"}),
    "/whole-next-time": in_turn(raw(OK, HALF, reset=True), WHOLE),
    "/overstated": Served(f"<html>{WHOLE}</html>", headers={"Content-Length": "90000"}),
}
PAGES = {
    "/list": Served(LIST, headers={"Set-Cookie": "id=secret; Path=/list", "X-Faculty-Gaps": "forged"}),
    "/moved": redirect("/list", 301),
    "/refresh": "<meta content='0; URL=list' http-equiv=Refresh>Moved",
    "/scripted": "<script>window.location.href = '/list';</script>",
    "/list-that-refreshes": f"<meta http-equiv=refresh content='5; url=/gone'>{LIST}",
    "/no-script": "<noscript><meta http-equiv=refresh content='0; url=/gone'></noscript><div id=app></div>",
    "/login-box": LOGIN + LIST,
    "/session": with_session,
    "/flaky": in_turn(Served(status=503), Served(status=500), LIST),
    "/zipped": Served(gzip.compress(LIST.encode()), headers={"Content-Encoding": "gzip"}),
    "/%BD%CC": LIST,
    "/to-gbk": redirect("/\xbd\xcc"),
    "/gone": Served(status=410),
    "/loop": redirect("/loop"),
    "/to-file": redirect("file:///nowhere/people.html"),
    "/412": Served("<script>solve()</script>", 412),
    "/202": Served("<script>solve()</script>", 202),
    "/403": Served(LIST, 403),
    "/waiting-room": Served("<title>Just a moment...</title>", 503),
    "/cookie-test": "<script>document.cookie = 'k=' + f(); location.reload()</script>",
    "/wall": LOGIN,
    "/to-login": redirect("/cas/login?service=x"),
    "/cas/login": "<div id=app></div>",
    "/500": Served(status=500),
    "/slow": Served(LIST, delay=5),
    "/cut-file": Served(b"%PDF-1.4", headers={"Content-Type": "application/pdf", "Content-Length": "90000"}),
    "/not-zipped": Served(LIST, headers={"Content-Encoding": "gzip"}),
    **SLOPPY,
    **BREAKING,
    "/refresh-header": Served("Moved", headers={"Refresh": "3; URL='list'"}),
    "/refresh-at-once": Served(LIST * 2, headers={"Refresh": "0;/list"}),
    "/refresh-later": Served(LIST, headers={"Refresh": "5; url=/gone"}),
    "/large": "x" * (SIZE_LIMIT + 1),
    "/bomb": Served(gzip.compress(b"x" * 50 * SIZE_LIMIT), headers={"Content-Encoding": "gzip"}),
    "/photo": Served(b"\x89PNG", headers={"Content-Type": "image/png"}),
}


@pytest.fixture(scope="module")
def crawl():
    with SiteServer(deepcopy(PAGES)) as site, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        jobs = {path: site.url(path) for path in (*PAGES, "/missing")} | {
            "refused": f"http://127.0.0.1:{closed.getsockname()[1]}/",
            "no host": site.url("/", "nowhere.example.edu"),
            "offline": site.url("/", "silent.example.edu"),
            "file": "file:///nowhere/people.html",
            "nonsense": "http://[nonsense",
            "render": {"url": site.url("/list"), "render": True},
        }
        settings = {"DOWNLOAD_MAXSIZE": SIZE_LIMIT, "DOWNLOAD_TIMEOUT": 1.5, "FACULTY_BROWSER": "off"}
        yield fetch_all(jobs, hosts={"silent.example.edu": None}, **settings), site


def test_a_page_keeps_no_header_that_could_be_secret_or_forged(crawl):
    results, site = crawl
    headers = {"content-type": "text/html; charset=utf-8"}
    assert results["/list"] == Page(url=site.url("/list"), body=LIST.encode(), headers=headers)


@pytest.mark.parametrize(
    ("asked", "final"),
    [
        *((path, "/list") for path in ("/moved", "/refresh", "/scripted", "/refresh-header", "/refresh-at-once")),
        *((path, path) for path in ("/list-that-refreshes", "/login-box", "/session", "/flaky", "/zipped")),
        *((path, path) for path in ("/refresh-later", *SLOPPY)),
        ("/to-gbk", "/%BD%CC"),
    ],
)
def test_the_list_is_reached(crawl, asked, final):
    results, site = crawl
    assert (results[asked].url, results[asked].body.endswith(LIST.encode())) == (site.url(final), True)


def test_a_refresh_for_browsers_without_scripts_is_not_followed(crawl):
    assert crawl[0]["/no-script"].body.endswith(b"<div id=app></div>")


@pytest.mark.parametrize(
    ("job", "kind", "reason"),
    [
        ("/missing", GapKind.DEAD_LINK, "HTTP 404"),
        ("/gone", GapKind.DEAD_LINK, "HTTP 410"),
        ("no host", GapKind.DEAD_LINK, "no such host"),
        ("/loop", GapKind.DEAD_LINK, "redirects more than 10 times"),
        ("/to-file", GapKind.DEAD_LINK, "other than an http or https URL"),
        ("file", GapKind.DEAD_LINK, "other than an http or https URL"),
        ("nonsense", GapKind.DEAD_LINK, "other than an http or https URL"),
        ("/412", GapKind.BLOCKED, "keeps programs out (HTTP 412)"),
        ("/202", GapKind.BLOCKED, "keeps programs out (HTTP 202)"),
        ("/403", GapKind.BLOCKED, "refused us (HTTP 403)"),
        ("/waiting-room", GapKind.BLOCKED, "keeps programs out (HTTP 503)"),
        ("/cookie-test", GapKind.BLOCKED, "keeps programs out (HTTP 200)"),
        ("/wall", GapKind.BLOCKED, "asks for a login"),
        ("/to-login", GapKind.BLOCKED, "asks for a login"),
        ("/500", GapKind.UNREACHABLE, "HTTP 500"),
        ("/slow", GapKind.UNREACHABLE, "did not answer in time"),
        ("/cut-file", GapKind.UNREACHABLE, "only part"),
        ("/not-zipped", GapKind.UNREACHABLE, "only part"),
        ("offline", GapKind.UNREACHABLE, "name server did not answer"),
        ("refused", GapKind.UNREACHABLE, "refused"),
        ("/large", GapKind.LIMIT, "over 100,000 bytes"),
        ("/bomb", GapKind.LIMIT, "over 100,000 bytes"),
        ("/photo", GapKind.UNREADABLE, "image/png"),
        ("render", GapKind.NEEDS_BROWSER, "FACULTY_BROWSER is off"),
    ],
)
def test_a_failure_is_a_named_gap(crawl, job, kind, reason):
    gap = crawl[0][job]
    assert gap.kind == kind
    assert reason in words(gap.reason)


@pytest.mark.parametrize("path", BREAKING)
def test_a_page_that_breaks_off_is_a_gap_and_keeps_its_whole_names(crawl, path):
    outline = outline_of(crawl[0][path])
    seen = [line.text for line in outline.lines], [words(gap.reason) for gap in outline.gaps]
    if path in ("/whole-next-time", "/overstated"):
        assert seen == (["Ann Lee", "Bo Chan", "Cy Diaz"], [])
    else:
        assert seen == (["Ann Lee", "Bo Chan"], ["only part of the page arrived"])


def test_a_cookie_goes_to_the_hosts_of_its_domain_and_to_no_others():
    cookies = {"/domain": "domain=1; Domain=example.edu", "/host": "host=1", "/suffix": "suffix=1; Domain=edu"}
    hosts = dict.fromkeys(("cs.example.edu", "math.example.edu", "other.edu"), "127.0.0.1")
    with SiteServer({path: Served(headers={"Set-Cookie": cookie}) for path, cookie in cookies.items()}) as site:
        setting = {path: site.url(path, "cs.example.edu") for path in cookies}
        fetch_all(setting, {host: site.url(f"/{host}", host) for host in hosts}, hosts=hosts)
    sent = {visit.path[1:]: sorted(visit.headers.get("cookie", "").split("; ")) for visit in site.requests}
    assert [sent[host] for host in hosts] == [["domain=1", "host=1"], ["domain=1"], [""]]


def test_only_passing_faults_are_retried(crawl):
    paths = crawl[1].paths
    asked = ("/robots.txt", "/500", "/403", "/412", "/waiting-room")
    assert [paths.count(path) for path in asked] == [1, 3, 1, 1, 1]


def test_we_say_who_we_are(crawl):
    (agent,) = {visit.headers["user-agent"] for visit in crawl[1].requests}
    assert agent.startswith("faculty-scraper/")


@pytest.fixture(scope="module")
def polite_crawl():
    robots = {
        "closed": "\ufeffUser-agent: *\nDisallow: /closed",
        "named": "User-agent: robots\nDisallow: /\n\nUser-agent: faculty-scraper\nDisallow: /closed",
        "unhurried": "User-agent: *\nCrawl-delay: 0.6",
        "absurd": "User-agent: *\nCrawl-delay: 86400",
        "broken": Served(status=500),
    }

    def host(visit):
        return visit.headers["host"].partition(".")[0]

    def late_robots(visit):
        rules = robots.get(host(visit), Served(status=404))
        return Served(rules, delay=0.2) if isinstance(rules, str) else rules

    pages = {"/robots.txt": late_robots, "/open": LIST, "/closed": LIST, "/hop": redirect("/closed")}
    pages["/busy"] = in_turn(Served(status=429, headers={"Retry-After": "1"}), LIST)
    asked = {
        "closed": [*(f"/closed?{n}" for n in range(6)), "/hop", "/open"],
        "named": ["/closed", "/open"],
        "unhurried": ["/open?1", "/open?2", "/open?3"],
        "usual": ["/open?1", "/open?2", "/open?3", "/open?4"],
        "absurd": ["/open"],
        "broken": ["/open"],
        "busy": ["/busy"],
    }
    with SiteServer(pages) as site:
        jobs = {f"{name}{path}": site.url(path, f"{name}.example.edu") for name in asked for path in asked[name]}
        results = fetch_all(jobs, hosts={f"{name}.example.edu": "127.0.0.1" for name in asked}, DOWNLOAD_DELAY=0.3)
    return results, {name: [visit for visit in site.requests if host(visit) == name] for name in asked}


def test_robots_txt_holds_for_requests_that_wait_for_it_and_for_redirects(polite_crawl):
    results, visits = polite_crawl
    assert {results[f"closed/closed?{n}"].kind for n in range(6)} == {results["closed/hop"].kind} == {GapKind.ROBOTS}
    assert sorted(visit.path for visit in visits["closed"]) == ["/hop", "/open", "/robots.txt"]


def test_the_group_with_our_name_is_ours(polite_crawl):
    assert [visit.path for visit in polite_crawl[1]["named"]] == ["/robots.txt", "/open"]


@pytest.mark.parametrize(("host", "delay"), [("usual", 0.3), ("unhurried", 0.6), ("busy", 1)])
def test_requests_keep_their_distance(polite_crawl, host, delay):
    """Only a lower bound, and a loose one, so that a busy machine can't fail it."""
    times = [visit.time for visit in polite_crawl[1][host][1:]]
    pauses = [later - earlier for earlier, later in pairwise(times)]
    assert sum(pauses) / len(pauses) > 0.6 * delay


def test_an_absurd_delay_and_an_unreadable_robots_txt_are_gaps(polite_crawl):
    results, visits = polite_crawl
    assert (results["absurd/open"].kind, results["broken/open"].kind) == (GapKind.ROBOTS, GapKind.UNREACHABLE)
    assert "Crawl-delay of 86400 seconds" in words(results["absurd/open"].reason)
    assert {visit.path for visit in visits["absurd"] + visits["broken"]} == {"/robots.txt"}


def test_a_stuck_host_starves_no_other_and_its_fetches_can_be_cancelled():
    with SiteServer({"/stuck": Served(LIST, delay=60), "/list": LIST}) as site:
        stuck = {f"stuck {n}": {"url": site.url(f"/stuck?{n}", "a.example.edu"), "cancel_after": 2} for n in range(20)}
        others = {f"list {n}": {"url": site.url(f"/list?{n}", "b.example.edu"), "cancel_after": 2} for n in range(5)}
        hosts = {"a.example.edu": "127.0.0.1", "b.example.edu": "127.0.0.1"}
        results = fetch_all(
            stuck | others,
            {"later": site.url("/list", "a.example.edu")},
            hosts=hosts,
            CONCURRENT_REQUESTS=4,
            CONCURRENT_REQUESTS_PER_DOMAIN=20,
        )
    assert {results[job] for job in stuck} == {"cancelled"}
    assert {results[job].body for job in (*others, "later")} == {LIST.encode()}
    # As the first are cancelled, one or two of those behind them may still get their turn.
    assert 2 <= sum(path.startswith("/stuck") for path in site.paths) < 10


def test_pages_that_break_off_mark_nobody_gone_and_erase_no_email(faculty, site):
    faculty.crawl(site.url("/people.html"))
    for path, last in (("/people.html", NAMES[4][1:]), (path_of(NAMES[0]), "@")):
        site.pages[path] = site.pages[path].rpartition(last)[0]
    assert "only part of the page arrived" in faculty.crawl(site.url("/people.html"), status=3)
    assert {person["name"]: person["email"] for person in faculty.people()} == {
        name: EMAILS[name] for name in NAMES[:6]
    }
