"""Domain names, by the public suffix list that comes with tldextract. Nothing is downloaded."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tldextract import ExtractResult, TLDExtract

_RESERVED = ("example", "test")  # RFC 2606 keeps these for manuals and tests, so the list lacks them


def domain_parts(url: str) -> "ExtractResult":
    """Return the subdomain, domain and public suffix of a URL or a host."""
    return _suffix_list()(url)


def is_public_suffix(ending: str) -> bool:
    """Return whether domains are registered under this ending.

    >>> is_public_suffix("edu.cn"), is_public_suffix("DE"), is_public_suffix("html")
    (True, True, False)
    """
    return not _suffixes().isdisjoint((ending.lower(), f"*.{ending.lower().partition('.')[2]}"))


@cache
def _suffixes() -> frozenset[str]:
    listed = _suffix_list().tlds
    top_levels = (suffix.rpartition(".")[2] for suffix in listed)  # `za` is listed only within `ac.za` and its like
    return frozenset([*listed, *top_levels, *_RESERVED])


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract  # it imports requests, which a page with no email never needs

    return TLDExtract(suffix_list_urls=(), cache_dir=None)
