"""Which addresses belong to the department, where a host may hold a whole university."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.discovery.link_kinds import Label, entries, label_of
from extraction.document.domains import domain_parts

_WORDS = re.compile(r"[a-z]+")
_INDEX_FILE = re.compile(r"(?:index|default|main|list|home)\.\w{2,5}")
_FILE_ENDING = re.compile(r"\.\w{2,5}$")


class Place(NamedTuple):
    """An address as it is compared: no scheme, `www.`, fragment, index file, file ending or letter case."""

    host: str
    folders: tuple[str, ...]
    query: frozenset[tuple[str, str]] = frozenset()

    def holds(self, other: "Place") -> bool:
        inside = other.folders[: len(self.folders)] == self.folders
        return other.host == self.host and inside and self.query <= other.query


def place_of(url: str) -> Place:
    parts = urlsplit(url)
    folders = [folder for folder in unquote(parts.path).lower().split("/") if folder]
    if folders and _INDEX_FILE.fullmatch(folders[-1]):
        folders.pop()
    elif folders:
        folders[-1] = _FILE_ENDING.sub("", folders[-1])
    return Place(parts.netloc.lower().removeprefix("www."), tuple(folders), frozenset(parse_qsl(parts.query)))


def page_of(url: str) -> tuple[Place, str]:
    """`list.htm` and `main.htm` stand for their folder's place, but may be other pages than its `index.htm`."""
    name = urlsplit(url).path.lower().rpartition("/")[2].partition(".")[0]
    return place_of(url), name if name in ("list", "main", "home") else ""


def department_root(start: str) -> Place:
    """The folder above the people in the start address; without one, the folder that seems to name the unit."""
    place = place_of(start)
    units = _unit_depth(place.folders)
    people = next((n for n, folder in enumerate(place.folders) if is_about_people(folder)), None)
    if people is not None and (people >= units - 1 or not names_unit(start)):
        below = place.folders[people + 1 :]
        is_filtered = bool(place.query) or any(map(_may_name_unit, below))
        is_whole_site = all(folder in entries("url-words", "language") for folder in place.folders[:people])
        # A university's one directory, narrowed to a department by what follows: /people/physics, /staff?dept=7.
        if is_whole_site and is_filtered and is_shared_host(start):
            return place
        return Place(place.host, place.folders[:people])
    if is_shared_host(start) and place.query and len(place.folders) <= 1:
        return place
    return Place(place.host, place.folders[:units])


def is_shared_host(url: str) -> bool:
    parts = domain_parts(url)
    shared = ("", *entries("url-words", "shared"), *entries("url-words", "people"))
    return bool(parts.suffix) and parts.subdomain in shared


def names_unit(url: str) -> bool:
    """As /departments/physics does."""
    return any(folder in entries("url-words", "units") for folder in place_of(url).folders[:-1])


def same_site(url: str, other: str) -> bool:
    """Whether one organisation owns both hosts."""
    return registered_domain(url) == registered_domain(other)


def registered_domain(url: str) -> str:
    parts = domain_parts(url)
    return f"{parts.domain}.{parts.suffix}"


def is_narrowed_to(url: str, start: str) -> bool:
    """Whether an address in the university's directory names the start's department, by a query or a folder."""
    place = place_of(url)
    own_names = {*department_root(start).folders[-1:], place_of(start).host.partition(".")[0]}
    return same_site(url, start) and bool(place.query or own_names & set(place.folders))


def is_about_people(folder: str) -> bool:
    is_unit = folder.startswith(("faculty-of", "faculty_of"))
    return not is_unit and any(word in entries("url-words", "people") for word in _WORDS.findall(folder))


def language_of(place: Place) -> str:
    stated = [*place.folders[:2], *(value.lower() for key, value in sorted(place.query) if key.startswith("lang"))]
    return next((word for word in stated if word in entries("url-words", "language")), "")


def is_no_list(url: str) -> bool:
    path = urlsplit(url).path.lower()
    is_file = path.rpartition(".")[2] in entries("url-words", "file")
    return is_file or any(folder in entries("url-words", "other") for folder in re.split(r"[/.]", path))


def _unit_depth(folders: tuple[str, ...]) -> int:
    """How many folders it takes to name the unit: 3 in /en/departments/physics/welcome, and 1 in /physics/welcome."""
    above = [n for n, folder in enumerate(folders[:-1]) if folder in entries("url-words", "units")]
    if above:
        return above[-1] + 2
    return 2 if folders and folders[0] in entries("url-words", "language") else 1


def _may_name_unit(folder: str) -> bool:
    return label_of(folder) not in (Label.SECTION, Label.LIST, Label.ALL, Label.INITIAL)
