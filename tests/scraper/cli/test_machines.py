"""Odd file names, full disks and low limits: each gives a result or a plain error, and never a traceback."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.observed import listed, store_run
from tests.product import FAST, NAMES, finish, list_page
from tests.site_server import keep_alive_sites

resource = pytest.importorskip("resource")
GBK = os.fsdecode("导师".encode("gbk"))
COMMANDS = [
    ("export", "{}.csv"),
    ("export", "{}.xlsx"),
    ("publish", "{}.csv"),
    ("rollback", "{}.csv"),
    ("review", "import", "{}.csv"),
    ("extract", "{}.html"),
    ("crawl", "{}.html", "--no-export"),
    ("crawl", "--urls", "{}.txt"),
    ("match", "--cv", "{}.txt"),
    ("merge", "{}.db"),
    ("snapshot", "{}"),
    ("replay", "{}"),
    ("runs", "--db", "{}.db"),
    ("doctor", "--db", "{}.db"),
]


@pytest.fixture
def crawled(faculty):
    store_run(faculty.folder / "faculty.db", [listed("江砚", "/a", title="教授\uffff", papers=("A; B | C，2024",))])
    faculty("approve")


@pytest.mark.parametrize(
    ("name", "advice"), [("长" * 300, "too long"), ("loop", "leads back to itself"), ("~nobody-here/a", "home folder")]
)
def test_an_impossible_name_is_refused_by_every_command(faculty, crawled, name, advice):
    for suffix in ("", ".csv", ".xlsx", ".html", ".txt", ".db"):
        Path(f"loop{suffix}").symlink_to(f"loop{suffix}")
    said = {words: faculty(*(word.format(name) for word in words), status=1) for words in COMMANDS}
    assert {words: text for words, text in said.items() if advice not in text} == {}


def test_a_name_in_gbk_works_wherever_it_need_not_be_stored(faculty, crawled):
    Path(f"{GBK}.html").write_text(list_page(NAMES[:6]))
    faculty("export", f"{GBK}.csv")
    faculty("review", "import", f"{GBK}.csv")
    assert NAMES[0] in faculty("extract", f"{GBK}.html")
    faculty("crawl", f"{GBK}.html", "--db", f"{GBK}.db", "--out", f"{GBK}.xlsx", "-s", "FACULTY_PROFILES=0")
    faculty("merge", f"{GBK}.db")
    faculty("snapshot", GBK, "--db", f"{GBK}.db")
    faculty("replay", GBK)
    assert len(faculty.names()) == 7 and "Rename the file" in faculty("publish", f"{GBK}2.csv", status=1)


def test_chinese_words_and_file_names_work_in_an_ascii_locale(faculty, crawled):
    faculty.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    commands = [("shortlist", "add", "江砚", "--note", "写信"), ("export", "导师.csv")]
    assert [finish(faculty.start(*words)).status for words in commands] == [0, 0]
    assert faculty.sheet("导师.csv")[0]["note"] == "写信"


def test_a_workbook_takes_any_value_and_keeps_a_citation_whole(faculty, crawled):
    faculty("review", "edit", "江砚", "research=<r><t>x</r>")
    faculty("export", "mentors.xlsx")
    row = dict(zip(*load_workbook("mentors.xlsx").active.values, strict=True))
    assert (row["title_raw"], row["research_direction"].strip()) == ("教授", "<r><t>x</r>")
    assert row["recent_papers"] == "A, B, C，2024" and faculty.people()[0]["recent_papers"] == ["A; B | C，2024"]


def limited(kind, most):
    return lambda: resource.setrlimit(kind, (most, most))


def test_a_full_disk_is_a_plain_error(faculty, crawled):
    faculty.environment["PYTHONDONTWRITEBYTECODE"] = "1"  # or Python would leave cut-off files of its own
    done = finish(faculty.start("export", "mentors.xlsx", preexec_fn=limited(resource.RLIMIT_FSIZE, 1000)))
    assert done.status == 1 and not list(faculty.folder.glob("*.xlsx"))
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([sys.executable, "-m", "scraper", "log"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "disk is full" in done.stderr


@pytest.mark.parametrize("module", ["pydantic", "scrapy"])
def test_ctrl_c_while_starting_leaves_no_traceback(faculty, site, module):
    faculty.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    with faculty.start("crawl", site.url("/people.html")) as crawl:
        next(line for line in crawl.stdout if f" {module}." in line)
        crawl.send_signal(signal.SIGINT)
        assert finish(crawl).status in (1, 3)


def test_ctrl_c_inside_generated_code_ends_with_status_1(tmp_path):
    (tmp_path / "interrupted.py").write_text(
        "from scraper import __main__, launch\n"
        "import scraper.launch.process\n"
        "launch.process.prepare_process = lambda: exec('raise KeyboardInterrupt')\n"
        "__main__.run()\n"
    )
    done = subprocess.run([sys.executable, "-m", "interrupted"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


def test_more_sites_than_open_files_are_crawled(faculty):
    with keep_alive_sites(250, list_page(NAMES[:4])) as urls:
        Path("urls.txt").write_text("\n".join(urls))
        words = ("crawl", "--urls", "urls.txt", "--no-export", "-s", "FACULTY_PROFILES=0", *FAST)
        done = finish(faculty.start(*words, preexec_fn=limited(resource.RLIMIT_NOFILE, 256)))
    assert (done.status, done.output.splitlines()[-1]) == (
        0,
        "1,000 people: 1,000 mentors, 0 in other roles, 0 held, 0 gaps",
    )
