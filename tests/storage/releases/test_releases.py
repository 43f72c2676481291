"""Publishing while newer runs, decisions and requests come in."""

import json
from pathlib import Path

import pytest

from extraction.records import Field, Hold, HoldKind
from scraper.inputs.tables import read_tabs
from tests.observed import SOURCE, listed, store_run

JIANG, SHEN = listed("江砚", "/a", email="jy@example.edu"), listed("沈澄", "/b", email="sc@example.edu", title="=讲师")
ASKING = JIANG.model_copy(update={"holds": (Hold(kind=HoldKind.NO_CONTACT, field=Field.EMAIL, reason="no mail"),)})


@pytest.fixture
def crawl(faculty):
    return lambda *seen, source=SOURCE: store_run(faculty.folder / "faculty.db", seen, source)


def release(faculty, file="out.csv"):
    faculty("approve")
    return faculty("publish", file)


def rows_in(file):
    return read_tabs(file, ["name", "id"])[0].rows


def names_in(file):
    if file.endswith(".jsonl"):
        return [json.loads(line)["name"] for line in Path(file).read_bytes().splitlines()]
    return [row.cells[0] for row in rows_in(file)[1:]]


def test_any_release_can_be_gone_to_after_confirming(faculty, crawl):
    for people in ([JIANG], [SHEN], [JIANG, SHEN]):
        crawl(*people)
        release(faculty)
    assert "holds release 3. Replace it with release 1?" in faculty(
        "rollback", "out.csv", "--to", 1, typed="n", status=1
    )
    assert "no release 7" in faculty("rollback", "out.csv", "--to", 7, status=1)
    for number, names in ((1, ["江砚"]), (1, ["江砚"]), (3, ["江砚", "沈澄"]), (2, ["沈澄"])):
        assert f"Restored release {number}" in faculty("rollback", "out.csv", "--to", number, typed="y")
        assert names_in("out.csv") == names
    assert [line.split()[1:3] for line in faculty("releases").splitlines()[2:5]] == [
        ["1", "Earlier"],
        ["2", "Current"],
        ["3", "Rolled"],
    ]


@pytest.mark.parametrize(
    "decision", [["accept", "沈澄"], ["edit", "沈澄", "email=mine@example.edu"], ["reject", "沈澄"]]
)
def test_a_decision_on_a_newer_run_blocks_no_release_after_a_rollback(faculty, crawl, decision):
    crawl(JIANG, SHEN)
    release(faculty)
    crawl(JIANG, listed("沈澄", "/b", email="x@example.edu"), listed("沈澄", "/b", email="y@example.edu"))
    faculty("review", *decision)
    release(faculty)
    faculty("rollback", "out.csv")
    crawl(listed("陆岚", "/c"), source="https://ee.example.edu/")
    assert "A newer one waits for approval" in release(faculty)
    theirs = {"accept": ["sc@example.edu"], "edit": ["mine@example.edu"], "reject": []}[decision[0]]
    assert [row["email"] for row in faculty.sheet("out.csv")] == ["jy@example.edu", *theirs, ""]


def test_an_edit_before_the_newer_run_still_voids_the_approval(faculty, crawl):
    crawl(JIANG)
    faculty("approve")
    faculty("review", "edit", "江砚", "title=讲师")
    crawl(JIANG)
    assert "has changed since it was approved" in faculty("publish", "out.csv", status=1)


def test_the_holds_of_an_older_run_point_to_the_newer(faculty, crawl):
    old, new = crawl(ASKING), crawl(JIANG)
    assert f"holds of the newer run {new.id}" in faculty("approve", old.id, status=1)


@pytest.mark.parametrize("file", ["out.csv", "out.xlsx", "out.jsonl"])
@pytest.mark.parametrize("is_rejected", [False, True])
def test_a_request_for_no_contact_keeps_someone_out_of_every_later_release(faculty, crawl, file, is_rejected):
    crawl(JIANG, SHEN)
    release(faculty, file)
    assert "out of date" not in faculty("releases")
    crawl(ASKING, SHEN)
    assert "since asked not to be contacted (江砚)" in faculty("review", *["reject", "江砚"] * is_rejected)
    said = faculty("publish", file)
    assert "A newer one waits" in said and ("江砚" in said) != is_rejected and names_in(file) == ["沈澄"]
    second = rows_in(file) if file != "out.jsonl" else None
    for _ in range(2):
        said = faculty("rollback", file, "--to", 1, "--yes")
        assert "Restored release 3" in said and "release 1 without those" in said and names_in(file) == ["沈澄"]
    assert not second or rows_in(file)[1].cells[:3] == second[1].cells[:3]


def test_a_published_file_is_out_of_date_only_once_its_mentors_change(faculty, crawl):
    crawl(JIANG, SHEN)
    release(faculty)
    crawl(JIANG, SHEN)
    assert "out of date" not in faculty("releases")
    assert "out.csv is out of date" in faculty("review", "edit", "江砚", "title=讲师")
    release(faculty)
    assert "out of date" not in faculty("releases")
