"""Where links lead."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urldefrag, urljoin, urlsplit

from extraction.document.elements import Element

PAGE_ENDING = r"\.(?:[sx]?html?|php|aspx?|[jp]sp|do)"
PICTURE_ENDING = r"\.(?:jpe?g|png|gif|webp|bmp|svg)"

_LONGEST_SCRIPT = 1000
# A whole URL in quotes, and not the first part of one that the script goes on to build.
_IN_SCRIPT = re.compile(
    r"""[(=,] ?['"]((?:https?://|\.{0,2}/|\?\w+=)[^'"\s]+"""
    rf"""|[\w/.-]+{PAGE_ENDING}(?:\?[^'"\s]*)?)['"](?! ?\+)"""
)
_QUERY = re.compile(r"""\?[^#'"]*""")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_URL_ATTRIBUTES = ("href", "src", "onclick", "data-href", "data-url")


@lru_cache(maxsize=1024)
def web_url(href: str, base: str = "") -> str | None:
    """Return the absolute http(s) URL that a link leads to, or None for any other link."""
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
        _ = parts.port  # raises on a port that is no number
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.hostname else None


def without_fragment(url: str) -> str:
    return urldefrag(url).url


def link_url(element: Element, base: str) -> str | None:
    """Return where a click on the element leads, by its `href` or by a URL that its script spells out."""
    href = element.get("href", "").strip()
    if href and not href.lower().startswith("javascript:") and href != "#":
        return web_url(href, base)
    spelled = _IN_SCRIPT.search(f"{href} {element.get('onclick', '')}"[:_LONGEST_SCRIPT])
    target = spelled[1] if spelled else element.get("data-href") or element.get("data-url")
    return web_url(target, base) if target else None


def encode_queries(root: Element, encoding: str) -> None:
    """Percent-encode the links' queries in the page's encoding, as a browser does. Paths are always sent as UTF-8."""

    def encoded(query: re.Match[str]) -> str:
        return _NOT_ASCII.sub(lambda run: quote(run[0], "", encoding, "xmlcharrefreplace"), query[0])

    for element in root.iter():
        for name in ("value",) if element.tag == "option" else _URL_ATTRIBUTES:
            if "?" in (value := element.get(name, "")) and not value.isascii():
                with suppress(ValueError):  # lxml parses control characters, but won't write them
                    element.set(name, _QUERY.sub(encoded, value))
