"""Bytes to text, as a browser reads them: by the byte order mark, the header, the page's own tag, or else a guess."""

from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from extraction.records import Page


class Decoded(NamedTuple):
    """`encoding` is the one in which a browser sends the queries of the page's links."""

    text: str
    encoding: str


def decode_text(data: bytes, language: str = "en") -> str:
    """Return the text of a file such as a CSV. It states no encoding, so the user's language helps the guess."""
    return _as_browser(data, "", "https://example.cn/" if language == "zh" else None)[1]


def decode(body: bytes, content_type: str = "") -> str:
    """Return the text of something from the web."""
    return _as_browser(body, content_type)[1]


def decode_page(page: Page) -> Decoded:
    content_type = page.headers.get("content-type", "")
    if page.rendered:  # the browser wrote it in UTF-8, and it still declares the encoding that it came in
        declared = http_content_type_encoding(content_type) or html_body_declared_encoding(page.body)
        return Decoded(page.body.decode(errors="replace"), declared or "utf-8")
    encoding, text = _as_browser(page.body, content_type, page.url)
    return Decoded(text, "utf-8" if encoding.startswith("utf") else encoding)


def _as_browser(body: bytes, content_type: str, url: str | None = None) -> tuple[str, str]:
    # w3lib 2.6 crashes on a body whose last bytes are "<meta".
    return html_to_unicode(content_type, body + b" " if body[-5:].lower() == b"<meta" else body, url=url)
