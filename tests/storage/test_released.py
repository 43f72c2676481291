"""Databases as released versions wrote them. Add a dump with each migration, and never edit an old one."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

DUMPS = sorted(Path(__file__).with_name("released").glob("*.sql"))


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
