"""A PDF file as HTML. Its tables are found by their rules, or else by the gaps between their columns."""

import io
import logging
import re
import string
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple
from urllib.parse import quote

import pdfplumber
from pdfplumber.page import Page as PdfPage
from pypdf import PdfReader
from pypdf.errors import DependencyError, LimitReachedError
from pypdf.generic import ArrayObject, IndirectObject, StreamObject

from extraction import limits
from extraction.document.attachments.faults import Unreadable
from extraction.document.attachments.markup import table_markup, text_markup
from extraction.messages import Message, message
from extraction.text.normalising import CJK, HAN_CHARACTER

Box = dict[str, Any]  # a word or a link, with `x0`, `x1`, `top` and `bottom`

_COLUMN_GAP = 0.9  # of the letters' height; a space is about a third of it
_PADDING = 2.2  # heights, up to which two lone Chinese characters are one padded name
_WRAPPED_EMAIL = re.compile(r"[\w.+-]*(?:\n[\w.+-]*)?@[\w.\n-]+", re.ASCII)
_UNSPACED_BREAK = re.compile(f"(?<=[{CJK}、，；（])\n|\n(?=[{CJK}、，；）])|(?<=[-@])\n")
_PAGE_NUMBER = re.compile(r"(?i)[-—\s]*(?:第|page)?\s*\d+\s*页?\s*(?:(?:/|of|，?共)\s*\d+\s*页?)?[-—\s]*")
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")  # as pdfplumber gives one that its font has no character for
_SYMBOL_FONT = re.compile(r"(?i)symbol|dings|dingbats")
_FONT_TYPES = ("/Type1C", "/CIDFontType0C", "/OpenType")
# Some writers map common characters to the radicals that look like them, and keep ligatures.
_RADICALS = re.compile("[\u2e80-\u2fdf\ufb00-\ufb06]")
_SIMPLIFIED_RADICALS = str.maketrans(
    "⻓⻔⻙⻢⻥⻩⻬⻮⻰⻨⻛⻜⻘⻄⺠⻉⻋⻅⻚⻦⻆⻣", "长门韦马鱼黄齐齿龙麦风飞青西民贝车见页鸟角骨"
)

for _library in ("pdfminer", "pypdf"):  # they warn of every flaw that they work around
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class _Row(NamedTuple):
    """`spans` are the left and right ends of its cells, where no rules say which column each is in."""

    top: float
    cells: list[str]
    spans: list[tuple[float, float]] | None = None


def pdf_markup(body: bytes) -> tuple[str, Message | None]:
    """Return the file as HTML, and what of it has no text."""
    _check(body)
    rows: list[_Row] = []
    scans = 0
    with (
        warnings.catch_warnings(action="ignore"),
        pdfplumber.open(io.BytesIO(body), raise_unicode_errors=False) as file,
    ):
        for page in file.pages:
            found = sorted(_rows(page), key=lambda row: row.top)
            scans += not found and bool(page.images)
            rows += found
            page.close()
    # A table goes on over the ends of pages, under the header of its first.
    runs = groupby(rows, key=lambda row: row.spans is None or len(row.cells) > 1)
    markup = "".join(
        table_markup(_aligned(list(run))) if is_table else "".join(f"<p>{row.cells[0]}</p>" for row in run)
        for is_table, run in runs
    )
    if unknown := markup.count("\ufffd"):
        return markup, message("attachment.unknown_characters", n=unknown)
    return markup, message("attachment.scanned_pages", n=scans) if scans else None


def _check(body: bytes) -> None:
    """Raise `Unreadable` for a locked or huge file. pypdf unpacks within a bound, which pdfplumber does not."""
    try:
        reader = PdfReader(io.BytesIO(body))
        if reader.is_encrypted and not reader.decrypt(""):  # many open with none, and only forbid editing
            raise Unreadable(message("attachment.encrypted"))
        if len(reader.pages) > limits.PDF_PAGES:
            raise Unreadable(message("attachment.too_many_pages", n=limits.PDF_PAGES))
        is_too_big = _is_too_big(reader)
    except DependencyError:
        raise Unreadable(message("attachment.encrypted")) from None
    except LimitReachedError:
        is_too_big = True
    if is_too_big:
        raise Unreadable(message("attachment.unpacks_too_big", n=limits.PAGE_BYTES))


def _is_too_big(reader: PdfReader) -> bool:
    """Return whether the text or the fonts unpack to too much. A font is only looked up in, so it may be far larger."""
    contents = (page["/Contents"] for page in reader.pages if "/Contents" in page)
    drawn = {id(each.get_object()) for one in contents for each in (one if isinstance(one, ArrayObject) else [one])}
    text = fonts = 0
    for stream in _streams(reader):
        is_font = str(stream["/Subtype"]) in _FONT_TYPES if "/Subtype" in stream else "/Length1" in stream
        if is_font and id(stream) not in drawn:
            fonts += len(stream.get_data())
        else:
            text += len(stream.get_data())
        if text > limits.PAGE_BYTES or fonts > limits.FONT_BYTES:
            return True
    return False


def _streams(reader: PdfReader) -> Iterator[StreamObject]:
    for generation, numbers in list(reader.xref.items()):
        for number in list(numbers):
            stream = reader.get_object(IndirectObject(number, generation, reader))
            if isinstance(stream, StreamObject) and stream.get("/Subtype") != "/Image":
                yield stream


def _rows(page: PdfPage) -> Iterator[_Row]:
    words, links = _words(page), list(map(_link, page.hyperlinks))
    # One frame around the page, or one rule between two blocks of text, is no table.
    for table in (table for table in page.find_tables() if len(table.rows) > 1 and len(table.columns) > 1):
        above: list[tuple[float, str] | None] = [None] * len(table.columns)
        for row in table.rows:
            bottom = min(cell[3] for cell in row.cells if cell)
            for column, cell in enumerate(row.cells):
                if cell:
                    inside = [word for word in words if _is_within(word, cell)]
                    above[column] = cell[3], _cell_markup(inside, links)
            # A cell that spans several rows is in each of them.
            cells = [each[1] if each and each[0] >= bottom else None for each in above]
            is_one_cell = sum(cell is not None for cell in cells) == 1
            yield _Row(row.bbox[1], [cell or "" for cell in cells if cell is not None or not is_one_cell])
        words = [word for word in words if not _is_within(word, table.bbox)]
    for line in _lines(words):
        if not _PAGE_NUMBER.fullmatch(" ".join(word["text"] for word in line)):
            parts = _columns(line)
            spans = [(part[0]["x0"], part[-1]["x1"]) for part in parts]
            yield _Row(line[0]["top"], [_cell_markup(part, links) for part in parts], spans)


def _words(page: PdfPage) -> list[Box]:
    """Return the words, with U+FFFD for each glyph that is no known character. A bullet is left out."""
    shown = page.filter(lambda box: not (_SYMBOL_FONT.search(box.get("fontname", "")) and "(cid:" in box["text"]))
    return [
        word | {"text": _UNKNOWN_GLYPH.sub("\ufffd", word["text"])} for word in shown.dedupe_chars().extract_words()
    ]


def _link(annotation: Box) -> Box:
    """Return the link with its URL's bytes escaped, as a browser sends them, whatever their encoding."""
    raw = annotation["data"]["A"]["URI"]
    return annotation if raw.startswith(b"\xfe\xff") else annotation | {"uri": quote(raw.strip(), string.punctuation)}


def _aligned(rows: Sequence[_Row]) -> Iterator[list[str]]:
    """Yield the rows with each cell in the column that it overlaps most, so that an empty cell shifts none."""
    columns = max((row.spans or [] for row in rows), key=len)
    for row in rows:
        if row.spans is None or len(row.spans) == len(columns):
            yield row.cells
            continue
        cells = [""] * len(columns)
        for cell, (left, right) in zip(row.cells, row.spans, strict=True):
            overlaps = [min(right, end) - max(left, start) for start, end in columns]
            cells[overlaps.index(max(overlaps))] += f" {cell}"
        yield cells


def _lines(words: Sequence[Box]) -> list[list[Box]]:
    """Return the words by line. They share one where the middle of a word is within the height of the first."""
    lines: list[list[Box]] = []
    for word in sorted(words, key=lambda word: word["top"] + word["bottom"]):
        if lines and (word["top"] + word["bottom"]) / 2 < lines[-1][0]["bottom"]:
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word["x0"]) for line in lines]


def _columns(line: Sequence[Box]) -> list[list[Box]]:
    cells = [[line[0]]]
    for before, word in pairwise(line):
        is_padded = len(cells[-1]) == 1 and all(HAN_CHARACTER.fullmatch(_normal(w["text"])) for w in (before, word))
        if word["x0"] - before["x1"] > (_PADDING if is_padded else _COLUMN_GAP) * (word["bottom"] - word["top"]):
            cells.append([])
        cells[-1].append(word)
    return cells


def _cell_markup(words: Sequence[Box], links: Sequence[Box]) -> str:
    """Return the cell as one line of HTML. It wraps where it is full, even in the middle of a name or an email."""
    text = _normal("\n".join(" ".join(word["text"] for word in line) for line in _lines(words)))
    if _WRAPPED_EMAIL.fullmatch(text):
        text = text.replace("\n", "")
    linked = (link for link in links if any(_is_within(word, _bounds(link)) for word in words))
    return text_markup(_UNSPACED_BREAK.sub("", text).replace("\n", " "), next((link["uri"] for link in linked), ""))


def _normal(text: str) -> str:
    return _RADICALS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text).translate(_SIMPLIFIED_RADICALS)


def _bounds(box: Box) -> tuple[float, float, float, float]:
    return box["x0"], box["top"], box["x1"], box["bottom"]


def _is_within(word: Box, bounds: Sequence[float]) -> bool:
    left, top, right, bottom = bounds
    return bool(left <= (word["x0"] + word["x1"]) / 2 < right and top <= (word["top"] + word["bottom"]) / 2 < bottom)
