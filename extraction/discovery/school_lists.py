"""Reading one page of a university's site: the schools that it lists, and its links toward such a list."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from extraction.discovery.link_kinds import LinkKind
from extraction.discovery.links import Link, Links, Menu, first_text
from extraction.discovery.school_names import (
    MARKS,
    UnitKind,
    bare_name,
    is_label,
    is_office,
    may_be_name,
    may_hold_departments,
    names_list,
    names_part,
    says_more,
    says_visit,
    unit_kind,
)
from extraction.discovery.scope import is_no_list, is_people_folder, is_shared_host, same_site
from extraction.document.elements import text_of
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, page_key, place_of
from extraction.text.normalising import has_cjk, squeeze
from extraction.text.wordlists import words

FEWEST_SCHOOLS = 2  # one link to a school is a mention, and no list
_FEWEST_IN_MENU = 3  # in the site's navigation, or without a word such as "School"
_CARD_DEPTH = 3  # levels from a "Website" link up to the row or card that has the name
_TEACHING = (UnitKind.SCHOOL, UnitKind.DEPARTMENT)


class School(NamedTuple):
    """`college` is the unit that holds it. One that is `on_request`, such as a centre, is crawled only by name."""

    name: str
    url: str
    college: str | None = None
    on_request: bool = False


class CampusPage:
    def __init__(self, outline: Outline, label: str = "") -> None:
        """`label` is the text of the link that led here."""
        self.url, self._links = outline.url, Links(outline, [])
        headings = (text_of(heading, _CARD_DEPTH) for heading in outline.root.iter("h1"))
        self.is_list = _continues_list(label) or any(map(names_list, [label, *outline.title_parts[:1], *headings]))
        self.unlinked = _unlinked_schools(outline) if self.is_list else []
        self._names = {link: _name_of(link) for link in self._links.all if self._leads_on(link)}

    def units(self) -> list[School]:
        """Return the units that the page lists, in its order."""
        found = {link: school for menu in self._links.menus for link, school in self._units_in(menu)}
        if not any(same_site(link.url, self.url) for link in found):  # these are other universities
            return []
        return [found[link] for link in self._links.all if link in found]

    def links_to_lists(self) -> list[Link]:
        return [*(link for link in self._own_links() if names_list(link.text)), *self.links_to_rest()]

    def links_to_rest(self) -> list[Link]:
        """Return the links to this list's later pages and other parts."""
        own = self._own_links() if self.is_list else ()
        return [link for link in own if _continues_list(link.text)]

    def links_labelled(self, kind: str) -> list[Link]:
        return [link for link in self._own_links() if is_label(link.text, kind)]

    def has_faculty_link(self) -> bool:
        here = place_of(self.url)
        return any(link.kind is LinkKind.LIST and here.holds(link.place) for link in self._links.all)

    def own_site_of(self, name: str) -> str | None:
        """Return the school's own site, if this is only the university's page about it."""
        away = (link for link in self._own_links() if link.place.host != place_of(self.url).host)
        shown = (link for link in away if not (self._links.is_in_border(link) or is_shared_host(link.url)))
        urls = {link.place: link.url for link in shown if says_visit(link.text) or squeeze(link.text) == squeeze(name)}
        return urls.popitem()[1] if len(urls) == 1 and not self.has_faculty_link() else None

    def _own_links(self) -> Iterator[Link]:
        return (link for link in self._names if same_site(link.url, self.url))

    def _leads_on(self, link: Link) -> bool:
        return page_key(link.url) != page_key(self.url) and not is_no_list(link.url)

    def _units_in(self, menu: Menu) -> Iterator[tuple[Link, School]]:
        kinds = {link: unit_kind(self._names[link]) for link in menu.entries if link in self._names}
        if not kinds or (is_office(menu.head) and not unit_kind(menu.head)):
            return
        teaching = sum(kind in _TEACHING for kind in kinds.values())
        is_mostly_schools = 2 * teaching >= len(kinds)
        in_border = self._links.is_in_border(menu.entries[0])
        is_long = teaching >= _FEWEST_IN_MENU
        if not is_long and teaching <= sum(is_office(self._names[link]) for link in kinds) > 0:
            return  # a few links of all sorts, as in a footer
        if in_border and not ((is_long and is_mostly_schools) or names_list(menu.head)):
            return
        college = _college_over(menu)
        takes_subjects = self._lists_subjects(menu, college, in_border)
        for link, kind in kinds.items():
            name = self._names[link]
            if college and menu.parent and not may_hold_departments(college):
                # It lists their faculty itself, unless a department has its own site.
                is_apart = kind is UnitKind.DEPARTMENT and link.place.host != menu.parent.place.host
                on_request = not (is_apart or kind is UnitKind.SCHOOL)
                yield from [(link, School(name, link.url, college, on_request))] if kind else []
            elif link.place == Place(place_of(self.url).host, ()):  # a link to the home page stands for no site
                continue
            elif kind in _TEACHING and (is_mostly_schools or is_long or self.is_list):
                yield link, School(name, link.url, college)
            elif kind in (UnitKind.INSTITUTE, UnitKind.CENTRE):
                yield link, School(name, link.url, college, kind is UnitKind.CENTRE or not is_mostly_schools)
            elif takes_subjects and _is_subject(name, link):
                yield link, School(name, link.url, college)

    def _lists_subjects(self, menu: Menu, college: str | None, in_border: bool) -> bool:
        """Return whether the menu's place says that bare names, such as "Physics", are departments."""
        if names_list(menu.head) or (self.is_list and college):
            return True
        is_other_matter = in_border or is_label(menu.head, "centres")
        subjects = sum(_is_subject(self._names.get(link, ""), link) for link in menu.entries)
        return self.is_list and not is_other_matter and subjects >= max(_FEWEST_IN_MENU, 0.7 * len(menu.entries))


def _continues_list(label: str) -> bool:
    return is_label(label, "next") or names_part(label)


def _college_over(menu: Menu) -> str | None:
    """Return the menu's heading if it is a college. A link at the depth of the entries is only the row before."""
    is_above = not menu.parent or _depth(menu.parent) < _depth(menu.entries[0])
    return menu.head.strip(MARKS) if is_above and unit_kind(menu.head) is UnitKind.SCHOOL else None


def _depth(link: Link) -> int:
    return sum(each.tag not in words("page", "inline-tags") for each in link.element.iterancestors())


def _unlinked_schools(outline: Outline) -> list[str]:
    plain_lines = (line for line in outline.content if all(piece.anchor is None for piece in line.pieces))
    return [line.text.strip(MARKS) for line in plain_lines if unit_kind(line.text) in _TEACHING]


def _is_subject(name: str, link: Link) -> bool:
    """Chinese lists give a school's whole name, so only other languages have bare subjects."""
    is_people = link.kind is LinkKind.LIST or any(map(is_people_folder, link.place.folders[-1:]))
    return may_be_name(name) and name[0].isupper() and not (has_cjk(name) or is_people or is_label(name, "far"))


def _name_of(link: Link) -> str:
    """Return the link's name for a unit: the first line of a card, or the name beside a "Website" link."""
    if unit_kind(first := bare_name(first_text(link.element))) and not says_visit(first):
        return first
    if says_visit(link.text) or says_more(link.text):
        around = (bare_name(first_text(each)) for each in islice(link.element.iterancestors(), _CARD_DEPTH))
        return next(filter(unit_kind, around), "")
    return bare_name(link.text)
