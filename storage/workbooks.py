"""Tables as Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Sequence

from extraction.messages import Message, message

_CELL_CHARACTERS = 32_767
_WIDTHS = {"email": 28, "research_direction": 50, "recent_papers": 40, "profile_url": 40, "source_url": 30}
_SHEET = re.compile(rb"<(?:\w+:)?sheet\s")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>]")
_COLOUR = re.compile(rb'patternType="solid"')


def is_workbook(body: bytes) -> bool:
    return body.startswith(b"PK\x03\x04")


def workbook_bytes(table: Sequence[Sequence[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("mentors")
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table[0]))}{len(table)}"
    for number, column in enumerate(table[0], start=1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(column, 16)

    def text_cell(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", text)[:_CELL_CHARACTERS])
        cell.data_type = "s"
        return cell

    for row in table:
        sheet.append([text_cell(text) if text else None for text in row])
    book.save(file := io.BytesIO())
    return file.getvalue()


def table_in(body: bytes) -> list[list[str]]:
    """Return the table of a workbook that we wrote."""
    from openpyxl import load_workbook

    rows = load_workbook(io.BytesIO(body), read_only=True).worksheets[0].iter_rows(values_only=True)
    return [[str(cell or "") for cell in row] for row in rows]


def unpacked_text(body: bytes) -> bytes:
    """Return all of a workbook's XML, which can be searched in a fraction of the time that parsing it takes."""
    return b"".join(_parts(body).values())


def users_additions(body: bytes) -> tuple[Message, ...]:
    """Return what a workbook has that no import takes, and that an export in its place would delete."""
    parts = _parts(body) if is_workbook(body) else {}
    tables = [part for name, part in parts.items() if name.startswith("xl/worksheets/")]
    found = {
        message("additions.sheets"): len(_SHEET.findall(parts.get("xl/workbook.xml", b""))) > 1,
        message("additions.comments"): any("comment" in name.lower() for name in parts),
        message("additions.pictures"): any(name.startswith(("xl/media/", "xl/charts/")) for name in parts),
        message("additions.formulas"): any(map(_FORMULA.search, tables)),
        message("additions.colours"): bool(_COLOUR.search(parts.get("xl/styles.xml", b""))),
    }
    return tuple(addition for addition, is_there in found.items() if is_there)


def _parts(body: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
