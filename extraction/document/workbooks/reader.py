"""The sheets of a workbook in either format."""

import io
import zipfile

from extraction.document.office import COMPOUND
from extraction.document.workbooks.rows import Tab
from extraction.document.workbooks.xls import xls_tabs
from extraction.document.workbooks.xlsx import xlsx_tabs


class TooLarge(Exception):
    """The workbook unpacks to more bytes than were allowed."""


def workbook_tabs(body: bytes, most_bytes: int | None = None) -> list[Tab]:
    """Return every sheet, hidden ones too. A damaged file may raise any error."""
    if body.startswith(COMPOUND):
        return xls_tabs(body)
    archive = zipfile.ZipFile(io.BytesIO(body))
    if most_bytes and sum(member.file_size for member in archive.infolist()) > most_bytes:
        raise TooLarge
    return xlsx_tabs(archive)
