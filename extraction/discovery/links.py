"""A page's links with their labels, and the groups that they stand in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from extraction import limits
from extraction.discovery.link_kinds import LONGEST_LABEL, LinkKind, heads_other_matter, link_kind
from extraction.document.elements import Element, text_of
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, place_of
from extraction.document.urls import web_url, without_fragment
from extraction.fields.text import plain

_CLIMB = 5  # levels from a label up to its menu: span, a, td, tr, table
_SHORT_MENU = 10  # links
_SCRIPTED = re.compile(r"""(?:location(?:\.href)?\s{0,3}=|open\()\s{0,3}["']([^"']{1,2000})["']""")


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    url: str
    place: Place
    text: str
    kind: LinkKind
    element: Element


class Links:
    def __init__(self, outline: Outline, left_out: set[str]) -> None:
        """`left_out` holds the addresses of profiles, whose links only mark the groups that they are in."""
        self.all: list[Link] = []
        self._below: dict[Element, list[Link]] = {}
        self._with_profiles: set[Element] = set()
        for element in islice(outline.root.iterfind(".//*[@href]"), limits.LINKS):
            if element.tag in ("a", "area"):
                self._add(element, outline.base, left_out)
        for element in islice(outline.root.iterfind(".//*[@onclick]"), limits.LINKS):
            if element.tag != "a" or element.get("href") is None:
                self._add(element, outline.base, left_out)

    def group_of(self, element: Element) -> tuple[Element, list[Link]] | None:
        """The nearest element around this one that holds other links, with those links."""
        for around in _around(element):
            links = self._below.get(around, [])
            if len(links) > 1 or self.has_profiles(around) or (links and not _is_within(element, links[0].element)):
                return around, links
        return None

    def is_under_other_matter(self, link: Link) -> bool:
        """Whether it stands in a short menu that a heading such as "Jobs" opens."""
        menus = (around for around in _around(link.element) if len(self._below[around]) <= _SHORT_MENU)
        return any(heads_other_matter(first_text(menu)) and not is_flat(menu) for menu in menus)

    def has_profiles(self, element: Element) -> bool:
        return element in self._with_profiles

    def _add(self, element: Element, base: str, left_out: set[str]) -> None:
        href = element.get("href") or ""
        scripted = _SCRIPTED.search(f"{element.get('onclick', '')} {href}")
        url = web_url(scripted[1] if scripted else href, base) if scripted or href[:1] not in ("", "#") else None
        if url is None:
            return
        if url in left_out or (url := without_fragment(url)) in left_out:
            self._with_profiles.update(_around(element))
            return
        text = text_of(element, LONGEST_LABEL, " ") or _described(element)
        link = Link(url, place_of(url), text, link_kind(text), element)
        self.all.append(link)
        for around in _around(element):
            self._below.setdefault(around, []).append(link)


def is_flat(menu: Element) -> bool:
    """Whether its first link is a neighbour of the rest, and no heading."""
    return menu.tag in ("ul", "ol", "tr", "nav", "body", "html")


def first_text(element: Element) -> str:
    return next(filter(None, map(plain, map(str, islice(element.itertext(), LONGEST_LABEL)))), "")


def _described(element: Element) -> str:
    """For a link that is a picture."""
    texts = (inner.get(name) for inner in islice(element.iter(), _CLIMB) for name in ("title", "alt", "aria-label"))
    return plain(next(filter(None, texts), ""))


def _around(element: Element) -> Iterator[Element]:
    return islice(element.iterancestors(), _CLIMB)


def _is_within(element: Element, outer: Element) -> bool:
    return element is outer or outer in _around(element)
