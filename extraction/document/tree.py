"""HTML to a tree, losing nothing that a browser would show."""

import re
from itertools import islice

from lxml import etree

from extraction import limits
from extraction.document.elements import Element, and_ancestors

PAGE_END = re.compile(r"(?i)</(?:body|html)\s{0,20}>")
_START_TAG = re.compile(r"<[a-zA-Z][^<>]*")
_ATTRIBUTE = re.compile(r"""[\s/"'](?=[^\s/"'])""")  # or a word of a value
# Left open, these would hide the rest of the page.
_SWALLOWING = re.compile(r"(?i)<(/?)(title|textarea|iframe|select|object|svg|template|noembed|noframes|xmp)(?=[\s/>])")


def end_of_allowed(text: str) -> int | None:
    """Return where a page passes the limit on elements or attributes. A tree takes a hundred times their bytes."""
    if len(text) < len("<a>") * limits.ELEMENTS:
        return None
    attributes = 0
    for elements, tag in enumerate(_START_TAG.finditer(text), start=1):
        attributes += len(_ATTRIBUTE.findall(tag[0]))
        if elements > limits.ELEMENTS or attributes > limits.ATTRIBUTES:
            return tag.start()
    return None


def parse(text: str) -> tuple[Element, bool]:
    """Return the root, and whether the parser gave up on tags that nest too deep."""
    parser = etree.HTMLParser(recover=True, huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(_mended(text).encode(errors="replace") or b"<html/>", parser)
    cut = any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log)
    if root is None:
        return etree.Element("html"), cut
    for template in root.iter("template"):
        if template.get("shadowrootmode") or template.get("shadowroot"):  # a shadow DOM that needs no script
            template.tag = "div"
    return root, cut


def _mended(text: str) -> str:
    """Return the page without early ends, and with the comments and tags that are never closed made harmless."""
    text = PAGE_END.sub("", text.replace("\x00", ""))
    closed = max(text.rfind("-->"), 0)
    text = text[:closed] + text[closed:].replace("<!--", "")
    unclosed: dict[str, list[re.Match[str]]] = {}
    for tag in _SWALLOWING.finditer(text):
        if tag[1]:
            unclosed.pop(tag[2].lower(), None)
        else:
            unclosed.setdefault(tag[2].lower(), []).append(tag)
    parts, done = [], 0
    for start, end in sorted(tag.span() for opened in unclosed.values() for tag in opened):
        parts += [text[done:start], "<span"]
        done = end
    return "".join([*parts, text[done:]])


def cut_links(root: Element) -> bool:
    """Take the first link too many out of the tree, with all that follows it. Return whether there was one."""
    last = next(islice(root.iter("a"), limits.LINKS, None), None)
    if last is None:
        return False
    last.clear()
    for element in and_ancestors(last):
        element.tail = None
        if (parent := element.getparent()) is not None:
            del parent[parent.index(element) + 1 :]
    return True
