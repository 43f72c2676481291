"""What people do to a sheet by mistake harms nobody's data, and nothing that they typed is lost."""

import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from openpyxl.styles import PatternFill
from openpyxl.styles.differential import DifferentialStyle

from storage.sheets.moved_cells import first_move
from tests.observed import listed, store_run
from tests.product import NAMES

TITLES = ["教授"] * 4 + ["副教授"] * 3 + ["讲师"] * 3


class Book:
    """The export, open in a spreadsheet."""

    def __init__(self):
        self.book = load_workbook("mentors.xlsx")
        self.sheet = self.book.active
        self.header = [cell.value for cell in self.sheet[1]]

    def column(self, name):
        return [row[self.header.index(name)] for row in self.sheet.iter_rows(min_row=2, values_only=True)]

    def fill(self, name, values):
        if name not in self.header:
            self.header.append(name)
            self.sheet.cell(1, len(self.header), name)
        for line, value in enumerate(values, start=2):
            self.sheet.cell(line, self.header.index(name) + 1).value = value


@pytest.fixture
def book(faculty):
    people = [listed(NAMES[n], f"/{n}", email=f"u{n}@example.edu", title=title) for n, title in enumerate(TITLES)]
    store_run(faculty.folder / "faculty.db", people)
    faculty("shortlist", "add", NAMES[4], "--status", "Replied", "--note", "met in May")
    faculty("export", "mentors.xlsx")
    return Book()


@pytest.fixture
def take(faculty, book):
    def imported(status=0):
        book.book.save("mentors.xlsx")
        return faculty("review", "import", "mentors.xlsx", status=status)

    return imported


@pytest.mark.parametrize("column", ["email", "name", "id", "title", "note", "status"])
@pytest.mark.parametrize("shift", ["up", "down"])
def test_shifted_cells_are_not_taken(faculty, book, take, column, shift):
    before, cells = faculty.people(), book.column(column)
    book.fill(column, [*cells[:2], *cells[3:], None] if shift == "up" else [*cells[:2], None, *cells[2:]])
    assert "have moved between rows" in take(status=1)
    assert faculty.people() == before and "was edited" in faculty("export", "mentors.xlsx", status=1)


@pytest.mark.parametrize("columns", [slice(10), slice(-3, None)], ids=["the first ten", "the user's own"])
def test_columns_that_were_sorted_without_the_id_are_not_taken(faculty, book, take, columns):
    for name in book.header[columns]:
        book.fill(name, book.column(name)[::-1])
    assert "have moved between rows" in take(status=1)
    assert faculty.names("--starred") == [NAMES[4]]


def test_whole_rows_may_be_sorted_with_the_header_among_them(faculty, book, take):
    book.fill("note", ["first"])
    rows = list(book.sheet.values)[::-1]
    book.sheet.delete_rows(1, len(rows))
    for row in (*rows[:4], rows[-1], *rows[4:-1])[::-1]:
        book.sheet.append(row)
    assert take() == "0 corrected, 0 added, 1 changed in your own columns.\n"


def test_an_email_changes_hands_in_two_imports(faculty, book, take):
    for emails in ([None, None], ["u1@example.edu", "u0@example.edu"]):
        book.fill("email", emails)
        take()
    assert [person["email"] for person in faculty.people()[:2]] == emails


def rows_of(column, texts):
    return [{column: text} for text in texts]


@pytest.mark.parametrize(
    ("column", "old", "new"),
    [
        ("star", ["★", "", "", ""], ["", "★", "", ""]),
        ("star", ["★", "★", "", "", ""], ["", "", "★", "★", ""]),
        ("status", ["Replied", "Written", "To write", ""], ["Met", "Replied", "Written", "To write"]),
        ("rank", ["3", "1", "2", "4"], ["1", "2", "3", "4"]),
        ("title", ["教授", "副教授", "副教授", "讲师"], ["教授", "教授", "副教授", "副教授"]),
        ("title", ["教授", "副教授", "讲师"], ["副教授", "教授", "讲师"]),
    ],
)
def test_ordinary_edits_are_no_move(column, old, new):
    assert first_move(rows_of(column, old), rows_of(column, new), True) is None


@given(st.sampled_from(["email", "research_direction", "note"]), st.integers(3, 30), st.integers())
def test_any_shuffle_of_peoples_own_texts_is_a_move(column, people, seed):
    old = [f"something that only person {n} has" for n in range(people)]
    new = random.Random(seed).sample(old, people)
    assert bool(first_move(rows_of(column, old), rows_of(column, new), True)) == (new != old)


@pytest.mark.parametrize("value", ["#N/A", "#REF!", "=VLOOKUP(A2,Z:Z,1)"])
def test_an_error_or_a_formula_with_no_result_replaces_nothing(faculty, book, take, value):
    before = faculty.people()
    for column in ("title", "email", "note"):
        book.fill(column, [*book.column(column)[:4], value])
    assert f"line 6, email: “{value}”" in take(status=3)
    assert faculty.people() == before


def above_the_header(book):
    book.sheet.insert_rows(1)
    book.sheet["A1"] = "ask my tutor"


def in_the_legend(cell):
    return lambda book: book.book["columns"].__setitem__(cell, "ask my tutor")


def in_a_column(name):
    return lambda book: book.fill(name, ["ask my tutor"])


@pytest.mark.parametrize(
    "type_",
    [
        above_the_header,
        lambda book: book.sheet.append(["合计", "ask my tutor"]),
        *map(in_the_legend, ["B15", "C2", "C3", "A40"]),
        *map(in_a_column, ["source_url", "last_seen", "title_raw", "doubt"]),
    ],
)
def test_words_that_are_not_taken_are_named_and_their_file_is_kept(faculty, book, take, type_):
    type_(book)
    assert "ask my tutor" in take()
    saved = Path("mentors.xlsx").read_bytes()
    assert "has unimported words of your own" in faculty("export", "mentors.xlsx", status=1)
    assert Path("mentors.xlsx").read_bytes() == saved


def test_a_second_tab_with_fewer_columns_is_taken(faculty, book, take):
    tab, ids = book.book.create_sheet("plans"), book.column("id")
    for row in (["id", "email", "city"], [ids[0], "u0@example.edu", "示例市"], [ids[1], "b@example.edu"]):
        tab.append(row)
    book.fill("email", ["a@example.edu"])
    for _ in range(2):
        take()
        first, second, *_ = faculty.people()
        assert (first["email"], second["email"]) == ("a@example.edu", "b@example.edu")
        assert first["own_columns"] == {"city": "示例市"}
    tab["B2"] = "c@example.edu"
    assert "two different edits in email, on line 2 and on sheet plans, line 2" in take(status=1)


def test_the_shortlists_columns_are_known_however_they_are_typed(faculty, book, take):
    book.fill("star", ["×", "不", "☆", "√", "★", "No"])
    book.fill("status", ["Written"])
    for name, typed in {"star": "Star", "status": " STATUS"}.items():
        book.sheet.cell(1, book.header.index(name) + 1, typed)
    take()
    assert faculty.names("--starred") == NAMES[3:5] and faculty.names("--status", "written") == NAMES[:1]


def test_what_a_spreadsheet_does_to_dates_and_capitals_is_no_edit(book, take):
    book.fill("last_seen", ["30-Dec-26", "2026年12月30日", "December 30, 2026", "########"])
    book.fill("role", ["Faculty"])
    assert take() == "0 corrected, 0 added, 0 changed in your own columns.\n"


def test_a_chinese_sheet_that_has_lost_its_headings_says_so(faculty, book):
    faculty("export", "mentors.csv", "--chinese")
    Path("mentors.csv").write_bytes(Path("mentors.csv").read_text("utf-8-sig").encode("ascii", "replace"))
    assert "Characters were lost" in faculty("review", "import", "mentors.csv", status=1)


def test_the_fills_that_libreoffice_adds_for_its_filter_are_not_the_users(faculty, book, take):
    book.book._differential_styles.add(DifferentialStyle(fill=PatternFill("solid", fgColor="FFFFFF")))
    take()
    assert "Wrote 10 mentors" in faculty("export", "mentors.xlsx")


def test_a_name_pasted_over_another_is_refused_but_a_new_name_is_taken(faculty, book, take):
    before, (first, second, *_) = faculty.people(), book.column("name")
    book.fill("name", [second])
    assert f"{second} is another person's name, but this row belongs to {first}." in take(status=1)
    assert faculty.people() == before
    book.fill("name", ["温见山"])
    assert "1 corrected" in take()
