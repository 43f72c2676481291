"""The HTML that a file's rows and cells become."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import takewhile

from extraction.document.urls import web_url


def with_breaks(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def text_markup(text: str, link: str = "") -> str:
    """Return the text as HTML. A file has no URL of its own for a relative link to start from."""
    markup = with_breaks(text.strip())
    is_link = link.lower().startswith("mailto:") or web_url(link)
    return f'<a href="{escape(link)}">{markup}</a>' if markup and is_link else markup


def table_markup(rows: Iterable[Sequence[str]]) -> str:
    """Return the rows, whose cells are HTML, as tables. A row of one cell among wider ones is a title or a heading."""
    filled = [row for row in rows if any(row)]
    width = max(map(len, filled), default=0)
    titles = list(takewhile(lambda row: len(row) == 1 < width, filled))
    body = "".join(_row_markup(row, width) for row in filled[len(titles) :])
    return "".join(f"<h2>{row[0]}</h2>" for row in titles) + (f"<table>{body}</table>" if body else "")


def _row_markup(row: Sequence[str], width: int) -> str:
    if len(row) == 1 < width:
        return f'<tr><td colspan="{width}">{row[0]}</td></tr>'
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}{'<td></td>' * (width - len(row))}</tr>"
