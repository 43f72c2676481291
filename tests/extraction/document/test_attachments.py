import asyncio
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter

from extraction import limits
from extraction.gaps import GapKind
from extraction.records import Page
from extraction.saved_page import extract
from tests.attached_files import docx, paragraph, pdf, word_table, xlsx, zipped

HEADER = ("姓名", "职称", "邮箱")
ROWS = [
    ("林知远", "教授", "linzy@example.edu"),
    ("沈若溪", "副教授", "shenrx@example.edu"),
    ("顾明川", "讲师", "gumc@example.edu"),
    ("唐雨桐", "教授", "tangyt@example.edu"),
]
FILES = {
    "xlsx": xlsx(["导师名单"], [], HEADER, *ROWS, merged=["A1:C1"]),
    "docx": docx(paragraph("导师名单"), word_table(HEADER, *ROWS)),
    "docx of paragraphs": docx(*(paragraph(name[0], name[1:], f" {title} ", email) for name, title, email in ROWS)),
    "pdf": pdf(["导师名单", HEADER, *ROWS[:2], "- 1 -"], ROWS[2:]),
    "pdf with no rules": pdf(["导师名单", HEADER, *ROWS], ruled=False),
}


def read(body, name="download.jsp"):
    return asyncio.run(extract(Page(url=f"https://cs.example.edu/{name}", body=body), None))


def rows(body):
    found = read(body)
    assert found.gaps == []
    return [(person.name, person.title, person.email) for person in found.people]


def cause(body, name="list.xlsx"):
    found = read(body, name)
    assert found.people == []
    assert [gap.kind for gap in found.gaps] == [GapKind.ATTACHMENT]
    return found.gaps[0].reason.code.removeprefix("attachment.")


def locked(password):
    writer = PdfWriter(clone_from=io.BytesIO(FILES["pdf"]))
    writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("kind", FILES)
def test_a_list_in_a_file_is_read_like_a_page(kind):
    assert rows(FILES[kind]) == ROWS


def test_a_sheets_name_heads_its_people():
    found = read(xlsx(在职教师=[HEADER, *ROWS[:3]], 退休教师=[HEADER, ROWS[3], ("韩景行", "教授"), ("陆清和", "教授")]))
    assert [person.role for person in found.people] == ["faculty"] * 3 + ["emeritus"] * 3


def test_a_merged_cell_is_in_each_of_its_rows():
    table = [("职称", "姓名"), ("教授", "林知远"), (None, "沈若溪"), ("讲师", "顾明川"), (None, "唐雨桐")]
    for body in (xlsx(*table, merged=["A2:A3", "A4:A5"]), docx(word_table(*table))):
        assert [title for _, title, _ in rows(body)] == ["教授", "教授", "讲师", "讲师"]


def test_links_lead_to_profiles_and_markup_stays_text():
    urls = {f"r{n}": f"https://example.edu/{n}" for n in range(4)}
    link = '<w:hyperlink r:id="r{}"><w:r><w:t>{}</w:t></w:r></w:hyperlink>'
    word = docx(*(paragraph(link.format(n, row[0]), " 教授 <!--") for n, row in enumerate(ROWS)), links=urls)
    assert [person.profile_url for person in read(word).people] == list(urls.values())


def test_a_cell_that_wraps_keeps_its_name_and_email_whole():
    wrapped = [("林知\n远", "教授", "linzy@exam\nple.edu"), ("沈若溪", "副教\n授", "shenrx\n@example.edu"), *ROWS[2:]]
    assert rows(pdf([HEADER, *wrapped])) == ROWS


def test_an_empty_cell_shifts_no_column():
    table = [("系别", *HEADER[:2], "研究方向"), ("软件系", *ROWS[0][:2], "密码学")]
    table += [("", *row[:2], "量子计算") for row in ROWS[1:]]
    assert [person.research for person in read(pdf(table, ruled=False)).people] == [("密码学",)] + [("量子计算",)] * 3


def test_a_pdf_that_only_forbids_editing_is_read():
    assert rows(locked("")) == ROWS


def test_an_error_page_under_a_files_name_is_a_page():
    assert [gap.kind for gap in read(b"<html><p>Please try later</p></html>", "list.pdf").gaps] == [GapKind.NOBODY]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (FILES["xlsx"][:900], "damaged"),
        (FILES["pdf"][:300], "damaged"),
        (b"\x00\x17 no file at all", "damaged"),
        (zipped({"word/document.xml": "<w:document>"}), "damaged"),
        (locked("secret"), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old_format"),
        (zipped({"photos/1.txt": "x"}), "other_format"),
        (pdf([]), "no_text"),
        (zipped({"word/document.xml": bytes(limits.PAGE_BYTES + 1)}), "unpacks_too_big"),
        (pdf(*[[]] * (limits.PDF_PAGES + 1)), "too_many_pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_one_gap_with_its_cause(body, expected):
    assert cause(body) == expected


def test_a_range_that_covers_the_whole_sheet_is_not_unfolded():
    archive = zipfile.ZipFile(io.BytesIO(FILES["xlsx"]))
    members = {name: archive.read(name).replace(b'"A1:C1"', b'"A1:XFD1048576"') for name in archive.namelist()}
    assert cause(zipped(members)) == "too_many_cells"


def test_a_pdf_is_measured_unpacked(monkeypatch):
    writer = PdfWriter(clone_from=io.BytesIO(pdf([" " * 9000])))
    writer.pages[0].compress_content_streams()
    writer.compress_identical_objects()
    writer.write(file := io.BytesIO())
    monkeypatch.setattr(limits, "PAGE_BYTES", 9000)
    assert cause(file.getvalue()) == "unpacks_too_big"


@given(st.sampled_from(["xlsx", "docx", "pdf"]), st.floats(0, 1), st.binary(max_size=8))
def test_damage_anywhere_gives_people_or_a_gap(kind, share, junk):
    place = int(share * len(body := FILES[kind]))
    found = read(body[:place] + junk + body[place + 8 :], f"list.{kind}")
    assert found.people or found.gaps
