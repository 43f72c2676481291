"""The user's notes are kept and stay private, and a request for no contact is honoured."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.visitor import HELD, JIANG, SHEN, crawled, seen, text


def own(faculty):
    return [person["own_columns"] for person in faculty.people()]


@pytest.mark.parametrize("file", ["out.csv", "out.jsonl"])
def test_a_release_has_only_the_own_columns_that_are_named(faculty, file):
    crawled(JIANG, SHEN)
    faculty("shortlist", "add", "江知遥", "--status", "Replied", "--note", "a secret")
    faculty("approve", "--all")
    faculty("publish", file)
    assert not any(word in Path(file).read_text("utf-8") for word in ("★", "Replied", "a secret"))
    assert "Published release 2" in faculty("publish", file, "--with-column", "Status")
    assert "Replied" in Path(file).read_text("utf-8") and "a secret" not in Path(file).read_text("utf-8")
    assert "no column called “city”" in faculty("publish", file, "--with-column", "city", status=2)


def test_the_page_publishes_only_the_ticked_columns(web, faculty):
    crawled(JIANG)
    faculty("shortlist", "add", "江知遥", "--note", "a secret")
    faculty("approve", "--all")
    assert web.get("/releases").css("[name=column]:not([checked])::attr(value)").getall() == ["star", "note"]
    web.post("/releases/publish", file="out.csv", column="star")
    assert (faculty.sheet("out.csv")[0]["star"], faculty.sheet("out.csv")[0].get("note")) == ("★", None)


@pytest.mark.parametrize("everyone", [["--all"], ["--kind", "no-contact"]])
def test_someone_who_asks_for_no_contact_is_accepted_only_by_name(faculty, everyone):
    crawled(JIANG, HELD)
    assert "陆清和 stays out of exports" in faculty("review", "accept", *everyone)
    assert faculty.names() == ["江知遥"]
    faculty("review", "accept", "陆清和")
    assert [person["email"] for person in faculty.people()] == ["jiang@example.edu", "lu@example.edu"]


def test_accepting_the_ticked_passes_over_a_request_for_no_contact(web):
    crawled(JIANG, HELD)
    assert "ask not to be contacted: 陆清和" in web.post(
        "/review?at=0", verdict="accept", here="", person=web.person("陆清和")[1]
    )
    assert web.names() == ["江知遥"]


def test_no_list_shows_the_email_of_someone_who_asks_for_no_contact(web, faculty):
    crawled(JIANG, HELD)
    faculty("shortlist", "add", "陆清和")
    for said in (faculty("shortlist"), faculty("match", "密码学", "--all"), text(web.get("/mentors?everyone=on"))):
        assert "asks for no contact" in said.lower() and "lu@" not in said
    for person in (faculty.people("--all")[1], json.loads(faculty("match", "陆清和", "--all", "--json"))["people"][0]):
        assert (person["email"], person["empty"]["email"]) == (None, "no_contact")
    faculty("export", "all.csv", "--all")
    assert "0 corrected" in faculty("review", "import", "all.csv") and "lu@" not in Path("all.csv").read_text("utf-8")


def test_joining_two_people_keeps_both_notes(faculty):
    crawled(JIANG, SHEN)
    faculty("shortlist", "add", "江知遥", "--note", "met in May", "--status", "Written")
    faculty("shortlist", "add", "沈望舒", "--note", "a draft", "--status", "Replied")
    faculty("shortlist", "set", "沈望舒", "--note", "has funds")
    faculty("shortlist", "remove", "沈望舒")
    faculty("review", "same", "江知遥", "沈望舒")
    assert own(faculty) == [{"star": "★", "status": "Written | Replied", "note": "met in May | has funds"}]
    [name] = faculty.names("--status", "replied")
    faculty("shortlist", "set", name, "--note", "one note")
    faculty("shortlist", "remove", name)
    assert own(faculty) == [{"star": "", "status": "Written | Replied", "note": "one note"}]


def test_a_merge_keeps_both_notes_but_not_one_that_was_rewritten(faculty):
    crawled(JIANG, SHEN)
    faculty("shortlist", "set", "江知遥", "沈望舒", "--note", "first")
    shutil.copy("faculty.db", "laptop.db")
    faculty("shortlist", "set", "江知遥", "--note", "at home")
    faculty("shortlist", "set", "江知遥", "沈望舒", "--note", "on the train", "--db", "laptop.db")
    for _ in range(2):
        faculty("merge", "laptop.db")
        assert own(faculty) == [{"note": "at home | on the train"}, {"note": "on the train"}]


def test_the_shortlist_keeps_someone_who_has_gone(web, faculty):
    crawled(JIANG, SHEN, seen("顾予安", "gu"))
    faculty("shortlist", "add", "江知遥", "沈望舒", "--note", "met in May")
    crawled(JIANG)
    assert "1 of them has left the list" in faculty("export", "mentors.csv", "--starred")
    rows = [(row["name"], row["gone"], row["note"]) for row in faculty.sheet()]
    assert rows == [("江知遥", "", "met in May"), ("沈望舒", "yes", "met in May")]
    assert re.search(r"沈望舒 Gone [\d-]+: has left the list met in May", text(web.get("/mentors?starred=on")))
    assert faculty.names() == ["江知遥"]


def test_a_rollback_leaves_out_someone_who_was_rejected_since(faculty):
    crawled(JIANG, SHEN)
    for _ in range(2):
        faculty("approve", "--all")
        faculty("publish", "out.csv")
        faculty("review", "reject", "沈望舒")
    assert "been rejected or asked not to be contacted: 沈望舒" in faculty("rollback", "out.csv")
    assert [row["name"] for row in faculty.sheet("out.csv")] == ["江知遥"]


def test_a_corrected_title_stands_as_typed_and_needs_approval(faculty):
    crawled(JIANG)
    faculty("approve", "--all")
    faculty("review", "edit", "江知遥", "title=讲席教授")
    assert "has changed since it was approved" in faculty("publish", "out.csv", status=1)
    faculty("approve", "--all")
    faculty("publish", "out.csv")
    assert faculty.sheet("out.csv")[0]["title"] == "讲席教授" and faculty.names("--title", "教授") == ["江知遥"]
