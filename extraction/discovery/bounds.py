"""Which of a page's links stay within the department."""

from collections import Counter
from collections.abc import Collection, Sequence

from extraction.discovery.leads import FEW_PEOPLE, Arrival
from extraction.discovery.link_kinds import PEOPLE_KINDS, LinkKind
from extraction.discovery.links import Link, Links
from extraction.discovery.scope import (
    department_root,
    is_narrowed_to,
    is_no_list,
    is_people_folder,
    is_shared_host,
    language_of,
    names_unit,
    same_site,
)
from extraction.document.outline import Outline
from extraction.document.url_keys import Place, page_key, place_of
from extraction.messages import Message, message

_SUB_SITE_SHARE = 0.5  # of a page's links that stay in one folder, where that folder is a site of its own


class Bounds:
    """Where the department ends, as seen from one of its pages."""

    def __init__(self, outline: Outline, links: Links, arrival: Arrival, people_count: int) -> None:
        self._url, self._here, self._arrival = outline.url, place_of(outline.url), arrival
        self._shows_few = people_count < FEW_PEOPLE
        self._on_host = [link for link in links.all if link.place.host == self._here.host]
        self._origin = arrival.start if place_of(arrival.start).host == self._here.host else outline.url
        commonest = Counter(language_of(link.place) for link in self._on_host).most_common(1)
        self._languages = (commonest[0][0] if commonest else "", language_of(self._here))

    def is_here(self, link: Link) -> bool:
        return page_key(link.url) == page_key(self._url)

    def holds(self, link: Link) -> bool:
        return department_root(self._origin).holds(link.place)

    def outside(
        self, wanted: Sequence[Link], parts: Collection[Link], are_guesses: bool = False
    ) -> dict[Link, Message]:
        """Return those of the links that are out of bounds, with the reasons. The page calls the `parts` its own."""
        reasons = {link: message("left.no_page") for link in wanted if is_no_list(link.url)}
        reasons |= {link: message("left.language") for link in wanted if language_of(link.place) not in self._languages}
        rest = [link for link in wanted if link not in reasons]
        inside = set(self._inside(rest, are_guesses))
        if not any(link.kind is LinkKind.LIST for link in inside):  # its institutes may have sites of their own
            inside |= {link for link in rest if link in parts and link.kind is LinkKind.UNIT and self._is_near(link)}
        return reasons | {link: message("left.elsewhere") for link in rest if link not in inside}

    def _is_near(self, link: Link) -> bool:
        """Return whether it leads from the start's host to another site of the university.

        On a host that a university shares, the institutes that a page links to are as likely other departments.
        """
        is_own_site = link.place.host != self._here.host and not is_shared_host(link.url)
        return is_own_site and same_site(link.url, self._url) and self._here.host == place_of(self._arrival.start).host

    def _inside(self, wanted: list[Link], are_guesses: bool) -> list[Link]:
        origin = self._origin
        root = _own_folder(wanted, origin) or department_root(origin)
        inside = [link for link in wanted if root.holds(link.place)]
        is_lost = not inside and self._shows_few
        if not (is_shared_host(origin) or names_unit(origin)) and (is_lost or not self._is_sub_site(root)):
            inside = [link for link in wanted if link.place.host == self._here.host]
        if are_guesses or not self._shows_few or self._arrival.depth > 1:
            return inside
        # The department may keep its list in the university's directory.
        has_own = any(link.kind in PEOPLE_KINDS for link in inside)
        narrowed = (link for link in wanted if link.kind in PEOPLE_KINDS and is_narrowed_to(link.url, origin))
        return inside if has_own else [*inside, *narrowed]

    def _is_sub_site(self, root: Place) -> bool:
        """Return whether the folder is one department's site, and not only a column of its school's."""
        if any(map(is_people_folder, place_of(self._origin).folders)):
            return True
        held = [root.holds(link.place) for link in self._on_host if not self.is_here(link)]
        return (self._shows_few and self._arrival.depth == 0) or sum(held) >= _SUB_SITE_SHARE * len(held)


def _own_folder(wanted: list[Link], start: str) -> Place | None:
    """Return the start's folder if its people are just below it, as /science/physics/people is."""
    place = place_of(start)
    below = (link.place.folders[len(place.folders) :] for link in wanted if place.holds(link.place))
    is_home = not any(map(is_people_folder, place.folders))
    return place if is_home and any(folders and is_people_folder(folders[0]) for folders in below) else None
