"""The next page of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from extraction.document.elements import Element, text_of, with_wrappers
from extraction.document.layout import Layout
from extraction.document.urls import link_url, web_url, without_fragment
from extraction.fields.text import squeeze
from extraction.fields.wordlists import folded, words

ARROWS = (">", "›", "＞", "→", "▶", "❯", "〉", ">>", "»", "》")  # the double ones may mean "last", so they come last
_NUMBER = re.compile(
    r"(?i)[\[(第]?(?:(?:current )?(?:page|p[aá]gina(?: actual)?|seite) ?)?(\d{1,3})[\])页]?(?: ?\(current\))?"
)
_POSITION = re.compile(r"(?<![\d/])(\d{1,4}) ?/ ?(\d{1,4})(?![\d/])")
_NUMBERED_URL = re.compile(r"\d\D{0,6}$|(?i:page|\bp)\w{0,6}[=/]\d")
CURRENT_CLASS = re.compile(r"(?i)active|curr|selected|this|\bon\b|\bcur\b|\bnow\b")
NEXT_CLASS = re.compile(r"(?i)(?<![a-z])next")
_OF_PAGES = re.compile(r"(?i)[页頁]|ページ|페이지|pag(?:e|in)")
CAROUSEL_CLASS = re.compile(r"(?i)carousel|slid|slick|swiper|banner|calendar|datepicker")
_CALL = re.compile(r"\b(?!void|alert)\w{1,60}\(")
_LONGEST_WORDING = 40
_LONGEST_PAGER = 150  # characters
_LEVELS = 3  # between a pager and its links
_MOST_TEXTS = 200  # read of one pager


class _Link(NamedTuple):
    element: Element
    text: str
    url: str | None  # None where it leads nowhere, back to this page or to another host


def next_pages(layout: Layout) -> tuple[str, ...]:
    """Return the URL of each pager's next page. One is enough to reach the rest."""
    links = list(_links(layout))
    for found in (_worded(links), _numbered(links, layout), _arrows(links), _dropped_down(layout)):
        if urls := tuple(dict.fromkeys(link.url for link in found if link.url)):
            return urls
    return ()


def pages_by_button(layout: Layout) -> bool:
    """Whether a pager has a next page that only a script can turn to. A dead one has no script and no numbers."""
    links = list(_links(layout))
    worded = [link for link in _worded(links) if _is_in_pager(link)]
    numbered = list(_numbered(links, layout))
    live = [link for link in [*worded, *filter(_is_in_pager, numbered)] if _is_scripted(link.element)]
    return bool(live or (worded and numbered))


def _links(layout: Layout) -> Iterator[_Link]:
    for element in layout.root.iter():
        if element.tag in ("a", "button") or element.get("onclick") or element.get("rel") == "next":
            text = _text(element, 8) or element.get("value", "")
            if len(text) <= _LONGEST_WORDING and (not text.isalpha() or is_next_word(text)):
                yield _Link(element, text, _further(link_url(element, layout.base), layout))


def _further(url: str | None, layout: Layout) -> str | None:
    page = without_fragment(url or layout.url)
    return None if layout.is_here(page) or urlsplit(page).hostname != urlsplit(layout.base).hostname else page


def _text(element: Element, most: int = _MOST_TEXTS) -> str:
    return text_of(element, most, " ")


def _around(element: Element) -> list[Element]:
    return list(islice(element.iterancestors(), _LEVELS))


def _worded(links: list[_Link]) -> Iterator[_Link]:
    return (link for link in links if _says_next(link) and not _is_at_end(link.element))


def is_next_word(text: str) -> bool:
    return squeeze(text) in words("page", "next")


def says_load_more(text: str) -> bool:
    return len(text) <= _LONGEST_WORDING and squeeze(text).startswith(folded("page", "load"))


def _says_next(link: _Link) -> bool:
    element = link.element
    if element.tag == "link":  # a blog names its next article so too, but with a title
        return not element.get("title") and bool(_NUMBERED_URL.search(link.url or ""))
    if any(map(str.isalnum, link.text)) and "next" not in link.text.lower():
        return is_next_word(link.text)
    hints = (each.get(name, "") for each in islice(element.iter(), 4) for name in ("title", "aria-label", "alt"))
    return element.get("rel") == "next" or any(map(is_next_word, [link.text, *hints]))


def _is_at_end(element: Element) -> bool:
    """The link is switched off, or its pager says "3/3"."""
    if any(
        "disabled" in each.get("class", "").lower() or "disabled" in each.attrib
        for each in (element, with_wrappers(element))
    ):
        return True
    texts = (text for each in _around(element) if len(text := _text(each)) < _LONGEST_PAGER)
    position = next(filter(None, map(_POSITION.search, texts)), None)
    return bool(position and position[1] == position[2])


def _numbered(links: list[_Link], layout: Layout) -> Iterator[_Link]:
    """In each row of page numbers, the one after the current page."""
    rows: dict[Element | None, dict[int, _Link]] = defaultdict(dict)
    for link in links:
        if number := _NUMBER.fullmatch(link.text):
            rows[with_wrappers(link.element).getparent()].setdefault(int(number[1]), link)
    for row, numbered in rows.items():
        current = None if row is None else _current(row, numbered, layout)
        if current is not None and current + 1 in numbered:
            yield numbered[current + 1]


def _current(row: Element, numbered: dict[int, _Link], layout: Layout) -> int | None:
    """The number that is marked, that is no link, or that leads nowhere."""
    text = _text(row)
    is_data_row = row.tag == "tr" and len(numbered) < 2 and not _OF_PAGES.search(text)
    if is_data_row or len(text) > _LONGEST_PAGER + 10 * len(numbered):
        return None
    shown = {int(found[1]) for word in text.split() if (found := _NUMBER.fullmatch(word))}
    marked = [number for number, link in numbered.items() if _is_marked(link.element)]
    unlinked = [number for number in sorted(shown - numbered.keys()) if {number - 1, number + 1} & numbered.keys()]
    dead = [number for number, link in numbered.items() if not link.url]
    first = [] if _NUMBERED_URL.search(layout.url) else [1]
    return next(iter(marked or unlinked or dead or (first if 1 in numbered else [])), None)


def _is_marked(element: Element) -> bool:
    return any(
        each.get("aria-current") or CURRENT_CLASS.search(each.get("class", ""))
        for each in (element, with_wrappers(element))
    )


def _arrows(links: list[_Link]) -> Iterator[_Link]:
    """A bare arrow or icon also means "more" and "next slide", so it needs a page number in its address."""
    paged = [link for link in links if link.url and _NUMBERED_URL.search(link.url)]
    icons = [
        link for link in paged if not link.text and NEXT_CLASS.search(_names(link.element, with_wrappers(link.element)))
    ]
    for found in [icons, *([link for link in paged if link.text == arrow] for arrow in ARROWS)]:
        # One in every card leads to that card's page. Beside numbers, which gave no next page, it leads to an end.
        if len({link.url for link in found}) == 1 and not _is_at_end(found[0].element) and not _has_numbers(found[0]):
            yield found[0]
            return


def _has_numbers(link: _Link) -> bool:
    row = with_wrappers(link.element).getparent()
    return row is not None and sum(bool(_NUMBER.fullmatch(_text(each))) for each in islice(row, _MOST_TEXTS)) > 1


def _dropped_down(layout: Layout) -> Iterator[_Link]:
    for menu in layout.root.iter("select"):
        options = list(menu.iter("option"))
        chosen = next((index for index, option in enumerate(options) if "selected" in option.attrib), 0)
        for option in options[chosen + 1 : chosen + 2]:
            number, value = _NUMBER.fullmatch(_text(option).replace(" ", "")), option.get("value", "")
            if number and int(number[1]) == chosen + 2 and re.search(r"[./?]", value):
                yield _Link(option, number[0], _further(web_url(value, layout.base), layout))


def _names(*elements: Element) -> str:
    return " ".join(element.get(name, "") for element in elements for name in ("class", "id"))


def _is_in_pager(link: _Link) -> bool:
    """Carousels have dots and a "Next" too."""
    names = _names(link.element, *_around(link.element))
    return bool(_OF_PAGES.search(f"{link.text} {names}")) and not CAROUSEL_CLASS.search(names)


def _is_scripted(element: Element) -> bool:
    bound = any(str(name).startswith(("data-page", "@click", "ng-click")) for name in element.attrib)
    return bound or bool(_CALL.search(f"{element.get('href', '')} {element.get('onclick', '')}"))
