"""Matching and joining one person's records in several sources."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from extraction.discovery.scope import registered_domain
from extraction.people.matcher import Match, Setting, Traits, match
from extraction.people.person import Person
from extraction.people.unread_pages import with_requests
from extraction.records import FIELDS_SINCE_FIRST_RELEASE, PROFILE_FIELDS, Field

_FILLED = (*PROFILE_FIELDS, *FIELDS_SINCE_FIRST_RELEASE, Field.PROFILE_URL, Field.DEPARTMENT)
SCHOOL_SEPARATOR = "；"
_RECORDS_COMPARED = 200  # of one name, so that the commonest names cost no quadratic time


def matches(records: Sequence[Person]) -> Iterator[tuple[Person, Person, Match]]:
    """Yield the pairs that are or may be one person, earlier record first. Skip those that `History` compares."""
    if len({(record.source, record.is_added) for record in records}) < 2:
        return
    records = sorted(records, key=lambda record: record.first_seen)
    traits = list(map(Traits.of, records))
    bearers: dict[str, list[int]] = defaultdict(list)
    for number, each in enumerate(traits):
        for mark in each.marks:
            bearers[mark].append(number)
    pairs = {pair for numbers in bearers.values() for pair in combinations(numbers[-_RECORDS_COMPARED:], 2)}
    for first, second in sorted(pairs):
        if (result := _match(records[first], records[second], traits[first], traits[second])) is not Match.DIFFERENT:
            yield records[first], records[second], result


def _match(earlier: Person, later: Person, first: Traits, second: Traits) -> Match:
    if earlier.source == later.source:
        found_since = earlier.is_added and not later.is_added
        return match(first, second, Setting.NEXT_RUN) if found_since else Match.DIFFERENT
    result = match(first, second, Setting.OTHER_SOURCE)
    came_after = result is Match.DIFFERENT and earlier.gone and earlier.last_seen < later.first_seen
    if came_after and registered_domain(earlier.source) == registered_domain(later.source):  # they may have moved
        return match(first, second, Setting.AFTER_ABSENCE)
    return result


def records_by_person(people: Iterable[Person]) -> dict[str, list[Person]]:
    """Group the records by the id that is shown for their person."""
    groups: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        groups[person.main_id or person.id].append(person)
    return dict(groups)


def once_each(people: Iterable[Person]) -> list[Person]:
    return [person for person in map(as_one, records_by_person(people).values()) if not person.is_removed]


def as_one(records: Sequence[Person]) -> Person:
    """Return the best record under the id that is shown, with its empty fields filled from the others."""
    if len(records) == 1 and not records[0].main_id:
        return records[0]
    best, *others = sorted(records, key=_weight, reverse=True)
    evidence, empty, update = dict(best.evidence), dict(best.empty), dict[str, object]()
    doubts = dict(best.doubts)
    for field in _FILLED:
        giver = next((other for other in others if not other.gone and other.stated(field)), None)
        if giver and not best.stated(field) and field not in evidence:  # a review may have cleared it
            update |= giver.attributes(field)
            evidence |= {field: giver.evidence[field]} if field in giver.evidence else {}
            doubts |= {field: giver.doubts[field]} if field in giver.doubts else {}
            empty.pop(field, None)
    update |= {
        "id": best.main_id or best.id,
        "first_seen": min(record.first_seen for record in records),
        "other_sources": tuple(
            {other.source: None for other in others if other.source != best.source and not other.gone}
        ),
    }
    if Field.SCHOOL not in best.page_values:  # unless a review has corrected it
        update["school"] = _schools(records) or best.school
    best = with_requests(best, (hold for other in others for hold in other.holds))
    return best.model_copy(update=update | {"evidence": evidence, "empty": empty, "doubts": doubts})


def _schools(records: Sequence[Person]) -> str:
    """Return the names of all the schools that list the person now."""
    listed = (record.school for record in records if record.school and not (record.gone or record.is_removed))
    return SCHOOL_SEPARATOR.join(sorted({name for names in listed for name in names.split(SCHOOL_SEPARATOR)}))


def _weight(person: Person) -> tuple[object, ...]:
    """Return a sort key for the best record. A held record wins, so that another source can't hide a hold."""
    return (
        not person.is_removed,
        not person.is_added,
        not person.gone,
        bool(person.held),
        person.is_mentor,
        person.last_seen,
    )
