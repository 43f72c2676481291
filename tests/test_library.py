"""`import faculty_scraper`."""

import asyncio
import doctest
import json
import signal
import subprocess
import sys
import threading
from dataclasses import asdict
from pathlib import Path

import pytest

import faculty_scraper as fs
from scraper.demo.college import START, college_pages
from tests.model_server import ModelServer, error
from tests.product import EMAILS, NAMES, department, list_page, path_of, profile_page
from tests.site_server import Served, SiteServer

MANUAL = Path(__file__).parent.parent / "docs/python.md"
FAST = {"DOWNLOAD_DELAY": 0, "RETRY_TIMES": 0, "FACULTY_BROWSER": "off"}
URL = "https://cs.example.edu/people.html"

pytestmark = pytest.mark.usefixtures("faculty")


def names(people):
    return [person.name for person in people]


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.setenv("FACULTY_BROWSER", "off")
    with SiteServer(college_pages()) as college:
        options = {"globs": {"url": college.url(START)}, "optionflags": doctest.ELLIPSIS, "encoding": "utf-8"}
        results = doctest.testfile(str(MANUAL), module_relative=False, **options)
    assert (results.failed, results.attempted) == (0, MANUAL.read_text(encoding="utf-8").count(">>> "))


def test_every_name_is_documented():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [name for name in fs.__all__ if f"`{name}" not in manual or not getattr(fs, name).__doc__] == []


def test_importing_loads_neither_scrapy_nor_the_models_client():
    script = "import sys, faculty_scraper; sys.exit(' '.join({'scrapy', 'openai'} & set(sys.modules)) or 0)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr == ""


def test_a_second_crawl_fetches_again_even_inside_a_running_loop(site, capsys):
    async def notebook_cell():
        return fs.crawl(site.url("/people.html"), settings=FAST), fs.extract_list(list_page(NAMES[:3]), URL)

    assert names(fs.crawl(site.url("/people.html"), settings=FAST).mentors) == NAMES[:6]
    site.pages |= department(NAMES[:7])
    result, page = asyncio.run(notebook_cell())
    assert [(mentor.name, mentor.email) for mentor in result.mentors] == [(name, EMAILS[name]) for name in NAMES[:7]]
    assert names(page.people) == NAMES[:3]
    assert capsys.readouterr().out == ""


def test_records_are_those_of_the_commands(faculty, site):
    result = fs.crawl(site.url("/people.html"), school="数学学院", settings=FAST)
    assert [asdict(mentor) for mentor in result.mentors] == faculty.people()
    assert fs.open_database().mentors(department=["物理", "数学"]) == result.mentors
    assert fs.open_database().mentors(research="量子") == []

    (saved := Path("saved.html")).write_bytes(list_page(NAMES[:3]).encode("gbk"))
    printed = json.loads(faculty("extract", saved, "--url", URL, "--json"))
    for html in (saved, saved.read_bytes(), list_page(NAMES[:3])):
        assert asdict(fs.extract_list(html, URL)) | {"decisions": printed["decisions"]} == printed


def test_a_gap_a_flag_and_a_pause_are_in_the_result(site):
    site.pages["/closed.html"] = Served("Forbidden", 403)
    blocked = fs.crawl(site.url("/closed.html"), settings=FAST)
    assert ([gap.kind for gap in blocked.gaps], blocked.mentors, blocked.status) == (["blocked"], [], 3)

    with ModelServer(lambda *_: "   ") as model:
        settings = FAST | {"FACULTY_MODEL": "m", "OPENAI_BASE_URL": model.url, "FACULTY_EXTRA_BODY": {"seed": 1}}
        paused = fs.crawl(site.url("/people.html"), settings=settings | {"FACULTY_BUDGET_CALLS": 0})
        assert paused.status == 3 and "FACULTY_BUDGET_CALLS" in paused.unfinished[0]
        [flag] = fs.crawl(site.url("/people.html"), settings=settings | {"FACULTY_PROFILES": False}).flags
        assert flag.url == site.url("/people.html") and "model" in flag.reason
        assert "model" in fs.extract_list(list_page(NAMES[:3]), URL, settings=settings).flags[0].reason
        assert model.requests[0].body["seed"] == 1

        model.reply = lambda *_: error(401)
        with pytest.raises(fs.UserError, match="OPENAI_API_KEY"):
            fs.extract_profile(profile_page(NAMES[0]), URL, name=NAMES[0], settings=settings)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="Ctrl-C can't be sent to one thread here")
def test_ctrl_c_pauses_and_is_raised_and_the_same_call_resumes(faculty, site):
    raised, caller = threading.Event(), threading.get_ident()
    site.pages[path_of(NAMES[0])] = lambda _: signal.pthread_kill(caller, signal.SIGINT) or (raised.wait(60) and "")
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        fs.crawl(site.url("/people.html"), settings=FAST)
    signal.signal(signal.SIGINT, handler)
    raised.set()
    site.pages |= department(NAMES[:6])
    assert all(mentor.email for mentor in fs.crawl(site.url("/people.html"), settings=FAST).mentors)
    assert faculty.states() == ["QUEUED", "RUNNING", "PAUSED", "RUNNING", "WAITING_APPROVAL"]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda url: fs.crawl(), "name or the URL"),
        (lambda url: fs.crawl(url, settings={"FACULTY_PROFILE": 0}), "Did you mean FACULTY_PROFILES"),
        (lambda url: fs.crawl(url, settings={"ITEM_PIPELINES": {"no.Such": 1}}), "No module named 'no'"),
        (lambda url: fs.extract_list("saved.html"), "give its Path"),
        (lambda url: fs.extract_profile("", url, name=" "), "Give the name"),
    ],
)
def test_a_mistake_is_named(site, call, said):
    with pytest.raises(fs.UserError, match=said):
        call(site.url("/people.html"))


def test_a_wrong_filter_is_named_and_an_edited_export_is_kept(site):
    fs.crawl(site.url("/people.html"), db=Path("other.db"), settings=FAST)
    db = fs.open_database("other.db")
    with pytest.raises(TypeError, match="no filter 'reserch'"):
        db.mentors(reserch="x")
    with pytest.raises(fs.UserError, match="'doctoral' or 'master'"):
        db.mentors(supervises="phd")
    Path("mine.csv").write_text("notes")
    with pytest.raises(fs.UserError, match="was edited"):
        db.export("mine.csv")
    assert db.export("mine.csv", force=True) == 6


def test_text_is_read_as_it_is_whatever_encoding_the_page_names():
    html = "<meta charset=gb2312><h1>师资队伍</h1><ul><li>江知遥 教授<li>沈望舒 副教授</ul>"
    assert [person.name for person in fs.extract_list(html, "https://cs.example.edu/").people] == ["江知遥", "沈望舒"]
