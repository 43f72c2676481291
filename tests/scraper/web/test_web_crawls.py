"""Crawls that the page starts, each a real process."""

import io
import plistlib
import threading
from pathlib import Path

import pytest
from parsel import Selector

from scraper.config import Config
from scraper.web.app import create_app
from scraper.web.crawls import Crawls, pasted_sources
from scraper.web.providers import reader_settings
from tests.model_server import ModelServer, error
from tests.product import NAMES, faithful, list_page, path_of, profile_page, wait_until
from tests.site_server import Served

KEY = "sk-pasted-secret"
SETTINGS = {"DOWNLOAD_DELAY": "0", "RETRY_TIMES": "0", "FACULTY_BROWSER": "off"}


class Page:
    def __init__(self, crawls, client):
        self.crawls, self.client = crawls, client

    def post(self, path, **form):
        return self.client.post(path, data=form, headers={"Origin": "http://localhost"})

    def crawl(self, path="/", **form) -> str:
        """Start a crawl, and return what the page says once it has ended."""
        assert (answer := self.post(path, **form)).status_code == 303, answer.text
        return self.ended()

    def ended(self) -> str:
        wait_until(lambda: not self.crawls.busy)
        return self.progress().xpath("normalize-space()").get()

    def progress(self) -> Selector:
        return Selector(self.client.get("/progress").text)

    def link(self, text) -> str:
        return self.progress().xpath("//a[text()=$text]/@href", text=text).get()


@pytest.fixture
def page(faculty):
    config = Config.load(SETTINGS)
    with Crawls(config) as crawls:
        yield Page(crawls, create_app(config, crawls).test_client())


def test_a_refused_key_pauses_and_a_good_one_resumes_and_neither_is_kept(page, faculty, site):
    def vet(request):
        sent = {name.lower(): value for name, value in request.headers.items()}["authorization"]
        return None if sent == f"Bearer {KEY}" else error(401, f"Incorrect API key: {sent}")

    Path("scraper").mkdir()
    Path("scraper/__init__.py").write_text("raise SystemExit('the wrong package')")
    with ModelServer(faithful, vet) as model:
        reader = {"provider": "other", "base_url": model.url, "model": "test"}
        said = page.crawl(urls=site.url("/people.html"), school="数学学院", key=f"{KEY}-old", **reader)
        assert "The provider refused the key." in said
        form = page.client.get(page.link("Resume")).text
        assert Selector(form).css("[name=base_url]::attr(value)").get() == model.url
        said += page.crawl(page.link("Resume"), key=KEY, **reader)
    assert "The crawl is done" in said and f"{len(model.requests)} call" in said.partition("is done")[2]
    assert faculty.states() == ["QUEUED", "RUNNING", "PAUSED", "RUNNING", "WAITING_APPROVAL"]
    assert [(person["name"], person["school"]) for person in faculty.people()] == [(n, "数学学院") for n in NAMES[:6]]
    assert path_of(NAMES[0]) not in site.paths  # the run's own setting, profiles off, held when it resumed
    assert KEY not in said + form + page.client.get("/").text
    assert not any(KEY.encode() in file.read_bytes() for file in faculty.folder.rglob("*") if file.is_file())


def test_a_corrected_model_name_replaces_the_paused_run(page, faculty, site):
    with ModelServer(
        faithful, lambda sent: None if sent.body["model"] == "test" else error(404, "No such model")
    ) as model:
        reader = {"provider": "other", "base_url": model.url, "key": KEY}
        assert "is paused" in page.crawl(urls=site.url("/people.html"), model="tset", **reader)
        assert "The crawl is done" in page.crawl(page.link("Resume"), model="test", **reader)
    assert "Paused" not in page.client.get("/runs").text and "replaced by a newer run" in faculty("runs")


def test_a_crawl_from_the_terminal_is_watched_stopped_and_resumed(page, faculty, site):
    go_on = threading.Event()
    site.pages[path_of(NAMES[0])] = lambda _: go_on.wait(60) and profile_page(NAMES[0])
    with faculty.start("crawl", site.url("/people.html"), "--no-export", "-s", "DOWNLOAD_DELAY=0") as process:
        try:
            wait_until(lambda: path_of(NAMES[0]) in site.paths)
            assert page.progress().css("[data-working] progress::attr(max)").get() == "7"
            page.post("/stop")
            wait_until(lambda: page.link("Resume"), 30)
        finally:
            go_on.set()
            process.communicate()
    assert "It was stopped." in page.ended()
    again = page.link("Resume")
    page.post(again)
    assert page.post(again).status_code == 303  # a double click
    assert "already running" in page.post(again, budget="99999").text
    assert "7 of 7 pages" in page.ended()
    assert faculty.states() == ["QUEUED", "RUNNING", "PAUSED", "RUNNING", "WAITING_APPROVAL"]


def test_gaps_are_retried_or_filled_with_a_saved_page(page, faculty, site):
    site.pages["/people.html"] = Served("busy", 503)
    assert "The site could not be reached" in page.crawl(urls=site.url("/people.html"))
    site.pages["/people.html"] = Served("keep out", 403)
    assert "The site blocks programs" in page.crawl(page.link("Retry the gaps"))
    saved = (io.BytesIO(list_page(NAMES[:6]).encode()), "师资.html")
    assert "The crawl is done" in page.crawl(page.link("Use a saved page"), saved=saved)
    assert faculty.names() == NAMES[:6]


def test_a_list_that_safari_saved_can_be_chosen_and_is_read(page, faculty, site):
    url = site.url("/people.html")
    archive = {"WebMainResource": {"WebResourceURL": url, "WebResourceData": list_page(NAMES[:6]).encode()}}
    page.crawl(urls=url, saved=(io.BytesIO(plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)), "list.webarchive"))
    assert faculty.names() == NAMES[:6]
    for path in ("/", f"/runs/{faculty.report()['runs'][0]['id']}/again?gap={url}"):
        assert ".webarchive" in Selector(page.client.get(path).text).css("[type=file]::attr(accept)").get()


def test_blocked_profiles_are_said_and_can_be_uploaded(page, faculty, site):
    site.pages |= {path_of(name): Served("Forbidden", status=403) for name in NAMES[:6]}
    said = page.crawl(urls=site.url("/people.html"), provider="none", profiles="on")
    assert "6 mentors, 0 with an email" in said and not said.startswith("The crawl is done See")
    saved = [
        (
            io.BytesIO(f"<!-- saved from url=(0040){site.url(path_of(name))} -->\n{profile_page(name)}".encode()),
            "a.html",
        )
        for name in NAMES[:2]
    ]
    upload = page.progress().css("a[href*='profiles=1']::attr(href)").get()
    assert "6 mentors, 2 with an email" in page.crawl(upload, saved=saved, provider="none")


@pytest.mark.parametrize(
    "pasted",
    [
        "https://a.example.edu/x https://b.example.edu/y",
        "https://a.example.edu/x，https://b.example.edu/y。",
        "1. https://a.example.edu/x\n2、https://b.example.edu/y。",
        "https://a。example。edu/x；https://b.example.edu/y",
        "https://a.example.edu/xhttps://b.example.edu/y",
    ],
)
def test_every_pasted_address_is_read(pasted):
    sources, unread = pasted_sources(f"{pasted}\n还有化学学院")
    assert [source.url for source in sources] == ["https://a.example.edu/x", "https://b.example.edu/y"]
    assert unread == ["还有化学学院"]


def test_the_form_offers_the_endpoints_own_models(page):
    with ModelServer(faithful, models=["text-embedding-9", "b-chat", "a-chat"]) as model:
        answer = page.post("/models", provider="other", base_url=model.url, key=KEY).json
    assert answer["models"] == ["a-chat", "b-chat"]
    assert "can't be reached" in page.post("/models", provider="other", base_url=model.url).json["said"]


def test_a_crawl_that_cannot_start_says_why(page, faculty, site):
    refused = page.post("/", urls=site.url("/people.html"), saved=(io.BytesIO(b""), "empty.html"))
    assert refused.status_code == 400 and "That file is empty." in refused.text
    assert not Path("faculty.db").exists()


@pytest.mark.parametrize(
    ("form", "headline"),
    [
        ({"urls": " "}, "Paste the URL"),
        ({"urls": "the computer department"}, "No URL was found."),
        ({"urls": "htp://127.0.0.1/"}, "Line 1: “htp://127.0.0.1/” is not a URL."),
        ({"model": ""}, "Give both the base URL and the model's name"),
        ({"key": f"{KEY}，"}, "The key has a character that can't be in a key"),
        ({"base_url": "nowhere"}, "The base URL must be"),
        ({"budget": "-1"}, "The token cap "),
    ],
)
def test_a_bad_form_comes_back_without_its_key(page, site, form, headline):
    sent = {"urls": site.url(), "provider": "other", "base_url": site.url("/v1"), "model": "m", "key": KEY} | form
    answer = page.post("/", **sent)
    assert Selector(answer.text).css(".bad strong::text").get().startswith(headline)
    assert Selector(answer.text).css("textarea::text").get() == sent["urls"]
    assert KEY not in answer.text and not page.crawls.busy


def test_a_configured_key_goes_only_to_its_own_endpoint(faculty):
    Path(".env").write_text("OPENAI_API_KEY=configured\nOPENAI_BASE_URL=https://a.example.edu/v1")

    def key_for(url, pasted=""):
        form = {"provider": "other", "model": "m", "base_url": url, "key": pasted}
        return reader_settings(Config.load(), form)["OPENAI_API_KEY"]

    assert key_for("https://a.example.edu/v1/") == "configured"
    assert key_for("https://a.example.edu/v1", "pasted") == "pasted"
    assert key_for("https://b.example.edu/v1") == key_for("http://a.example.edu/v1") == ""


def test_a_crawl_does_not_inherit_the_key_of_another_endpoint(page, site, monkeypatch):
    Path(".env").write_text(f"OPENAI_API_KEY={KEY}\nOPENAI_BASE_URL={site.url('/v1')}")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(faithful) as model:
        page.crawl(urls=site.url("/people.html"), provider="ollama", base_url=model.url)
    assert model.requests and KEY not in str(model.requests)
