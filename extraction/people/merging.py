"""Merging observations into people. The result doesn't depend on the order in which pages arrived."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from extraction.document.url_keys import url_key
from extraction.messages import Message, keyword, message
from extraction.people.matcher import domains_of
from extraction.people.person import Person, person_id, unused_id
from extraction.people.within_run import Claims, Identity, identities
from extraction.records import (
    CAREER_FIELDS,
    MAY_BE_MENTORS,
    PROFILE_FIELDS,
    SCHOLARLY_IDS,
    Empty,
    Evidence,
    Field,
    Hold,
    HoldKind,
    Observation,
    PageKind,
    Role,
    Supervises,
)
from extraction.roles.across_pages import role_of
from extraction.roles.titles import is_band
from extraction.text.names import name_key
from extraction.text.privacy import redact

_FREE_TEXT = (Field.TITLE, Field.RESEARCH, Field.PAPERS, Field.GRANTS, Field.PROGRAMMES, Field.DEPARTMENT)
_COPIED = (Field.SUPERVISES, Field.RECRUITING, Field.HOMEPAGE, Field.PHD_YEAR, Field.ON_LEAVE, *SCHOLARLY_IDS)


def merge(observations: Iterable[Observation], source: str = "") -> list[Person]:
    """Return the people in these observations, in the order of first listing."""
    groups, shared_emails = identities(observations)
    people = [person_of(group, shared_emails, source) for group in groups]
    taken: set[str] = set()
    for number in sorted(range(len(people)), key=lambda number: (people[number].name, people[number].title_raw or "")):
        if (free := unused_id(people[number].id, taken)) != people[number].id:
            people[number] = people[number].model_copy(update={"id": free})
        taken.add(free)
    return people


def possible_mentors(listed: Iterable[Observation]) -> tuple[set[str], list[tuple[str, str]]]:
    """Return everyone's names, and each link of a possible mentor with their name, without building the people."""
    names, links = set(), []
    for identity in identities(listed)[0]:
        seen = _best_first(identity.observations)
        names.add(name := seen[0].name)
        role = role_of(seen)
        if role.role in MAY_BE_MENTORS or role.doubt:
            links += [(link, name) for link in _links(identity, seen)]
    return names, links


def person_of(identity: Identity, shared_emails: Claims, source: str) -> Person:
    """Build the person from their observations. Without a stored id, make one from the name and a link or email."""
    seen = _best_first(identity.observations)
    role = role_of(seen)
    givers = _givers(identity, seen, role.shown_by)
    doubts = {field: giver.doubts.get(field) for field, giver in givers.items()} | {Field.ROLE: role.doubt}
    if any(each.evidence and Field.NAME not in each.doubts for each in seen):
        doubts.pop(Field.NAME)  # another page shows that this is a person
    texts = {field: _texts(givers[field], field) if field in givers else () for field in _FREE_TEXT}
    public = {field: tuple(filter(None, map(redact, values))) for field, values in texts.items()}
    emails = tuple(dict.fromkeys(email for each in seen for email in each.emails if email in identity.emails))
    links = _links(identity, seen)
    holds = [
        *(hold for each in seen for hold in each.holds if hold.kind is not HoldKind.LOW_CONFIDENCE),
        *_doubts(seen),
        *filter(None, [identity.doubt]),
        *_conflicts(seen, identity),
        *_disputed_emails(seen, shared_emails),
        *(_private(field) for field in _FREE_TEXT if public[field] != texts[field]),
    ]
    copied: dict[str, Any] = {}
    for field in givers.keys() & _COPIED:
        copied |= givers[field].attributes(field)
    return Person(
        id=identity.id
        or person_id(name_key(givers[Field.NAME].name), min(identity.links, default="") or min(emails, default=source)),
        name=givers[Field.NAME].name,
        role=role.role,
        title_raw=next(iter(public[Field.TITLE]), None),
        emails=emails,
        research=public[Field.RESEARCH],
        papers=public[Field.PAPERS],
        grants=public[Field.GRANTS],
        programmes=public[Field.PROGRAMMES],
        links=links,
        department=next(iter(public[Field.DEPARTMENT]), None),
        biography=next((each.biography for each in seen if each.biography), ""),
        seen_on=tuple(dict.fromkeys(each.url for each in _lists(seen))),
        evidence={field: giver.evidence[field] for field, giver in givers.items() if field in giver.evidence},
        empty={field: _why_empty(field, seen, links) for field in PROFILE_FIELDS if field not in givers},
        holds=tuple({(hold.kind, hold.field): hold for hold in reversed(holds)}.values())[::-1],
        doubts={field: doubt for field, doubt in doubts.items() if doubt},
        source=source,
        **copied,
    )


def _best_first(seen: list[Observation]) -> list[Observation]:
    """Sort profiles before lists, and fuller records first. The last key only makes the order total."""
    if len({each.kind for each in seen}) == len(seen):
        return sorted(seen, key=lambda each: each.kind is PageKind.LIST)
    return sorted(seen, key=lambda each: (each.kind is PageKind.LIST, -len(each.evidence), each.model_dump_json()))


def _lists(seen: Sequence[Observation]) -> list[Observation]:
    return [each for each in seen if each.kind is PageKind.LIST]


def _givers(identity: Identity, seen: list[Observation], role_giver: Observation | None) -> dict[Field, Observation]:
    """Return the observation that each field is taken from."""

    def first(*tests: Callable[[Observation], object]) -> Observation | None:
        return next((each for test in tests for each in seen if test(each)), None)

    givers = {
        Field.NAME: _lists(seen)[0],
        Field.ROLE: role_giver,
        Field.TITLE: first(lambda each: each.title and not is_band(each.title), lambda each: each.title),
        Field.EMAIL: first(lambda each: identity.emails.intersection(each.emails)),
        Field.RESEARCH: first(lambda each: each.research),
        Field.PAPERS: first(lambda each: each.papers),
        Field.SUPERVISES: first(lambda each: each.supervises is Supervises.DOCTORAL, lambda each: each.supervises),
        Field.RECRUITING: max((e for e in seen if e.recruiting), key=lambda e: e.recruiting_year or 0, default=None),
        Field.HOMEPAGE: first(lambda each: each.homepage),
        Field.GRANTS: first(lambda each: each.grants),
        Field.DEPARTMENT: first(lambda each: each.department),
        Field.PROFILE_URL: first(lambda each: identity.links and Field.PROFILE_URL in each.evidence),
    }
    givers |= {field: each for each in reversed(seen) for field in CAREER_FIELDS if field in each.evidence}
    return {field: giver for field, giver in givers.items() if giver}


def _texts(giver: Observation, field: Field) -> tuple[str, ...]:
    value: str | tuple[str, ...] = getattr(giver, field)
    return (value,) if isinstance(value, str) else value


def _links(identity: Identity, seen: list[Observation]) -> tuple[str, ...]:
    """Return the profile links: first those whose page was read, then those given most often."""
    linked = [(each, each.profile_url) for each in seen if url_key(each.profile_url or "") in identity.links]
    if len(identity.links) < 2:
        return tuple(url for _, url in linked[:1] if url)
    given = Counter(url_key(url) for each, url in linked if url and each.kind is PageKind.LIST)
    read = {url_key(url) for each, url in linked if url and each.kind is PageKind.PROFILE and each.evidence}
    spelling = {url_key(url): url for _, url in reversed(linked) if url}
    return tuple(spelling[key] for key in sorted(given, key=lambda key: (key not in read, -given[key])))


def _why_empty(field: Field, seen: list[Observation], links: tuple[str, ...]) -> Empty:
    pictured_first = sorted(seen, key=lambda each: field is not Field.EMAIL or not each.email_picture)
    if reason := next((each.empty[field] for each in pictured_first if field in each.empty), None):
        return reason
    if field is Field.EMAIL and any(each.emails for each in seen):
        return Empty.NOT_THEIRS
    if seen[0].kind is PageKind.PROFILE:
        return Empty.NOT_STATED
    return Empty.PROFILE_NOT_READ if links else Empty.NO_PROFILE


def _doubts(seen: list[Observation]) -> Iterator[Hold]:
    """Return the low-confidence holds, except on a field that another page shows clearly."""
    doubts = [(each, {h.field: h for h in each.holds if h.kind is HoldKind.LOW_CONFIDENCE}) for each in seen]
    sure = {field for each, doubted in doubts for field in each.evidence if field not in doubted}
    return (hold for _, doubted in doubts for field, hold in doubted.items() if field not in sure)


def _conflicts(seen: list[Observation], identity: Identity) -> Iterator[Hold]:
    stated = [each for each in seen if Field.ROLE in each.evidence]
    serving = next((each for each in _lists(stated) if each.role is Role.FACULTY), None)
    retired = next((each for each in stated if each.role is Role.EMERITUS and "prose:" not in each.role_signs), None)
    if serving and retired:
        yield _conflict(Field.ROLE, message("hold.serving_and_retired"), serving, retired)
    # Many people keep a second email elsewhere. Two at one domain, on different pages, suggest that one is stale.
    mailed = [(each, own) for each in seen if (own := identity.emails.intersection(each.emails))]
    for other, theirs in mailed[1:]:
        best, ours = mailed[0]
        if ours.isdisjoint(theirs) and domains_of(ours) == domains_of(theirs):
            yield _conflict(Field.EMAIL, message("hold.two_emails"), best, other)


def _conflict(field: Field, reason: Message, *sides: Observation) -> Hold:
    shown = tuple(side.evidence[field] for side in sides if field in side.evidence)
    quote = " ≠ ".join(each.quote for each in shown)
    return Hold(kind=HoldKind.CONFLICT, field=field, reason=reason, quote=quote, sides=shown)


def _disputed_emails(seen: list[Observation], shared_emails: Claims) -> Iterator[Hold]:
    """Yield a hold for an email that two people share. One that three or more share is an office's."""
    for each in seen:
        if each.emails and len(claimants := shared_emails.get(email := each.emails[0], [])) == 2:
            sides = (Evidence(url=one.profile_url or one.url, quote=f"{one.name}: {email}") for one in claimants)
            reason, shown = (
                message("hold.shared_email", email=email),
                sorted(sides, key=lambda side: (side.quote, side.url)),
            )
            yield Hold(kind=HoldKind.SHARED_ADDRESS, field=Field.EMAIL, reason=reason, quote=email, sides=tuple(shown))


def _private(field: Field) -> Hold:
    return Hold(kind=HoldKind.SENSITIVE, field=field, reason=message("hold.private", field=keyword(field)))
