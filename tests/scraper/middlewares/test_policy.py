"""Scrapy's settings, stats and commands mean for the crawl what Scrapy's manual says."""

from itertools import pairwise

import pytest
from scrapy.exceptions import IgnoreRequest

from extraction.gaps import GapKind
from scraper.catalogue import words
from scraper.middlewares import retries
from storage.errors import WrongUsage
from tests.product import NAMES, finish, path_of
from tests.scraper.fetching.fetch_driver import PUBLIC, fetch_all
from tests.site_server import Served, SiteServer, in_turn, redirect

LIST = "<ul>" + "<li>Ann Lee, Professor of Examples" * 30 + "</ul>"
HOSTS = {"a.example.edu": "127.0.0.1", "b.example.edu": "127.0.0.1", "cs.example.edu": PUBLIC}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(retries, "FIRST_BACK_OFF", 0.01)
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /closed",
        "/list": LIST,
        "/closed": LIST,
        "/500": Served(status=500),
        "/moved": redirect("/list"),
        "/twice": redirect("/moved"),
        "/refresh": "<meta http-equiv=refresh content='3; url=/list'>",
    }
    with SiteServer(pages) as site:
        yield site


def fetch(server, path, **settings):
    return fetch_all({path: server.url(path)}, **settings)[path]


def mean_pause(visits):
    """Tests give it only a lower bound, and a loose one, so that a busy machine can't fail them."""
    pauses = [later.time - earlier.time for earlier, later in pairwise(visits)]
    return sum(pauses) / len(pauses)


@pytest.mark.parametrize(
    ("path", "settings", "requests"),
    [
        ("/500", {"RETRY_TIMES": 4}, 5),
        ("/500", {"RETRY_ENABLED": False}, 1),
        ("/500", {"RETRY_HTTP_CODES": "404"}, 1),
        ("/missing", {"RETRY_HTTP_CODES": "404"}, 3),
    ],
)
def test_retry_settings(server, path, settings, requests):
    fetch(server, path, **settings)
    assert server.paths.count(path) == requests


@pytest.mark.parametrize(
    ("settings", "reason"),
    [({"REDIRECT_MAX_TIMES": 1}, "redirects more than 1 times"), ({"REDIRECT_ENABLED": 0}, "REDIRECT_ENABLED is off")],
)
def test_redirect_settings(server, settings, reason):
    assert reason in words(fetch(server, "/twice", **settings).reason)
    assert "/list" not in server.paths


@pytest.mark.parametrize(
    ("settings", "final"),
    [({}, "/list"), ({"METAREFRESH_ENABLED": False}, "/refresh"), ({"METAREFRESH_MAXDELAY": 2}, "/refresh")],
)
def test_refresh_settings(server, settings, final):
    assert fetch(server, "/refresh", **settings).url == server.url(final)


def test_robots_txt_has_its_switch(server):
    assert (fetch(server, "/closed", ROBOTSTXT_OBEY=False).body, server.paths) == (LIST.encode(), ["/closed"])


def test_the_stats_count_what_happened(server):
    stats = fetch_all({path: server.url(path) for path in ("/500", "/moved", "/closed")})["stats"]
    expected = {
        "downloader/request_count": len(server.requests),
        "downloader/response_status_count/302": 1,
        "retry/count": 2,
        "retry/max_reached": 1,
        "robotstxt/request_count": 1,
        "robotstxt/forbidden": 1,
        "faculty/not_fetched/robots": 1,
        "faculty/not_fetched/unreachable": 1,
    }
    assert {name: stats.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    "settings",
    [
        {"DOWNLOAD_SLOTS": {"b.example.edu": {"delay": 0.15}}},
        {"AUTOTHROTTLE_ENABLED": True, "AUTOTHROTTLE_START_DELAY": 0.3, "AUTOTHROTTLE_TARGET_CONCURRENCY": 0.1},
    ],
)
def test_a_hop_keeps_the_pace_of_its_own_host(server, settings):
    server.pages |= {"/away": redirect(server.url("/list", "b.example.edu")), "/list": Served(LIST, delay=0.02)}
    fetch_all({str(n): server.url(f"/away?{n}", "a.example.edu") for n in range(3)}, hosts=HOSTS, **settings)
    assert mean_pause([visit for visit in server.requests if visit.path == "/list"]) > 0.09


def test_waiting_for_a_turn_is_no_work_and_no_timeout(server):
    jobs = {str(n): server.url(f"/list?{n}") for n in range(6)}
    results = fetch_all(jobs, DOWNLOAD_DELAY=0.3, DOWNLOAD_TIMEOUT=1.2, RETRY_ENABLED=False)
    assert {results[job].body for job in jobs} == {LIST.encode()}
    assert max(results["worked"].values()) < server.requests[-1].time - server.requests[0].time - 0.5


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "1"}, {"Date": "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 00:00:01 GMT"}],
)
def test_after_a_429_the_whole_host_rests(server, headers):
    server.pages["/busy"] = in_turn(Served(status=429, headers=headers))
    waves = {"busy": server.url("/busy")}, {"other": server.url("/list")}
    assert fetch_all(*waves, RETRY_ENABLED=False)["other"].body == LIST.encode()
    assert mean_pause(server.requests[-2:]) > 0.9


@pytest.mark.parametrize("status", [429, 503])
def test_a_host_that_asks_for_a_long_rest_gets_no_more_requests(server, status):
    server.pages["/busy"] = Served(status=status, headers={"Retry-After": "120"})
    queued = {path: server.url(path, "a.example.edu") for path in ("/busy", "/list?1", "/list?2")}
    later = {host: server.url("/list", host) for host in ("a.example.edu", "b.example.edu")}
    results = fetch_all(queued, later, hosts=HOSTS, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert server.paths == ["/robots.txt", "/busy", "/robots.txt", "/list"]
    assert words(results["/busy"].reason) == f"the site answered HTTP {status}"
    reasons = {words(results[job].reason) for job in ("/list?1", "/list?2", "a.example.edu")}
    assert reasons == {"the site asked for no requests in the next 2 minutes"}


@pytest.mark.parametrize(
    ("robots", "kind"),
    [(Served("Access denied", 503), GapKind.BLOCKED), (Served("User-agent: *\nDisallow: /", 203), GapKind.ROBOTS)],
)
def test_any_5xx_for_robots_txt_closes_the_site_and_any_2xx_is_the_file(server, robots, kind):
    server.pages["/robots.txt"] = robots
    assert (fetch(server, "/list").kind, server.paths) == (kind, ["/robots.txt"])


def test_a_home_pages_robots_txt_gets_one_try_and_a_list_still_gets_three(server):
    server.pages["/robots.txt"] = in_turn(*[Served(status=500)] * 3, "")
    results = fetch_all({"home": {"url": server.url("/home"), "brief": True}}, {"list": server.url("/list")})
    assert (results["home"].kind, results["list"].body) == (GapKind.UNREACHABLE, LIST.encode())


def test_the_cache_answers_unpaced_and_offline_but_keeps_no_passing_fault(server, tmp_path):
    server.pages["/flaky"] = in_turn(Served(status=503), LIST)
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path), "RETRY_ENABLED": False}
    urls = {path: server.url(path, "a.example.edu") for path in ("/moved", "/list?2", "/flaky")}
    assert fetch_all(urls, hosts=HOSTS, **settings)["/flaky"].kind == GapKind.UNREACHABLE
    assert fetch_all(urls, hosts=HOSTS, **settings)["/flaky"].body == LIST.encode()
    server.requests.clear()
    results = fetch_all(urls, DOWNLOAD_DELAY=1000, **settings)
    assert ({results[path].body for path in urls}, server.requests) == ({LIST.encode()}, [])
    assert results["stats"]["httpcache/hit"] == 5


class NoLists:
    def process_request(self, request):
        if request.url.endswith("/list"):
            raise IgnoreRequest("not today")


def test_a_users_middleware_is_named_as_the_cause_and_leaves_ours_in_place(server):
    jobs = {path: server.url(path) for path in ("/list", "/closed")}
    jobs["private"] = {"url": server.url("/moved"), "start": "http://cs.example.edu/"}
    results = fetch_all(jobs, hosts=HOSTS, DOWNLOADER_MIDDLEWARES={NoLists: 500})
    assert words(results["/list"].reason) == "a downloader middleware dropped the request (not today)"
    assert (results["/closed"].kind, results["private"].kind) == (GapKind.ROBOTS, GapKind.PRIVATE_ADDRESS)


def test_disabling_scrapys_middleware_disables_our_subclass(server):
    fetch(server, "/500", DOWNLOADER_MIDDLEWARES={"scrapy.downloadermiddlewares.retry.RetryMiddleware": None})
    assert server.paths.count("/500") == 1


def test_no_crawl_runs_without_the_guard():
    with pytest.raises(WrongUsage, match="leave out the guard"):
        fetch_all(DOWNLOADER_MIDDLEWARES={"scraper.middlewares.guard.Guard": None})


def test_scrapy_fetch_and_shell_obey_robots_txt(faculty, server):
    commands = [("fetch", server.url("/closed")), ("shell", server.url("/closed"), "-c", "response")]
    for process in [faculty.start(*command, module="scrapy") for command in commands]:
        assert "robots.txt forbids this URL" in finish(process).output
    assert server.paths == ["/robots.txt"] * 2


OWN_PROJECT = """
import atexit, sys
SPIDER_MODULES = ["scraper.spider"]
ADDONS = {"scraper.fetching.addon.RequestPolicy": 0}
DOWNLOADER_MIDDLEWARES = {"scrapy.downloadermiddlewares.stats.DownloaderStats": 851}
DOWNLOAD_DELAY = 0
TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False
atexit.register(lambda: print("Playwright loaded:", "playwright" in sys.modules))
"""


def test_the_policy_holds_in_a_project_of_ones_own_and_loads_no_browser(faculty, site):
    site.pages["/robots.txt"] = f"User-agent: faculty-scraper\nDisallow: {path_of(NAMES[0])}"
    (faculty.folder / "own.py").write_text(OWN_PROJECT)
    faculty.environment["SCRAPY_SETTINGS_MODULE"] = "own"
    command = ("crawl", "faculty", "-a", f"url={site.url('/people.html')}", "-s", "FACULTY_BROWSER=")
    assert "Playwright loaded: False" in finish(faculty.start(*command, module="scrapy")).output
    assert sorted(site.paths) == sorted(["/robots.txt", "/people.html", *map(path_of, NAMES[1:6])])
    assert {visit.headers["user-agent"].partition("/")[0] for visit in site.requests} == {"faculty-scraper"}
