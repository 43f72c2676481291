"""The next page of a list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple
from urllib.parse import urlsplit

from extraction.page.outline import Element, Outline
from extraction.page.text import plain, squeeze
from extraction.page.urls import link_url, without_fragment
from extraction.page.vocabulary import word_set

_ARROWS = (">", "›", "＞", "→", "▶", "❯", "〉", ">>", "»", "》")  # the double ones may mean "last", so they come last
_NUMBER = re.compile(
    r"(?i)[\[(第]?(?:(?:current )?(?:page|p[aá]gina(?: actual)?|seite) )?(\d{1,4})[\])页]?(?: ?\(current\))?"
)
_POSITION = re.compile(r"(?<![\d/])(\d{1,4}) ?/ ?(\d{1,4})(?![\d/])")
_CURRENT = re.compile(r"(?i)active|curr|selected|this|\bon\b|\bcur\b|\bnow\b")
_DISABLED = re.compile(r"(?i)disabled")
_NEXT_CLASS = re.compile(r"(?i)(?<![a-z])next")
_LONGEST_WORDING = 40
_LEVELS = 3  # between a pager and its links


class _Link(NamedTuple):
    element: Element
    text: str
    url: str | None  # None where it leads nowhere, or back to this page


def next_pages(outline: Outline) -> tuple[str, ...]:
    """Each pager's next page. One is enough to reach the rest."""
    links = _links(outline)
    worded = [link.url for link in links if _says_next(link) and not _is_at_end(link.element)]
    urls = [url for url in worded if url] or [link.url for link in _following(links, outline) if link.url]
    return tuple(dict.fromkeys(urls or islice(_by_arrow(links), 1)))


def pages_by_button(outline: Outline) -> bool:
    """Whether a pager has a next page that only a script can turn to. Carousels have dots and arrows, but no such words."""
    links = _links(outline)
    live = [link for link in links if _says_next(link) and link.text and not link.url and not _is_at_end(link.element)]
    numbered = any(_is_scripted(link.element) or _is_among_words(link) for link in _following(links, outline))
    return (
        numbered
        and any(map(_is_pager_button, live))
        or any(_is_scripted(link.element) and _is_pager_button(link) for link in live)
    )


def _links(outline: Outline) -> list[_Link]:
    here, host = without_fragment(outline.url), urlsplit(outline.base).hostname
    links = []
    for element in outline.root.xpath("//a | //button | //link[@rel='next'] | //*[@onclick]"):  # type: ignore[union-attr]
        assert isinstance(element, Element)
        text = _text(element)
        if len(text) <= _LONGEST_WORDING and (not text or not text.isalpha() or _is_next_word(text)):
            url = link_url(element, outline.base)
            leads_on = url and without_fragment(url) not in (here, outline.base) and urlsplit(url).hostname == host
            links.append(_Link(element, text, without_fragment(url) if url and leads_on else None))
    return links


def _text(element: Element) -> str:
    return plain("".join(map(str, islice(element.itertext(), 8)))[: 10 * _LONGEST_WORDING] or element.get("value", ""))


def _is_next_word(text: str) -> bool:
    return squeeze(text) in word_set("next-words")


def _says_next(link: _Link) -> bool:
    if _is_next_word(link.text):
        return True
    if any(map(str.isalnum, link.text)) and "next" not in link.text.lower():
        return False
    hints = (each.get(name, "") for each in islice(link.element.iter(), 4) for name in ("title", "aria-label", "alt"))
    # A <link rel="next"> is also how a blog names its next article, which has a title.
    declared = link.element.get("rel") == "next" and (
        link.element.tag != "link"
        or bool(re.search(r"\d", link.element.get("href", "")[-12:]))
        and not link.element.get("title")
    )
    return declared or any(map(_is_next_word, hints))


def _around(element: Element) -> list[Element]:
    return list(islice(element.iterancestors(), _LEVELS))


def _is_at_end(element: Element) -> bool:
    """The link is switched off, or its pager says "3/3"."""
    if any(
        _DISABLED.search(each.get("class", "")) or each.get("disabled") is not None
        for each in [element, *_around(element)[:1]]
    ):
        return True
    texts = ("".join(map(str, islice(each.itertext(), 60))) for each in _around(element))
    position = next((found for text in texts if len(plain(text)) < 150 and (found := _POSITION.search(text))), None)
    return bool(position and position[1] == position[2])


def _following(links: list[_Link], outline: Outline) -> Iterator[_Link]:
    """In each row of page numbers, the one after the current page."""
    rows: dict[Element | None, dict[int, _Link]] = defaultdict(dict)
    for link in links:
        if number := _NUMBER.fullmatch(link.text):
            rows[_item(link.element).getparent()].setdefault(int(number[1]), link)
    for row, numbered in rows.items():
        current = None if row is None else _current(row, numbered, outline)
        if current is not None and current + 1 in numbered:
            yield numbered[current + 1]


def _item(element: Element) -> Element:
    """The link with the wrappers that hold nothing else."""
    for parent in _around(element):
        if len(parent) > 1 or (parent.text or "").strip(" \n\t\r[") or (element.tail or "").strip(" \n\t\r]"):
            break
        element = parent
    return element


def _current(row: Element, numbered: dict[int, _Link], outline: Outline) -> int | None:
    """The number that is marked, that is no link, or that links to this page. Years and room numbers make no row."""
    texts = [plain(str(text)) for text in islice(row.itertext(), 200)]
    shown = {int(found[1]) for text in texts for word in text.split()[-2:] if (found := _NUMBER.fullmatch(word))}
    if len(shown) < 2 or min(shown) > 500 or not any(low + 1 == high for low, high in pairwise(sorted(shown))):
        return None
    marked = [number for number, link in numbered.items() if _is_marked(link.element)]
    unlinked = [
        number for number in sorted(shown - numbered.keys()) if number + 1 in numbered or number - 1 in numbered
    ]
    dead = [number for number, link in numbered.items() if not link.url]
    return next(
        iter(marked or unlinked or dead),
        min(numbered) if min(numbered) == 1 and not re.search(r"\d\D{0,6}$", outline.url) else None,
    )


def _is_marked(element: Element) -> bool:
    return any(each.get("aria-current") or _CURRENT.search(each.get("class", "")) for each in (element, _item(element)))


def _by_arrow(links: list[_Link]) -> Iterator[str]:
    """A bare arrow or icon also means "more" and "next slide", so it needs a page number in its address."""
    paged = [
        link
        for link in links
        if link.url and re.search(r"\d\D{0,6}$|(?i:page|\bp)\w{0,6}[=/]\d", link.url) and not _is_at_end(link.element)
    ]
    icons = [
        link
        for link in paged
        if not link.text and _NEXT_CLASS.search(f"{link.element.get('class')} {_item(link.element).get('class')}")
    ]
    for found in [icons, *([link for link in paged if link.text == arrow] for arrow in _ARROWS)]:
        # One in every card is a link to that card's page.
        if len({link.url for link in found}) == 1 and not _has_last_number(found[0]):
            yield found[0].url or ""


def _has_last_number(link: _Link) -> bool:
    """Beside page numbers, which gave no next page, an arrow leads to the last or the first."""
    row = _item(link.element).getparent()
    return row is not None and sum(bool(_NUMBER.fullmatch(_text(each))) for each in islice(row, 50)) > 1


def _is_scripted(element: Element) -> bool:
    script = f"{element.get('href', '')} {element.get('onclick', '')}"
    return bool(re.search(r"\b(?!void|alert)\w{1,60}\(", script)) or any(
        name.startswith(("data-page", "@click", "ng-click")) for name in map(str, element.attrib)
    )


def _is_among_words(link: _Link) -> bool:
    return not link.url


def _is_pager_button(link: _Link) -> bool:
    """ "Next" also turns a carousel, unless numbers stand by it. "Next page" doesn't."""
    row = _item(link.element).getparent()
    in_pager = row is not None and re.search(
        r"(?i)pag", " ".join(each.get("class", "") + each.get("id", "") for each in [row, *_around(row)])
    )
    return bool(re.search("(?i)[页頁]|page|ページ", link.text) or in_pager)
