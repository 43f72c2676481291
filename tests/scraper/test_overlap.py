"""Fetching and reading side by side gives what one after the other would."""

import asyncio
import subprocess
from functools import partial

import pytest

from extraction.profiles import screening
from extraction.profiles.knowledge import NOTHING_KNOWN
from extraction.profiles.screening import Profile
from extraction.records import Page
from scraper.crawl import lists, second_core
from scraper.crawl.second_core import SecondCore
from scraper.crawl.shared_screen import SharedScreen
from tests.model_server import ModelServer
from tests.product import EMAILS, NAMES, department, faithful, list_page, path_of, wait_until
from tests.site_server import SiteServer

EXPECTED = {name: EMAILS[name] for name in NAMES[:12]}


def emails(faculty):
    return {person["name"]: person["email"] for person in faculty.people()}


@pytest.fixture
def started(monkeypatch):
    """The second processes, of which even the smallest run gets one."""
    processes = []

    class Noted(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            if second_core.__name__ in self.args:
                processes.append(self)

    monkeypatch.setattr(second_core, "_FEWEST_PEOPLE", 1)
    monkeypatch.setattr(second_core.os, "cpu_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", Noted)
    return processes


@pytest.fixture
def profiles_here(monkeypatch):
    """The profiles that this process reads itself."""
    read, screened = [], screening.screened
    monkeypatch.setattr(screening, "screened", lambda *profile: read.append(profile) or screened(*profile))
    return read


@pytest.mark.parametrize("dies", [False, True])
def test_a_second_process_reads_lists_and_profiles_and_may_die(
    faculty, site, started, profiles_here, monkeypatch, dies
):
    read_here, survey = [], lists.survey
    monkeypatch.setattr(lists, "survey", lambda *page: read_here.append(page) or survey(*page))
    site.pages |= department(NAMES[:12])
    site.pages["/people.html"] = list_page(NAMES[:6], after='<a href="/2.html">下一页</a>')
    site.pages["/2.html"] = lambda _: (dies and started[0].kill()) or list_page(NAMES[6:12])
    faculty.crawl(site.url("/people.html"))
    assert (emails(faculty), len(read_here)) == (EXPECTED, 2 if dies else 1)
    assert len(profiles_here) == 12 if dies else len(profiles_here) <= 6
    assert [process.poll() is not None for process in started] == [True]


@pytest.mark.parametrize(("is_idle", "dies", "read_here"), [(False, False, 0), (True, False, 2), (True, True, 5)])
def test_profiles_are_shared_between_the_processes_and_keep_their_order(
    started, profiles_here, is_idle, dies, read_here
):
    pages = department(NAMES[:5])
    urls = {name: f"https://cs.example.edu{path_of(name)}" for name in NAMES[:5]}
    profiles = [
        Profile(name, url, partial(list, [Page(url=url, body=pages[path_of(name)].encode())]))
        for name, url in urls.items()
    ]
    with SecondCore() as core:
        core.start_for(len(profiles))
        if dies:
            started[0].kill()
        found = asyncio.run(SharedScreen(core, NAMES, lambda: is_idle).screen(profiles, NOTHING_KNOWN, False))
    assert [each.reading.observation.emails for each in found] == [(EMAILS[name],) for name in urls]
    assert len(profiles_here) == read_here


def test_a_job_that_fails_in_the_second_process_costs_only_itself(started):
    async def results(core):
        return [await core.result_of(partial(asyncio.sleep, seconds, "done")) for seconds in ("no number", 0)]

    with SecondCore() as core:
        core.start_for(1)
        assert asyncio.run(results(core)) == [None, "done"]


def test_a_model_reads_the_first_profiles_while_the_last_is_still_to_come(faculty, site):
    site.pages |= department(NAMES[:12])
    last = site.pages[path_of(NAMES[9])]  # in the order of URLs
    with ModelServer(faithful) as model:
        site.pages[path_of(NAMES[9])] = lambda _: wait_until(lambda: len(model.requests) > 1, 20) or last
        faculty.use_model(model)
        faculty.crawl(site.url("/people.html"))
    assert emails(faculty) == EXPECTED


def test_profiles_on_their_own_host_are_begun_before_the_last_list_and_fetched_once(faculty, site):
    with SiteServer(department(NAMES[:12])) as profiles:
        first, second = (
            list_page(names, after=after).replace('"/teacher', f'"{profiles.url("/teacher", "localhost")}')
            for names, after in ((NAMES[:6], '<a href="/2.html">下一页</a>'), (NAMES[6:12], ""))
        )
        site.pages = {"/people.html": first, "/2.html": lambda _: wait_until(lambda: profiles.paths[1:], 20) or second}
        faculty.crawl(site.url("/people.html"))
    assert (emails(faculty), len(profiles.paths)) == (EXPECTED, 13)
