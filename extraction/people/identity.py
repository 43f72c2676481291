"""Which observations are of one person."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from extraction.document.url_keys import url_key
from extraction.fields.names import name_key
from extraction.records import Observation, PageKind

# More namesakes than any department has. It keeps a page that repeats one name from costing quadratic time.
_NAMESAKES_COMPARED = 20


def link_key(url: str) -> str:
    """One key for the spellings of a link."""
    return url_key(url)


@dataclass(slots=True, eq=False)
class Identity:
    """The observations of one person, and the links (by key) and addresses that are theirs alone."""

    key: str
    observations: list[Observation] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    emails: set[str] = field(default_factory=set)
    linked_groups: set[str] = field(default_factory=set)

    def absorb(self, other: "Identity") -> None:
        self.observations += other.observations
        self.links |= other.links
        self.emails |= other.emails
        self.linked_groups |= other.linked_groups

    def differs_from(self, other: "Identity") -> bool:
        """Only for two that share no link and no address."""
        return bool(self.emails and other.emails) or not self.linked_groups.isdisjoint(other.linked_groups)


def identities(observations: Iterable[Observation]) -> tuple[list[Identity], dict[str, int]]:
    """The people, in the order of first listing, and how many names claim each address that several share."""
    keyed = [(name_key(seen.name), seen) for seen in observations]
    shared_links = _shared((link_key(seen.profile_url), key) for key, seen in keyed if seen.profile_url)
    shared_emails = _shared((email, key) for key, seen in keyed for email in seen.emails)
    profiles = {(key, link_key(s.profile_url or s.url)): s for key, s in keyed if s.kind is PageKind.PROFILE}
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for key, seen in keyed:
        if seen.kind is PageKind.LIST:
            one = Identity(key, [seen])
            if seen.profile_url and (link := link_key(seen.profile_url)) not in shared_links:
                one.links[link] = seen.profile_url
                one.linked_groups.add(seen.group)
                if profile := profiles.pop((key, link), None):
                    one.observations.append(profile)
            one.emails = {email for each in one.observations for email in each.emails if email not in shared_emails}
            by_name[key].append(one)
    place = {id(seen): number for number, (_, seen) in enumerate(keyed)}
    people = [person for namesakes in by_name.values() for person in _tell_apart(namesakes)]
    return sorted(people, key=lambda one: min(place[id(seen)] for seen in one.observations)), shared_emails


def _shared(claims: Iterable[tuple[str, str]]) -> dict[str, int]:
    names: dict[str, set[str]] = defaultdict(set)
    for value, name in claims:
        names[value].add(name)
    return {value: len(keys) for value, keys in names.items() if len(keys) > 1}


def _tell_apart(namesakes: list[Identity]) -> list[Identity]:
    """One name is one person, unless the addresses differ or one DOM path gives two links."""
    if len(namesakes) == 1:
        return namesakes
    people: list[Identity] = []
    for one in sorted(_reunited(namesakes), key=_best_known_first):
        same = next((other for other in people[:_NAMESAKES_COMPARED] if not one.differs_from(other)), None)
        if same:
            same.absorb(one)
        else:
            people.append(one)
    return people


def _best_known_first(one: Identity) -> tuple[object, ...]:
    content = sorted(seen.model_dump_json() for seen in one.observations)
    return not one.links, not one.emails, sorted(one.links), sorted(one.emails), content


def _reunited(namesakes: list[Identity]) -> list[Identity]:
    """Join those that a link or an address connects."""
    bearers: dict[str, list[Identity]] = defaultdict(list)
    for one in namesakes:
        for mark in (*one.links, *one.emails):
            bearers[mark].append(one)
    joined, taken = [], set()
    for first in namesakes:
        whole, waiting = Identity(first.key), [first]
        while waiting:
            if (one := waiting.pop()) not in taken:
                taken.add(one)
                whole.absorb(one)
                waiting += [other for mark in (*one.links, *one.emails) for other in bearers.pop(mark, ())]
        if whole.observations:
            joined.append(whole)
    return joined
