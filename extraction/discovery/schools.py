"""Finding a university's schools: from its home page to its list, and from colleges to their departments."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

from extraction.discovery.affiliation import affiliation_in
from extraction.discovery.links import Link
from extraction.discovery.school_lists import FEWEST_SCHOOLS, CampusPage, School
from extraction.discovery.school_names import UnitKind, may_hold_departments, unit_kind
from extraction.discovery.scope import is_people_folder, is_shared_host, language_of, names_unit
from extraction.discovery.universities import university_at
from extraction.document.outline import Outline
from extraction.document.url_keys import page_key, place_of
from extraction.text.domains import domain_parts

# It is given a URL, and whether to use the browser. None means that there is no page.
PageLoader = Callable[[str, bool], Awaitable[Outline | None]]

_MOST_PAGES = 16  # read in search of the list
_LINKS_AT_ONCE = 4
_MOST_SCHOOLS_OPENED = 200


def may_be_university(url: str) -> bool:
    """Return whether the URL may be a university's home page or list of schools. Only the page can tell for sure."""
    if not domain_parts(url).suffix:
        return _is_root(url)
    is_in_unit = names_unit(url) or any(map(is_people_folder, place_of(url).folders))
    return is_shared_host(url) and not is_in_unit


def is_known_home(url: str) -> bool:
    return _is_root(url) and is_shared_host(url) and university_at(url) is not None


def is_university_page(url: str, outline: Outline) -> bool:
    """Return whether it is a university's home page or its list of schools, and not one school's page.

    `url` is the one that was asked for, since a home page may redirect to a folder.
    """
    if _is_root(url):
        stated = affiliation_in([outline.title])
        return is_known_home(url) or bool(stated.university and not (stated.school or stated.department))
    page = CampusPage(outline)
    return page.is_list and _is_list(page.units()) and not any(map(unit_kind, outline.title_parts))


class SchoolFinder:
    def __init__(self, start: Outline, load: PageLoader) -> None:
        self._load = load
        self._pages = [CampusPage(start)]
        self._seen = {page_key(start.url)}
        self._unread: list[Link] = []  # lists that showed no schools

    async def schools(self) -> list[School]:
        """Return the schools, and the units that were seen beside them, which are `on_request`."""
        listed = _distinct(await self._listed())
        colleges = {school.college for school in listed if not school.on_request and school.college != school.name}
        kept = [
            _as_part(school, listed)
            for school in listed
            if not (school.name in colleges and may_hold_departments(school.name))
        ]
        opened = await asyncio.gather(*map(self._opened, kept[:_MOST_SCHOOLS_OPENED]))
        return _distinct([*(school for each in opened for school in each), *kept[_MOST_SCHOOLS_OPENED:]])

    def unlinked(self) -> list[str]:
        """Return the schools that the lists name without a link."""
        known = {name for page in self._pages for unit in page.units() for name in (unit.name, unit.college)}
        return list(dict.fromkeys(name for page in self._lists() for name in page.unlinked if name not in known))

    async def centres(self) -> list[School]:
        """Return the units on the university's lists of research centres."""
        links = self._new(link for page in self._pages for link in page.links_labelled("centres"))
        return [unit._replace(on_request=True) for page in await self._read(links) for unit in page.units()]

    async def _listed(self) -> list[School]:
        start = self._pages[0]
        if start.is_list and _is_list(start.units()) and not start.links_to_rest():
            return start.units()
        while len(self._seen) < _MOST_PAGES and (links := self._next_links()):
            self._pages += await self._read(links)
        if not self._lists():
            self._pages += await self._read(self._unread[:1], render=True)
        # A home page may show only the schools that are in the news, so its links count only if there is no list.
        lists = self._lists() or [page for page in self._pages if _is_list(page.units())]
        return [unit for page in lists for unit in page.units()]

    def _lists(self) -> list[CampusPage]:
        return [page for page in self._pages if page.is_list and _is_list(page.units())]

    def _next_links(self) -> list[Link]:
        """Return the links to read next. Vaguer links are followed only while no list has been found."""
        if links := self._new(link for page in self._pages for link in page.links_to_lists()):
            self._unread += links
            return links
        if any(_is_list(page.units()) for page in self._pages[1:]):
            return []
        near = self._new(link for page in self._pages for link in page.links_labelled("near"))
        return near or self._new(self._pages[0].links_labelled("far"))

    def _new(self, links: Iterable[Link]) -> list[Link]:
        unseen = {page_key(link.url): link for link in links if page_key(link.url) not in self._seen}
        chosen = list(unseen.values())[:_LINKS_AT_ONCE]
        self._seen.update(page_key(link.url) for link in chosen)
        return chosen

    async def _read(self, links: Sequence[Link], render: bool = False) -> list[CampusPage]:
        outlines = await asyncio.gather(*(self._load(link.url, render) for link in links))
        return [CampusPage(outline, link.text) for link, outline in zip(links, outlines, strict=True) if outline]

    async def _opened(self, school: School) -> list[School]:
        """Return the school at its own site, or its departments if it leaves its faculty to them."""
        is_on_main_site = place_of(school.url).host == place_of(self._pages[0].url).host
        is_college = may_hold_departments(school.name)
        if school.on_request or not (is_on_main_site or is_college) or not (page := await self._page(school.url)):
            return [school]
        if is_on_main_site and (own_site := page.own_site_of(school.name)):
            school = school._replace(url=own_site)
            page = (await self._page(own_site) if is_college else None) or page
        if not is_college or not _is_list(parts := await self._departments(page, school)):
            return [school]
        are_inside = all(place_of(page.url).holds(place_of(part.url)) for part in parts)
        if are_inside and page.has_faculty_link():
            return [school, *(part._replace(on_request=True) for part in parts)]
        return parts

    async def _page(self, url: str) -> CampusPage | None:
        outline = await self._load(url, False)
        return CampusPage(outline) if outline else None

    async def _departments(self, page: CampusPage, college: School) -> list[School]:
        """Return the departments on the college's page or its list. The university's menus there don't count."""
        known = {place_of(unit.url) for each in self._pages for unit in each.units()}
        pages = [page, *await self._read(self._new(page.links_to_lists()))]
        units = (unit for each in pages for unit in each.units() if not unit.on_request)
        parts = (unit for unit in units if place_of(unit.url) not in known and unit.name != college.name)
        return _distinct(unit._replace(college=college.name) for unit in parts)


def _as_part(unit: School, listed: Iterable[School]) -> School:
    """Return the unit, marked `on_request` if it is inside the site of a school that lists all its faculty."""
    place = place_of(unit.url)
    if unit_kind(unit.name) is UnitKind.SCHOOL:
        return unit
    around = (each for each in listed if place_of(each.url).holds(place) and unit_kind(each.name) is UnitKind.SCHOOL)
    return unit._replace(on_request=True) if any(not may_hold_departments(each.name) for each in around) else unit


def _is_root(url: str) -> bool:
    place = place_of(url)
    return place.folders in ((), (language_of(place),))


def _is_list(units: Iterable[School]) -> bool:
    return len({unit.name for unit in units if not unit.on_request}) >= FEWEST_SCHOOLS


def _distinct(schools: Iterable[School]) -> list[School]:
    """Return each school once. Two schools may share a site, and two colleges may use one name for a department."""
    found: dict[tuple[str, object], School] = {}
    for school in schools:
        key = school.name, place_of(school.url)
        if key not in found or (found[key].on_request and not school.on_request):
            found[key] = school
    return list(found.values())
