"""The search. It takes a name, a topic or a paragraph, mixed with filter words such as 博导."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from extraction.matching.interests import interests_in
from extraction.matching.quotes import Quote
from extraction.matching.subjects import subjects
from extraction.matching.words import key_of
from extraction.people.person import Person
from extraction.text.normalising import fold, has_cjk
from storage.people.search_filters import qualifiers_in
from storage.people.search_index import Index, Ranked
from storage.people.selection import Filters, Selection, research_quotes, select

_WORDS = re.compile(r"[^\s，,；;、]+")
_MOST_WORDS = 8  # of a text that may be names
_SHORTEST_PREFIX = 3  # letters


@dataclass(frozen=True)
class Found:
    """The result, best first. `typed` are the filters that the text itself named."""

    selection: Selection
    filters: Filters
    typed: Filters = field(default_factory=Filters)
    ranked: Ranked | None = None

    @property
    def people(self) -> list[Person]:
        return self.selection.people

    def because(self, person: Person) -> list[Quote]:
        """Return the lines that made the person match."""
        quotes = self.ranked.quotes(person) if self.ranked else []
        return quotes or research_quotes(person, self.filters.research)

    def unknown(self, person: Person) -> Sequence[str]:
        """Return the filters that could not judge the person. Such people rank lower."""
        return self.selection.unknown.get(person.id, ())


def search(
    people: Sequence[Person],
    text: str,
    filters: Filters,
    index: Index,
    related: Sequence[str] = (),
    is_cv: bool = False,
) -> Found:
    """Return the people whom the text names, and then those whose research fits it."""
    typed, rest = (Filters(), text) if is_cv or not text.strip() else qualifiers_in(text, people)
    if not _WORDS.search(rest):
        return Found(select(people, filters, typed), filters, typed)
    named, topic = ([], rest) if is_cv else _named(people, rest)
    ranked = index.ranked(interests_in(topic, related), people) if topic else None
    fitting = {person.id: person for person in (*named, *(ranked.people if ranked else ()))}
    selection = select(fitting.values(), filters, typed, keep_unknown=True)
    known_first = sorted(selection.people, key=lambda person: person.id in selection.unknown)
    return Found(replace(selection, people=known_first), filters, typed, ranked)


def _named(people: Sequence[Person], text: str) -> tuple[list[Person], str]:
    """Return the people whose name, email or own columns have the text, and the rest of the text as a topic."""
    words = _WORDS.findall(fold(text))
    if len(words) > _MOST_WORDS:
        return [], text
    if whole := [person for person in people if person.name in words and has_cjk(person.name)]:
        names = {person.name for person in whole}
        return whole, " ".join(word for word in words if word not in names)
    is_topic = any(key_of(each) in subjects() for each in (text, *words))
    having = [person for person in people if _has_all(_labels(person, is_topic), words)]
    return having, text if is_topic or not (having or "@" in text) else ""


def _labels(person: Person, is_topic: bool) -> Iterable[str]:
    """Return the texts to find a person by. A topic skips emails, since too many contain `ai` or `nlp`."""
    return person.name, *(() if is_topic else person.emails), *person.own_columns.values()


def _has_all(texts: Iterable[str], words: Collection[str]) -> bool:
    text = "\n".join(texts)
    text = text.lower() if text.isascii() or has_cjk(text) else fold(text)
    return all(word in text for word in words) and all(_starts_word(text, word) for word in words)


def _starts_word(text: str, word: str) -> bool:
    end = "" if len(word) >= _SHORTEST_PREFIX else "(?![a-z])"
    return not word[0].isascii() or word[0] == "@" or bool(re.search(rf"(?<![a-z]){re.escape(word)}{end}", text))
