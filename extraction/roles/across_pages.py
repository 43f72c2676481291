"""One person's role from all their pages: every list that has them, and their profile."""

from collections.abc import Sequence
from typing import NamedTuple

from extraction.messages import Message, message
from extraction.records import Field, Observation, PageKind, Role
from extraction.roles.classifier import contradiction, odds_of
from extraction.roles.evidence import speaks_of_faculty
from extraction.roles.titles import find_rank

# Where given roles disagree: a dean who is also on the office's list still takes students.
_PRECEDENCE = (Role.FACULTY, Role.EMERITUS, Role.ADJUNCT, Role.POSTDOC, Role.STAFF, Role.STUDENT)


class PersonsRole(NamedTuple):
    role: Role
    shown_by: Observation | None  # the one whose quote shows it
    doubt: Message | None


def role_of(seen: Sequence[Observation]) -> PersonsRole:
    """Return the role that the signs on all these pages add up to.

    A list's record with no signs was given its role: by the user, by a model, or by an earlier release.
    """
    lists = [each for each in seen if each.kind is PageKind.LIST]
    if not all(each.role_signs for each in lists):
        return _given(lists, seen)
    main, odds = _main(lists), odds_of(signs_across(seen))
    stating = [each for each in (main, *seen) if each.role is odds.role and Field.ROLE in each.evidence]
    shown_by = next(iter(stating), None)
    if (odds.role is Role.FACULTY) != (main.role is Role.FACULTY) and shown_by and Field.ROLE in shown_by.doubts:
        return PersonsRole(odds.role, shown_by, shown_by.doubts[Field.ROLE])
    # If a list's own words call them serving too, merging holds them as a conflict, which says more than a doubt.
    is_unstated = odds.role is Role.FACULTY and all(each.kind is not PageKind.LIST for each in stating)
    is_close = odds.is_close or (is_unstated and any("emeritus3" in each.role_signs for each in lists))
    return PersonsRole(odds.role, shown_by, _doubt(main, seen) if is_close else _models_doubt(main))


def signs_across(seen: Sequence[Observation]) -> str:
    """Return the signs of the list that speaks most for a mentor, with what the other pages add."""
    lists = [each for each in seen if each.kind is PageKind.LIST]
    main = _main(lists)
    signs = {name for each in seen if each is main or each.kind is PageKind.PROFILE for name in each.role_signs.split()}
    signs |= {f"profile:{each.role}3" for each in seen if Field.ROLE in each.evidence and not each.role_signs}
    for other in (each for each in lists if each.role is not main.role and Field.ROLE not in each.doubts):
        signs.add(f"listed:{other.role}")
        # A title is the person's own, wherever it stands. But a teacher on an office's list has the office's title.
        if "title:" not in main.role_signs and (other.role is not Role.STAFF or find_rank(other.title or "")):
            signs.update(name for name in other.role_signs.split() if name.startswith("title:"))
    if "profile:emeritus3" in signs:
        signs = {name for name in signs if not speaks_of_faculty(name)}
    return " ".join(sorted(signs))


def _main(lists: Sequence[Observation]) -> Observation:
    return max(lists, key=lambda each: odds_of(each.role_signs).faculty)


def _given(lists: Sequence[Observation], seen: Sequence[Observation]) -> PersonsRole:
    stated = [each for each in lists if Field.ROLE in each.evidence] or [e for e in seen if Field.ROLE in e.evidence]
    shown_by = min(stated, key=lambda each: _PRECEDENCE.index(each.role), default=None)
    deciding = shown_by or lists[0]
    return PersonsRole(deciding.role, shown_by, deciding.doubts.get(Field.ROLE))


def _doubt(main: Observation, seen: Sequence[Observation]) -> Message:
    quotes = {
        each.role is Role.FACULTY: each.evidence[Field.ROLE].quote for each in seen if Field.ROLE in each.evidence
    }
    if len(quotes) > 1:
        return contradiction(quotes[True], quotes[False])
    return main.doubts.get(Field.ROLE) or message("doubt.pages_differ")


def _models_doubt(main: Observation) -> Message | None:
    """Return the doubt of a record whose own signs were clear. It comes from a model that read them otherwise."""
    return None if odds_of(main.role_signs).is_close else main.doubts.get(Field.ROLE)
