"""The search. It takes a name, a topic or a paragraph, mixed with filter words such as 博导."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from extraction.matching.interests import interests_in, text_of
from extraction.matching.quotes import MOST_QUOTES, Quote
from extraction.matching.statements import PassageKind
from extraction.matching.subjects import subjects
from extraction.matching.words import key_of
from extraction.people.person import Person
from extraction.text.normalising import fold, has_cjk
from storage.people.filter_values import pattern_for
from storage.people.search_filters import qualifiers_in
from storage.people.search_index import Index, Ranked
from storage.people.search_vectors import Vectors
from storage.people.selection import Filters, Selection, select

_WORDS = re.compile(r"[^\s，,；;、]+")
_MOST_WORDS = 8  # of a text that may be names
_SHORTEST_PREFIX = 3  # letters


class Counts(NamedTuple):
    """Everyone is in one of these. A filter can't judge the `unknown`, who were kept, nor the `left_out`."""

    on_topic: int
    near: int
    unknown: int
    left_out: int


@dataclass(frozen=True)
class Found:
    """The result, best first, and how the text was read.

    `typed` are the filters that the text itself named. `named` has, by id, those whom it found by a name, an email or
    a note, with the notes that have it.
    """

    selection: Selection
    filters: Filters
    typed: Filters = field(default_factory=Filters)
    ranked: Ranked | None = None
    topics: Sequence[str] = ()
    ignored: Sequence[str] = ()
    named: dict[str, list[Quote]] = field(default_factory=dict)

    @property
    def people(self) -> list[Person]:
        return self.selection.people

    @property
    def counts(self) -> Counts:
        unknown = self.selection.unknown
        near = sum(self.is_near(person) for person in self.people if person.id not in unknown)
        return Counts(len(self.people) - len(unknown) - near, near, len(unknown), self.selection.left_out)

    @property
    def not_found(self) -> Sequence[str]:
        """The words of the topics that nobody's pages have, in any wording."""
        return self.ranked.not_found if self.ranked and self.topics else ()

    def because(self, person: Person) -> list[Quote]:
        """Return the lines that made the person match."""
        quotes = [*self.named.get(person.id, ()), *(self.ranked.quotes(person) if self.ranked else ())]
        quotes = quotes or [quote for topic in self.selection.research for quote in topic.quotes(person)]
        return list({quote.text: quote for quote in quotes}.values())[:MOST_QUOTES]

    def is_near(self, person: Person) -> bool:
        """Return whether the person is only near the topic, and not on it."""
        return bool(self.ranked and person.id in self.ranked.near and person.id not in self.named)

    def unknown(self, person: Person) -> Sequence[str]:
        """Return the filters that could not judge the person. Such people come last."""
        return self.selection.unknown.get(person.id, ())


def search(
    people: Sequence[Person],
    text: str,
    filters: Filters,
    index: Index,
    related: Sequence[str] = (),
    is_cv: bool = False,
    vectors: Vectors | None = None,
    keep_unknown: bool = False,
) -> Found:
    """Return the people whom the text names, and then those whose research fits it.

    `keep_unknown` holds for a search by name or topic, unless the filters choose.
    """
    typed, rest = (Filters(), text) if is_cv or not text.strip() else qualifiers_in(text, people)
    named, topic = ([], rest) if is_cv else _named(people, rest)
    noted = {} if is_cv else _noted(people, rest)
    interests = interests_in(topic, related)
    if not (named or noted or interests.phrases) and (typed != Filters() or not _WORDS.search(rest)):
        selection = _known_first(select(people, filters, typed, index=index))
        return Found(selection, filters, typed, ignored=interests.ignored)
    # Beside a name, the word is less likely a topic. In a paper, it would be that of an author.
    is_name = bool(named) and topic == rest and not _has_subject(rest)
    if is_name:
        ranked = index.ranked(interests, people, PassageKind.DIRECTION)
    else:
        ranked = index.ranked(interests, people, PassageKind.PAPER, vectors)
    by_topic = [person for person in ranked.people if not (is_name and person.id in ranked.near)]
    by_note = [person for person in people if person.id in noted]
    fitting = {person.id: person for person in (*named, *by_note, *by_topic)}
    if filters.keep_unknown is None:
        filters = filters.model_copy(update={"keep_unknown": keep_unknown})
    selection = _known_first(select(people, filters, typed, index=index, among=list(fitting.values())))
    topics = [] if is_name and not by_topic else list(map(text_of, interests.phrases))
    ignored = [] if is_name else interests.ignored
    return Found(selection, filters, typed, ranked, topics, ignored, {person.id: [] for person in named} | noted)


def _known_first(selection: Selection) -> Selection:
    return replace(selection, people=sorted(selection.people, key=lambda person: person.id in selection.unknown))


def _named(people: Sequence[Person], text: str) -> tuple[list[Person], str]:
    """Return the people whose name or email has the text, and what remains of it as a topic."""
    if not (words := _few_words(text)):
        return [], text
    if whole := [person for person in people if person.name in words and has_cjk(person.name)]:
        names = {person.name for person in whole}
        return whole, " ".join(word for word in words if word not in names)
    is_topic = _has_subject(text)  # too many emails contain `ai` or `nlp`
    having = [person for person in people if _has_all((person.name, *(() if is_topic else person.emails)), words)]
    return having, "" if "@" in text else text


def _noted(people: Sequence[Person], text: str) -> dict[str, list[Quote]]:
    """Return, by id, the user's own columns that have the text. Its other words may be in the person's name."""
    words, found = _few_words(text), {}
    for person in (person for person in people if words and person.own_columns):
        notes = [note for note in person.own_columns.values() if any(_has_all([note], [word]) for word in words)]
        if notes and _has_all((person.name, *notes), words):
            pattern = pattern_for(words)
            found[person.id] = [Quote(note, tuple(each.span() for each in pattern.finditer(note))) for note in notes]
    return found


def _few_words(text: str) -> list[str]:
    words: list[str] = _WORDS.findall(fold(text))
    return words if len(words) <= _MOST_WORDS else []


def _has_subject(text: str) -> bool:
    return any(key_of(each) in subjects() for each in (text, *_WORDS.findall(text)))


def _has_all(texts: Iterable[str], words: Collection[str]) -> bool:
    text = "\n".join(texts)
    text = text.lower() if text.isascii() or has_cjk(text) else fold(text)
    return all(word in text for word in words) and all(_starts_word(text, word) for word in words)


def _starts_word(text: str, word: str) -> bool:
    end = "" if len(word) >= _SHORTEST_PREFIX else "(?![a-z])"
    return not word[0].isascii() or word[0] == "@" or bool(re.search(rf"(?<![a-z]){re.escape(word)}{end}", text))
