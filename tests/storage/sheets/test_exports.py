import csv
import errno
import io
import os
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from extraction.gaps import Gap, GapKind
from extraction.people.person import Person
from extraction.records import Affiliation, Role, Supervises
from scraper.catalogue import words
from storage.sheets.formats import Sheet, Style, unguarded
from tests import visitor
from tests.observed import SOURCE, listed, store_run

PEOPLE = [
    listed(
        "江砚",
        "/a",
        title="长聘教授（博导）",
        email="jy@example.edu",
        research=("机器学习", "AI"),
        supervises="doctoral",
    ),
    listed("沈澄", title="副教授", biography="长期研究机器人。", department="软件研究所", supervises=Supervises.MASTER),
    listed("Ann Lee", title="Associate Professor", research=("=1+1", "Maintenance")),
    listed("陆岚"),
    listed("顾予安", role=Role.STAFF),
    listed("秦若谷", role=Role.ADJUNCT),
    listed("孟清和", role=Role.ADJUNCT, supervises=Supervises.DOCTORAL),
]


@pytest.fixture(autouse=True)
def crawled(faculty):
    store_run(faculty.folder / "faculty.db", PEOPLE)


def test_csv_has_a_bom_and_the_importers_columns(faculty):
    faculty("export", "mentors.csv")
    header, first, *_ = (faculty.folder / "mentors.csv").read_bytes().decode().splitlines()
    assert header == (
        "\ufeffname,email,title,university,school,department,research_direction,recent_papers,profile_url,source_url,"
        "supervises,other_emails,title_raw,role,id,first_seen,last_seen,recruiting,recruiting_year,homepage,grants,"
        "export_id,doubt,phd_year,on_leave,programmes,orcid,scholar,dblp,latest_paper_year"
    )
    assert first.startswith(
        f"江砚,jy@example.edu,教授,,,,机器学习；AI,,https://cs.example.edu/a,{SOURCE},doctoral,,长聘教授（博导）,faculty,p"
    )
    assert [row["name"] for row in faculty.sheet()] == ["江砚", "沈澄", "Ann Lee", "陆岚", "孟清和"]
    assert faculty.sheet()[2]["research_direction"] == "'=1+1；Maintenance"


def test_a_formula_stays_text_in_a_workbook(faculty):
    faculty("export", "mentors.xlsx")
    cell = load_workbook("mentors.xlsx").active["G4"]
    assert (cell.value, cell.data_type) == ("=1+1；Maintenance", "s")


@given(st.text(st.sampled_from("=+-@\t\r\n'\", a＝"), min_size=1))
def test_any_text_survives_a_csv_and_starts_no_formula(text):
    written = Sheet([Person(id="p", name=text)], Style(words)).body(".csv").decode("utf-8-sig")
    cell = list(csv.reader(io.StringIO(written, newline="")))[1][0]
    assert unguarded(cell) == text and not cell.lstrip(" ").startswith(tuple("=+-@\t\r"))


@pytest.mark.parametrize(
    ("options", "names", "unjudged"),
    [
        (["--title", "教授"], ["江砚"], 2),
        (["--title", "professor"], ["江砚"], 2),
        (["--title", "副教授,associate professor"], ["沈澄", "Ann Lee"], 2),
        (["--research", "机器"], ["江砚", "沈澄"], 2),
        (["--research", "ai", "--research", "量子"], ["江砚"], 2),
        (["--department", "软件"], ["沈澄"], 4),
        (["--supervises", "doctoral"], ["江砚", "孟清和"], 2),
        (["--supervises", "master"], ["江砚", "沈澄", "孟清和"], 2),
        (["--has-email"], ["江砚"], 0),
        (["--new-since", date.today() + timedelta(2)], [], 0),
    ],
)
def test_filters_say_whom_they_could_not_judge(faculty, options, names, unjudged):
    output = faculty("export", "mentors.csv", *options)
    assert [row["name"] for row in faculty.sheet()] == names
    assert f"filter left out {unjudged} mentors" in output if unjudged else "filter left out" not in output


def test_someone_on_two_lists_is_exported_once(faculty):
    store_run(faculty.folder / "faculty.db", PEOPLE[:1], source="https://cs.example.edu/supervisors")
    assert faculty.names().count("江砚") == 1


def test_an_edited_file_is_replaced_only_with_force(faculty):
    file = faculty.folder / "mentors.csv"
    faculty("export", file)
    faculty("export", file, "--has-email")
    file.write_bytes(edited := file.read_bytes() + b"my note")
    assert "--force" in faculty("export", file, status=1)
    assert file.read_bytes() == edited
    faculty("export", file, "--force")
    assert len(faculty.sheet()) == 5


def test_a_failed_export_leaves_the_old_file_whole(faculty, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    faculty("export", "mentors.csv")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "the disk is full" in faculty("export", "mentors.csv", "--has-email", status=1)
    assert len(faculty.sheet()) == 5 and not list(faculty.folder.glob(".*.part"))
    (lock := faculty.folder / "~$mentors.csv").touch()
    assert "open in Excel" in faculty("export", "mentors.csv", status=1)
    lock.unlink()
    faculty("export", "mentors.csv")
    assert "folder doesn't exist" in faculty("export", "no/mentors.csv", status=1)
    assert ".csv, .xlsx, .jsonl" in faculty("export", "mentors.pdf", status=2)


def test_a_workbook_has_links_widths_a_frozen_header_and_explains_its_columns(faculty):
    faculty("shortlist", "add", "江砚", "--note", "\uffff")
    faculty("shortlist", "set", "江砚", "--column", "城市=示例市")
    faculty("match", "AI", "--all", "--out", "mentors.xlsx")
    sheet, legend, _ = load_workbook("mentors.xlsx").worksheets
    assert (sheet["I2"].hyperlink.target, sheet["B2"].hyperlink) == ("https://cs.example.edu/a", None)
    assert (sheet.freeze_panes, sheet.auto_filter.ref[:3]) == ("B2", "A1:")
    assert sheet.column_dimensions["A"].width < sheet.column_dimensions["J"].width <= 50
    explained = dict(legend.values)
    assert list(explained) == [cell.value for cell in sheet[1]] and all(" " in text for text in explained.values())
    faculty("export", "mentors.xlsx")


@pytest.mark.parametrize(("language", "name", "verdict"), [("en", "verdicts", "poor"), ("zh", "各院系结论", "有缺漏")])
def test_a_workbook_has_each_schools_verdict(faculty, language, name, verdict):
    faculty.environment["FACULTY_LANG"] = language
    gap = Gap(kind=GapKind.UNREACHABLE, url="https://law.example.edu/", reason="=no answer")
    visitor.crawled(source=gap.url, affiliation=Affiliation(university="示例大学", school="法学院"), gaps=(gap,))
    faculty("export", "mentors.xlsx")
    book = load_workbook("mentors.xlsx")
    _, _, law = book[name].values
    assert law[:7] == ("法学院", "示例大学", verdict, 0, 0, 0, 0) and law[7].startswith("=no answer")
    assert book[name]["H3"].data_type == "s" and book.sheetnames[:2] == ["mentors", "columns"]
    book.save("mentors.xlsx")
    assert len(faculty("review", "import", "mentors.xlsx").splitlines()) == 1
    book[name]["L3"] = "my own words"
    book.save("mentors.xlsx")
    assert name in faculty("review", "import", "mentors.xlsx")
    faculty("export", "mentors.xlsx", status=1)
