"""Pages that break off, because the connection was lost or the server failed while it wrote them."""

import re

from extraction.document.tree import PAGE_END

BROKE_OFF = "x-faculty-broke-off"  # among a page's headers: the fetch ended early

_OPENING = re.compile(r"(?i)<(?:body|html)\b")
_OPTIONAL_END = re.compile(r"(?i)</(?:head|li|td|p)>")  # whoever writes these would also have ended the page
_CONTAINER = re.compile(r"(?i)<(/?)(?:div|ul|ol|dl|table|main|section)\b")
_HALF_TAG = re.compile(r"<(?:/?[A-Za-z][^<>]*|/?)\Z")
# No cell is among these, since a name may be spread over two.
_BLOCK = re.compile(r"(?i)</?(?:li|tr|p|div|br|d[dtl]|h[1-6]|[uo]l|table|article|section)\b[^<>]{0,500}>")
# What PHP, ASP, ASP.NET, Java, Python and web servers print, at the start of a text.
_SERVER_ERROR = re.compile(
    r"[>\n] {0,8}((?:PHP )?(?:Fatal|Parse) error(?:</b>)?:|Microsoft (?:VBScript|OLE DB|JET)|ADODB\.[A-Z]"
    r"|Server Error in '|“[^”]{1,80}”应用程序中的服务器错误|FreeMarker template error|Traceback \(most recent"
    r"|(?:javax?|org\.apache)\.[\w.]{1,80}(?:Exception|Error)\b|HTTP Status 50\d"
    r"|(?:50\d[ -]{1,3})?(?:Internal Server Error|Bad Gateway|Gateway Time-?out|Service Unavailable)\s{0,9}<)"
)
_TAIL = 20_000  # characters: room for a server's error page with its stack trace


def whole_part(html: str, ended_early: bool = False) -> str | None:
    """Return what came whole of a page that breaks off, or None for a page that doesn't.

    >>> whole_part("<html><ul><li>Ann Lee</li><li>Bo Ch")
    '<html><ul><li>Ann Lee</li><li>'
    """
    if (error := _server_error(html)) is not None:
        return _without_last_words(html[:error])
    if ended_early:
        return _without_last_words(html)
    # Nearly every page has its end in the tail, which is quicker to search.
    if PAGE_END.search(html[-_TAIL:]) or PAGE_END.search(html) or not _OPENING.search(html):
        return None
    is_cut = _HALF_TAG.search(html[-_TAIL:]) or (_OPTIONAL_END.search(html) and _is_left_open(html))
    return _without_last_words(html) if is_cut else None


def _server_error(html: str) -> int | None:
    """Return where it starts. An error that a page only quotes is followed by the ends of the page's own blocks."""
    for found in _SERVER_ERROR.finditer(html, max(len(html) - _TAIL, 0)):
        before, after = html[: found.start(1)], html[found.start(1) :]
        in_script = before.rfind("<script") > before.rfind("</script")
        if not in_script and _is_left_open(before) and _depth(after) >= 0:
            return found.start(1)
    return None


def _is_left_open(html: str) -> bool:
    return _depth(html) > 0


def _depth(html: str) -> int:
    return sum(-1 if slash else 1 for slash in _CONTAINER.findall(html))


def _without_last_words(html: str) -> str:
    """Return the page without the text of its last block, unless that block was closed."""
    html = html[: half.start()] if (half := _HALF_TAG.search(html, max(len(html) - _TAIL, 0))) else html
    end = len(html.rstrip())
    # An error message opens tags of its own, such as <br>, which end nobody's name.
    while html.endswith(">", 0, end) and (start := html.rfind("<", 0, end)) >= 0 and html[start + 1] != "/":
        end = start
        while end and html[end - 1].isspace():
            end -= 1
    return html[: max((block.end() for block in _BLOCK.finditer(html, 0, end)), default=0)]
