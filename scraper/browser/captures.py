"""Joining the captures of a rendered page into one page that holds everything it showed."""

import re
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree

from extraction.document.elements import Element
from extraction.document.urls import web_url

KEY, _HIDDEN = "data-faculty-key", "data-faculty-hidden"
_HOLDS_NO_HEADING = frozenset({"table", "thead", "tbody", "tr", "ul", "ol", "dl"})
_CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")


class Capture(NamedTuple):
    """The page at one moment. `heading` labels the open tab or option, and `tabs` has the keys of the tab bar."""

    url: str
    html: str
    heading: str = ""
    tabs: frozenset[str] = frozenset()


def without_times(text: str) -> str:
    """Return the text without clock times, which change all the time."""
    return _CLOCK.sub("", text)


def parsed(html: str) -> Element:
    parser = etree.HTMLParser(huge_tree=True, encoding="utf-8", remove_comments=True, remove_pis=True)
    return etree.fromstring(html.encode(errors="replace") or b"<html/>", parser)


def combined(captures: Sequence[Capture]) -> str:
    """Return one page. It has the shared parts once, and each capture's own part under its heading."""
    roots = _cleaned(captures)
    shown = _distinct([(capture.heading, _body(root)) for capture, root in zip(captures, roots, strict=True)])
    if len(shown) > 1:
        _join([heading for heading, _ in shown], [body for _, body in shown])
    return etree.tostring(shown[0][1].getroottree().getroot(), method="html", encoding="unicode")


def _cleaned(captures: Sequence[Capture]) -> list[Element]:
    """Return the captures' trees, without the tab bar and without hidden parts that another capture shows."""
    roots = [parsed(capture.html) for capture in captures]
    ever_shown = {element.get(KEY) for root in roots for element in root.iter() if element.get(_HIDDEN) is None}
    tabs = frozenset().union(*(capture.tabs for capture in captures))
    for capture, root in zip(captures, roots, strict=True):
        for element in root.iter():
            key = element.get(KEY)
            if key in tabs or (element.get(_HIDDEN) is not None and key in ever_shown):
                element.tag = "faculty-dropped"
            elif capture.url != captures[0].url and (href := element.get("href")) and web_url(href, capture.url):
                element.set("href", urljoin(capture.url, href))
        etree.strip_elements(root, "faculty-dropped", with_tail=False)
        etree.strip_attributes(root, KEY, _HIDDEN)
    return roots


def _body(root: Element) -> Element:
    body = root.find("body")
    return etree.SubElement(root, "body") if body is None else body


def _distinct(captures: list[tuple[str, Element]]) -> list[tuple[str, Element]]:
    """Return each capture once. Those with no heading come first, so that they fall under no other heading."""
    by_text = {(heading, text_and_links(body)): body for heading, body in captures}
    headed = {text for heading, text in by_text if heading}
    kept = [(heading, body) for (heading, text), body in by_text.items() if heading or text not in headed]
    return sorted(kept, key=lambda capture: bool(capture[0]))


def _join(headings: list[str], bodies: list[Element]) -> None:
    """Put every capture's own part into the first one."""
    parents, before, after = _where_they_differ(bodies, needs_headings=any(headings))
    target, added, previous = parents[0], list[Element](), ""
    for heading, parent in zip(headings, parents, strict=True):
        if heading != previous:
            added.append(etree.Element("h2"))
            added[-1].text = previous = heading
        if parent.text != target.text:
            added.append(etree.Element("div"))
            added[-1].text = parent.text
        added += _between(parent, before, after)
    target[before : max(len(target) - after, before)] = list(map(deepcopy, added))


def _where_they_differ(parents: list[Element], needs_headings: bool) -> tuple[list[Element], int, int]:
    """Return each capture's innermost element with all the differences, and the shared children at each end."""
    while True:
        before, after = _shared_ends(parents)
        parts = [_between(parent, before, after) for parent in parents]
        if any(len(part) != 1 for part in parts) or not _can_enter([part[0] for part in parts], needs_headings):
            return parents, *_whole_records(parents[0], before, after, parts)
        parents = [part[0] for part in parts]


def _between(parent: Element, before: int, after: int) -> list[Element]:
    return list(parent)[before : len(parent) - after]


def _shared_ends(parents: list[Element]) -> tuple[int, int]:
    if len({parent.text for parent in parents}) > 1:
        return 0, 0
    texts = [[text_and_links(child) + (child.tail or "").strip() for child in parent] for parent in parents]
    before = _shared_start(texts)
    return before, _shared_start([children[before:][::-1] for children in texts])


def _shared_start(lists: list[list[str]]) -> int:
    columns = enumerate(zip(*lists, strict=False))
    return next((number for number, column in columns if len(set(column)) > 1), min(map(len, lists)))


def _can_enter(elements: list[Element], needs_headings: bool) -> bool:
    first = elements[0]
    alike = len({(element.tag, element.text, element.tail) for element in elements}) == 1
    # Don't enter a single record, since that would separate the name from the details.
    holds_many = any(len(element) for element in elements) and first.tag not in ("tr", "li", "a", "p")
    return alike and holds_many and not (needs_headings and first.tag in _HOLDS_NO_HEADING)


def _whole_records(parent: Element, before: int, after: int, parts: list[list[Element]]) -> tuple[int, int]:
    """Return the shared ends, less the neighbours that have a record's shape. Those belong to the list."""
    shapes = {_shape(child) for part in parts for child in part}
    while before and _shape(parent[before - 1]) in shapes and parent.tag != "body":
        before -= 1
    while after and _shape(parent[-after]) in shapes and parent.tag != "body":
        after -= 1
    return before, after


def _shape(element: Element) -> tuple[str, str | None]:
    return element.tag, element.get("class")


def text_and_links(element: Element) -> str:
    """Return the text with its links, since only the links tell two namesakes apart."""
    links = " ".join(link.get("href", "") for link in element.iter("a"))
    return without_times(" ".join("".join(map(str, element.itertext())).split())) + links
