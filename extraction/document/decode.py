"""Bytes to text. Declarations are often wrong, so the bytes have the first word."""

import codecs
import re
from typing import NamedTuple

from w3lib.encoding import http_content_type_encoding, read_bom, resolve_encoding

# Any bytes are valid in a single-byte encoding, so that decoding with one proves nothing.
_MULTI_BYTE = {
    "gb18030",
    "gbk",
    "gb2312",
    "big5",
    "big5hkscs",
    "cp950",
    "cp932",
    "shift_jis",
    "euc_jp",
    "cp949",
    "euc_kr",
}
_WIDER = {"gbk": "gb18030", "gb2312": "gb18030"}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
# Our own, since w3lib's reader of declarations panics on a page that breaks off inside a <meta> tag.
_DECLARATION = re.compile(
    rb"""(?i)<(?:meta|\?xml)\b[^<>]{0,300}?(?:charset|encoding)\s{0,9}=[\s"']{0,9}([\w-]{2,40})"""
)
_HEAD_BYTES = 8192
_HIGH_RUNS = re.compile(rb"[\x80-\xff]+")
# UTF-8 that was once read as Latin-1 and saved again. It leaves control characters that no real text has.
_TWICE_ENCODED = re.compile("[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_SURELY_TWICE = re.compile(rb"\xc3[\x82-\xaf]\xc2[\x80-\x9f]|\xc3[\x82\x83]\xc2[\xa0-\xbf]")
# A few broken bytes, as where a CMS cuts a summary in mid-character, don't disprove an encoding.
_TOLERATED_DAMAGE = 0.03


class Decoded(NamedTuple):
    """`encoding` is the one in which a browser sends the queries of the page's links."""

    text: str
    encoding: str


def decode(body: bytes, content_type: str = "") -> str:
    """Return the page's text."""
    return decoded(body, content_type).text


def decoded(body: bytes, content_type: str = "", rendered: bool = False) -> Decoded:
    """Return the page's text and encoding. A `rendered` page is in UTF-8, and only declares what it came in."""
    marked, bom = read_bom(body)
    if marked and bom:
        return Decoded(body[len(bom) :].decode(marked, "replace"), "utf-8")
    if wide := _unmarked_utf16(body):
        return Decoded(body.decode(wide, "replace"), "utf-8")
    declared = _declared(body, content_type)
    if (text := _fitting(body, "utf-8")) is not None:
        text = _TWICE_ENCODED.sub(_decoded_again, text) if _SURELY_TWICE.search(body) else text
        return Decoded(text, declared[0] if declared and (rendered or body.isascii()) else "utf-8")
    encoding = _multi_byte(body, declared) or _single_byte(body, declared)
    return Decoded(body.decode(encoding, "replace"), encoding)


def _decoded_again(found: re.Match[str]) -> str:
    return found[0].encode("latin-1").decode(errors="ignore") or found[0]


def _unmarked_utf16(body: bytes) -> str | None:
    head = body[:1000]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 8 <= len(head) or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _declared(body: bytes, content_type: str) -> list[str]:
    in_body = _DECLARATION.search(body, 0, _HEAD_BYTES)
    stated = [in_body and resolve_encoding(in_body[1].decode()), http_content_type_encoding(content_type)]
    names = [codecs.lookup(name).name for name in stated if name and _is_for_pages(name)]
    return [_WIDER.get(name, name) for name in names if not name.startswith("utf")]


def _is_for_pages(encoding: str) -> bool:
    """Return whether it encodes text. Python also has codecs such as `hex` and `idna`, which a page may name."""
    try:
        return b"<p>\\u0041\xff".decode(encoding, "replace").startswith("<p>\\u0041")
    except (LookupError, ValueError):
        return False


def _fitting(body: bytes, encoding: str) -> str | None:
    text = body.decode(encoding, "replace")
    damage = text.count("\ufffd") - (body.count("\ufffd".encode()) if encoding == "utf-8" else 0)
    return text if not damage or damage <= _TOLERATED_DAMAGE * len(_NOT_ASCII.findall(text)) else None


def _multi_byte(body: bytes, declared: list[str]) -> str | None:
    for encoding in declared:
        if encoding in _MULTI_BYTE and _fitting(body, encoding):
            return encoding
    return "gb18030" if _looks_chinese(body) and _fitting(body, "gb18030") else None


def _looks_chinese(body: bytes) -> bool:
    """Return whether the bytes come in runs of GB2312's common characters. Accented Latin letters stand alone."""
    runs = _HIGH_RUNS.findall(body)
    common = sum(0xB0 <= lead <= 0xD7 or lead in (0xA1, 0xA3) for run in runs if len(run) > 1 for lead in run[::2])
    return 2 * common > sum((len(run) + 1) // 2 for run in runs)


def _single_byte(body: bytes, declared: list[str]) -> str:
    for encoding in declared:
        if encoding not in _MULTI_BYTE:
            return encoding
    runs = _HIGH_RUNS.findall(body)
    if sum(map(len, runs)) < 1.5 * len(runs):
        return "cp1252"
    import charset_normalizer  # few pages need it

    guess = charset_normalizer.from_bytes(body).best()
    return guess.encoding if guess else "gb18030"
