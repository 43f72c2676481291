"""Choosing people for an export or a table, and counting those who were left out."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import NamedTuple

from pydantic import field_validator

from extraction.discovery.universities import in_table
from extraction.document.url_keys import url_key
from extraction.people.early_career import is_early_career
from extraction.people.person import Person, local_date
from extraction.people.shortlist import BETWEEN_NOTES, STATUS, column_name, is_starred
from extraction.records import Field, Frozen, Recruiting, Supervises
from extraction.text.normalising import HAN, fold
from storage.people.filter_values import Fits, department_test, title_test, university_test
from storage.people.research_filter import Researched
from storage.people.search_index import Index

_BETWEEN_WORDS = re.compile(rf"[,，、;；]|(?<=[{HAN}])\s+(?=[{HAN}])")
# What users and the JSON call each filter.
_NAMES = {
    "universities": "university",
    "departments": "department",
    "titles": "title",
    "research": "research",
    "supervises": "supervises",
    "recruiting": "recruiting",
    "early_career": "early career",
    "published_since": "published since",
    "has_email": "email",
    "has_doubt": "doubt",
    "new_since": "new since",
    "source": "source",
    "starred": "star",
    "statuses": "status",
    "columns": "column",
}

Test = Callable[[Person], bool | None]  # None: the field is empty, so the test can't judge


class Filters(Frozen):
    everyone: bool = False
    departments: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    supervises: Supervises | None = None
    has_email: bool = False
    has_doubt: bool = False
    research: tuple[str, ...] = ()
    new_since: date | None = None
    universities: tuple[str, ...] = ()
    recruiting: bool = False
    starred: bool = False
    statuses: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    source: str | None = None
    early_career: bool = False
    published_since: int | None = None
    keep_unknown: bool | None = None  # keep those whom a filter can't judge; None leaves it to the caller

    @field_validator("universities", "departments", "titles", "research")
    @classmethod
    def _split_at_commas(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(word for text in texts for word in _split(text)))

    def chosen(self) -> dict[str, object]:
        """Return the values of the filters that are set, by their names."""
        return {name: value for attribute, name in _NAMES.items() if (value := getattr(self, attribute))}


@dataclass
class Selection:
    """`left_out` people fail no filter, but one can't judge them. `unjudged` counts them for each filter.

    `unknown` has, by id, the filters that could not judge a person who was kept. `unmatched` has the filters' names
    and values that match nobody at all.
    """

    people: list[Person] = field(default_factory=list)
    held: int = 0
    rejected: int = 0
    left_out: int = 0
    unjudged: Counter[str] = field(default_factory=Counter)
    unknown: dict[str, list[str]] = field(default_factory=dict)
    unmatched: list[tuple[str, str]] = field(default_factory=list)
    research: list[Researched] = field(default_factory=list)


class RollCall(NamedTuple):
    mentors: int
    others: int
    held: int
    rejected: int

    @property
    def people(self) -> int:
        return self.mentors + self.others + self.held + self.rejected


class Doubted(NamedTuple):
    rows: int  # of the sheet
    left_out: int  # people in other roles, who may be mentors after all


def doubted(people: Iterable[Person]) -> Doubted:
    present = [person for person in people if person.doubts and not (person.gone or person.rejected or person.held)]
    return Doubted(sum(p.is_mentor for p in present), sum(not p.is_mentor and Field.ROLE in p.doubts for p in present))


def roll_call(people: Iterable[Person]) -> RollCall:
    present = [person for person in people if not person.gone]
    held, rejected = sum(bool(p.held) for p in present), sum(p.rejected for p in present)
    mentors = sum(p.is_mentor and not p.held and not p.rejected for p in present)
    return RollCall(mentors, len(present) - mentors - held - rejected, held, rejected)


def select(
    people: Iterable[Person],
    filters: Filters,
    *more: Filters,
    index: Index | None = None,
    among: Iterable[Person] | None = None,
) -> Selection:
    """Return the people who pass all filters. With `among`, only those are tried, and in that order."""
    selection, everyone = Selection(), people if isinstance(people, list) else list(people)
    is_shortlist = filters.starred or bool(filters.statuses)  # keeps people who have gone, for their notes

    def is_wanted(person: Person) -> bool:
        return filters.everyone or is_shortlist or (person.is_mentor and not person.gone)

    tests = [test for each in (filters, *more) for test in _plain_tests(each)]
    for name, values in (each for chosen in (filters, *more) for each in _tests_of_values(chosen, everyone, index)):
        tests.append((name, _any_of(values.values())))
        selection.unmatched += [
            (name, v) for v, test in values.items() if not any(map(test, filter(is_wanted, everyone)))
        ]
        selection.research += [test for test in values.values() if isinstance(test, Researched)]
    for person in map(Person.as_listed, filter(is_wanted, everyone if among is None else among)):
        results = [test(person) for _, test in tests]
        if False in results:
            continue
        unknown = list(dict.fromkeys(name for (name, _), result in zip(tests, results, strict=True) if result is None))
        if person.rejected:
            selection.rejected += 1
        elif person.held and not (filters.everyone or person.gone):
            selection.held += 1
        elif unknown and not filters.keep_unknown:
            selection.left_out += 1
            selection.unjudged.update(unknown)
        else:
            selection.people.append(person)
            selection.unknown |= {person.id: unknown} if unknown else {}
    return selection


def _tests_of_values(
    filters: Filters, people: Sequence[Person], index: Index | None
) -> Iterator[tuple[str, dict[str, Test]]]:
    """Yield each filter of texts that is set, with a test for each of its values. One value is enough to pass."""
    tests: dict[str, dict[str, Test]] = {
        "university": {v: _on(university_test(v), lambda p: (p.university,)) for v in filters.universities},
        "department": {v: _on(department_test(v), lambda p: (p.department, p.school)) for v in filters.departments},
        "title": {v: _on(title_test(v), lambda p: (p.title, p.title_raw)) for v in filters.titles},
        "research": {v: Researched(v, people, index) for v in filters.research},
        "source": {v: partial(_is_from, source=url_key(v)) for v in filter(None, [filters.source])},
        "status": {v: partial(_has_status, wanted=v) for text in filters.statuses for v in _statuses(text, people)},
    }
    yield from ((name, values) for name, values in tests.items() if values)
    for column in filters.columns:  # but every column must fit
        yield "column", {column: partial(_has_column, wanted=column)}


def _plain_tests(filters: Filters) -> list[tuple[str, Test]]:
    since = filters.new_since or date.min
    tests: dict[str, Test] = {
        # A doctoral supervisor may take master's students too.
        "supervises": lambda p: p.supervises in (filters.supervises, Supervises.DOCTORAL) if p.supervises else None,
        "recruiting": lambda p: p.recruiting is Recruiting.YES if p.recruiting else None,
        "early career": is_early_career,
        "published since": lambda p: year >= (filters.published_since or 0) if (year := p.latest_paper_year) else None,
        "email": lambda p: bool(p.emails),
        "doubt": lambda p: p.doubt is not None,
        "new since": lambda p: local_date(p.first_seen) >= since,
        "star": is_starred,
    }
    return [(name, tests[name]) for name in filters.chosen() if name in tests]


def _on(fits: Fits, texts: Callable[[Person], Sequence[str | None]]) -> Test:
    return lambda person: any(map(fits, given)) if (given := list(filter(None, texts(person)))) else None


def _any_of(tests: Collection[Test]) -> Test:
    def test(person: Person) -> bool | None:
        results = {each(person) for each in tests}
        return True if True in results else None if None in results else False

    return test


def _split(text: str) -> list[str]:
    """Split at commas, and at spaces between Chinese words. A university's own name may have a comma."""
    words = [text] if "," in text and in_table(text) else _BETWEEN_WORDS.split(text)
    return [word.strip() for word in words if word.strip()]


def _is_from(person: Person, source: str) -> bool:
    return source in map(url_key, (person.source, *person.other_sources))


def _statuses(text: str, people: Iterable[Person]) -> list[str]:
    """Return the statuses that a value names. It is split at its commas unless it is somebody's whole status."""
    return [text] if text.strip() and any(_has_status(person, text) for person in people) else _split(text)


def _has_status(person: Person, wanted: str) -> bool:
    return fold(wanted.strip()) in fold(person.own_columns.get(STATUS, "")).split(BETWEEN_NOTES)


def _has_column(person: Person, wanted: str) -> bool:
    """Match `NAME=TEXT` if the column has the text, `NAME=` if it is empty, and `NAME` if it is filled."""
    name, equals, text = map(str.strip, wanted.replace("＝", "=").partition("="))
    has = person.own_columns.get(column_name(name), "")
    return fold(text) in fold(has) if text else bool(has) != bool(equals)
