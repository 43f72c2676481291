import sqlite3
from contextlib import closing

import pytest
from openpyxl import load_workbook

import faculty_scraper
from extraction.messages import message
from extraction.records import Field
from tests.observed import listed, store_run

ENGLISH, CHINESE = "two pages give different emails", "两个页面给出的邮箱不同"


@pytest.fixture(autouse=True)
def crawled(faculty):
    doubted = listed("江砚", "/a", email="jy@example.edu", doubts={Field.EMAIL: message("hold.two_emails")})
    store_run(faculty.folder / "faculty.db", [doubted, listed("沈澄", "/b")])


def test_every_export_has_the_doubt(faculty):
    faculty("export", "mentors.csv")
    assert [row["doubt"] for row in faculty.sheet()] == [ENGLISH, ""]
    assert [person["doubt"] for person in faculty.people()] == [ENGLISH, None]
    assert [person.doubt for person in faculty_scraper.open_database().mentors()] == [ENGLISH, None]
    with closing(sqlite3.connect("faculty.db")) as db:
        assert db.execute("select doubt from mentors").fetchall() == [(ENGLISH,), (None,)]


def test_a_sheet_has_the_doubt_in_the_users_language(faculty):
    faculty("export", "mentors.csv", "-s", "FACULTY_LANG=zh")
    assert faculty.sheet()[0]["doubt"] == CHINESE


def test_our_tint_is_not_the_users_colour(faculty):
    faculty("export", "mentors.xlsx")
    book = load_workbook("mentors.xlsx")
    assert [book.active[cell].fill.fill_type for cell in ("A2", "B2", "A3")] == ["solid", None, None]
    book.save("mentors.xlsx")
    assert "0 corrected, 0 added, 0 changed" in faculty("review", "import", "mentors.xlsx")
    faculty("export", "mentors.xlsx")


def test_a_correction_ends_the_doubt_about_its_field(faculty):
    faculty("review", "edit", "江砚", "email=mine@example.edu")
    assert faculty.people()[0]["doubt"] is None
