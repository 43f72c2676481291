"""Rejoining a URL that a text file's delimiter has cut, as the comma does in `?rank=1,2`."""

import re
from collections.abc import Collection
from itertools import takewhile

from extraction.document.workbooks.rows import Row, Tab
from scraper.inputs.headers import header_key, table_in

_URL_END = re.compile(r"(?:https?://|\w\.[a-z]{2,}(?::\d+)?/)\S*$")
_PIECE = re.compile(r"(?!https?:|www\.|[\w.-]+\.(?:edu|cn|com|org)\b|\S*@|[A-Z][A-Za-z]+$|#)[!-~]+")
_OF_A_URL = re.compile(r"[/=&?%]|\.(?:s?html?|php|aspx?|jsp)$")


def with_whole_urls(tab: Tab, keys: Collection[str]) -> Tab:
    """Return the tab with the pieces of each URL joined into one cell. `keys` are the known headers' keys."""
    if tab.delimiter not in (",", ";", "|"):
        return tab
    table = table_in(tab.rows, keys)
    header = table.header.cells if table else ()
    # If such a piece also follows a complete URL, it is a real column.
    columns = {n + 1 for row in tab.rows for n in _urls(row) if not header and _is_column(row, n)}
    columns |= {n for n, cell in enumerate(header) if header_key(cell) not in keys}
    return tab._replace(rows=[_joined(row, tab.delimiter, len(header), columns) for row in tab.rows])


def _urls(row: Row) -> list[int]:
    return [n for n, cell in enumerate(row.cells) if _URL_END.search(cell)]


def _pieces(row: Row, url: int) -> list[str]:
    return list(takewhile(_PIECE.fullmatch, row.cells[url + 1 :]))


def _goes_on(row: Row, url: int) -> bool:
    return "?" in row.cells[url] or any(map(_OF_A_URL.search, _pieces(row, url)))


def _is_column(row: Row, url: int) -> bool:
    return bool(_pieces(row, url)) and not _goes_on(row, url)


def _joined(row: Row, delimiter: str, width: int, columns: Collection[int]) -> Row:
    for url in reversed(_urls(row)):
        pieces = _pieces(row, url)
        if url + 1 in columns:  # only surplus cells can be pieces
            pieces = pieces[: max(len(row.cells) - width, 0)] if width else pieces[:-1]
        if _goes_on(row, url) and delimiter not in row.cells[url]:  # one that has a delimiter was in quotes
            whole = delimiter.join((row.cells[url], *pieces))
            row = row._replace(cells=(*row.cells[:url], whole, *row.cells[url + 1 + len(pieces) :]))
    return row
