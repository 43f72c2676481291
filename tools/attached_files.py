"""Small XLSX, DOCX and PDF files, made in memory."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from html import escape

from openpyxl import Workbook

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_RELATIONS = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
_LETTER, _COLUMN, _ROW = 10, 170, 30  # points


def xlsx(*rows: Sequence[object], merged: Sequence[str] = (), **sheets: Sequence[Sequence[object]]) -> bytes:
    book = Workbook()
    for name, table in {"Sheet": rows, **sheets}.items():
        sheet = book.worksheets[0] if name == "Sheet" else book.create_sheet(name)
        for row in table:
            sheet.append(list(row))
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def zipped(members: Mapping[str, str | bytes]) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def paragraph(*runs: str) -> str:
    return f"<w:p>{''.join(run if '<w:' in run else f'<w:r><w:t>{escape(run)}</w:t></w:r>' for run in runs)}</w:p>"


def word_table(*rows: Sequence[str | None]) -> str:
    """A cell that is None is merged with the one above it."""

    def cell(text: str | None) -> str:
        return f"<w:tc>{'<w:tcPr><w:vMerge/></w:tcPr><w:p/>' if text is None else paragraph(text)}</w:tc>"

    return f"<w:tbl>{''.join('<w:tr>' + ''.join(map(cell, row)) + '</w:tr>' for row in rows)}</w:tbl>"


def docx(*blocks: str, links: dict[str, str] | None = None, members: dict[str, str | bytes] | None = None) -> bytes:
    relations = "".join(f'<Relationship Id="{key}" Target="{url}"/>' for key, url in (links or {}).items())
    return zipped(
        {
            "word/document.xml": f"<w:document {_WORD} {_RELATIONS}><w:body>{''.join(blocks)}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{relations}</Relationships>",
        }
        | (members or {})
    )


def pdf(*pages: Sequence[Sequence[str]], ruled: bool = True) -> bytes:
    """Each page is a list of rows. A row that is a string stands outside the table."""
    font = (
        "<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>"
        "/FontDescriptor<</Type/FontDescriptor/FontBBox[0 -200 1000 900]>>/DW 1000/W[1 95 500]>>]>>"
    )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", font]
    for rows in pages:
        content = "\n".join(_drawn(row, 800 - _ROW * number, ruled) for number, row in enumerate(rows))
        resources = f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 850]{resources}>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    file, places = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, start=1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    index = f"xref\n0 {size}\n0000000000 65535 f \n{places}trailer\n<</Size {size}/Root 1 0 R>>\n"
    return f"{file}{index}startxref\n{len(file)}\n%%EOF".encode()


def _drawn(row: Sequence[str], bottom: int, ruled: bool) -> str:
    steps = []
    for column, cell in enumerate([row] if isinstance(row, str) else row):
        left = 40 + _COLUMN * column
        steps += [f"{left} {bottom} {_COLUMN} {_ROW} re S"] if ruled and not isinstance(row, str) else []
        for number, line in enumerate(cell.split("\n")):
            place = f"{left + 4} {bottom + _ROW - 13 * (number + 1)}"
            steps.append(f"BT /F {_LETTER} Tf {place} Td <{line.encode('utf-16-be').hex()}> Tj ET")
    return "\n".join(steps)
