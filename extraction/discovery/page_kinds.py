"""What a page says that it is: a list of people, a department's home page, or something else."""

from itertools import islice

from extraction.discovery.leads import Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, link_kind, names_everyone
from extraction.discovery.scope import is_people_folder
from extraction.document.elements import text_of
from extraction.document.outline import Outline
from extraction.document.url_keys import page_key, place_of
from extraction.document.urls import web_url
from extraction.text.normalising import squeeze
from extraction.text.wordlists import folded

_FIRST_LINKS = 40  # the one to the home page is among them


def own_names(outline: Outline) -> list[str]:
    """Return what the page calls itself: the end of its breadcrumbs, the parts of its title, and its top heading."""
    heading = [line.text for line in outline.lines if line.element.tag == "h1"][:1]
    return [*outline.breadcrumbs[-1:], *outline.title_parts, *heading]


def titled_list(outline: Outline) -> str:
    """Return the name of the page that says whom it lists, if any does."""
    return next((name for name in own_names(outline) if link_kind(name) in PEOPLE_KINDS), "")


def own_promise(outline: Outline) -> Promise | None:
    """Return what a page that the user gave promises by its own name."""
    return {LinkKind.LIST: Promise.LIST, LinkKind.SECTION: Promise.SECTION}.get(link_kind(titled_list(outline)))


def is_whole_list(outline: Outline) -> bool:
    return link_kind(listed := titled_list(outline)) is LinkKind.SECTION or names_everyone(listed)


def is_in_people_section(outline: Outline) -> bool:
    return bool(titled_list(outline)) or any(link_kind(crumb) in PEOPLE_KINDS for crumb in outline.breadcrumbs)


def is_home(outline: Outline) -> bool:
    """Return whether it is at its host's root or is where its own "Home" leads, and says nothing of being a list."""
    place = place_of(outline.url)
    if outline.is_attachment or is_in_people_section(outline) or any(map(is_people_folder, place.folders)):
        return False
    links = islice(outline.root.iterfind(".//a[@href]"), _FIRST_LINKS)
    hrefs = (link.get("href", "") for link in links if squeeze(text_of(link, 3)) in folded("list-links", "home"))
    urls = (web_url(href, outline.base) for href in hrefs if href[:1] not in ("", "#", "?"))
    is_root = outline.url.startswith("http") and not place.folders and not place.query
    return is_root or (not outline.next_pages and any(url and page_key(url) == page_key(outline.url) for url in urls))
