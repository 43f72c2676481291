"""A page's links with their labels, and the menus that they stand in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

from extraction import limits
from extraction.discovery.link_kinds import LONGEST_LABEL, LinkKind, link_kind, says
from extraction.discovery.script_links import script_links
from extraction.document.elements import Element, and_ancestors, text_of
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, place_of
from extraction.document.urls import link_url, web_url, without_fragment
from extraction.records import Field, Observation
from extraction.text.normalising import plain, squeeze
from extraction.text.wordlists import words

_CLIMB = 5  # levels from a label up to its menu: span, a, td, tr, table
_SHORT_MENU = 10  # links
_LABEL_TEXTS = 50  # text nodes read for one label
_LABEL_ELEMENTS = 5  # of a link, among which its picture is
_HEAD_LINES = 2  # a heading, and its translation
_QUOTE_LETTERS = 20  # a long line is quoted only in part
_OPTION_URL = re.compile(r"[/?]|\.[a-z]{2,5}$")
_INLINE = words("page", "inline-tags")


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    url: str
    place: Place
    text: str
    kind: LinkKind
    element: Element


@dataclass(eq=False)
class Menu:
    """Links that stand side by side. `head` is the heading above them, or the entry from which they drop down."""

    container: Element
    head: str = ""
    parent: Link | None = None  # the link that `head` is
    entries: list[Link] = field(default_factory=list)
    is_beside_profiles: bool = False


class Links:
    def __init__(self, outline: Outline, people: Sequence[Observation]) -> None:
        """The links to the `people`'s profiles are left out, and only mark the groups that they are in."""
        self.all: list[Link] = []
        self._outline = outline
        self._profiles = {person.profile_url for person in people}
        self._below: dict[Element, list[Link]] = defaultdict(list)
        self._levels: dict[Element, Counter[int]] = defaultdict(Counter)
        self._profile_levels: set[tuple[Element, int]] = set()
        self._names_before = list(accumulate(_name_lines(outline, people), initial=0))
        for element, url, text in islice(_clickables(outline), limits.LINKS):
            self._add(element, url, text)
        self._by_element = {link.element: link for link in self.all}
        self.menu_of = self._menus()

    @property
    def menus(self) -> list[Menu]:
        return list(dict.fromkeys(self.menu_of.values()))

    def group_of(self, element: Element) -> tuple[Element, list[Link]] | None:
        """The nearest element around this one that holds other links, with those links."""
        for around in _around(element):
            links = self._below.get(around, [])
            has_other = len(links) > 1 or (links and links[0].element not in and_ancestors(element, _CLIMB))
            if has_other or self.has_people(around):
                return around, links
        return None

    def is_under_other_matter(self, link: Link) -> bool:
        """Whether it stands in a short menu that a heading such as "Jobs" opens."""
        menus = (around for around in _around(link.element) if len(self._below[around]) <= _SHORT_MENU)
        heads = (first_text(menu) for menu in menus if not is_flat(menu))
        return any(len(head) <= LONGEST_LABEL and says(head, "elsewhere") for head in heads)

    def has_people(self, element: Element) -> bool:
        span = self._outline.span(element)
        return self._names_before[span.stop] > self._names_before[span.start]

    def is_in_border(self, link: Link) -> bool:
        """Whether it is in the site's navigation, header or footer."""
        spans = (self._outline.span(each) for each in and_ancestors(link.element, 2))
        return next((span.start in self._outline.menus for span in spans if span), False)

    def _add(self, element: Element, url: str, text: str) -> None:
        if url in self._profiles or (url := without_fragment(url)) in self._profiles:
            self._profile_levels.update(_levels_up(element))
            return
        link = Link(url, place_of(url), text, link_kind(text), element)
        self.all.append(link)
        for around, level in _levels_up(element):
            self._below[around].append(link)
            self._levels[around][level] += 1

    def _menus(self) -> dict[Link, Menu]:
        """Return each link's menu: the nearest element with another link at its depth, and none above it."""
        menus: dict[tuple[Element, int], Menu] = {}
        menu_of = {}
        for link in self.all:
            key = link.element, 0
            for around, level in _levels_up(link.element):
                if min(self._levels[around]) < level:
                    break
                if self._levels[around][level] > 1 or (around, level) in self._profile_levels:
                    key = around, level
                    break
            if key not in menus:
                menus[key] = Menu(key[0], *self._head(key[0], link), is_beside_profiles=key in self._profile_levels)
            menus[key].entries.append(link)
            menu_of[link] = menus[key]
        return menu_of

    def _head(self, container: Element, first: Link) -> tuple[str, Link | None]:
        outline = self._outline
        start = (outline.span(first.element) or outline.span(container)).start
        if not start:
            return "", None
        opening = outline.span(outline.holder(container, start - 1)).start
        line = outline.lines[opening if start - opening <= _HEAD_LINES else start - 1]
        anchor = line.pieces[0].anchor
        if len(line.text) > LONGEST_LABEL or (anchor is not None and line.number != opening):
            return "", None
        return line.text, None if anchor is None else self._by_element.get(anchor)


def is_flat(menu: Element) -> bool:
    """Whether its first link is a neighbour of the rest, and no heading."""
    return menu.tag in ("ul", "ol", "tr", "nav", "body", "html")


def first_text(element: Element) -> str:
    return next(filter(None, map(plain, map(str, islice(element.itertext(), _LABEL_TEXTS)))), "")


def _clickables(outline: Outline) -> Iterator[tuple[Element, str, str]]:
    """Each element that leads to a page, with the page's URL and the element's label."""
    for element in outline.root.iter():
        if element.tag == "script":
            found = [(web_url(href, outline.base), text) for href, text in script_links(element.text or "")]
            yield from ((element, url, text) for url, text in found if url)
        elif url := _target(element, outline.base):
            yield element, url, text_of(element, _LABEL_TEXTS, " ") or _described(element)


def _target(element: Element, base: str) -> str | None:
    if element.tag == "option":  # a drop-down that jumps to the page that is chosen
        return web_url(value, base) if _OPTION_URL.search(value := element.get("value", "")) else None
    if element.tag in ("a", "area") or element.get("onclick"):
        return None if element.get("href", "")[:1] == "#" and not element.get("onclick") else link_url(element, base)
    return None


def _described(element: Element) -> str:
    """Return the label of a link that is a picture or a button."""
    names = ("title", "alt", "aria-label", "value")
    hints = (inner.get(name) for inner in islice(element.iter(), _LABEL_ELEMENTS) for name in names)
    return plain(next(filter(None, hints), ""))


def _name_lines(outline: Outline, people: Sequence[Observation]) -> Iterator[bool]:
    """Whether each line is the one that is quoted for someone's name."""
    quotes = {_opening(seen.quote) for person in people if (seen := person.evidence.get(Field.NAME))}
    for line in outline.lines:
        yield bool(quotes) and not quotes.isdisjoint(map(_opening, [line.text, *(piece.text for piece in line.pieces)]))


def _opening(text: str) -> str:
    return squeeze(text[: 2 * LONGEST_LABEL])[:_QUOTE_LETTERS]


def _around(element: Element) -> Iterator[Element]:
    return islice(element.iterancestors(), _CLIMB)


def _levels_up(element: Element) -> Iterator[tuple[Element, int]]:
    """The elements around this one, each with the number of blocks up to it."""
    level = 0
    for around in _around(element):
        level += around.tag not in _INLINE
        yield around, level
