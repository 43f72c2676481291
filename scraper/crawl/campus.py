"""Visiting a university's site to find its schools."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

from extraction.discovery.affiliation import affiliation_of
from extraction.discovery.school_lists import School
from extraction.discovery.school_names import names_meant, nearest_names
from extraction.discovery.schools import SchoolFinder, is_university_page
from extraction.discovery.universities import University, is_home_of, table, university_at
from extraction.document.outline import Outline, outline_of
from extraction.gaps import Gap
from extraction.messages import Message, message, verbatim
from scraper.inputs.names import university_named
from scraper.inputs.sources import is_name, start_url
from storage.errors import UserError

if TYPE_CHECKING:
    from scraper.fetching.fetcher import Fetcher


class Campus:
    """A university's schools, as its site lists them today. `url` is the page where the search began."""

    def __init__(self, name: str | None, url: str, home: Outline, fetcher: "Fetcher") -> None:
        self.name, self.url, self._fetcher = name, url, fetcher
        self._finder = SchoolFinder(home, self._load)
        self._units: list[School] = []

    @classmethod
    async def find(cls, place: str, fetcher: "Fetcher", may_be_school: bool = False) -> Self:
        """Return the university with this name or URL. Raise UserError if it or its schools aren't found."""
        named = university_named(place) if is_name(place) else None
        url, home = await _home_page(named.home_pages if named else [start_url(place)], fetcher)
        if named and not is_home_of(named, home):
            raise UserError(message("campus.not_confirmed", name=named.name, url=url, title=home.title[:100]))
        campus = cls(_name_of(named or university_at(url), home) or (place if named else None), url, home, fetcher)
        if not may_be_school or is_university_page(url, home):
            campus._units = await campus._finder.schools()
        if not campus.schools:
            raise UserError(message("campus.no_schools", url=url))
        return campus

    @property
    def schools(self) -> list[School]:
        return [unit for unit in self._units if not unit.on_request]

    @property
    def unlinked(self) -> list[str]:
        return self._finder.unlinked()

    async def schools_named(self, name: str) -> list[School]:
        """Return the school with this name, or a college's departments. Raise UserError unless one name fits."""
        meant = names_meant(name, _names(self.schools)) or names_meant(name, _names(self._units))
        if not meant:
            self._units += await self._finder.centres()
            meant = names_meant(name, _names(self._units))
        if len(meant) > 1:
            raise UserError(message("campus.school_ambiguous", name=name, choices=_listed(meant)))
        if not meant:
            near = nearest_names(name, _names(self._units)) or _names(self.schools)
            university = self.name or self.url
            raise UserError(message("campus.school_unknown", name=name, university=university, choices=_listed(near)))
        same = [unit for unit in self._units if unit.name == meant[0]]
        return same or [unit for unit in self._units if unit.college == meant[0]]

    async def _load(self, url: str, render: bool) -> Outline | None:
        page = await (self._fetcher.fetch(url, self.url, render) if render else self._fetcher.preview(url, self.url))
        return None if isinstance(page, Gap) else outline_of(page)


async def _home_page(urls: Sequence[str], fetcher: "Fetcher") -> tuple[str, Outline]:
    """Return the first of the URLs that answers, and its page."""
    gaps = []
    for url in urls:
        if not isinstance(page := await fetcher.preview(url, url), Gap):
            return url, outline_of(page)
        gaps.append(page)
    raise UserError(message("campus.unreachable", url=gaps[0].url, why=gaps[0].reason))


def _name_of(university: University | None, home: Outline) -> str | None:
    """Return our table's name, or else the page's. The other list's first name may be only an acronym."""
    return university.name if university and university in table() else affiliation_of(home).university


def _names(units: Sequence[School]) -> list[str]:
    return list(dict.fromkeys(name for unit in units for name in (unit.college, unit.name) if name))


def _listed(names: Sequence[str]) -> tuple[Message, ...]:
    return tuple(map(verbatim, names))
