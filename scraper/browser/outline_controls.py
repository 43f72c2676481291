"""The tabs, pager buttons and filters that the list reader finds in a rendered page's outline."""

from typing import NamedTuple

from extraction.document.elements import Element, text_of
from extraction.document.outline import outline_of
from extraction.document.pager import page_buttons
from extraction.lists.filters import hiding_filters, named_menus
from extraction.pipeline import find_entries
from extraction.records import Page
from scraper.browser.captures import KEY, parsed


class Choice(NamedTuple):
    """One option of a drop-down filter."""

    menu: str
    label: str


class OutlineControls(NamedTuple):
    """`tabs` and `onward` are elements' keys. `filters` has each filter's choices."""

    tabs: list[str]
    onward: list[str]
    filters: dict[str, list[Choice]]


def outline_controls(url: str, html: str) -> OutlineControls:
    ruled = find_entries(outline_of(Page(url=url, body=html.encode(errors="replace"), rendered=True)))
    return OutlineControls(
        tabs=[_key(tab.element) for strip in ruled.tab_strips for tab in strip],
        onward=list(map(_key, page_buttons(ruled.outline))),
        filters={
            each.name: [Choice(each.name, text_of(option)) for option in each.options] for each in hiding_filters(ruled)
        },
    )


def option_key(html: str, choice: Choice) -> str | None:
    """Return the key of the choice's option. Search for it again, since a choice may load another document."""
    for name, menu in named_menus(parsed(html)):
        if name == choice.menu:
            return next((_key(option) for option in menu.iter("option") if text_of(option) == choice.label), None)
    return None


def _key(element: Element) -> str:
    return element.get(KEY, "")
