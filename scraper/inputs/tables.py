"""Text, CSV and Excel files, as people really save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from extraction.document.decode import decode_text
from extraction.document.office import is_encrypted, is_office_file
from extraction.document.workbooks.rows import Row, Tab, is_blank
from extraction.messages import message
from scraper.inputs.files import read_bytes
from scraper.inputs.headers import find_header
from scraper.output.terminal import language
from storage.errors import UserError

_TABLE_BYTES = 200_000_000
_UNPACKED_BYTES = 500_000_000  # 20,000 mentors take about 40 MB
_DELIMITERS = "\t,;|，；"
_SAMPLE_ROWS = 60
_SEP_LINE = re.compile(r'(?i)"?sep=(.)"?[,;\t]*(?:\r\n?|\n)')
_ONE_URL = re.compile(r"https?://[!-~]+")


def read_tabs(path: Path | str, keys: Collection[str]) -> list[Tab]:
    """Return the sheets that aren't blank, with each cell's exact text.

    `keys` are the keys of the headers that the file may have. They help to find a text file's delimiter.
    """
    path = Path(path)
    data = read_bytes(path, _TABLE_BYTES)
    if data.startswith(b"%PDF"):
        raise UserError(message("table.pdf", file=path))
    tabs = _workbook_tabs(path, data) if is_office_file(data) else [_text_tab(path, data, keys)]
    if not any(tab.rows for tab in tabs):
        raise UserError(message("table.empty", file=path))
    return [tab for tab in tabs if tab.rows]


def _workbook_tabs(path: Path, data: bytes) -> list[Tab]:
    from extraction.document.workbooks.reader import TooLarge, workbook_tabs  # its libraries are slow to import

    if is_encrypted(data):
        raise UserError(message("table.locked", file=path))
    try:
        return workbook_tabs(data, _UNPACKED_BYTES)
    except TooLarge:
        raise UserError(message("table.too_large", file=path, limit=_UNPACKED_BYTES)) from None
    except Exception as error:  # the parsers pass on whatever they raise
        raise UserError(message("table.locked" if "encrypted" in str(error) else "table.damaged", file=path)) from None


def _text_tab(path: Path, data: bytes, keys: Collection[str]) -> Tab:
    text = decode_text(data, language()).replace("\ufeff", "").rstrip("\x1a\x00")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise UserError(message("table.nul", file=path, line=line))
    if text.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "{\\rtf")):
        raise UserError(message("table.web_page", file=path))
    if stated := _SEP_LINE.match(text):
        text, delimiter = "\n" + text[stated.end() :], stated[1]
    else:
        delimiter = _delimiter(text, keys, is_csv=path.suffix.lower() == ".csv")
    rows = list(_parsed(text, delimiter))
    _check_quotes(path, text, rows[-1:], delimiter)
    rows = [row for row in rows if not row.cells[0].startswith("```")]  # pasted from a chat
    return Tab("", rows, delimiter=delimiter + " " * _is_spaced(text, delimiter))


def _delimiter(text: str, keys: Collection[str], is_csv: bool) -> str:
    """Return the delimiter that gives the best header.

    With no header, return one that every line has, or else a tab.
    """
    samples = {delimiter: list(islice(_parsed(text, delimiter), _SAMPLE_ROWS)) for delimiter in _DELIMITERS}
    headers = {delimiter: find_header(rows, keys) for delimiter, rows in samples.items()}
    if any(header.known for header in headers.values()):
        return max(
            headers, key=lambda d: (headers[d].known, len(samples[d][headers[d].position].cells) if samples[d] else 0)
        )
    if not is_csv and all(_ONE_URL.fullmatch(row.cells[0].strip()) for row in samples["\t"]):
        return "\t"  # a comma or semicolon is then part of a URL
    return next((d for d, rows in samples.items() if all(len(row.cells) > 1 for row in rows)), "\t")


def _parsed(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(_TABLE_BYTES)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=_is_spaced(text, delimiter)
    )
    line = 1
    for cells in reader:
        if not is_blank(row := Row(line, tuple(cells))):
            yield row
        line = reader.line_num + 1


def _is_spaced(text: str, delimiter: str) -> bool:
    """Return whether a space follows most delimiters, as in `name, "a, b"`, where it would hide the quote."""
    return 2 * text.count(f"{delimiter} ") > text.count(delimiter) > 0


def _check_quotes(path: Path, text: str, last: list[Row], delimiter: str) -> None:
    """Refuse a quote that is never closed, which would take every later line into one cell."""
    rest = "".join(islice(io.StringIO(text, newline=""), last[0].line - 1, None)) if last else ""
    if len(list(_parsed(f"{rest}\n.", delimiter))) < len(last) + 1:
        raise UserError(message("table.open_quote", file=path, line=last[0].line))
