"""The tables that docs/exports.md promises to SQL users."""

import sqlite3
from contextlib import closing
from datetime import date

from tests.product import EMAILS, NAMES, department, path_of, profile_page

PAPER = "Lee A, Novak E. Sparse networks for reading maps. Journal of Examples, 2024, 12(3): 1-10."


def rows(faculty, sql):
    with closing(sqlite3.connect(faculty.folder / "faculty.db")) as db:
        return db.execute(sql).fetchall()


def test_mentors_have_a_key_and_their_papers_a_table(faculty, site):
    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0], after=f"<h3>代表性论文</h3><p>{PAPER}</p>")
    faculty.crawl(site.url("/people.html"))
    assert rows(faculty, "SELECT name FROM pragma_table_info('mentors') WHERE pk") == [("id",)]
    assert rows(faculty, "SELECT name, position, citation, year FROM papers JOIN mentors USING (id)") == [
        (NAMES[0], 1, PAPER, 2024)
    ]
    faculty("review", "reject", NAMES[0])
    assert rows(faculty, "SELECT * FROM papers") == []


def test_changes_are_the_sites_and_not_the_users(faculty, site):
    def changes():
        return rows(faculty, "SELECT name, change, field, old_value, new_value FROM changes ORDER BY change, name")

    faculty.crawl(site.url("/people.html"), "-s", "FACULTY_PROFILES=0")
    faculty.crawl(site.url("/people.html"))
    assert changes() == []
    faculty("review", "edit", NAMES[2], "title=讲席教授")
    site.pages |= department(NAMES[1:7]) | {path_of(NAMES[1]): profile_page(NAMES[1], "new@example.edu")}
    faculty.crawl(site.url("/people.html"))
    moved = (NAMES[1], "changed", "email", EMAILS[NAMES[1]], "new@example.edu")
    gone, new = (NAMES[0], "gone", None, None, None), (NAMES[6], "new", None, None, None)
    assert changes() == [moved, gone, new]
    assert rows(faculty, "SELECT DISTINCT date, school FROM changes") == [(str(date.today()), "信息学院")]

    faculty("review", "reject", NAMES[6])
    assert changes() == [moved, gone]
    site.pages[path_of(NAMES[1])] = profile_page(NAMES[1], "new@example.edu", after="<p>请勿发送邮件联系本人。</p>")
    faculty.crawl(site.url("/people.html"))
    assert changes() == [gone]
    faculty("sources", "remove", site.url("/people.html"))
    assert changes() == []
