"""Which URLs belong to the department, where a host may hold a whole university."""

import re
from urllib.parse import urlsplit

from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind, link_kind
from extraction.document.url_keys import Place, place_of
from extraction.text.domains import domain_parts
from extraction.text.wordlists import folded

_ARTICLE = re.compile(r"(?i)/(?:19|20)\d\d[/-]?[01]\d|/\d+/\d+\.\w+$|/c\d+a\d+/page\w?\.|(?:news|article|content)_?id=")
_WORDS = re.compile(r"[a-z]+")


def department_root(start: str) -> Place:
    """The folder above the people in the start URL; without one, the folder that seems to name the unit."""
    place = place_of(start)
    units = _unit_depth(place.folders)
    people = next((n for n, folder in enumerate(place.folders) if is_people_folder(folder)), None)
    if people is not None and (people >= units - 1 or not names_unit(start)):
        below = place.folders[people + 1 :]
        is_filtered = bool(place.query) or any(map(_may_name_unit, below))
        is_whole_site = all(folder in folded("url-words", "language") for folder in place.folders[:people])
        # A university's one directory, narrowed to a department by what follows: /people/physics, /staff?dept=7.
        if is_whole_site and is_filtered and is_shared_host(start):
            return place
        return Place(place.host, place.folders[:people])
    if is_shared_host(start) and place.query and len(place.folders) <= 1:
        return place
    return Place(place.host, place.folders[:units])


def is_shared_host(url: str) -> bool:
    parts = domain_parts(url)
    shared = ("", *folded("url-words", "shared"), *folded("url-words", "people"))
    return bool(parts.suffix) and parts.subdomain in shared


def names_unit(url: str) -> bool:
    """Return whether the URL has a folder of units, as /departments/physics does."""
    return any(folder in folded("url-words", "units") for folder in place_of(url).folders[:-1])


def same_site(url: str, other: str) -> bool:
    """Whether one organisation owns both hosts."""
    return registered_domain(url) == registered_domain(other)


def registered_domain(url: str) -> str:
    parts = domain_parts(url)
    return f"{parts.domain}.{parts.suffix}"


def is_narrowed_to(url: str, start: str) -> bool:
    """Whether a URL in the university's directory names the start's department, by a query, folder or host."""
    place = place_of(url)
    own_names = {*department_root(start).folders[-1:], place_of(start).host.partition(".")[0]}
    is_below = place.host.endswith(f".{place_of(start).host}") and not is_shared_host(start)
    return same_site(url, start) and bool(is_below or place.query or own_names & set(place.folders))


def is_people_folder(folder: str) -> bool:
    is_unit = folder.startswith(("faculty-of", "faculty_of"))
    return not is_unit and any(word in folded("url-words", "people") for word in _WORDS.findall(folder))


def language_of(place: Place) -> str:
    stated = [*place.folders[:2], *(value.lower() for key, value in sorted(place.query) if key.startswith("lang"))]
    return next((word for word in stated if word in folded("url-words", "language")), "")


def is_no_list(url: str) -> bool:
    path = urlsplit(url).path.lower()
    is_file = path.rpartition(".")[2] in folded("url-words", "file")
    return is_file or any(folder in folded("url-words", "other") for folder in re.split(r"[/.]", path))


def is_article(url: str) -> bool:
    return bool(_ARTICLE.search(url))


def _unit_depth(folders: tuple[str, ...]) -> int:
    """How many folders it takes to name the unit: 3 in /en/departments/physics/welcome, and 1 in /physics/welcome."""
    above = [n for n, folder in enumerate(folders[:-1]) if folder in folded("url-words", "units")]
    if above:
        return above[-1] + 2
    return 2 if folders and folders[0] in folded("url-words", "language") else 1


def _may_name_unit(folder: str) -> bool:
    return link_kind(folder) not in (*PEOPLE_KINDS, LinkKind.ALL, LinkKind.INITIAL)
