"""Grouping one run's observations into people."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from extraction.document.url_keys import url_key
from extraction.messages import message
from extraction.people.matcher import Match, Setting, Traits, closeness, grades_of, match
from extraction.records import Field, Hold, HoldKind, Observation, PageKind
from extraction.text.name_variants import are_one_person
from extraction.text.names import name_key

# More namesakes than any department has. It keeps a page that repeats one name from costing quadratic time.
NAMESAKES_COMPARED = 20

Claims = dict[str, list[Observation]]  # by shared link or email, one record of each claimant


@dataclass(slots=True, eq=False)
class Identity:
    """The observations of one person, and the links (by key) and emails that nobody else has."""

    observations: list[Observation] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    emails: set[str] = field(default_factory=set)
    id: str = ""  # the one that was stored with these observations, if any was
    doubt: Hold | None = None

    @property
    def listed(self) -> list[Observation]:
        return [seen for seen in self.observations if seen.kind is PageKind.LIST]

    def traits(self) -> Traits:
        """Return the traits to match by. Ranks come only from lists, since a profile shows a promotion sooner."""
        listed = self.listed
        places = frozenset((seen.listing or seen.url, seen.group) for seen in listed)
        name = max((seen.name for seen in listed), key=lambda name: (len(name), name))
        grades = grades_of(seen.title for seen in listed)
        return Traits(name, frozenset(self.links), frozenset(self.emails), grades, places)


def identities(observations: Iterable[Observation], apart: Collection[str] = ()) -> tuple[list[Identity], Claims]:
    """Return the people in the order of first listing, and the claimants of each shared email.

    Observations that have an id are grouped by it. No other observation joins an id that a review has set `apart`.
    """
    keyed = _keyed(list(observations))
    shared_links = _shared((url_key(seen.profile_url), key, seen) for key, seen in keyed if seen.profile_url)
    shared_emails = _shared((email, key, seen) for key, seen in keyed for email in seen.emails)
    profiles = {(key, url_key(s.profile_url or s.url)): s for key, s in keyed if s.kind is PageKind.PROFILE}
    by_name: dict[str, list[Identity]] = defaultdict(list)
    for key, seen in keyed:
        if seen.kind is PageKind.LIST:
            one = Identity([seen], id=seen.person)
            if seen.profile_url and (link := url_key(seen.profile_url)) not in shared_links:
                one.links.add(link)
                one.observations += [profiles[key, link]] if (key, link) in profiles else []
            one.emails = {email for each in one.observations for email in each.emails if email not in shared_emails}
            by_name[key].append(one)
    people = _joined_by_id(person for namesakes in by_name.values() for person in _tell_apart(namesakes, apart))
    disputed = _shared(
        (email, person, seen)
        for person in people
        for seen in person.observations
        for email in person.emails.intersection(seen.emails)
    )
    for person in people:
        person.emails.difference_update(disputed.keys() & person.emails)
    place = {id(seen): number for number, (_, seen) in enumerate(keyed)}
    return sorted(people, key=lambda one: min(place[id(seen)] for seen in one.listed)), shared_emails | disputed


def _keyed(observations: list[Observation]) -> list[tuple[str, Observation]]:
    """Return each observation with its name's key. Two spellings that share a link or an email get the same key."""
    marks = (
        (mark, name_key(seen.name), seen)
        for seen in observations
        for mark in (*seen.emails, *([url_key(seen.profile_url)] if seen.profile_url else []))
    )
    same: dict[str, str] = {}
    for claimants in _shared(marks).values():
        if are_one_person([seen.name for seen in claimants]):
            keys = [name_key(seen.name) for seen in claimants]
            same |= dict.fromkeys(keys, min(same.get(key, key) for key in keys))
    return [(same.get(key := name_key(seen.name), key), seen) for seen in observations]


def _shared(claims: Iterable[tuple[str, Hashable, Observation]]) -> Claims:
    claimants: dict[str, dict[Hashable, Observation]] = defaultdict(dict)
    for value, claimant, seen in claims:
        claimants[value].setdefault(claimant, seen)
    return {value: list(found.values()) for value, found in claimants.items() if len(found) > 1}


def _joined(keyed: Iterable[tuple[Hashable, Identity]]) -> list[Identity]:
    """Join the identities that have the same key."""
    groups: dict[Hashable, list[Identity]] = defaultdict(list)
    for key, one in keyed:
        groups[key].append(one)
    return [group[0] if len(group) == 1 else _as_one(group) for group in groups.values()]


def _as_one(parts: Sequence[Identity]) -> Identity:
    observations = {id(seen): seen for part in parts for seen in part.observations}
    links, emails = {link for part in parts for link in part.links}, {email for part in parts for email in part.emails}
    return Identity(list(observations.values()), links, emails, max(part.id for part in parts))


def _joined_by_id(people: Iterable[Identity]) -> list[Identity]:
    return _joined((one.id or one, one) for one in people)


def _tell_apart(namesakes: list[Identity], apart: Collection[str]) -> list[Identity]:
    """Join the records of one name that share a link or an email, and then those that nothing tells apart."""
    if len(namesakes) == 1:
        return namesakes
    people = _joined((one.id or one.traits(), one) for one in sorted(namesakes, key=_best_known_first))
    settled = [one for one in people if one.id in apart]
    people = _reunited([one for one in people if one.id not in apart])
    compared = _joined_by_name(people[:NAMESAKES_COMPARED])
    for earlier, one in combinations(compared, 2):
        if not (one.id or one.doubt) and match(earlier.traits(), one.traits(), Setting.ONE_RUN) is not Match.DIFFERENT:
            one.doubt = _doubt(earlier)
    return [*settled, *compared, *people[NAMESAKES_COMPARED:]]


def _best_known_first(one: Identity) -> tuple[object, ...]:
    content = sorted(seen.model_dump_json() for seen in one.observations)
    return not one.id, not one.emails, not one.links, sorted(one.links), sorted(one.emails), content


def _may_join(one: Identity, other: Identity) -> bool:
    return not (one.id and other.id) and match(one.traits(), other.traits(), Setting.ONE_RUN) is Match.SAME


def _reunited(namesakes: list[Identity]) -> list[Identity]:
    """Join the namesakes who share a link or an email."""
    people: dict[int, Identity] = {}
    bearer: dict[str, int] = {}
    for number, one in enumerate(namesakes):
        traits = one.traits()
        for other in sorted({bearer[mark] for mark in traits.articles | traits.emails if mark in bearer}, reverse=True):
            if _may_join(people[other], one):
                one, number = _as_one([people.pop(other), one]), other
        people[number], traits = one, one.traits()
        bearer |= dict.fromkeys(traits.articles | traits.emails, number)
    return [people[number] for number in sorted(people)]


def _joined_by_name(people: list[Identity]) -> list[Identity]:
    """Join the namesakes who match only each other. A record that fits two people equally joins neither."""
    traits = {one: one.traits() for one in people}
    fits = {one: {other for other in people if other is not one and _may_join(one, other)} for one in people}

    def has_better(one: Identity, other: Identity) -> bool:
        rivals = fits[one] - fits[other] - {other}
        return any(closeness(traits[one], traits[rival]) > closeness(traits[one], traits[other]) for rival in rivals)

    best = {one: {o for o in fits[one] if not (has_better(one, o) or has_better(o, one))} for one in people}
    return _joined((frozenset({one, *best[one]}), one) for one in people)


def _doubt(namesake: Identity) -> Hold:
    seen = min(namesake.listed, key=lambda seen: (not seen.profile_url, seen.profile_url, seen.url, seen.name))
    reason = message("hold.listed_twice", name=seen.name, url=seen.profile_url or seen.url)
    return Hold(kind=HoldKind.IDENTITY, field=Field.NAME, reason=reason)
