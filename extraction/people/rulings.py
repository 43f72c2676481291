"""Rulings: the user's decisions about a group on a source's lists, and how they change a run's observations."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum

from extraction.document.url_keys import url_key
from extraction.messages import Message, keyword, message
from extraction.people.person import digest
from extraction.people.reviews import users_evidence, without_identity_holds
from extraction.records import Field, Frozen, Observation, PageKind, Role
from extraction.text.names import name_key
from extraction.text.normalising import fold

_HEAD_COUNT = re.compile(r"[(\[【]\s*共?\s*\d{1,3}\s*[人名位]?\s*[)\]】]")
# A person has only one of these roles. Other roles can overlap: a dean is on the office's list too.
_APPOINTMENTS = (Role.FACULTY, Role.EMERITUS, Role.ADJUNCT)


class RulingKind(StrEnum):
    ROLE = "role"
    NO_NAME = "no_name"
    SKIP = "skip"
    READ = "read"


LEAVING_OUT = (RulingKind.NO_NAME, RulingKind.SKIP)


class Ruling(Frozen):
    """`url` is any page of a list. A ROLE ruling with no `url` is about all lists, and with no `heading` everyone."""

    kind: RulingKind
    url: str = ""
    heading: str = ""
    name: str = ""
    role: Role | None = None
    source: str = ""
    time: str = ""
    by: str = ""
    undone: bool = False

    @property
    def id(self) -> str:
        """The same for every ruling on one subject, in any database, so that the latest replaces the others."""
        about = (url_key(self.url), heading_key(self.heading), name_key(self.name))
        return digest(self.source, self.kind, *about)[:8]

    @property
    def description(self) -> Message:
        if self.role and self.heading and self.url:
            return message("ruling.role_under_on", heading=self.heading, url=self.url, role=keyword(self.role))
        if self.role and self.heading:
            return message("ruling.role_under", heading=self.heading, role=keyword(self.role))
        if self.role:
            return message("ruling.role_on", url=self.url, role=keyword(self.role))
        if self.kind is RulingKind.NO_NAME:
            return message("ruling.no_name", name=self.name)
        return message("ruling.skip" if self.kind is RulingKind.SKIP else "ruling.read", url=self.url)


def heading_key(heading: str) -> str:
    """Return the heading without its head count and punctuation, which change from year to year.

    >>> heading_key("教 授（32人）") == heading_key("教授 (35人)：")
    True
    """
    return re.sub(r"[\W_]", "", _HEAD_COUNT.sub("", fold(heading))) or heading.strip()


class Rulings:
    """A source's rulings, oldest first, applied to one run. `lists` maps each page's key to its list's first page."""

    def __init__(self, rulings: Sequence[Ruling], lists: Mapping[str, str]) -> None:
        self.all, self._lists = rulings, lists

    def has_read(self, url: str) -> bool:
        return url_key(url) in self._lists

    def same_list(self, one: str, other: str) -> bool:
        one, other = url_key(one), url_key(other)
        return self._lists.get(one, one) == self._lists.get(other, other)

    def skips(self, url: str) -> bool:
        return any(each.kind is RulingKind.SKIP and self.same_list(each.url, url) for each in self.all)

    def covers(self, ruling: Ruling, seen: Observation) -> bool:
        if seen.kind is not PageKind.LIST or (ruling.url and not self.same_list(ruling.url, seen.url)):
            return False
        if ruling.name:
            return name_key(ruling.name) == name_key(seen.name)
        return not ruling.heading or heading_key(ruling.heading) in map(heading_key, seen.headings)

    def deciding(self, seen: Observation) -> Ruling | None:
        """Return the ruling that leaves this record out, or else the narrowest, then latest, ruling on its role."""
        covering = [each for each in self.all if each.kind is not RulingKind.READ and self.covers(each, seen)]
        return max(reversed(covering), key=lambda ruling: _rank(ruling, seen), default=None)

    def applied(self, observations: Sequence[Observation]) -> list[Observation]:
        """Return the records that stay, with the roles that were given."""
        decided = [(seen, self.deciding(seen)) for seen in observations]
        given: dict[str, list[tuple[Observation, Role]]] = {}
        for seen, ruling in decided:
            if ruling and ruling.role:
                given.setdefault(name_key(seen.name), []).append((seen, ruling.role))
        kept = [
            _with_role(seen, ruling) if ruling else _overruled(seen, given.get(name_key(seen.name), ()))
            for seen, ruling in decided
            if not ruling or ruling.role
        ]
        left_out = {name_key(seen.name) for seen, ruling in decided if ruling and not ruling.role}
        return _without_namesake_doubts(kept, left_out)


def _rank(ruling: Ruling, seen: Observation) -> tuple[bool, int, bool]:
    headings, key = list(map(heading_key, seen.headings)), heading_key(ruling.heading)
    return ruling.kind is not RulingKind.ROLE, headings.index(key) if key in headings else -1, bool(ruling.url)


def _with_role(seen: Observation, ruling: Ruling) -> Observation:
    shown = users_evidence(ruling.by, ruling.time)
    seen = _without_role(seen)
    return seen.model_copy(update={"role": ruling.role, "evidence": seen.evidence | {Field.ROLE: shown}})


def _overruled(seen: Observation, given: Sequence[tuple[Observation, Role]]) -> Observation:
    """Return the record without its role, if a ruling on another record of the person decides that."""
    for ruled, role in given:
        links_differ = bool(seen.profile_url and ruled.profile_url) and seen.profile_url != ruled.profile_url
        is_namesake = links_differ and (seen.url == ruled.url or seen.kind is PageKind.PROFILE)
        if not is_namesake and (seen.kind is PageKind.PROFILE or role in _APPOINTMENTS):
            return _without_role(seen)
    return seen


def _without_namesake_doubts(kept: list[Observation], left_out: set[str]) -> list[Observation]:
    """Drop the identity holds of people whose namesake a ruling has left out."""
    people = Counter(key for key, _ in {(name_key(s.name), s.person) for s in kept if s.kind is PageKind.LIST})
    alone = {key for key in left_out if people[key] == 1}
    return [without_identity_holds(seen) if seen.holds and name_key(seen.name) in alone else seen for seen in kept]


def _without_role(seen: Observation) -> Observation:
    evidence = {field: shown for field, shown in seen.evidence.items() if field is not Field.ROLE}
    holds = tuple(hold for hold in seen.holds if hold.field is not Field.ROLE)
    doubts = {field: doubt for field, doubt in seen.doubts.items() if field is not Field.ROLE}
    return seen.model_copy(update={"evidence": evidence, "holds": holds, "doubts": doubts, "role_signs": ""})
