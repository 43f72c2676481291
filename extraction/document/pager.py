"""The next page of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from extraction.document.elements import Element, and_ancestors, class_and_id, text_of, with_wrappers
from extraction.document.layout import Layout
from extraction.document.urls import link_url, web_url, without_fragment
from extraction.text.normalising import squeeze
from extraction.text.wordlists import folded, words

ARROWS = (">", "›", "＞", "→", "▶", "❯", "〉", ">>", "»", "》")  # the double ones may mean "last", so they come last
_NUMBER = re.compile(
    r"(?i)[\[(第]?(?:(?:current )?(?:page|p[aá]gina(?: actual)?|seite) ?)?(\d{1,3})[\])页]?(?: ?\(current\))?"
)
_POSITION = re.compile(r"(?<![\d/])(\d{1,4}) ?/ ?(\d{1,4})(?![\d/])")
_NUMBERED_URL = re.compile(r"\d\D{0,6}$|(?i:page|\bp)\w{0,6}[=/]\d")
CURRENT_CLASS = re.compile(r"(?i)active|curr|selected|this|\bon\b|\bcur\b|\bnow\b")
NEXT_CLASS = re.compile(r"(?i:(?<![a-z])next|xiayiye|(?:page|btn)next)|Next")
_OF_PAGES = re.compile(r"(?i)[页頁]|ページ|페이지|pag(?:e|in)")
CAROUSEL_CLASS = re.compile(r"(?i)carousel|slid|slick|swiper|banner|calendar|datepicker")
_CALL = re.compile(r"\b(?!void|alert)\w{1,60}\(")
_SENDS_FORM = re.compile(r"(?i)postback|submit\(|jsfcljs")  # ASP.NET's, anyone's, and JSF's
_ELLIPSES = ("...", "…", "···")
_LONGEST_WORDING = 40
_LONGEST_PAGER = 150  # characters
_LEVELS = 3  # between a pager and its links
_MOST_TEXTS = 200  # read of one pager
_LINK_TEXTS = 8  # read of one link


class _Link(NamedTuple):
    element: Element
    text: str
    url: str | None  # None where it leads nowhere, back to this page or to another host


def next_pages(layout: Layout) -> tuple[str, ...]:
    """Return the URL of each pager's next page. One is enough to reach the rest."""
    links = list(_links(layout))
    for found in (_worded(links), _numbered(links, layout), _arrows(links), _in_drop_downs(layout)):
        if urls := tuple(dict.fromkeys(link.url for link in found if link.url)):
            return urls
    return ()


def pages_by_button(layout: Layout, under_list: range = range(0)) -> bool:
    """Return whether a pager has a next page that only a script or a form can turn to.

    A dead one has no script and no numbers. `under_list` are the lines where any scripted "Next" is a pager's.
    """
    links = _outside_carousels(layout)
    worded = [link for link in _worded(links) if _is_in_pager(link)]
    numbered = list(_numbered(links, layout))
    for link in _buttons(links, layout):
        is_placed = _is_in_pager(link) or (link.text not in ("", *ARROWS) and _line_of(link, layout) in under_list)
        if (is_placed or _sends_form(link.element)) and _is_scripted(link.element):
            return True
    return bool(numbered and (worded or any(map(_is_in_pager, numbered))))


def page_buttons(layout: Layout) -> list[Element]:
    """Return the elements that may turn to the next page and have no URL, for a browser to press."""
    return [link.element for link in _buttons(_outside_carousels(layout), layout)]


def _buttons(links: list[_Link], layout: Layout) -> Iterator[_Link]:
    signs = [link for link in links if _is_next_icon(link) or link.text == ARROWS[0]]
    found = [*_worded(links), *_numbered(links, layout), *_in_drop_downs(layout)]
    for link in [*found, *(link for link in signs if not _is_at_end(link.element))]:
        if not link.url and (_is_scripted(link.element) or not link_url(link.element, layout.base)):
            yield link


def _links(layout: Layout) -> Iterator[_Link]:
    for element in layout.root.iter():
        is_button = element.tag == "input" and element.get("type", "").lower() in ("submit", "image", "button")
        if is_button or element.tag in ("a", "button") or element.get("onclick") or element.get("rel") == "next":
            text = _text(element, _LINK_TEXTS) or element.get("value", "")
            if len(text) <= _LONGEST_WORDING and (not text.isalpha() or is_next_word(text)):
                yield _Link(element, text, _other_page(link_url(element, layout.base), layout))


def _other_page(url: str | None, layout: Layout) -> str | None:
    page = without_fragment(url or layout.url)
    return None if layout.is_here(page) or _host(page) != _host(layout.base) else page


def _host(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _text(element: Element, most: int = _MOST_TEXTS) -> str:
    return text_of(element, most, " ")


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
    """Return whether the link is switched off, or its pager says "3/3"."""
    if any(
        "disabled" in each.get("class", "").lower() or "disabled" in each.attrib
        for each in (element, with_wrappers(element))
    ):
        return True
    texts = (text for each in and_ancestors(element, _LEVELS)[1:] if len(text := _text(each)) < _LONGEST_PAGER)
    position = next(filter(None, map(_POSITION.search, texts)), None)
    return bool(position and position[1] == position[2])


def _numbered(links: list[_Link], layout: Layout) -> Iterator[_Link]:
    """Find the number after the current page in each row of page numbers."""
    rows: dict[Element | None, dict[int, _Link]] = defaultdict(dict)
    for link in links:
        if number := _NUMBER.fullmatch(link.text):
            rows[with_wrappers(link.element).getparent()].setdefault(int(number[1]), link)
    for row, numbered in rows.items():
        current = None if row is None else _current_number(row, numbered, layout)
        if current is not None and current + 1 in numbered:
            yield numbered[current + 1]
        elif current is not None and current >= max(numbered):
            yield from _ellipsis_after(numbered[max(numbered)], links)


def _ellipsis_after(last: _Link, links: list[_Link]) -> Iterator[_Link]:
    """Yield the dots that lead to the next block of numbers, as in `4 5 6 …`."""
    row, place = with_wrappers(last.element).getparent(), links.index(last)
    following = links[place + 1 : place + 2]
    return (link for link in following if link.text in _ELLIPSES and with_wrappers(link.element).getparent() is row)


def _current_number(row: Element, numbered: dict[int, _Link], layout: Layout) -> int | None:
    """Return the number that is marked, that is no link, or that leads nowhere."""
    text = _text(row)
    scripts = " ".join(_script_of(link.element) for link in numbered.values())
    is_data_row = row.tag == "tr" and len(numbered) < 2 and not _OF_PAGES.search(f"{text} {scripts}")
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
    """Yield the arrow or icon whose URL has a page number. Without one, it may mean "more" or "next slide"."""
    paged = [link for link in links if link.url and _NUMBERED_URL.search(link.url)]
    icons = list(filter(_is_next_icon, paged))
    for found in [icons, *([link for link in paged if link.text == arrow] for arrow in ARROWS)]:
        # One in every card leads to that card's page. Beside numbers, which gave no next page, it leads to an end.
        if len({link.url for link in found}) == 1 and not _is_at_end(found[0].element) and not _has_numbers(found[0]):
            yield found[0]
            return


def _is_next_icon(link: _Link) -> bool:
    """Return whether it has no text, and its class, its name or its picture's file says "next"."""
    if link.text:
        return False
    parts = [*islice(link.element.iter(), 3), with_wrappers(link.element)]
    files = " ".join(f"{each.get('src', '')[-80:].rpartition('/')[2]} {each.get('name', '')}" for each in parts)
    return bool(NEXT_CLASS.search(f"{class_and_id(*parts)} {files}"))


def _has_numbers(link: _Link) -> bool:
    row = with_wrappers(link.element).getparent()
    return row is not None and sum(bool(_NUMBER.fullmatch(_text(each))) for each in islice(row, _MOST_TEXTS)) > 1


def _in_drop_downs(layout: Layout) -> Iterator[_Link]:
    for menu in layout.root.iter("select"):
        options = list(menu.iter("option"))
        chosen = next((index for index, option in enumerate(options) if "selected" in option.attrib), 0)
        for option in options[chosen + 1 : chosen + 2]:
            number, value = _NUMBER.fullmatch(_text(option).replace(" ", "")), option.get("value", "")
            if number and int(number[1]) == chosen + 2:
                url = web_url(value, layout.base) if re.search(r"[./?]", value) else None
                yield _Link(option, number[0], _other_page(url, layout))


def _line_of(link: _Link, layout: Layout) -> int:
    """Return its line. An `<input>` has none, and takes the last of the nearest element around it that has any."""
    spans = (span for each in and_ancestors(link.element, _LEVELS) if (span := layout.span(each)))
    return next((span[-1] for span in spans), -1)


def _outside_carousels(layout: Layout) -> list[_Link]:
    return [link for link in _links(layout) if not _is_in_carousel(link)]


def _is_in_carousel(link: _Link) -> bool:
    """Return whether it works a carousel, which has dots and a "Next" as a pager does."""
    return bool(CAROUSEL_CLASS.search(class_and_id(*and_ancestors(link.element, _LEVELS))))


def _is_in_pager(link: _Link) -> bool:
    element = link.element
    around = [each for each in and_ancestors(element, _LEVELS) if len(_text(each)) <= _LONGEST_PAGER]
    labels = " ".join(each.get(name, "") for each in around for name in ("name", "aria-label", "alt", "title"))
    return bool(_OF_PAGES.search(f"{link.text} {class_and_id(*around)} {labels} {_script_of(element)}"))


def _script_of(element: Element) -> str:
    menu = next(element.iterancestors("select"), element)
    href = element.get("href", "")
    scripts = [href if href.lower().startswith("javascript") else "", element.get("onclick"), menu.get("onchange")]
    return " ".join(filter(None, scripts))


def _sends_form(element: Element) -> bool:
    kind = element.get("type", "submit" if element.tag == "button" else "").lower()
    submits = kind in ("submit", "image") and next(element.iterancestors("form"), None) is not None
    return submits or bool(_SENDS_FORM.search(_script_of(element)))


def _is_scripted(element: Element) -> bool:
    """Return whether a click runs a script. A button has no other use, whereas a link may be dead."""
    bound = any(str(name).startswith(("data-page", "@click", "ng-click")) for name in element.attrib)
    return bound or element.tag in ("button", "input") or bool(_CALL.search(_script_of(element)))
