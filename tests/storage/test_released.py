"""Databases and a snapshot as released versions wrote them. Add a dump with each release, and never edit one."""

import csv
import json
import re
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from scraper.catalogue import words
from storage.sheets.formats import own_columns_in, rows_in, without
from tests.product import NAMES, list_page, path_of

RELEASED = Path(__file__).with_name("released")
DUMPS = sorted(RELEASED.glob("*.sql"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
def test_a_released_database_opens_whole(faculty, dump):
    with closing(sqlite3.connect(faculty.folder / "faculty.db")) as db:
        db.executescript(dump.read_text(encoding="utf-8"))
    assert [(p["name"], p["email"], p["research"]) for p in faculty.people("--all")] == [
        ("江知遥", "jiangzhiyao@example.edu", ["机器学习", "密码学"]),
        ("沈望舒", "new@example.edu", ["机器学习", "密码学"]),
        ("秦景行", "qinjingxing@example.edu", ["机器学习", "密码学"]),
    ]
    assert (faculty.report()["state"], len(faculty.events("publish"))) == ("PUBLISHED", 1)
    assert "3 mentors" in faculty("publish", "again.csv")
    faculty("snapshot", "case")
    assert len(list(faculty.folder.glob("case/pages/*"))) == 5


@pytest.fixture
def worked(faculty):
    """Two crawls, between which a profile moved and someone left; every kind of review; and two releases."""
    with closing(sqlite3.connect(faculty.folder / "faculty.db")) as db:
        db.executescript((RELEASED / "worked/faculty.sql").read_text(encoding="utf-8"))
    return [json.loads(line) for line in (RELEASED / "worked/everyone.jsonl").read_bytes().splitlines()]


def as_released(people, like):
    """The people under the keys that the release had. Its dates are local ones, so they are left out."""
    return [{key: person[key] for key in like[0] if not key.endswith("_seen")} for person in people]


def test_a_database_that_was_worked_in_gives_the_same_people(faculty, worked):
    assert as_released(faculty.people("--all"), worked) == as_released(worked, worked)
    assert "Published release 1 of again.csv: 5 mentors" in faculty("publish", "again.csv")
    with closing(sqlite3.connect("faculty.db")) as db:
        assert db.execute("select id from mentors order by rowid").fetchall() == [
            (p["id"],) for p in worked if not p["gone"]
        ]


def test_the_users_own_tables_and_views_outlast_the_upgrade(faculty, worked):
    with closing(sqlite3.connect("faculty.db")) as db:
        db.executescript("create table papers as select 'mine'; create view named as select name from mentors;")
    faculty("runs")
    with closing(sqlite3.connect("faculty.db")) as db:
        assert db.execute("select * from my_papers").fetchall() == [("mine",)]
        assert db.execute("select count(*) from named").fetchone() == (5,)


def test_a_sheet_that_the_release_wrote_still_imports(faculty, worked):
    sheet = (RELEASED / "worked/mentors.csv").read_text(encoding="utf-8")
    Path("copy.csv").write_text(sheet, encoding="utf-8")
    assert "0 corrected, 0 added, 0 changed" in faculty("review", "import", "copy.csv")
    Path("copy.csv").write_text(sheet.replace("sucheng@", "su@").replace(",是", ","), encoding="utf-8")
    assert "1 corrected, 0 added, 1 changed" in faculty("review", "import", "copy.csv")


def test_ids_reviews_and_releases_outlast_the_next_crawl(faculty, site):
    def here(name):
        text = (RELEASED / "worked" / name).read_text(encoding="utf-8")
        return text.replace("http://127.0.0.1:33511/", site.url()).replace("/example/", f"{faculty.folder.as_posix()}/")

    with closing(sqlite3.connect("faculty.db")) as db:
        db.executescript(here("faculty.sql"))
        bodies = [zlib.decompress(body) for (body,) in db.execute("select body from releases order by number")]
    before = [json.loads(line) for line in here("everyone.jsonl").splitlines()]
    site.pages["/people.html"] = list_page([*NAMES[:4], NAMES[5]]).replace(path_of(NAMES[0]), "/moved.html")
    site.pages["/moved.html"] = site.pages[path_of(NAMES[0])]
    faculty.crawl(site.url("/people.html"))
    assert as_released(faculty.people("--all"), before) == as_released(before, before)
    for number in (1, 2):
        faculty("rollback", "live.csv", "--to", number, "--yes")
        released = csv.DictReader(bodies[number - 1].decode("utf-8-sig").splitlines())
        assert faculty.sheet("live.csv") == [{name: row[name] for name in row if name != "已联系"} for row in released]


def test_a_released_snapshot_replays(faculty):
    shutil.copytree(RELEASED / "snapshot", "case")
    said = " ".join(faculty("replay", "case").split())
    assert said.endswith("1 of 1 case matches.")
    assert re.findall(r"answer to part (\S+) of \S+?(\w+\.html) no longer applies", said) == [("1", "people.html")]


SECOND = RELEASED / "2aa7ef1"


@pytest.fixture
def second(faculty):
    """Two crawls, between which someone left; stars, notes, a correction, a rejection, an addition; two releases."""
    dump = (SECOND / "faculty.sql").read_text(encoding="utf-8").replace("/example/", f"{faculty.folder.as_posix()}/")
    with closing(sqlite3.connect("faculty.db")) as db:
        db.executescript(dump)
    return [json.loads(line) for line in (SECOND / "everyone.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("mode", [0o644, 0o444], ids=["writable", "read-only"])
def test_the_second_releases_database_gives_the_same_people(faculty, second, mode):
    Path("faculty.db").chmod(mode)
    assert as_released(faculty.people("--all"), second) == as_released(second, second)


def test_the_second_releases_approval_notes_and_releases_still_work(faculty, second):
    assert "Published release 3 of live.csv: 5 mentors" in faculty("publish", "live.csv")
    assert "release 1 without those" in faculty("rollback", "live.csv", "--to", 1, "--yes")
    assert [row["name"] for row in faculty.sheet("live.csv")] == [*NAMES[:2], *NAMES[3:6]]
    with closing(sqlite3.connect("other.db")) as db:
        db.executescript((SECOND / "faculty.sql").read_text(encoding="utf-8"))
    faculty("shortlist", "set", NAMES[0], "--note", "third thought", "--db", "other.db")
    faculty("merge", "other.db")
    assert faculty.people()[0]["own_columns"]["note"] == "third thought"


def test_a_rollback_leaves_out_the_private_notes_that_the_second_release_published(faculty, second):
    faculty("publish", "live.csv", "--with-column", "status")
    assert "without your own columns, which are private: star, note" in faculty("rollback", "live.csv")
    assert list(faculty.sheet("live.csv")[0])[-1] == "export_id" and len(faculty.sheet("live.csv")) == 5
    faculty("rollback", "live.csv", "--to", 3, "--yes")
    assert "status" in faculty.sheet("live.csv")[0]


@pytest.mark.parametrize("name", ["all.xlsx", "everyone.jsonl"])
def test_private_columns_are_taken_out_of_the_other_formats_too(name):
    body, suffix = (SECOND / name).read_bytes(), Path(name).suffix
    private = own_columns_in(body, suffix)
    assert set(private) == {"star", "status", "note", "城市"}
    screened = without(body, suffix, (), private, words)
    assert own_columns_in(screened, suffix) == []
    assert [row["id"] for row in rows_in(screened, suffix)] == [row["id"] for row in rows_in(body, suffix)]


@pytest.mark.parametrize("name", ["mentors.csv", "all.xlsx", "chinese.xlsx"])
def test_the_second_releases_sheets_import_and_can_be_replaced(faculty, second, name):
    shutil.copy(SECOND / name, name)
    assert faculty("review", "import", name) == "0 corrected, 0 added, 0 changed in your own columns.\n"
    faculty("export", name)


def test_the_second_releases_snapshot_replays(faculty):
    shutil.copytree(SECOND / "snapshot", "case")
    assert " ".join(faculty("replay", "case").split()).endswith("1 of 1 case matches.")


def test_new_reviews_and_releases_are_stored_under_the_released_field_names(faculty, second):
    faculty("review", "add", "Ann Lee")
    faculty("approve", "--all")
    faculty("publish", "new.csv")
    with closing(sqlite3.connect("faculty.db")) as db:
        for table in ("reviews", "releases"):
            old, *_, new = (json.loads(data) for (data,) in db.execute(f"SELECT data FROM {table} ORDER BY rowid"))
            assert old.keys() <= new.keys()
