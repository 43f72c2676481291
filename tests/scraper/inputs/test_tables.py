import csv
import datetime
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import scraper.catalogue  # noqa: F401  (it puts an error into words)
from scraper.inputs.headers import table_in
from scraper.inputs.tables import read_tabs
from storage.errors import UserError
from tools.attached_files import xlsx, zipped

KNOWN = ("name", "email", "id")
TEXT = 'name,email,id,已联系\n王芳,wf@example.edu,007," 是, 两次\n再约"\n'


def rows(file):
    table = table_in(read_tabs(file, KNOWN)[-1].rows, KNOWN)
    return [table.header, *table.below]


def cells(file):
    return [row.cells for row in rows(file)]


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")),
        *(TEXT.replace(",", delimiter, 6).encode() for delimiter in ";\t|"),
        ("sep=:\r\n" + TEXT.replace(",", ":", 6)).encode(),
        ("Mentors, spring; 2026\n\n" + TEXT + "\n,,,\nname,email,id,已联系\n").encode(),
    ],
)
def test_cells_stay_exact_however_the_file_was_saved(tmp_path, data):
    (file := tmp_path / "mentors.csv").write_bytes(data)
    assert cells(file) == [("name", "email", "id", "已联系"), ("王芳", "wf@example.edu", "007", " 是, 两次\n再约")]


def test_lines_are_counted_as_an_editor_shows_them_and_short_rows_are_filled(tmp_path):
    (file := tmp_path / "mentors.csv").write_bytes(b'sep=,\nTitle\nname,id\n"a\nb",1\n\nc\n')
    assert [row[:2] for row in rows(file)] == [(3, ("name", "id")), (4, ("a\nb", "1")), (7, ("c", ""))]


def test_a_workbook_reads_as_people_see_it(tmp_path):
    book = Workbook()
    book.active.append(["Notes only"])
    sheet = book.create_sheet()
    sheet.append(["name", "id"])
    day, minute = datetime.datetime(2026, 3, 1), datetime.datetime(2026, 3, 1, 9, 30)
    sheet.append([13800000000, 7, 0.1 + 0.2, 0.25, 1234.5, True, day, minute, "a_x000D_b"])
    for cell, number_format in {"B2": "000", "D2": "0%", "E2": "#,##0.00", "XFD1048576": "0"}.items():
        sheet[cell].number_format = number_format
    book.save(file := tmp_path / "mentors.xlsx")
    assert cells(file)[1:] == [
        ("13800000000", "007", "0.3", "25%", "1,234.50", "TRUE", "2026-03-01", "2026-03-01 09:30:00", "a\rb")
    ]


STRICT = {
    b"schemas.openxmlformats.org/spreadsheetml/2006/main": b"purl.oclc.org/ooxml/spreadsheetml/main",
    b"schemas.openxmlformats.org/officeDocument/2006/": b"purl.oclc.org/ooxml/officeDocument/",
}


@pytest.mark.parametrize(
    "changes",
    [STRICT, {b"<fill><patternFill/></fill>": b"<fill/>"}, {b' r="A2"': b"", b' r="B2"': b"", b' r="2"': b""}],
    ids=["strict", "an empty fill", "cells without their places"],
)
def test_a_workbook_that_excel_opens_is_read(tmp_path, changes):
    archive = zipfile.ZipFile(io.BytesIO(xlsx(("name", "id"), ("王芳", 7))))
    parts = {name: archive.read(name) for name in archive.namelist()}
    for old, new in changes.items():
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    (file := tmp_path / "mentors.xlsx").write_bytes(zipped(parts))
    assert cells(file) == [("name", "id"), ("王芳", "7")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'name,id\nAnn,"1\nBo,2\n', "line 2: a quotation mark"),
        (b"name,id\nAnn Lee,1\nBo Chan\x00,2\n", "line 3: a NUL byte"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        (b"PK\x03\x04broken", "damaged"),
        (b"<html><table>", "a web page"),
    ],
)
def test_a_bad_file_is_refused_by_cause(tmp_path, data, cause):
    (file := tmp_path / "mentors.csv").write_bytes(data)
    with pytest.raises(UserError, match=cause):
        cells(file)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(UserError, match="There is no file"):
        cells(tmp_path / "none.csv")
    with pytest.raises(UserError, match="Name a file in it"):
        cells(tmp_path)


@given(st.lists(st.tuples(st.text('a王 ,;\t"\n|'), st.text('b ,;"\r')), max_size=6), st.sampled_from(",;\t"))
def test_what_csv_writes_comes_back(tmp_path, pairs, delimiter):
    rows = [KNOWN, *(("x" + name, email, "1") for name, email in pairs)]
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    (file := tmp_path / "mentors.csv").write_bytes(text.getvalue().encode())
    assert cells(file) == rows
