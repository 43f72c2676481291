"""Finding a university's schools."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from faculty_scraper.settings import config_of


@dataclass(frozen=True)
class School:
    name: str
    url: str


@dataclass(frozen=True)
class SchoolList:
    """`url` is the page that was taken for the university. `university` is None if nothing gives its name."""

    university: str | None
    url: str
    schools: list[School]


def find_schools(university: str, *, settings: Mapping[str, Any] | None = None) -> SchoolList:
    """Return the schools that a university's site lists. Give its name or its home page's URL. Nothing is stored."""
    from scraper.launch.school_search import find_campus  # Scrapy takes a second to load

    campus = find_campus(university, config_of(settings or {}), settings or {})
    return SchoolList(campus.name, campus.url, [School(each.name, each.url) for each in campus.schools])
