"""Many crawls in one process."""

import asyncio
import logging
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from scraper.fetching.fetcher import Fetcher
from scraper.launch import reactor
from storage.errors import UserError
from tests.idle_crawler import open_crawler
from tests.product import NAMES
from tests.scraper.fetching.fetch_driver import PUBLIC, fetch_all


def fetch(url):
    async def work():
        async with open_crawler(reactor.project_settings({"DOWNLOAD_DELAY": 0})) as crawler:
            return await Fetcher(crawler).fetch(url, url)

    return reactor.run(work()).body.decode()


def test_crawlers_run_in_turn_side_by_side_and_inside_a_loop(site):
    async def notebook_cell():
        return fetch(url)

    url, before = site.url("/people.html"), (signal.getsignal(signal.SIGINT), logging.root.handlers[:])
    with ThreadPoolExecutor(3) as threads:
        pages = [fetch(url), asyncio.run(notebook_cell()), *threads.map(fetch, [url] * 3)]
    assert [NAMES[0] in page for page in pages] == [True] * 5
    assert (signal.getsignal(signal.SIGINT), logging.root.handlers) == before


def test_names_are_cached_for_one_crawl(site):
    jobs = {number: site.url(f"/people.html?{number}", "cs.example.edu") for number in range(2)}
    for ip in (PUBLIC, "127.0.0.1"):
        assert fetch_all(jobs, hosts={"cs.example.edu": [ip]})["meant_for"] == {ip}


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="Ctrl-C can't be sent to one thread here")
def test_ctrl_c_is_raised_once_the_work_has_cleaned_up():
    steps, caller = [], threading.get_ident()

    async def work():
        try:
            await asyncio.sleep(0.05)
            signal.pthread_kill(caller, signal.SIGINT)
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.05)
            steps.append("cleaned up")

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        reactor.run(work())
    signal.signal(signal.SIGINT, handler)
    assert steps == ["cleaned up"]


def test_waiting_in_the_reactors_own_thread_is_refused():
    async def nested():
        reactor.run(asyncio.sleep(0))

    with pytest.raises(UserError, match="reactor is already in use"):
        reactor.run(nested())
