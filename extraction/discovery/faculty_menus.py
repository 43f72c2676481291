"""The links that lead to lists because of where they stand: in the faculty menu, or on a page that only leads on."""

from collections.abc import Iterator
from typing import NamedTuple

from extraction.discovery.leads import Promise
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, is_site_entry, link_kind, names_everyone, says_only
from extraction.discovery.links import Link, Links, Menu, first_text, is_flat
from extraction.discovery.scope import is_article, is_people_folder
from extraction.document.elements import Element
from extraction.document.outline import Outline
from extraction.document.url_keys import Place
from extraction.messages import Message, message
from extraction.text.name_shapes import Shape
from extraction.text.names import leading_shape
from extraction.text.normalising import has_cjk, plain

_LONGEST_MENU = 30  # links; in a larger group, a label that we don't know is likelier a person or a headline
_FEWEST_INITIALS = 4  # fewer single letters are text sizes or icons
_LONGEST_ENTRY = 16  # Chinese characters; a longer label is a headline
_MOST_WORDS = 7
_OF_PEOPLE = (*PEOPLE_KINDS, LinkKind.OTHERS)
_OF_PARTS = (*PEOPLE_KINDS, LinkKind.UNIT, LinkKind.MIXED)
_WITHOUT_SUBJECT = (LinkKind.INITIAL, LinkKind.ALL, LinkKind.MORE, LinkKind.SITE_MAP)


class Judged(NamedTuple):
    """`verdict` is what following the link promises, or why it is left."""

    link: Link
    verdict: Promise | Message


def in_faculty_menus(outline: Outline, links: Links, here: Place, lists_people: bool) -> Iterator[Judged]:
    """Return the entries under a label such as 师资队伍, among ranks, or beside the link to this list."""
    for box, entries in _people_boxes(outline, links).items():
        if not links.has_people(box) or _drops_down(box):
            yield from _entries(entries, links, Promise.SIBLING)
        yield from _more(entries, links, box)
    for menu in (menu for menu in links.menus if not is_site_menu(menu)):
        is_headed = link_kind(menu.head) in PEOPLE_KINDS and not links.has_people(menu.container)
        own = next((link for link in menu.entries if link.place == here), None) if lists_people else None
        if (is_headed and not _is_beside_people(menu, links)) or _has_ranks(menu):
            is_sure = is_headed or 2 * _count(menu, _OF_PEOPLE) >= len(menu.entries)
            yield from _entries(menu.entries, links, Promise.SIBLING if is_sure else Promise.GUESS)
        elif own and own.kind is not LinkKind.SECTION and len(menu.entries) <= _LONGEST_MENU:
            yield from _entries(menu.entries, links, Promise.GUESS)
    if lists_people:
        yield from _initials(links, here)
    if lists_people and here.folders and is_people_folder(here.folders[-1]):
        below = [link for link in links.all if here.holds(link.place) and link.kind is LinkKind.UNIT]
        yield from _entries(below, links, Promise.GUESS)


def in_content(links: Links, is_about_people: bool) -> Iterator[Judged]:
    """Return the links of a page that shows no people itself, but its institutes or groups."""
    for menu in links.menus:
        is_aside = is_site_menu(menu) or link_kind(menu.head) is LinkKind.OTHER_MATTER
        entries = [] if is_aside else [link for link in menu.entries if not links.is_in_border(link)]
        parts = [link for link in entries if link.kind in _OF_PARTS]
        if len(entries) > 1 and (is_about_people or 2 * len(parts) >= len(entries)):
            yield from _entries(entries, links, Promise.SIBLING if parts and is_about_people else Promise.GUESS)
        else:
            yield from _entries(parts, links, Promise.GUESS)


def is_site_menu(menu: Menu) -> bool:
    """Return whether it is the main menu or the breadcrumbs, where all the rest of the site is beside "Faculty"."""
    usual = [link for link in menu.entries if is_site_entry(link.text) and link.kind not in _OF_PARTS]
    leads_home = any(says_only(link.text, "home") for link in menu.entries if link.text.isalpha())
    return leads_home or len(usual) >= max(2, _count(menu, (*_OF_PARTS, LinkKind.OTHERS)))


def _count(menu: Menu, kinds: tuple[LinkKind, ...]) -> int:
    return len({link.text for link in menu.entries if link.kind in kinds})


def _has_ranks(menu: Menu) -> bool:
    lists = _count(menu, (LinkKind.LIST,))
    return lists > 1 or (lists == 1 and 2 * _count(menu, _OF_PEOPLE) > len(menu.entries))


def _is_beside_people(menu: Menu, links: Links) -> bool:
    """Return whether it is part of someone's card, as a laboratory's link under their rank is."""
    around = menu.container.getparent()
    return menu.parent is None and around is not None and links.has_people(around) and len(menu.entries) <= 2


def _drops_down(box: Element) -> bool:
    return box.tag == "li" and box.find(".//ul") is not None


def _people_boxes(outline: Outline, links: Links) -> dict[Element, list[Link]]:
    """The sub-menus, side bars and sections that open with a label such as 师资队伍, with all their links."""
    boxes = {}
    for piece in (piece for line in outline.lines for piece in line.pieces):
        text = plain(piece.text)
        group = links.group_of(piece.element) if link_kind(text) in PEOPLE_KINDS else None
        if group is None or first_text(group[0]) != text:
            continue
        box, entries = group
        is_whole_page = box.tag in ("body", "html")
        if not is_whole_page and not (piece.anchor is not None and is_flat(box)):
            boxes[box] = [link for link in entries if not is_site_menu(links.menu_of[link])]
    return boxes


def _more(entries: list[Link], links: Links, box: Element) -> Iterator[Judged]:
    """Yield the one link to the rest of a box that shows the first few. One on every card leads to that person."""
    more = [link for link in entries if link.kind in (LinkKind.MORE, LinkKind.ALL)]
    if len({link.url for link in more}) == 1 and not is_article(more[0].url):
        yield Judged(more[0], Promise.GUESS if links.has_people(box) else Promise.SIBLING)


def _initials(links: Links, here: Place) -> Iterator[Judged]:
    """Each letter of an index; or only "All", where the index has it."""
    groups = (links.group_of(link.element) for link in links.all if link.kind is LinkKind.INITIAL)
    for beside in dict(filter(None, groups)).values():
        letters = [link for link in beside if link.kind is LinkKind.INITIAL and link.place != here]
        if len(letters) >= _FEWEST_INITIALS:
            whole = [link for link in beside if link.kind is LinkKind.ALL]
            yield from (Judged(link, Promise.SIBLING) for link in whole)
            yield from (Judged(link, message("left.in_all") if whole else Promise.INITIAL) for link in letters)


def _entries(entries: list[Link], links: Links, unfamiliar: Promise) -> Iterator[Judged]:
    """Judge the entries of a menu of lists. `unfamiliar` is what one promises whose words say nothing."""
    are_names = {menu: _is_of_names(menu) for menu in {links.menu_of[link] for link in entries}}
    for link in entries:
        if link.kind in _WITHOUT_SUBJECT or link.kind in PEOPLE_KINDS:  # the latter's words are enough
            continue
        menu = links.menu_of[link]
        reason = _objection(link, menu, are_names[menu])
        is_part = link.kind is LinkKind.UNIT or names_everyone(link.text)
        is_doubtful = link.kind is LinkKind.DOUBTFUL or not link.text
        yield Judged(link, reason or (Promise.SIBLING if is_part else Promise.GUESS if is_doubtful else unfamiliar))


def _objection(link: Link, menu: Menu, among_names: bool) -> Message | None:
    above = menu.parent.kind if menu.parent else None
    if LinkKind.OTHERS in (link.kind, above):
        return message("left.others")
    if LinkKind.OTHER_MATTER in (link.kind, above):
        return message("left.other_matter")
    if link.kind is LinkKind.UNIT or names_everyone(link.text):
        return None
    if among_names or (link.kind is LinkKind.MIXED and _is_name(link)):
        return message("left.person")
    is_long = len(link.text) > _LONGEST_ENTRY if has_cjk(link.text) else len(link.text.split()) > _MOST_WORDS
    # Some sites make an article of each list, so an article's URL counts against a link only outside a menu of ranks.
    if is_long or len(menu.entries) > _LONGEST_MENU or (is_article(link.url) and not _count(menu, PEOPLE_KINDS)):
        return message("left.article")
    return None


def _is_of_names(menu: Menu) -> bool:
    unfamiliar = [link for link in menu.entries if link.kind in (LinkKind.UNKNOWN, LinkKind.MIXED)]
    are_names = 2 * sum(map(_is_name, unfamiliar[:_LONGEST_MENU])) > len(unfamiliar[:_LONGEST_MENU])
    return (are_names or menu.is_beside_profiles) and not _has_ranks(menu)


def _is_name(link: Link) -> bool:
    return leading_shape(link.text) is Shape.STRONG
