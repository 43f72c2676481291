"""Conditional requests: asking for a page only if it has changed since an earlier visit."""

from scrapy.http import Response

from extraction.document.breaks import BROKE_OFF
from extraction.records import Page
from scraper.http.responses import header

NOT_MODIFIED = 304

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


def conditions_for(known: Page | None) -> dict[str, str]:
    """Return the header that names the known page's version. Prefer the ETag, since a date is less exact."""
    headers = known.headers if known and BROKE_OFF not in known.headers else {}
    versions = ((asked, headers.get(name, "")) for name, asked in _CONDITIONS.items())
    return next(({asked: version} for asked, version in versions if version and version.isascii()), {})


def is_same_version(response: Response, known: Page | None) -> bool:
    """Return whether a 304 is about the known page: the URL may lead elsewhere now, or to an older file."""
    if not known or response.url != known.url:
        return False
    return header(response, "last-modified") in ("", known.headers.get("last-modified"))
