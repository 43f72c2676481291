"""Two real Scrapyd nodes on loopback."""

import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from extraction.llm.ledger import Budget
from extraction.records import Affiliation
from scraper.cluster.shares import share_out
from scraper.inputs.sources import GivenSource
from tests.product import FAST, NAMES, department, finish, path_of, profile_page, wait_until
from tests.site_server import SiteServer


def test_a_university_stays_in_one_share_and_the_budget_is_split():
    sources = [
        GivenSource("https://cs.example.edu/", Affiliation(university="Example")),
        GivenSource("https://example.org/", Affiliation()),
        GivenSource("https://ee.example.edu/", Affiliation()),
        GivenSource("https://example.net/", Affiliation(university="Example")),
    ]
    assert share_out(sources, 3, Budget(calls=10, tokens=100, seconds=5)) == [
        ([sources[0], sources[2], sources[3]], Budget(calls=7, tokens=75, seconds=5)),
        ([sources[1]], Budget(calls=2, tokens=25, seconds=5)),
    ]


class Scrapyd:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        folder.mkdir()
        options = f"[settings]\ndefault = scraper.settings\n[scrapyd]\nhttp_port = {self.port}\npoll_interval = 0.2\n"
        (folder / "scrapy.cfg").write_text(options)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen([sys.executable, "-m", "scrapyd"], cwd=folder, start_new_session=True, **quiet)
        self.url, self.database = f"http://127.0.0.1:{self.port}", folder / "faculty.db"

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def nodes(tmp_path):
    started = [Scrapyd(tmp_path / name) for name in ("one", "two")]
    try:
        wait_until(lambda: all(node.is_up() for node in started))
        yield started
    finally:
        for node in started:
            node.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="a node is killed with its process group")
def test_a_node_killed_midway_is_named_and_its_job_is_run_again(faculty, site, nodes):
    killed = threading.Event()
    slow = {path_of(NAMES[8]): lambda _: killed.wait(120) and profile_page(NAMES[8])}
    with SiteServer(department(NAMES[6:9]) | slow) as other:
        lists = f"url,university\n{site.url('/people.html')},甲大学\n{other.url('/people.html', 'localhost')},乙大学\n"
        (faculty.folder / "urls.csv").write_text(lists, encoding="utf-8")
        both = [word for node in nodes for word in ("--node", node.url)]
        options = ("--patience", "1", "-s", "FACULTY_BUDGET_CALLS=100", *FAST)
        command = faculty.start("distribute", "--urls", "urls.csv", *both, *options)
        wait_until(lambda: path_of(NAMES[8]) in other.paths)
        nodes[1].kill()
        killed.set()
        done = finish(command)
        assert done.status == 3 and done.output.count("at most 50 calls") == 2, done.output
        assert "6 people: 6 mentors" in done.output and "the node was lost" in done.output
        assert [line.split()[-1] for line in done.output.splitlines() if line.startswith("Run again")] == [nodes[1].url]
        assert f"Left out {nodes[1].url}" in faculty("distribute", "--urls", "urls-again.csv", *both, *options)

    faculty("merge", *(node.database for node in nodes))
    people = {person["name"]: (person["university"], bool(person["email"])) for person in faculty.people()}
    assert people == dict.fromkeys(NAMES[:6], ("甲大学", True)) | dict.fromkeys(NAMES[6:9], ("乙大学", True))
    assert faculty("merge", *(node.database for node in nodes)).count("0 runs and 0 reviews") == 2


def test_a_key_is_never_sent_to_a_node(faculty):
    words = ("--urls", "urls.csv", "--node", "unused", "-s", "OPENAI_API_KEY=sk-x")
    assert "would reach the nodes' logs" in faculty("distribute", *words, status=2)
