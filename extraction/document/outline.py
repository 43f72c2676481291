"""The one model of a page, which lists, profiles, discovery and the browser all read."""

import re
from dataclasses import dataclass
from functools import cached_property

from extraction import limits
from extraction.document.attachments import attachment_markup, is_attachment
from extraction.document.attachments.faults import Unreadable
from extraction.document.breadcrumbs import breadcrumbs
from extraction.document.breaks import BROKE_OFF, whole_part
from extraction.document.decode import Decoded, decode_page
from extraction.document.drawn_headings import write_out_headings
from extraction.document.elements import Element
from extraction.document.encoded_emails import decode_emails
from extraction.document.filler import without_filler
from extraction.document.garbled import is_garbled
from extraction.document.layout import Layout
from extraction.document.lines import Line, cut_text, lines_of
from extraction.document.menus import border_lines, navigation_lines
from extraction.document.pager import next_pages
from extraction.document.script_calls import resolve_calls
from extraction.document.script_data import add_script_data, name_photos
from extraction.document.side_by_side import turn_into_tables
from extraction.document.tables import Column, columns_of, tall_cells
from extraction.document.tree import cut_links, end_of_allowed, parse
from extraction.document.urls import encode_queries, web_url
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.records import Page
from extraction.text.email_notes import notes_in
from extraction.text.normalising import plain

_TITLE_PARTS = re.compile(r" - |[|｜_:：·•>»–—]|(?<![a-zA-Z])-|-(?![a-zA-Z])")
_LONGEST_TITLE = 150


@dataclass(eq=False)
class Outline(Layout):
    """Each part is worked out once, when it is first asked for. `gaps` says what of the page could not be read."""

    title: str
    gaps: list[Gap]
    rendered: bool = False
    is_attachment: bool = False

    @property
    def broke_off(self) -> bool:
        return any(gap.kind is GapKind.UNREACHABLE for gap in self.gaps)

    @cached_property
    def navigation(self) -> frozenset[int]:
        """The lines of lists that read Home, About, News and the like."""
        return navigation_lines(self)

    @cached_property
    def menus(self) -> frozenset[int]:
        """The navigation, and what the page itself calls its menu, header or footer."""
        return self.navigation | border_lines(self)

    @cached_property
    def content(self) -> list[Line]:
        """The lines outside the menus."""
        return [line for line in self.lines if line.number not in self.menus]

    @cached_property
    def columns(self) -> dict[int, Column]:
        return columns_of(self)

    @cached_property
    def tall_cells(self) -> dict[Element | None, list[Element]]:
        return tall_cells(self)

    @cached_property
    def title_parts(self) -> list[str]:
        return [part.strip() for part in _TITLE_PARTS.split(self.title[:_LONGEST_TITLE]) if part.strip()]

    @cached_property
    def breadcrumbs(self) -> list[str]:
        return breadcrumbs(self)

    @cached_property
    def next_pages(self) -> tuple[str, ...]:
        return next_pages(self)


def outline_of(page: Page) -> Outline:
    """Return the outline of a web page, or of an attached XLSX, DOCX or PDF file."""
    (markup, encoding), gaps = _markup_of(page)
    if (end := end_of_allowed(markup)) is not None:
        markup = markup[:end]
        gaps.append(_limit_gap(page, message("size.too_many_elements", n=limits.ELEMENTS)))
    root, is_too_deep = parse(markup)
    if is_too_deep:
        gaps.append(_limit_gap(page, message("size.too_deep", n=limits.NESTING)))
    if cut_links(root):
        gaps.append(_limit_gap(page, message("size.too_many_links", n=limits.LINKS)))
    decode_emails(root, markup)
    name_photos(root)
    write_out_headings(root)
    resolve_calls(root)
    turn_into_tables(root)
    if add_script_data(root):
        gaps.append(_limit_gap(page, message("size.too_much_data")))
    if encoding != "utf-8":
        encode_queries(root, encoding)
    base = next((web_url(tag.get("href", ""), page.url) for tag in root.iter("base") if tag.get("href")), None)
    title = plain(root.findtext(".//title") or "")
    lines = without_filler(lines_of(root, base or page.url))
    if cut_text(lines):
        gaps.append(_limit_gap(page, message("size.too_much_text", n=limits.CHARACTERS)))
    if notes := notes_in(line.text for line in lines):
        for line in lines:
            line.email_notes = notes
    return Outline(page.url, base or page.url, root, lines, title, gaps, page.rendered, is_attachment(page))


def _markup_of(page: Page) -> tuple[Decoded, list[Gap]]:
    if is_attachment(page):
        try:
            markup, unread = attachment_markup(page.body)
        except Unreadable as fault:
            markup, unread = "", fault.reason
        gaps = [Gap(kind=GapKind.ATTACHMENT, url=page.url, reason=unread)] if unread else []
        return Decoded(markup, "utf-8"), gaps
    if len(page.body) > limits.PAGE_BYTES:
        return Decoded("", "utf-8"), [_limit_gap(page, message("size.too_big", n=limits.PAGE_BYTES))]
    markup, encoding = decode_page(page)
    if (part := whole_part(markup, BROKE_OFF in page.headers)) is not None:
        return Decoded(part, encoding), [Gap(kind=GapKind.UNREACHABLE, url=page.url, reason=message("fetch.broke_off"))]
    if is_garbled(markup, page.body):
        reason = message("fetch.garbled", encoding=encoding)
        return Decoded(markup, encoding), [Gap(kind=GapKind.UNREADABLE, url=page.url, reason=reason)]
    return Decoded(markup, encoding), []


def _limit_gap(page: Page, reason: Message) -> Gap:
    return Gap(kind=GapKind.LIMIT, url=page.url, reason=reason)
