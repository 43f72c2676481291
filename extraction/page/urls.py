"""Web addresses."""

from urllib.parse import urldefrag, urljoin, urlsplit


def web_url(href: str, base: str = "") -> str | None:
    """The absolute http(s) address that a link leads to, or None for any other link."""
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
        _ = parts.port  # raises on a port that is no number
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.hostname else None


def without_fragment(url: str) -> str:
    return urldefrag(url).url
