import asyncio
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.annotations import Link, Text
from pypdf.generic import ByteStringObject, DecodedStreamObject, NameObject, NumberObject

from extraction import limits
from extraction.document.attachments import attachment_markup
from extraction.gaps import GapKind
from extraction.records import Page
from extraction.saved_page import extract
from tools.attached_files import docx, paragraph, pdf, word_table, xlsx, zipped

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


def written(writer):
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("path", ["/林", "/林x"], ids=["no UTF-16", "passes for UTF-16"])
def test_a_pdfs_link_in_gbk_and_its_accented_note_do_no_harm(path):
    writer = PdfWriter(clone_from=io.BytesIO(pdf([HEADER, *ROWS])))
    link = writer.add_annotation(0, Link(rect=(40, 770, 200, 800), url="https://example.edu"))
    link["/A"][NameObject("/URI")] = ByteStringObject(f"https://example.edu{path}".encode("gbk"))
    writer.add_annotation(0, Text(rect=(0, 0, 9, 9), text="x"))[NameObject("/Contents")] = ByteStringObject(b"th\xe9")
    assert rows(written(writer)) == ROWS
    assert read(written(writer)).people[0].profile_url == "https://example.edu" + path.replace("林", "%C1%D6")


def test_glyphs_that_are_no_characters_are_a_gap():
    body = pdf([HEADER, *ROWS]).replace(b"UniGB-UCS2-H", b"Identity-H  ").replace(b"(GB1)", b"(Own)")
    assert cause(body, "list.pdf") == "unknown_characters"


def test_fonts_do_not_count_toward_the_size(monkeypatch):
    monkeypatch.setattr(limits, "PAGE_BYTES", 20_000)
    assert rows(docx(word_table(HEADER, *ROWS), members={"word/fonts/font1.odttf": bytes(30_000)})) == ROWS
    writer, font = PdfWriter(clone_from=io.BytesIO(FILES["pdf"])), DecodedStreamObject()
    font.set_data(bytes(30_000))
    font[NameObject("/Length1")] = NumberObject(30_000)
    writer._add_object(font.flate_encode())
    assert rows(written(writer)) == ROWS
    monkeypatch.setattr(limits, "FONT_BYTES", 20_000)
    assert cause(written(writer)) == "unpacks_too_big"


def test_a_word_row_may_start_in_a_later_column():
    table = word_table(("系别", *HEADER), ("软件系", *ROWS[0]), *ROWS[1:])
    for name, _, _ in ROWS[1:]:
        cell = f"<w:tc>{paragraph(name)}"
        table = table.replace(cell, f'<w:trPr><w:gridBefore w:val="1"/></w:trPr>{cell}')
    assert f"<tr><td></td><td><p>{ROWS[1][0]}</p>" in attachment_markup(docx(table))[0]
    assert rows(docx(table)) == ROWS


@pytest.mark.parametrize(
    "cell",
    [
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>韩景行</w:t></w:r><w:r><w:t>{}</w:t></w:r>",
        '<w:r><w:rPr><w:vanish w:val="0"/></w:rPr><w:t>{}</w:t></w:r>',
        "<w:r><w:ruby><w:rt><w:r><w:t>pinyin</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>{}</w:t></w:r></w:rubyBase>"
        "</w:ruby></w:r>",
    ],
    ids=["hidden", "shown again", "ruby"],
)
def test_only_the_text_that_word_shows_in_the_line_is_read(cell):
    assert rows(docx(word_table(HEADER, *((cell.format(name), *rest) for name, *rest in ROWS)))) == ROWS


@pytest.mark.parametrize(
    "link",
    [
        """<w:fldSimple w:instr=' HYPERLINK "https://example.edu/{}" '><w:r><w:t>{}</w:t></w:r></w:fldSimple>""",
        '<w:r><w:instrText>HYPERLINK "https://exam</w:instrText></w:r><w:r><w:instrText>ple.edu/{}"</w:instrText></w:r>'
        '<w:r><w:t>{}</w:t></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>',
    ],
    ids=["simple", "cut in two"],
)
def test_a_link_may_be_a_field(link):
    word = docx(*(paragraph(link.format(n, row[0]), " 教授") for n, row in enumerate(ROWS)))
    assert [person.profile_url for person in read(word).people] == [f"https://example.edu/{n}" for n in range(4)]


def holding(name, body):
    return docx('<w:altChunk r:id="a"/>', links={"a": name}, members={f"word/{name}": body})


PAGE = "<html><body><table>" + "".join(f"<tr><td>{'<td>'.join(row)}" for row in (HEADER, *ROWS)) + "</table></html>"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.html", PAGE),
        ("a.mht", f"Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n{PAGE}\n--b--"),
        ("a.docx", FILES["docx"]),
        ("a.txt", "\n".join(map(" ".join, ROWS))),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_a_file_inside_a_word_document_is_read(name, body):
    assert rows(holding(name, body)) == ROWS


def test_a_file_inside_that_cannot_be_read_is_a_gap():
    assert cause(holding("a.rtf", r"{\rtf1 x}")) == "unread_inserts"
