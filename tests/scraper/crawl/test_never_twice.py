"""Budgets, resuming, and paying only once."""

import random
import signal
import sys
import threading
from collections import Counter

import pytest

from scraper.demo.college import START, college_pages
from tests.model_server import ModelServer, Response, error
from tests.product import FAST, NAMES, Product, faithful, finish, list_page, wait_until
from tests.site_server import SiteServer


@pytest.fixture
def model(faculty):
    with ModelServer(faithful) as server:
        faculty.use_model(server)
        yield server


def questions(model):
    return Counter((request.system, request.user) for request in model.requests)


def test_a_second_crawl_pays_only_for_what_changed(faculty, site, model):
    url = site.url("/people.html")
    faculty.crawl(url)
    paid = len(model.requests)
    assert paid > 1
    site.requests.clear()
    faculty.crawl(url)
    assert len(model.requests) == paid and "/people.html" in site.paths

    site.pages["/people.html"] = list_page(NAMES[:6], "副教授")
    faculty.crawl(url)
    assert len(model.requests) == paid + 1
    faculty.crawl(url, "-s", "FACULTY_MODEL=another")
    assert len(model.requests) == 2 * paid + 1
    assert not any(b"sk-test-secret" in file.read_bytes() for file in faculty.folder.glob("*.*") if file.is_file())


def test_an_unusable_answer_is_asked_again_only_with_retry_gaps(faculty, site, model):
    words = (site.url("/people.html"), "-s", "FACULTY_PROFILES=0")
    model.reply = lambda *_: "   "
    assert "1 flag" in faculty.crawl(*words)
    model.reply, paid = faithful, len(model.requests)
    assert "1 flag" in faculty.crawl(*words) and len(model.requests) == paid
    assert "flag" not in faculty.crawl(*words, "--retry-gaps") and len(model.requests) == paid + 1


def test_a_spent_budget_pauses_and_the_same_command_goes_on(faculty, site, model):
    url, prices = site.url("/people.html"), ("-s", "FACULTY_PRICE_INPUT=1", "-s", "FACULTY_PRICE_OUTPUT=4")
    output = faculty.crawl(url, "-s", "FACULTY_BUDGET_CALLS=2", *prices, status=3)
    assert "FACULTY_BUDGET_CALLS" in output and "run the same command again" in output and ", cost 0.00" in output
    assert (len(model.requests), faculty.report()["state"], faculty.names()) == (2, "PAUSED", NAMES[:6])

    assert "Resuming run" in faculty.crawl(url)
    assert faculty.states() == ["QUEUED", "RUNNING", "PAUSED", "RUNNING", "WAITING_APPROVAL"]
    assert set(questions(model).values()) == {1}
    assert Counter(site.paths).most_common(2)[1][1] == 1  # only robots.txt was asked for twice


@pytest.mark.parametrize("budget", ["FACULTY_BUDGET_TOKENS=10", "FACULTY_BUDGET_SECONDS=0"])
def test_a_budget_too_small_for_one_call_makes_none(faculty, site, model, budget):
    assert budget.partition("=")[0] in faculty.crawl(site.url("/people.html"), "-s", budget, status=3)
    assert (model.requests, faculty.report()["state"]) == ([], "PAUSED")


def test_a_bad_key_pauses_at_once_and_is_not_repeated(faculty, site, model):
    model.reply = lambda *_: error(401, "Incorrect API key provided: sk-test-secret")
    output = faculty.crawl(site.url("/people.html"), "-s", "LOG_LEVEL=DEBUG", status=3)
    assert "OPENAI_API_KEY" in output and "sk-test-secret" not in output + faculty("log") + faculty("report")
    assert len(model.requests) == 1
    assert "FAIL model" in faculty("doctor", status=1)


def test_an_estimate_calls_and_stores_nothing(faculty, site, model):
    output = faculty.crawl(site.url("/people.html"), "--estimate")
    assert "6 profiles to fetch" in output and "If none do: about 7 calls" in output
    assert (model.requests, site.paths, list(faculty.folder.iterdir())) == ([], ["/robots.txt", "/people.html"], [])


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process there")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP"])
def test_ctrl_c_or_a_closed_terminal_keeps_the_answer_in_flight(faculty, site, model, ending):
    may_answer = threading.Event()
    model.reply = lambda system, user: may_answer.wait(60) and Response(faithful(system, user), delay=0.5)
    crawl = faculty.start("crawl", site.url("/people.html"), *FAST)
    wait_until(lambda: model.requests)
    crawl.send_signal(getattr(signal, ending))
    may_answer.set()
    assert (finish(crawl).status, faculty.report()["state"]) == (3, "PAUSED")

    model.reply = faithful
    faculty.crawl(site.url("/people.html"))
    assert set(questions(model).values()) == {1} and len(faculty.names("--has-email")) == 6


def test_a_crawl_killed_at_random_points_ends_as_an_unbroken_one(faculty, model, tmp_path_factory):
    at_once = 2
    faculty.environment["FACULTY_MODEL_CONCURRENCY"] = str(at_once)
    with SiteServer(college_pages()) as college:
        unbroken = Product(tmp_path_factory.mktemp("unbroken"))
        unbroken.environment = faculty.environment
        unbroken.crawl(college.url(START))
        needed, pages = questions(model), len(college.requests)
        model.requests.clear()
        college.requests.clear()

        dice = random.Random(7)
        points = [(model, dice.randint(1, 4)), (college, dice.randint(20, pages - 20)), (model, needed.total() - 4)]
        for server, requests in points:
            crawl = faculty.start("crawl", college.url(START), *FAST)
            wait_until(lambda server=server, requests=requests: len(server.requests) >= requests)
            crawl.kill()
            crawl.communicate()
            assert "interrupted" in faculty("runs")
        faculty.crawl(college.url(START))
    assert faculty.sheet() == unbroken.sheet() and len(faculty.sheet()) == 126
    assert set(questions(model)) == set(needed)
    assert questions(model).total() - needed.total() <= len(points) * at_once
    assert faculty.states().count("QUEUED") == 1


def test_resuming_many_lists_leaves_the_finished_ones_alone(faculty, site, model):
    site.pages["/other.html"] = list_page(NAMES[6:9])
    words = (site.url("/people.html"), site.url("/other.html"), "-s", "FACULTY_PROFILES=0")
    faculty.crawl(*words, "-s", "FACULTY_BUDGET_CALLS=1", status=3)
    faculty.crawl(*words)
    assert sorted(path for path in site.paths if path != "/robots.txt") == ["/other.html", "/people.html"]
    assert faculty.names() == NAMES[:9]
