"""A sheet is compared with the export that it came from."""

import csv
import os
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from extraction.text.names import name_key
from storage.people import people
from storage.review import colleagues, reviews
from storage.sheets import exports
from storage.sheets.garbled_cells import is_garbled
from tests.observed import listed, store_run

ANNA = listed("Anna Dvořák", "/b", title="Lecturer", research=("Façades", "Gödel’s theorems"))


def jiang(email="old@example.edu"):
    return listed("江砚", "/a", email=email, title="教授")


@pytest.fixture
def crawl(faculty):
    store_run(faculty.folder / "faculty.db", [jiang(), ANNA])
    return lambda *seen: store_run(faculty.folder / "faculty.db", seen)


@pytest.fixture
def exported(faculty, crawl):
    def rows():
        faculty("export", "mentors.csv", "--force")
        return faculty.sheet()

    return rows


@pytest.fixture
def take(faculty):
    def imported(rows, name, encoding="utf-8-sig", status=0):
        with Path(name).open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
        return faculty("review", "import", name, status=status)

    return imported


def edited(rows, number=0, **cells):
    return [dict.fromkeys(cells, "") | row | (cells if n == number else {}) for n, row in enumerate(rows)]


def email(faculty):
    return faculty.people()[0]["email"]


@pytest.mark.parametrize("column", ["export_id", None], ids=["with no export id", "as exported"])
def test_a_sheet_left_open_during_a_crawl_corrects_only_what_was_edited(faculty, crawl, exported, take, column):
    rows = [{key: text for key, text in row.items() if key != column} for row in exported()]
    crawl(jiang("new@example.edu"), ANNA)
    exported()
    assert "0 corrected, 0 added, 1 changed" in take(edited(rows, note="call"), "mentors.csv")
    assert email(faculty) == "new@example.edu"


@pytest.mark.parametrize("again", [False, True], ids=["from one export", "from the next export"])
def test_a_copy_changes_a_correction_back_and_clears_a_cell(faculty, crawl, exported, take, again):
    rows = edited(exported(), email="mine@example.edu", note="call")
    take(rows, "first.csv")
    take(edited(exported() if again else rows, email="old@example.edu", note=""), "second.csv")
    assert (email(faculty), faculty.people()[0]["own_columns"]) == ("old@example.edu", {"note": ""})
    crawl(jiang("new@example.edu"), ANNA)
    assert email(faculty) == "new@example.edu"


def test_two_copies_of_one_export_undo_nothing_of_each_other(faculty, exported, take):
    rows = exported()
    take(edited(rows, email="mine@example.edu"), "first.csv")
    assert "line 2, email: “old@example.edu”" in take(edited(rows, 1, title="Reader"), "second.csv")
    for name in ("first.csv", "second.csv", "mentors.csv"):
        faculty("review", "import", name)
        assert [(p["email"], p["title"]) for p in faculty.people()] == [("mine@example.edu", "教授"), (None, "Reader")]


def test_a_sheet_does_not_overwrite_a_later_correction(faculty, exported, take):
    rows = exported()
    take(edited(rows, title="讲师"), "first.csv")
    faculty("review", "edit", "江砚", "email=later@example.edu", "title=研究员")
    assert "changed the same value" in take(edited(rows, title="讲师", email="a@example.edu"), "first.csv", status=3)
    assert (email(faculty), faculty.people()[0]["title"]) == ("later@example.edu", "研究员")


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "ascii", "big5", "mac_roman"])
def test_cells_that_an_encoding_has_damaged_are_refused(faculty, exported, take, encoding):
    rows = edited(exported(), email="mine@example.edu")
    before = [(p["name"], p["title"], p["research"]) for p in faculty.people()]
    said = take(rows, "mentors.csv", encoding, status=3)
    assert "“CSV UTF-8”" in said and "line 3, name: “Anna Dvo?" in said and "1 corrected" in said
    assert [(p["name"], p["title"], p["research"]) for p in faculty.people()] == before
    assert "was edited" in faculty("export", "mentors.csv", status=1)


def test_typed_text_that_an_encoding_has_damaged_is_refused(faculty, exported, take):
    rows = edited(exported(), 1, title="副教授", 已联系="yes", note="why not?")
    take([*rows, dict.fromkeys(rows[0], "") | {"name": "陆岚"}], "copy.csv", "cp1252", status=3)
    assert [(p["title"], p["own_columns"]) for p in faculty.people()] == [
        ("教授", {}),
        ("Lecturer", {"note": "why not?"}),
    ]


@given(st.text("aZ ?,éřßΩ教呂ｱ😀", min_size=1), st.sampled_from(["gbk", "cp1252", "cp932", "ascii"]), st.booleans())
def test_whatever_an_encoding_loses_is_known_for_damage(text, encoding, in_unicode):
    saved = text.encode(encoding, "replace").decode(encoding)
    assert saved == text or is_garbled(saved, text, in_unicode)


def test_chinese_edits_in_gbk_and_accents_in_nfd(faculty, crawl, exported, take):
    rows = exported()
    apart = [{key: unicodedata.normalize("NFD", text) for key, text in row.items()} for row in rows]
    assert "0 corrected, 0 added, 0 changed" in take(apart, "mac.csv")
    assert "1 corrected" in take(edited(rows[:1], title="副教授"), "gbk.csv", "gbk")


@pytest.mark.parametrize(
    ("add", "named"),
    [
        (lambda book: book.create_sheet("plans").append(["apply by May"]), "other sheets"),
        (lambda book: setattr(book.active["A2"], "comment", Comment("met her", "me")), "comments"),
        (lambda book: setattr(book.active["A2"], "fill", PatternFill("solid", fgColor="FFFF00")), "coloured cells"),
    ],
)
def test_an_export_does_not_delete_what_an_import_left_in_the_workbook(faculty, crawl, add, named):
    faculty("export", "mentors.xlsx")
    add(book := load_workbook("mentors.xlsx"))
    book.save("mentors.xlsx")
    saved = Path("mentors.xlsx").read_bytes()
    faculty("review", "import", "mentors.xlsx")
    assert f"has {named} of your own" in faculty("export", "mentors.xlsx", status=1)
    assert Path("mentors.xlsx").read_bytes() == saved
    faculty("export", "mentors.xlsx", "--force")


def test_an_export_killed_after_replacing_its_file_does_not_block_the_next(faculty, crawl, monkeypatch):
    def killed(file, body, replace=exports.replace_file):
        replace(file, body)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(exports, "replace_file", killed)
        faculty("export", "mentors.csv", status=1)
    assert "Wrote 1 mentor" in faculty("export", "mentors.csv", "--has-email")


@pytest.mark.parametrize("name", ["导师.csv", "导师.xlsx"])
def test_a_sheet_in_chinese_imports_back(faculty, crawl, name):
    faculty("export", name, "--chinese")
    if name.endswith(".csv"):
        text = Path(name).read_text("utf-8-sig")
        assert text.startswith("姓名,邮箱,职称") and "faculty" not in text
        Path(name).write_text(text.replace("old@", "new@"), "utf-8-sig")
    else:
        book = load_workbook(name)
        book.active["B2"] = "new@example.edu"
        book.active.cell(2, [cell.value for cell in book.active[1]].index("导师资格") + 1, "博导")
        book.save(name)
    faculty("review", "import", name)
    jiang, anna = faculty.people()
    assert (jiang["email"], anna["role"]) == ("new@example.edu", "faculty")
    assert jiang["supervises"] == ("doctoral" if name.endswith(".xlsx") else None)
    assert len(faculty.events("review")) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems take only Unicode names")
def test_edits_are_taken_from_a_file_whose_name_is_in_gbk(faculty, exported, take):
    rows, name = exported(), os.fsdecode("导师.csv".encode("gbk"))
    take(edited(rows, email="mine@example.edu"), name)
    assert email(faculty) == "mine@example.edu"
    take(rows, name)
    assert email(faculty) == "old@example.edu"


def test_importing_new_people_reads_each_name_only_a_few_times(faculty, exported, take, monkeypatch):
    rows, keyed = exported(), []
    blank = dict.fromkeys(rows[0], "")
    added = [blank | {"name": f"Ann {a}{b}son", "school": "Arts" * (a == "B")} for a in "BCDFG" for b in "aeiouy"]
    for module in (reviews, colleagues, people):
        monkeypatch.setattr(module, "name_key", lambda name: keyed.append(name) or name_key(name))
    take(rows + added, "mentors.csv")
    assert [person["school"] for person in faculty.people()[2:]] == ["Arts"] * 30
    assert len(keyed) <= 4 * len(added)
