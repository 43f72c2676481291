"""Small questions about lxml's elements."""

import re
from itertools import islice

from lxml import etree

from extraction.text.normalising import plain

Element = etree._Element

HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_MOST_WRAPPERS = 4
_VARYING_CLASS = re.compile(r"\d+|\b(?:odd|even|first|last|active|on|current|clearfix)\b|\s")


def style_of(element: Element | None) -> str:
    """Return an element's tag and classes, without those that differ from one item of a list to the next."""
    return "" if element is None else f"{element.tag}.{_VARYING_CLASS.sub('', element.get('class', ''))}"


def class_and_id(*elements: Element) -> str:
    """Return the elements' classes and ids as one text, to search for words such as "footer"."""
    return " ".join(element.get(name, "") for element in elements for name in ("class", "id"))


def and_ancestors(element: Element, levels: int | None = None) -> list[Element]:
    """Return the element and so many of its ancestors, innermost first."""
    return [element, *islice(element.iterancestors(), levels)]


def is_only_child(element: Element) -> bool:
    """Return whether it has no siblings, without `len(parent)`, which walks all the children."""
    return element.getprevious() is None and element.getnext() is None


def with_wrappers(element: Element) -> Element:
    """Return the outermost element that holds nothing but this one, such as the item of a link in a strip of links."""
    for parent in islice(element.iterancestors(), _MOST_WRAPPERS):
        if not is_only_child(element) or f"{parent.text or ''}{element.tail or ''}".strip(" \n\t\r[]"):
            break
        element = parent
    return element


def text_of(element: Element, most: int | None = None, joiner: str = "") -> str:
    """Return the plain text of the element's first `most` text nodes."""
    return plain(joiner.join(map(str, islice(element.itertext(), most))))
