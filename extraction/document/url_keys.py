"""When two URLs are the same. `url_key` is the one key; the coarser ones are made from it."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.text.wordlists import folded

_INDEX_FILE = re.compile(r"(?:index|default|main|list|home)\.\w{2,5}")
_FILE_ENDING = re.compile(r"\.\w{2,5}$")
_NUMBER = re.compile(r"(\d+)")
_ARTICLE_DIGITS = 4


def url_key(url: str) -> str:
    """Return one key for the spellings of a URL. People's ids are made from it, so it must not change.

    >>> url_key("https://www.example.edu/%7Eann/")
    'example.edu/~ann'
    >>> url_key("https://example.edu/show?name=%CD%F5%B7%BC")
    'example.edu/show?name=王芳'
    """
    return _unquoted(url.partition("://")[2]).removeprefix("www.").rstrip("/")


def _unquoted(url: str) -> str:
    """Return the URL decoded as UTF-8, or else as GBK. Where it is neither, two URLs still stay two."""
    try:
        return unquote(url, errors="strict")
    except UnicodeDecodeError:
        path, mark, query = url.partition("?")
        if mark:
            return f"{_unquoted(path)}?{unquote(query, 'gb18030', 'backslashreplace')}"
        return unquote(path, "gb18030", "backslashreplace")


def article_key(url: str) -> str:
    """Return one key for the URLs of one article in several columns, which differ only before its long number."""
    parts = _NUMBER.split(url)
    is_article = len(parts) > 3 and len(parts[-2]) >= _ARTICLE_DIGITS and "?" not in url
    return "".join([*parts[:-2:2], *parts[-2:]]) if is_article else url


class Place(NamedTuple):
    """A URL as it is compared: no scheme, `www.`, fragment, index file, file ending or letter case."""

    host: str
    folders: tuple[str, ...]
    query: frozenset[tuple[str, str]] = frozenset()

    def holds(self, other: "Place") -> bool:
        inside = other.folders[: len(self.folders)] == self.folders
        return other.host == self.host and inside and self.query <= other.query


def place_of(url: str) -> Place:
    parts = urlsplit(url)
    host, _, path = url_key(f"://{parts.netloc}{parts.path}".lower()).lower().partition("/")
    folders = [folder for folder in path.split("/") if folder]
    if folders and _INDEX_FILE.fullmatch(folders[-1]):
        folders.pop()
    elif folders:
        folders[-1] = _FILE_ENDING.sub("", folders[-1])
    return Place(host, tuple(folders), frozenset(parse_qsl(parts.query, errors="backslashreplace")))


def page_key(url: str) -> tuple[Place, str]:
    """Return one key for the URLs of one page.

    `list.htm` and `main.htm` stand for their folder's place, but may be other pages than its `index.htm`.
    """
    name, _, ending = urlsplit(url).path.lower().rpartition("/")[2].partition(".")
    if ending.endswith(folded("url-words", "attachment")):
        return place_of(url), f"{name}.{ending}"
    return place_of(url), name if name in ("list", "main", "home") else ""
