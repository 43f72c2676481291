import csv

import pytest
from openpyxl import load_workbook

from extraction.records import Role
from tests.observed import listed, store_run

PEOPLE = [listed("江砚", "/a", email="old@example.edu", title="教授"), listed("沈澄", "/b", title="讲师")]


@pytest.fixture
def crawl(faculty):
    store_run(faculty.folder / "faculty.db", PEOPLE)
    return lambda *seen: store_run(faculty.folder / "faculty.db", seen)


def first(faculty):
    person = faculty.people("--all")[0]
    return person["email"], person["title"], person["held"]


def test_a_correction_survives_crawls_until_its_own_evidence_changes(faculty, crawl):
    faculty("review", "edit", "江砚", "email=new@example.edu")
    crawl(listed("江砚", "/a", email="old@example.edu", title="研究员"))
    assert first(faculty) == ("new@example.edu", "研究员", [])

    crawl(listed("江砚", "/a", email="third@example.edu"))
    email, _, [held] = first(faculty)
    assert email == "new@example.edu" and held.startswith("the email changed after tester chose to edit")
    assert "“third@example.edu”" in faculty("review")
    faculty("review", "accept", "江砚")
    assert first(faculty) == ("new@example.edu", None, [])

    crawl(listed("江砚", "/a", email="new@example.edu"))
    assert first(faculty) == ("new@example.edu", None, [])


def test_an_accepted_hold_stays_settled_and_a_new_one_does_not(faculty, crawl):
    both = [listed("江砚", "/a", role=role) for role in (Role.FACULTY, Role.EMERITUS)]
    crawl(*both)
    faculty("review", "accept", "--all")
    crawl(*both)
    assert faculty.names() == ["江砚"]
    crawl(*both, listed("江砚", "/a", email="x@example.edu"), listed("沈澄", email="x@example.edu"))
    assert first(faculty)[2] == ["x@example.edu is claimed by two people"]


def test_a_rejected_person_is_in_no_export_until_accepted(faculty, crawl):
    faculty("review", "reject", "沈澄")
    crawl(*PEOPLE)
    assert faculty.names("--all") == ["江砚"] and "rejected in review" in faculty("explain", "沈澄")
    faculty("review", "accept", "沈澄")
    assert faculty.names() == ["江砚", "沈澄"]


def test_an_added_person_outlives_crawls_and_is_not_doubled_when_found(faculty, crawl):
    faculty("review", "add", "陆岚", "email=ll@example.edu")
    crawl(*PEOPLE)
    assert faculty.names() == ["江砚", "沈澄", "陆岚"]
    crawl(*PEOPLE, listed("陆岚", "/c", title="教授"))
    assert [(p["name"], p["email"], p["title"]) for p in faculty.people()[2:]] == [("陆岚", "ll@example.edu", "教授")]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["edit", "江砚", "email=nonsense"], 1, "not one email address"),
        (["edit", "江砚", "email=a..b@example.edu"], 1, "not one email address"),
        (["edit", "江砚", "role=boss"], 1, "must be one of: faculty"),
        (["edit", "江砚", "profile_url=javascript:x"], 1, "not an http(s) address"),
        (["edit", "江砚", "title=教授 13800001234"], 1, "private data"),
        (["edit", "江砚", "colour=red"], 2, "“colour” is not one of"),
        (["accept", "无名"], 1, "Nobody has the id or name"),
        (["accept"], 2, "--all or --kind"),
    ],
)
def test_a_bad_decision_is_refused_and_stores_nothing(faculty, crawl, words, status, message):
    assert message in faculty("review", *words, status=status)
    assert faculty.events("review") == []


def test_an_edited_workbook_comes_back_with_the_users_columns(faculty, crawl):
    faculty("export", "mentors.xlsx")
    book = load_workbook("mentors.xlsx")
    book.active["B2"], book.active["R1"], book.active["R3"] = "new@example.edu", "已联系", "是"
    book.active.append(["陆岚", "ll@example.edu"])
    book.save("mentors.xlsx")
    crawl(PEOPLE[0], listed("沈澄", "/b", title="副教授"))  # the sheet's 讲师 is old, and no correction

    assert "1 corrected, 1 added, 1 changed in your own" in faculty("review", "import", "mentors.xlsx")
    assert "0 corrected, 0 added, 0 changed in your own" in faculty("review", "import", "mentors.xlsx")
    faculty("export", "mentors.xlsx")
    faculty("export", "mentors.csv")
    assert [(row["name"], row["email"], row["title"], row["已联系"]) for row in faculty.sheet()] == [
        ("江砚", "new@example.edu", "教授", ""),
        ("沈澄", "", "副教授", "是"),
        ("陆岚", "ll@example.edu", "", ""),
    ]


def save_as_excel_does(rows, name):
    with open(name, "w", encoding="gbk", newline="") as file:  # noqa: PTH123
        csv.writer(file, delimiter=";").writerows(
            [["我的导师名单"], [], list(rows[0]), *(row.values() for row in rows)]
        )


def test_an_import_takes_all_rows_or_none(faculty, crawl):
    faculty("export", "mentors.csv")
    rows = faculty.sheet()
    rows[0]["title"], rows[1]["email"] = "研究员", "not an address"
    save_as_excel_does(rows, "copy.csv")
    assert "copy.csv, line 5: 沈澄: “not an address” is not one email" in faculty(
        "review", "import", "copy.csv", status=1
    )
    assert first(faculty)[1] == "教授"
    save_as_excel_does(rows[:1], "copy.csv")
    faculty("review", "import", "copy.csv")
    assert (first(faculty)[1], faculty.names()) == ("研究员", ["江砚", "沈澄"])
    save_as_excel_does([{"name": "江砚", "email": "x@example.edu"}], "copy.csv")
    assert "no `id` column" in faculty("review", "import", "copy.csv", status=1)


def test_an_imported_copy_undoes_neither_a_newer_crawl_nor_a_rejection(faculty, crawl):
    faculty("export", "mentors.csv")
    rows = faculty.sheet()
    rows[1]["title"] = "研究员"
    save_as_excel_does(rows, "copy.csv")
    crawl(listed("江砚", "/a", email="newer@example.edu"), PEOPLE[1])
    faculty("review", "reject", "沈澄")
    faculty("export", "mentors.csv")
    faculty("review", "import", "copy.csv")
    assert [(p["name"], p["email"]) for p in faculty.people()] == [("江砚", "newer@example.edu")]


def test_rejecting_an_old_run_loses_no_review(faculty, crawl):
    old = faculty.report()["runs"][0]["id"]
    faculty("review", "edit", "江砚", "title=研究员")
    crawl(listed("江砚", "/moved", title="教授"))
    faculty("reject", old)
    assert [(p["name"], p["title"]) for p in faculty.people("--all")] == [("江砚", "研究员")]


def test_twins_in_two_sources_are_one_person_with_one_review(faculty, crawl):
    other = "https://cs.example.edu/"
    both = [listed("江砚", "/0", email="old@example.edu", role=role) for role in (Role.FACULTY, Role.EMERITUS)]
    store_run(faculty.folder / "faculty.db", [*both, listed("沈澄", "/b", supervises="master")], other)
    assert [(p["name"], p["title"], p["supervises"]) for p in faculty.people()] == [("沈澄", "讲师", "master")]
    faculty("review", "accept", "江砚")
    assert faculty.names() == ["江砚", "沈澄"]
    faculty("approve", "--all")
    assert "here already" in faculty("review", "add", "江砚", "--source", other, status=1)


def test_an_export_does_not_overwrite_a_published_file(faculty, crawl):
    faculty("export", "live.csv")
    faculty("approve")
    faculty("publish", "live.csv")
    assert "is published" in faculty("export", "live.csv", status=1)
    assert "id is empty" in faculty("reject", "", status=2)


def test_an_email_is_one_persons(faculty, crawl):
    crawl(listed("江砚", "/a", email="lab@example.edu"), listed("沈澄", "/b", email="lab@example.edu"))
    assert "already the email" in faculty("review", "edit", "江砚", "沈澄", "email=lab@example.edu", status=1)
    faculty("review", "edit", "江砚", "email=lab@example.edu")
    assert "already the email of 江砚" in faculty("review", "edit", "沈澄", "email=LAB@example.edu", status=1)
    faculty("review", "reject", "江砚")
    faculty("review", "edit", "沈澄", "email=lab@example.edu")
    assert "already the email of 沈澄" in faculty("review", "accept", "江砚", status=1)


def test_a_correction_shows_the_pages_value_and_can_be_undone(faculty, crawl):
    assert "already the email of 江砚" in faculty("review", "edit", "沈澄", "email=old@example.edu", status=1)
    faculty("review", "edit", "江砚", "email=new@example.edu", "title=讲师")
    assert "the pages say “old@example.edu”" in faculty("explain", "江砚")
    faculty("review", "undo", "江砚", "email")
    assert first(faculty) == ("old@example.edu", "讲师", [])


def test_a_correction_does_not_undo_a_rejection(faculty, crawl):
    faculty("review", "reject", "沈澄")
    assert "stays out of exports" in faculty("review", "edit", "沈澄", "title=教授")
    assert faculty.names() == ["江砚"]
