"""Choosing people for an export or a table, and counting those who were left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from pydantic import field_validator

from extraction.document.url_keys import url_key
from extraction.people.person import Person
from extraction.records import Frozen, Supervises

# A professor is no associate professor.
_NOT_A_LOWER_GRADE = r"(?<!副)(?<!助理)(?<!associate )(?<!assistant )"
_ACRONYM_LETTERS = 3  # "AI" must not be found in "main", while "robot" should find "robotics"

Test = Callable[[Person], bool | None]  # None: the field is empty, so there is no telling


class Filters(Frozen):
    everyone: bool = False
    departments: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    supervises: Supervises | None = None
    has_email: bool = False
    research: tuple[str, ...] = ()
    new_since: date | None = None
    search: str = ""
    source: str | None = None

    @field_validator("departments", "titles", "research")
    @classmethod
    def _split_at_commas(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(word for text in texts for word in re.split("[,，、]", text) if word.strip())


@dataclass
class Selection:
    """`unjudged` counts, for each filter, the people whom only an empty field kept out."""

    people: list[Person] = field(default_factory=list)
    held: int = 0
    rejected: int = 0
    unjudged: Counter[str] = field(default_factory=Counter)


class RollCall(NamedTuple):
    mentors: int
    others: int
    held: int
    rejected: int

    @property
    def people(self) -> int:
        return self.mentors + self.others + self.held + self.rejected


def roll_call(people: Iterable[Person]) -> RollCall:
    present = [person for person in people if not person.gone]
    held, rejected = sum(bool(p.held) for p in present), sum(p.rejected for p in present)
    mentors = sum(p.is_mentor and not p.held and not p.rejected for p in present)
    return RollCall(mentors, len(present) - mentors - held - rejected, held, rejected)


def select(people: Iterable[Person], filters: Filters) -> Selection:
    selection, tests = Selection(), _tests(filters)
    for person in people:
        if not filters.everyone and (person.gone or not person.is_mentor):
            continue
        verdicts = {name: test(person) for name, test in tests.items()}
        if False in verdicts.values():
            continue
        if person.rejected:
            selection.rejected += 1
        elif person.held and not filters.everyone:
            selection.held += 1
        elif None in verdicts.values():
            selection.unjudged.update(name for name, verdict in verdicts.items() if verdict is None)
        else:
            selection.people.append(person)
    return selection


def _tests(filters: Filters) -> dict[str, Test]:
    since, source = filters.new_since or date.min, url_key(filters.source or "")
    tests: dict[str, tuple[object, Test]] = {
        "department": (filters.departments, _mentions(filters.departments, lambda p: (p.department, p.school))),
        "title": (filters.titles, _mentions(filters.titles, lambda p: (p.title, p.title_raw), _NOT_A_LOWER_GRADE)),
        "research": (filters.research, _mentions(filters.research, lambda p: (*p.research, p.biography))),
        # Whoever supervises doctoral students may take master's students too.
        "supervises": (
            filters.supervises,
            lambda p: p.supervises in (filters.supervises, Supervises.DOCTORAL) if p.supervises else None,
        ),
        "email": (filters.has_email, lambda p: bool(p.emails)),
        "new since": (filters.new_since, lambda p: local_date(p.first_seen) >= since),
        "search": (filters.search, _searches(filters.search)),
        "source": (filters.source, lambda p: source in map(url_key, (p.source, *p.other_sources))),
    }
    return {name: test for name, (wanted, test) in tests.items() if wanted}


def local_date(time: str) -> date:
    return datetime.fromisoformat(time).astimezone().date()


def _mentions(words: Sequence[str], texts: Callable[[Person], Sequence[str | None]], before: str = "") -> Test:
    pattern = re.compile(f"{before}(?:{'|'.join(map(_word_pattern, words))})", re.IGNORECASE)

    def test(person: Person) -> bool | None:
        text = "\n".join(filter(None, texts(person)))
        return bool(pattern.search(text)) if text else None

    return test


def _word_pattern(word: str) -> str:
    escaped = re.escape(word.strip())
    return rf"(?<![a-z]){escaped}(?![a-z])" if word.isascii() and len(word) <= _ACRONYM_LETTERS else escaped


def _searches(search: str) -> Test:
    terms = search.casefold().split()

    def test(p: Person) -> bool:
        texts = (p.name, p.title_raw, p.university, p.school, p.department, p.biography, *p.emails, *p.research)
        text = "\n".join(filter(None, (*texts, *p.own_columns.values()))).casefold()
        return all(term in text for term in terms)

    return test
