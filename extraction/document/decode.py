"""Bytes to text, as a browser reads them: by the byte order mark, the header, the page's own tag, or else a guess."""

from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, html_to_unicode, http_content_type_encoding

from extraction.records import Page


class Decoded(NamedTuple):
    """`encoding` is the one in which a browser sends the queries of the page's links."""

    text: str
    encoding: str


def decode(body: bytes, content_type: str = "") -> str:
    return html_to_unicode(content_type, body)[1]


def decode_page(page: Page) -> Decoded:
    content_type = page.headers.get("content-type", "")
    if page.rendered:  # the browser wrote it in UTF-8, and it still declares the encoding that it came in
        declared = http_content_type_encoding(content_type) or html_body_declared_encoding(page.body)
        return Decoded(page.body.decode(errors="replace"), declared or "utf-8")
    encoding, text = html_to_unicode(content_type, page.body, url=page.url)
    return Decoded(text, "utf-8" if encoding.startswith("utf") else encoding)
