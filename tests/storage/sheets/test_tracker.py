"""`faculty track`, with workbooks as people edit them."""

import io
import json
import re
import shutil
import zipfile
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
import xlsxwriter
from openpyxl import load_workbook
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill
from openpyxl.utils import get_column_letter
from PIL import Image

import faculty_scraper
from extraction.document.office import unpacked
from tests.visitor import NO_CONTACT, SOURCE, crawled, seen

JIANG, SHEN, LU, GU = NAMES = "江知遥", "沈望舒", "陆清和", "顾予安"
YELLOW = PatternFill("solid", fgColor="FFFF00")


def person(name, login=None, **fields):
    number = NAMES.index(name)
    return seen(name, login or f"p{number}", profile_url=f"https://cs.example.edu/{number}", **fields)


@pytest.fixture
def faculty(faculty):
    crawled(*map(person, NAMES))
    faculty("shortlist", "add", JIANG, SHEN, LU, "--status", "To write")
    faculty("track", "t.xlsx")
    return faculty


@contextmanager
def edited(file="t.xlsx"):
    book = load_workbook(file)
    yield book.worksheets[0]
    book.save(file)


def cell(sheet, name, column):
    row = next(row for row in sheet.iter_rows() if row[0].value == name)
    return row[[each.value for each in sheet[1]].index(column)]


def column(heading, file="t.xlsx"):
    header, *rows = load_workbook(file).worksheets[0].values
    return [row[header.index(heading)] for row in rows]


def stored(faculty, name):
    return next(each["own_columns"] for each in faculty.people("--all") if each["name"] == name)


def repack(change, file="t.xlsx"):
    parts = change(unpacked(Path(file).read_bytes()))
    with zipfile.ZipFile(file, "w") as archive:
        for name, body in parts.items():
            archive.writestr(name, body)


@pytest.mark.parametrize(
    ("language", "sheets", "headings"),
    [
        ("en", ["Shortlist", "Columns"], ("name", "status", "note", "written", "follow_up", "what_changed", "email")),
        ("zh", ["候选名单", "各列说明"], ("姓名", "联系状态", "备注", "发信日期", "跟进日期", "最新变化", "邮箱")),
    ],
)
def test_a_new_tracker_is_in_the_users_language_and_keeps_it(faculty, language, sheets, headings):
    faculty("track", "new.xlsx", "-s", f"FACULTY_LANG={language}")
    book = load_workbook("new.xlsx")
    [choices] = book.active.data_validations.dataValidation
    assert (book.sheetnames, next(book.active.values)[:7]) == (sheets, headings)
    assert (choices.type, choices.showErrorMessage, "B2" in choices.sqref) == ("list", False, True)
    assert column(headings[0], "new.xlsx") == [JIANG, SHEN, LU] and book.active.auto_filter.ref.endswith("4")
    with edited("new.xlsx") as sheet:
        sheet["B2"], sheet["D2"], sheet["E2"] = "已联系，等回复", datetime(2026, 3, 1), "2026年3月15日"
    assert f"Due a follow-up: {JIANG}" in faculty("track", "new.xlsx")
    typed = {"status": "已联系，等回复", "written": "2026-03-01", "follow_up": "2026-03-15"}
    assert stored(faculty, JIANG) == {"star": "★"} | typed
    assert next(load_workbook("new.xlsx").active.values)[:7] == headings
    before = Path("new.xlsx").read_bytes()
    faculty("track", "new.xlsx")
    assert Path("new.xlsx").read_bytes() == before
    assert faculty("review", "import", "new.xlsx") == "0 corrected, 0 added, 0 changed in your own columns.\n"


def test_the_users_order_colours_columns_and_formulas_survive(faculty):
    with edited() as sheet:
        for top, bottom in zip(sheet[2], sheet[4], strict=True):
            top.value, bottom.value = bottom.value, top.value
        sheet.insert_cols(3, 2)
        sheet["C1"], sheet["C2"], sheet["D1"], sheet["D2"], sheet["D5"] = "fee", 80, "twice", "=C2*2", "=C5*2"
        sheet["AZ3"], sheet["A7"] = "a note beside the table", "=COUNTA(A2:A6)"
        cell(sheet, JIANG, "email").fill, sheet["B2"].comment = YELLOW, Comment("ask again", "me")
        sheet.column_dimensions["A"].width, sheet.row_dimensions[4].height = 33, 44
        sheet.parent.create_sheet("Budget")["A1"] = "=SUM(Shortlist!C:C)"
        sheet.parent.copy_worksheet(sheet)
    crawled(person(JIANG, "new"), person(SHEN, recruiting="yes"), person(GU))
    faculty("shortlist", "add", GU)
    faculty("shortlist", "set", JIANG, "--written", "2026-03-01", "--note", "=1+1 _x000D_ <r>")
    assert f"New rows: {GU}" in faculty("track", "t.xlsx")

    book, today = load_workbook("t.xlsx"), date.today()
    sheet = book.worksheets[0]
    assert column("name") == [LU, SHEN, JIANG, GU, None, "=COUNTA(A2:A6)"]
    assert column("what_changed")[:4] == [
        f"Gone: no longer on the department's list.\n{today}: has left the list",
        f"{today}: is now recruiting",
        f"{today}: has a new email: new@example.edu (was p0@example.edu)",
        None,
    ]
    email, note = cell(sheet, JIANG, "email"), cell(sheet, JIANG, "note")
    assert (email.value, email.fill.fgColor.rgb, note.data_type) == ("new@example.edu", "00FFFF00", "s")
    assert cell(sheet, JIANG, "written").value == datetime(2026, 3, 1)
    assert cell(sheet, GU, "profile_url").hyperlink.target == "https://cs.example.edu/3"
    assert column("programmes")[:4] == column("grants")[:4] == [None] * 4
    assert [sheet[ref].value for ref in ("C2", "D2", "D5", "AZ3")] == [80, "=C2*2", "=C5*2", "a note beside the table"]
    assert (sheet.column_dimensions["A"].width, sheet.row_dimensions[4].height) == (33, 44)
    assert (sheet["B2"].comment.text, book["Budget"]["A1"].value) == ("ask again", "=SUM(Shortlist!C:C)")
    assert book["Shortlist Copy"]["A5"].value is None
    assert stored(faculty, LU) == {"star": "★", "status": "To write", "fee": "80"}
    assert "Took in" not in faculty("track", "t.xlsx") and stored(faculty, JIANG)["note"] == "=1+1 _x000D_ <r>"


@pytest.mark.parametrize("is_strict", [False, True])
def test_charts_pictures_shapes_and_tables_keep_their_bytes(faculty, is_strict):
    header, *rows = load_workbook("t.xlsx").active.values
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "png")
    with xlsxwriter.Workbook("t.xlsx", {"date_1904": True, "strings_to_urls": False}) as book:
        book.add_worksheet("Plans").write("A1", "first")
        sheet, chart = book.add_worksheet("Mine"), book.add_chart({"type": "pie"})
        sheet.merge_range("A1:C1", "My applications")
        sheet.add_table(2, 0, 5, len(header) - 1, {"data": rows, "columns": [{"header": name} for name in header]})
        sheet.write_url("G4", "mailto:p0@example.edu", string="p0@example.edu")
        chart.add_series({"values": "=Mine!$B$4:$B$6"})
        sheet.insert_chart("B12", chart)
        sheet.insert_image("H12", "a.png", {"image_data": picture})
        sheet.embed_image("AD4", "b.png", {"image_data": picture})
        sheet.insert_textbox("K12", "Remember")
        sheet.add_sparkline("AE4", {"range": "D4:E4"})
        sheet.write_comment("A4", "kind")
    spaces = {
        b"schemas.openxmlformats.org/spreadsheetml/2006/main": b"purl.oclc.org/ooxml/spreadsheetml/main",
        b"schemas.openxmlformats.org/officeDocument/2006/rel": b"purl.oclc.org/ooxml/officeDocument/rel",
    }
    for old, new in spaces.items() if is_strict else ():
        repack(lambda parts, old=old, new=new: {name: body.replace(old, new) for name, body in parts.items()})
    before = unpacked(Path("t.xlsx").read_bytes())
    crawled(person(JIANG, "new"), *map(person, NAMES[1:]))
    faculty("shortlist", "add", GU, "--follow-up", "2027-03-01")
    faculty("shortlist", "set", GU, "--column", "city=Example")
    faculty("track", "t.xlsx")

    after = unpacked(Path("t.xlsx").read_bytes())
    ours = {"xl/worksheets/sheet2.xml", "xl/worksheets/_rels/sheet2.xml.rels", "xl/tables/table1.xml"}
    assert {name for name in before | after if before.get(name) != after.get(name)} == {
        *ours,
        *("xl/workbook.xml", "xl/styles.xml"),
    }
    page = after["xl/worksheets/sheet2.xml"].decode()
    parts = re.findall(r"<(sheetData|mergeCells|hyperlinks|pageMargins|drawing|tableParts|x14:sparkline)\b", page)
    assert parts == ["sheetData", "mergeCells", "hyperlinks", "pageMargins", "drawing", "tableParts", "x14:sparkline"]
    assert b"mailto" not in after["xl/worksheets/_rels/sheet2.xml.rels"] and 'vm="1"' in page
    table = after["xl/tables/table1.xml"].decode()
    assert table.count(f'ref="A3:{get_column_letter(len(header) + 1)}7"') == 2 and 'name="city"' in table
    assert "Took in" not in faculty("track", "t.xlsx") and stored(faculty, GU)["follow_up"] == "2027-03-01"


def test_an_old_copy_undoes_nothing(faculty):
    shutil.copy("t.xlsx", "unedited.xlsx")
    with edited() as sheet:
        cell(sheet, JIANG, "status").value, cell(sheet, SHEN, "status").value = "Written", "Written"
    shutil.copy("t.xlsx", "edited.xlsx")
    faculty("track", "t.xlsx")
    faculty("shortlist", "set", JIANG, "--status", "To write")
    faculty("shortlist", "remove", LU)
    faculty("review", "edit", SHEN, "email=mine@example.edu")
    for old in ("edited.xlsx", "unedited.xlsx"):
        shutil.copy(old, "t.xlsx")
        assert "Took in" not in faculty("track", "t.xlsx")
        assert column("status") == ["To write", "Written", "To write"] and column("star") == ["★", "★", None]
        assert column("email")[1] == "mine@example.edu" and "No longer starred" in column("what_changed")[2]
    with edited() as sheet:
        cell(sheet, JIANG, "status").value = "Written"
    faculty("track", "t.xlsx")
    assert stored(faculty, JIANG)["status"] == "Written"


@pytest.mark.parametrize(("then", "result"), [(None, "on the page"), ("both", "both")])
def test_a_value_changed_in_both_places_waits_for_the_user(faculty, then, result):
    with edited() as sheet:
        cell(sheet, JIANG, "note").value, cell(sheet, SHEN, "note").value = "in Excel", "taken"
    faculty("shortlist", "set", JIANG, "--note", "on the page")
    for _ in range(2):
        faculty("review", "import", "t.xlsx", status=3)
        assert "has “in Excel”, and the database has “on the page”" in faculty("track", "t.xlsx", status=3)
        assert column("note")[:2] == ["in Excel", "taken"] and stored(faculty, JIANG)["note"] == "on the page"
    with edited() as sheet:
        cell(sheet, JIANG, "note").value = then
    faculty("track", "t.xlsx")
    assert column("note")[0] == stored(faculty, JIANG)["note"] == result


def test_without_its_export_ids_a_tracker_overwrites_nothing(faculty):
    with edited() as sheet:
        cell(sheet, SHEN, "note").value = "new"
        sheet.delete_cols(cell(sheet, JIANG, "export_id").column)
    faculty("shortlist", "set", JIANG, "--status", "Replied")
    faculty("track", "t.xlsx", status=3)
    assert (stored(faculty, JIANG)["status"], stored(faculty, SHEN)["note"]) == ("Replied", "new")
    assert all(column("export_id"))


def test_rows_and_columns_come_and_go_without_loss(faculty):
    with edited() as sheet:
        for name in NAMES[:3]:
            cell(sheet, name, "profile_url").hyperlink = None  # unlike a spreadsheet, openpyxl would leave it behind
        sheet.delete_rows(3)
        sheet["A4"], sheet["B4"], sheet["A5"], sheet["A7"] = GU, "Written", "Buy stamps", JIANG
        cell(sheet, LU, "star").value, cell(sheet, LU, "follow_up").value = None, "3/1/2027"
        sheet.delete_cols(cell(sheet, JIANG, "research_direction").column)
        sheet.delete_cols(cell(sheet, JIANG, "written").column)
    faculty("shortlist", "set", JIANG, "--column", "城市=示例市")
    said = faculty("track", "t.xlsx")
    assert (
        "Not tracked: line 5, “Buy stamps”" in said
        and "Not tracked: line 7" in said
        and "Not a date: line 3, follow_up" in said
    )
    assert column("name") == [JIANG, LU, GU, "Buy stamps", SHEN, JIANG] and column("城市")[0] == "示例市"
    assert faculty.names("--starred") == [JIANG, SHEN, GU] and stored(faculty, GU)["status"] == "Written"
    with edited() as sheet:
        assert "written" not in next(sheet.values)
        sheet.cell(1, sheet.max_column + 1, "research_direction")
    faculty("track", "t.xlsx")
    assert column("research_direction")[0] == "密码学" and len(faculty.names()) == 4


def test_headings_may_be_retyped_as_words(faculty):
    with edited() as sheet:
        sheet["E2"] = "15/3/2027"
        for heading in sheet[1]:
            heading.value = heading.value.replace("_", " ").title()
    faculty("track", "t.xlsx")
    assert stored(faculty, JIANG) == {"star": "★", "status": "To write", "follow_up": "2027-03-15"}


def test_a_formula_gives_a_date_and_is_never_replaced(faculty):
    with edited() as sheet:
        sheet["E2"], sheet["E3"] = "=D2+14", "=D3+14"
    assert "formulas with no saved result" in faculty("track", "t.xlsx", status=3)
    name = "xl/worksheets/sheet1.xml"

    def calculated(parts):
        results = iter((b"46447", b"14"))
        return parts | {name: re.sub(rb"</f><v ?(/>|></v>)", lambda _: b"</f><v>%s</v>" % next(results), parts[name])}

    repack(calculated)
    faculty("track", "t.xlsx")
    assert stored(faculty, JIANG)["follow_up"] == "2027-03-01" and "follow_up" not in stored(faculty, SHEN)
    faculty("shortlist", "set", JIANG, "--follow-up", "2027-04-01")
    for _ in range(2):
        assert "has a formula" in faculty("track", "t.xlsx", status=3)
        assert column("follow_up")[0] == "=D2+14" and stored(faculty, JIANG)["follow_up"] == "2027-04-01"


def swap_emails():
    with edited() as sheet:
        sheet["G2"], sheet["G3"] = sheet["G3"].value, sheet["G2"].value


def type_in(ref, text):
    with edited() as sheet:
        sheet[ref] = text


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda: Path("~$t.xlsx").touch(), "is open in Excel"),
        (lambda: Path(".~lock.t.xlsx#").touch(), "is open in Excel"),
        (swap_emails, "Values have moved between rows"),
        (lambda: type_in("G3", "two..dots@example.edu"), "line 3"),
        (lambda: type_in("A1", "who"), "no sheet with the columns"),
        (lambda: repack(lambda parts: parts | {"_xmlsignatures/sig1.xml": b"<a/>"}), "digital signature"),
        (lambda: Path("t.xlsx").write_bytes(Path("t.xlsx").read_bytes()[:900]), "is damaged"),
        (lambda: Path("t.xlsx").write_text("name,id\n"), "must be an .xlsx workbook"),
    ],
)
def test_a_refusal_changes_neither_the_file_nor_the_database(faculty, spoil, said):
    type_in("C2", "a note")
    spoil()
    before = Path("t.xlsx").read_bytes()
    assert said in faculty("track", "t.xlsx", status=1)
    assert Path("t.xlsx").read_bytes() == before and "note" not in stored(faculty, JIANG)


def test_news_outlasts_later_crawls_and_hides_the_email_of_someone_who_asks_for_no_contact(faculty):
    crawled(person(JIANG, "new"), person(SHEN, "shen"), person(LU), person(GU, "gu"))
    crawled(person(JIANG, "new"), person(SHEN, "shen", holds=(NO_CONTACT,)), person(LU), person(GU, "gu"))
    faculty("shortlist", "add", GU)
    assert json.loads(faculty("track", "t.xlsx", "--json"))["changed"] == [JIANG, SHEN]
    first, second, *others = column("what_changed")
    assert "new@example.edu" in first and "@" not in second and others == [None, None]
    assert column("email")[:2] == ["new@example.edu", None]
    assert load_workbook("t.xlsx").active.row_dimensions[2].height == 30  # two lines
    assert "Took in" not in faculty("track", "t.xlsx") and "has a new email: new@" in faculty("shortlist")


def test_the_edits_of_a_removed_source_wait_until_it_is_back(faculty):
    type_in("C2", "a note")
    faculty("sources", "remove", SOURCE)
    faculty("track", "t.xlsx")
    assert "source was removed" in column("what_changed")[0]
    faculty("sources", "restore", SOURCE)
    faculty("track", "t.xlsx")
    assert stored(faculty, JIANG)["note"] == "a note" and column("what_changed") == [None] * 3


def test_an_export_can_become_a_tracker_but_no_export_replaces_one(faculty):
    faculty("export", "old.xlsx", "--starred")
    with edited("old.xlsx") as sheet:
        cell(sheet, JIANG, "status").value, sheet["A2"].fill = "Written", YELLOW
    faculty("track", "old.xlsx")
    assert stored(faculty, JIANG)["status"] == "Written" and column("follow_up", "old.xlsx") == [None] * 3
    faculty("track", "t.xlsx")
    faculty("export", "t.xlsx", status=1)
    assert "must be an .xlsx" in faculty("track", "t.csv", status=2)


def test_the_shortlist_shows_who_is_due(faculty):
    faculty("shortlist", "set", JIANG, "--written", "today", "--follow-up", "+14")
    faculty("shortlist", "set", SHEN, "--follow-up", "today")
    assert re.findall("Due a follow-up: (.*),", faculty("shortlist")) == [SHEN]
    first, second, _ = json.loads(faculty("shortlist", "--json"))["people"]
    assert (first["due"], second["due"]) == (False, True)
    assert first["own_columns"]["follow_up"] == str(date.today() + timedelta(14))
    assert "is not a date" in faculty("shortlist", "set", LU, "--follow-up", "3/1/2027", status=2)


def test_python_tracks_too(faculty):
    type_in("E3", datetime(2026, 1, 15))
    result = faculty_scraper.open_database("faculty.db").track("t.xlsx")
    assert (result.people, result.noted, result.due, result.problems) == ([JIANG, SHEN, LU], 1, [SHEN], [])


@pytest.mark.parametrize("other", [SHEN, GU], ids=["in the tracker", "not starred"])
def test_another_persons_name_typed_over_a_name_is_refused_and_no_edit_is_lost(faculty, other):
    with edited() as sheet:
        cell(sheet, LU, "note").value, sheet["A2"] = "met in May", other
    people, saved = faculty.people(), Path("t.xlsx").read_bytes()
    said = faculty("track", "t.xlsx", status=1)
    assert "line 2" in said and f"{other} is another person's name, but this row belongs to {JIANG}." in said
    assert (faculty.people(), Path("t.xlsx").read_bytes()) == (people, saved)
    with edited() as sheet:
        sheet["A2"] = JIANG
    faculty("track", "t.xlsx")
    assert stored(faculty, LU)["note"] == "met in May"
