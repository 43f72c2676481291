"""Choosing people for an export or a table, and counting those who were left out."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from pydantic import field_validator

from extraction.document.url_keys import url_key
from extraction.matching.quotes import MOST_QUOTES, Quote
from extraction.matching.statements import said_of_research
from extraction.people.person import Person, local_date
from extraction.people.shortlist import BETWEEN_NOTES, STATUS, column_name, is_starred
from extraction.records import Field, Frozen, Recruiting, Supervises
from extraction.text.normalising import HAN, fold

# The filter "professor" must not match "associate professor".
_NOT_A_LOWER_GRADE = r"(?<!副)(?<!助理)(?<!associate )(?<!assistant )"
_BETWEEN_WORDS = re.compile(rf"[,，、;；]|(?<=[{HAN}])\s+(?=[{HAN}])")
_ACRONYM_LETTERS = 3  # "AI" must not be found in "main", while "robot" should find "robotics"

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

    @field_validator("universities", "departments", "titles", "research", "statuses")
    @classmethod
    def _split_at_commas(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        """Split at commas, and at spaces between Chinese words."""
        return tuple(word.strip() for text in texts for word in _BETWEEN_WORDS.split(text) if word.strip())


@dataclass
class Selection:
    """`unjudged` counts, for each filter, the people who were left out only because their field is empty.

    `unknown` has, by id, the filters that could not judge a person who was kept.
    """

    people: list[Person] = field(default_factory=list)
    held: int = 0
    rejected: int = 0
    unjudged: Counter[str] = field(default_factory=Counter)
    unknown: dict[str, list[str]] = field(default_factory=dict)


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


def select(people: Iterable[Person], filters: Filters, *more: Filters, keep_unknown: bool = False) -> Selection:
    """Return the people who pass all filters. With `keep_unknown`, also keep those whom a filter can't judge."""
    selection, tests = Selection(), [test for each in (filters, *more) for test in _tests(each)]
    is_shortlist = filters.starred or bool(filters.statuses)  # keeps people who have gone, for their notes
    for person in map(Person.as_listed, people):
        if not (filters.everyone or is_shortlist) and (person.gone or not person.is_mentor):
            continue
        results = [test(person) for _, test in tests]
        if False in results:
            continue
        unknown = [name for (name, _), result in zip(tests, results, strict=True) if result is None]
        if person.rejected:
            selection.rejected += 1
        elif person.held and not (filters.everyone or person.gone):
            selection.held += 1
        elif unknown and not keep_unknown:
            selection.unjudged.update(unknown)
        else:
            selection.people.append(person)
            selection.unknown |= {person.id: unknown} if unknown else {}
    return selection


def _tests(filters: Filters) -> list[tuple[str, Test]]:
    since, source = filters.new_since or date.min, url_key(filters.source or "")
    tests: dict[str, tuple[object, Test]] = {
        "university": (filters.universities, _mentions(filters.universities, lambda p: (p.university,))),
        "department": (filters.departments, _mentions(filters.departments, lambda p: (p.department, p.school))),
        "title": (filters.titles, _mentions(filters.titles, lambda p: (p.title, p.title_raw), _NOT_A_LOWER_GRADE)),
        "research": (filters.research, _researches(filters.research)),
        # A doctoral supervisor may take master's students too.
        "supervises": (
            filters.supervises,
            lambda p: p.supervises in (filters.supervises, Supervises.DOCTORAL) if p.supervises else None,
        ),
        "recruiting": (filters.recruiting, lambda p: p.recruiting is Recruiting.YES if p.recruiting else None),
        "email": (filters.has_email, lambda p: bool(p.emails)),
        "doubt": (filters.has_doubt, lambda p: p.doubt is not None),
        "new since": (filters.new_since, lambda p: local_date(p.first_seen) >= since),
        "source": (filters.source, lambda p: source in map(url_key, (p.source, *p.other_sources))),
        "star": (filters.starred, is_starred),
        "status": (filters.statuses, lambda p: _has_status(p, filters.statuses)),
        "column": (filters.columns, lambda p: all(_has_column(p, wanted) for wanted in filters.columns)),
    }
    return [(name, test) for name, (wanted, test) in tests.items() if wanted]


def _has_status(person: Person, wanted: Sequence[str]) -> bool:
    return not set(map(fold, wanted)).isdisjoint(fold(person.own_columns.get(STATUS, "")).split(BETWEEN_NOTES))


def _has_column(person: Person, wanted: str) -> bool:
    """Match `NAME=TEXT` if the column has the text, `NAME=` if it is empty, and `NAME` if it is filled."""
    name, equals, text = map(str.strip, wanted.replace("＝", "=").partition("="))
    has = person.own_columns.get(column_name(name), "")
    return fold(text) in fold(has) if text else bool(has) != bool(equals)


def _researches(words: Sequence[str]) -> Test:
    pattern = _pattern(words)

    def test(person: Person) -> bool | None:
        said = said_of_research(person.biography) if pattern.search(person.biography) else ()
        if any(map(pattern.search, (*person.research, *said))):
            return True
        return False if person.research or said_of_research(person.biography) else None

    return test


def research_quotes(person: Person, words: Sequence[str]) -> list[Quote]:
    """Return the lines for which the research filter keeps the person."""
    texts = (*person.research, *said_of_research(person.biography)) if words else ()
    quotes = (Quote(text, tuple(found.span() for found in _pattern(words).finditer(text))) for text in texts)
    return [quote for quote in quotes if quote.marks][:MOST_QUOTES]


def _mentions(words: Sequence[str], texts: Callable[[Person], Sequence[str | None]], before: str = "") -> Test:
    pattern = _pattern(words, before)

    def test(person: Person) -> bool | None:
        text = "\n".join(filter(None, texts(person)))
        return bool(pattern.search(text)) if text else None

    return test


def _pattern(words: Sequence[str], before: str = "") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{'|'.join(map(_word_pattern, words))})", re.IGNORECASE)


def _word_pattern(word: str) -> str:
    escaped = re.escape(word.strip())
    return rf"(?<![a-z]){escaped}(?![a-z])" if word.isascii() and len(word) <= _ACRONYM_LETTERS else escaped
