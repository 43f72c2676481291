"""Names of universities and schools that are given in place of URLs."""

from extraction.discovery.affiliation import affiliation_in
from extraction.discovery.universities import University, in_table, nearest_universities, universities_named
from extraction.messages import Message, message
from storage.errors import UserError


def university_named(name: str) -> University:
    """Return the one university with this name. Otherwise raise UserError, which lists the nearest."""
    found = universities_named(name)
    if len(found) > 1:
        raise UserError(message("campus.ambiguous", name=name, choices=_choices(found)))
    if found:
        return found[0]
    if nearest := nearest_universities(name):
        raise UserError(message("campus.unknown_near", name=name[:200], choices=_choices(nearest)))
    raise UserError(message("campus.unknown", name=name[:200]))


def is_next_university(name: str) -> bool:
    """Return whether a name that follows a university is another university, and not one of its schools."""
    return bool(in_table(name) or (affiliation_in([name]).university and universities_named(name)))


def _choices(universities: list[University]) -> tuple[Message, ...]:
    return tuple(message("campus.choice", name=each.name, url=each.home_pages[0]) for each in universities)
