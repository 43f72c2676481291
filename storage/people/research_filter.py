"""The filter on research. It reads each value as the search does, and keeps only those who are on the topic."""

from collections.abc import Sequence

from extraction.matching.interests import interests_in
from extraction.matching.quotes import MOST_QUOTES, Quote
from extraction.matching.statements import PassageKind, statements_of
from extraction.matching.subjects import subjects
from extraction.matching.words import key_of
from extraction.people.person import Person
from storage.people.filter_values import pattern_for
from storage.people.search_index import Index

_REACH = PassageKind.BIOGRAPHY  # one paper or grant doesn't make a topic someone's research


class Researched:
    """The people who research one topic. A word that names no subject also counts inside a longer word."""

    def __init__(self, topic: str, people: Sequence[Person], index: Index | None) -> None:
        self._ranked = (index or Index(_REACH)).ranked(interests_in(topic), people, _REACH)
        self._ids = {person.id for person in self._ranked.people} - self._ranked.near
        self._as_typed = pattern_for([] if key_of(topic) in subjects() else [topic])

    def __call__(self, person: Person) -> bool | None:
        if person.id in self._ids or self.quotes(person):
            return True
        return False if person.research or _said(person) else None

    def quotes(self, person: Person) -> list[Quote]:
        if person.id in self._ids:
            return self._ranked.quotes(person)
        if not any(map(self._as_typed.search, (*person.research, *person.programmes, person.biography))):
            return []
        quotes = (Quote(text, tuple(each.span() for each in self._as_typed.finditer(text))) for text in _said(person))
        return [quote for quote in quotes if quote.marks][:MOST_QUOTES]


def _said(person: Person) -> list[str]:
    return [each.text for each in statements_of(person) if each.kind <= _REACH]
