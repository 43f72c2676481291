"""The entries of a menu that an inline script draws."""

import re
from collections.abc import Iterator

from extraction.discovery.link_kinds import LONGEST_LABEL, PEOPLE_KINDS, link_kind
from extraction.document.urls import PAGE_ENDING
from extraction.text.normalising import plain

_LONGEST_SCRIPT = 100_000  # characters; a longer one is a library
_WRITTEN = re.compile(r"""(?i)<a\b[^<>]{0,200}?href=\\?["']?([^\s"'<>\\]+)[^<>]{0,200}>(?:<\w[^<>]{0,99}>)*([^<>]+)<""")
_STRING = re.compile(r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')(?!\s*+:)""")
_PAGE = re.compile(rf"(?i)(?:https?://|\.{{0,2}}/)[^\s<>]+|[\w/.-]+{PAGE_ENDING}(?:\?\S*)?")
_ENTRY = re.compile(r"[\[({][^\[\](){}]*+")


def script_links(script: str) -> Iterator[tuple[str, str]]:
    """Return the URL and label of each link that it writes out, and of each pair of them that speaks of people."""
    if len(script) > _LONGEST_SCRIPT:
        return
    yield from ((href, plain(text)) for href, text in _WRITTEN.findall(script))
    for entry in _ENTRY.findall(script):
        strings = ["".join(found).replace("\\/", "/") for found in _STRING.findall(entry)]
        pages = [text for text in strings if _PAGE.fullmatch(text)]
        # Scripts are full of short strings, so only one that is known for a label counts.
        labels = [text for text in strings if len(text) <= LONGEST_LABEL and text not in pages and _is_label(text)]
        if len(pages) == 1 and labels:
            yield pages[0], labels[0]


def _is_label(text: str) -> bool:
    return not text.islower() and link_kind(text) in PEOPLE_KINDS
