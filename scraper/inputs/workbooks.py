"""A workbook that the user gave."""

import io
import zipfile
from pathlib import Path

from extraction.document.attachments.rows import Row
from extraction.document.attachments.sheets import visible_sheets
from extraction.messages import message
from storage.errors import UserError

_UNPACKED_BYTES = 500_000_000  # 20,000 mentors take about 40 MB


def sheets_of(path: Path, data: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by name."""
    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _UNPACKED_BYTES:
            raise UserError(message("table.too_large", file=path, limit=_UNPACKED_BYTES))
        return visible_sheets(data)
    except UserError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise
        raise UserError(message("table.damaged", file=path)) from None
