"""The link from a person's record to their own page."""

import re
from collections.abc import Iterator
from itertools import islice

from extraction.document.disguises import CLOUDFLARE_PATH
from extraction.document.elements import Element, and_ancestors
from extraction.document.layout import Layout
from extraction.document.urls import PICTURE_ENDING, link_url
from extraction.lists.mentions import Mention
from extraction.text.email_spellings import plain_email
from extraction.text.names import find_name

_TO_PROFILE = re.compile(
    r"(?i)主页|主頁|简介|簡介|简历|详[细情]|詳細|更多|查看|介绍|个人|홈페이지|상세"
    r"|profil|perfil|home ?page|web ?(?:site|page)|\bweb\b|\bbio"
    r"|\bmore\b|details|^view$|personal|\bcv\b|\bwww\b|^https?:"
)
_NOT_A_PAGE = re.compile(rf"(?i)(?:{PICTURE_ENDING}|\.vcf)$|{CLOUDFLARE_PATH}")
_MOST_ELEMENTS = 300  # searched in one record
_MOST_WRAPPERS = 12
_MOST_IN_LINK = 12  # elements or texts read of one link
_MOST_SIBLINGS = 12  # looked at before a picture
_LONGEST_WORDING = 80


def profile_link(mention: Mention, record: range, layout: Layout) -> str | None:
    """Return the link on the name, or else the one around it, on the photo, or on words such as "Profile"."""
    urls = (_page_url(element, layout) for element in _clickables(mention, record, layout))
    return next(filter(None, urls), None)


def _clickables(mention: Mention, record: range, layout: Layout) -> Iterator[Element]:
    if mention.anchor is not None:
        yield mention.anchor
    start = (mention.pieces or mention.line.pieces)[0].element
    if mention.pieces:
        if start is not mention.line.element:
            yield start
        return
    around = [each for each in and_ancestors(start, _MOST_WRAPPERS) if _is_in_record(each, record, layout)]
    yield from (element for element in around if element.tag != "a" or layout.span(element) == record)
    inside = list(islice(around[-1].iter(), _MOST_ELEMENTS)) if around else []
    inside += [piece.anchor for number in record for piece in layout.lines[number].pieces if piece.anchor is not None]
    links = [element for element in inside if element.tag == "a" or element.get("onclick")]
    yield from (link for link in links if find_name(mention.name, _wording(link)))
    yield from (link for link in links if _is_photo(link, mention, layout))
    yield from (
        link for link in links if len(wording := _wording(link)) < _LONGEST_WORDING and _TO_PROFILE.search(wording)
    )
    if around:
        yield from _photos_above(around[-1], layout)


def _photos_above(cell: Element, layout: Layout) -> Iterator[Element]:
    """Yield the links in the cell above, since old tables have a row of photos over a row of names."""
    row = cell.getparent()
    above = row.getprevious() if row is not None and row.tag == "tr" else None
    if above is not None and not layout.span(above):
        for photo_cell in islice(above, layout.place(cell), layout.place(cell) + 1):
            yield from photo_cell.iter("a")


def _is_in_record(element: Element, record: range, layout: Layout) -> bool:
    """Return whether it holds only the record. A row may also begin with a heading that spans several."""
    span = layout.span(element)
    has_heading = element.tag == "tr" and len(element) > 0 and element[0].get("rowspan") is not None
    return (record.start <= span.start or has_heading) and span.stop <= record.stop


def _wording(link: Element) -> str:
    hints = (
        element.get(name, "")
        for element in islice(link.iter(), _MOST_IN_LINK)
        for name in ("title", "alt", "aria-label")
    )
    return " ".join([*map(str, islice(link.itertext(), _MOST_IN_LINK)), *hints]).strip()


def _is_photo(link: Element, mention: Mention, layout: Layout) -> bool:
    """Return whether it is a picture that comes before the name. Those after it are icons."""
    if next(link.iter("img"), None) is None and "url(" not in link.get("style", ""):
        return False
    earlier = (
        each
        for element in and_ancestors(link, _MOST_WRAPPERS)
        for each in islice(element.itersiblings(preceding=True), _MOST_SIBLINGS)
    )
    block = mention.line.element
    opens_with_name = mention.line.pieces[0].element is block and (block.text or "").strip()
    if opens_with_name and block in and_ancestors(link, _MOST_WRAPPERS):
        return False
    return not any(mention.line.number in layout.span(each) for each in earlier)


def _page_url(element: Element, layout: Layout) -> str | None:
    url = link_url(element, layout.base)
    if not url or _NOT_A_PAGE.search(url) or plain_email(element.get("href", "")):
        return None
    return None if layout.is_here(url) and "#/" not in url else url
