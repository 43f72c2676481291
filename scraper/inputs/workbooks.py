"""A workbook that the user gave."""

import io
import zipfile
from pathlib import Path

from extraction.document.attachments import COMPOUND, is_encrypted
from extraction.document.attachments.rows import Tab
from extraction.document.attachments.sheets import xlsx_tabs
from extraction.messages import message
from storage.errors import UserError

_UNPACKED_BYTES = 500_000_000  # 20,000 mentors take about 40 MB


def tabs_of(path: Path, data: bytes) -> list[Tab]:
    if is_encrypted(data):
        raise UserError(message("table.locked", file=path))
    try:
        if data.startswith(COMPOUND):
            from scraper.inputs.old_workbooks import xls_tabs  # seldom needed

            return xls_tabs(data)
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > _UNPACKED_BYTES:
            raise UserError(message("table.too_large", file=path, limit=_UNPACKED_BYTES))
        return xlsx_tabs(archive)
    except UserError:
        raise
    except Exception as error:  # the parsers pass on whatever they raise
        raise UserError(message("table.locked" if "encrypted" in str(error) else "table.damaged", file=path)) from None
