"""One person whom several sources list, as when both a home page and its list were crawled."""

from collections.abc import Iterable, Sequence

from extraction.people.person import Person
from extraction.records import Field, ReaderName

_FILLED = {
    Field.TITLE: "title_raw",
    Field.EMAIL: "emails",
    Field.PROFILE_URL: "links",
    **{field: field.value for field in (Field.RESEARCH, Field.PAPERS, Field.SUPERVISES, Field.DEPARTMENT)},
    **{field: field.value for field in (Field.RECRUITING, Field.HOMEPAGE, Field.GRANTS)},
}


def once_each(people: Iterable[Person]) -> list[Person]:
    return [as_one(records) for records in twins(people)]


def twins(people: Iterable[Person]) -> list[list[Person]]:
    """Records of different sources with one id, or one name and the same link, address or (lacking both) page."""
    groups: list[list[Person]] = []
    by_mark: dict[tuple[str, str], list[Person]] = {}
    for person in people:
        own = (*person.links, *person.emails) or person.seen_on
        marks = [("", person.id), *((person.name, mark) for mark in own)]
        known = (by_mark[mark] for mark in marks if mark in by_mark)
        group = next((group for group in known if all(twin.source != person.source for twin in group)), [])
        if not group:
            groups.append(group)
        group.append(person)
        for mark in marks:
            by_mark.setdefault(mark, group)
    return groups


def as_one(records: Sequence[Person]) -> Person:
    """The first one's id, the weightiest one's values, and what that one lacks from the others."""
    if len(records) == 1:
        return records[0]
    best, *others = sorted(records, key=_weight, reverse=True)
    evidence, empty, update = dict(best.evidence), dict(best.empty), dict[str, object]()
    for field, attribute in _FILLED.items():
        giver = next((other for other in others if not other.gone and getattr(other, attribute)), None)
        if giver and not getattr(best, attribute) and field not in evidence:  # a review may have cleared it
            update[attribute] = getattr(giver, attribute)
            update |= {"recruiting_year": giver.recruiting_year} if field is Field.RECRUITING else {}
            evidence |= {field: giver.evidence[field]} if field in giver.evidence else {}
            empty.pop(field, None)
    columns = {name: text for record in (*others, best) for name, text in record.own_columns.items()}
    first = {"id": records[0].id, "first_seen": min(record.first_seen for record in records)}
    return best.model_copy(update=update | first | {"evidence": evidence, "empty": empty, "own_columns": columns})


def _weight(person: Person) -> tuple[object, ...]:
    """Whatever keeps someone out of the export, or corrects them, must not be escaped through their twin."""
    corrected = any(shown.reader is ReaderName.REVIEW for shown in person.evidence.values())
    return person.rejected, not person.gone, bool(person.held), corrected, person.is_mentor, person.last_seen
