"""A full-text index, in memory, of what people say of their research."""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.fusion import Close, closest_lines, fused
from extraction.matching.interests import Interests
from extraction.matching.quotes import MOST_QUOTES, Marker, Quote
from extraction.matching.ranking import LEAST_SHARE, MOST_LINES, Ranking, line_number
from extraction.matching.statements import PassageKind, Statement, statements_of
from extraction.matching.terms import Phrasing
from extraction.matching.words import SHORTEST_PREFIX, Key, key_of
from extraction.people.person import Person
from storage.people.search_vectors import Vectors

_TABLES = ("lines", "directions")  # the second is a small part of the first, and so is quick to search


class _IndexedPerson(NamedTuple):
    number: int
    texts: tuple[object, ...]
    statements: list[Statement]


class Index:
    """Any thread may use it. An update indexes only the people whose texts have changed, up to `reach`."""

    def __init__(self, reach: PassageKind = PassageKind.PAPER) -> None:
        self._reach = reach
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        for table in _TABLES:
            self._db.execute(f"CREATE VIRTUAL TABLE {table} USING fts5(text, columnsize=0)")
        self._lock = threading.RLock()
        self._entries: dict[str, _IndexedPerson] = {}
        self._people: Sequence[Person] = ()

    def update(self, people: Sequence[Person]) -> None:
        with self._lock, self._db:
            if people is not self._people:
                rows = [row for person in people for row in self._new_rows(person)]
                directions = (row for row in rows if row[0] % len(PassageKind) == PassageKind.DIRECTION)
                for table, kept in zip(_TABLES, (rows, directions), strict=True):
                    self._db.executemany(f"INSERT INTO {table} (rowid, text) VALUES (?, ?)", kept)
                self._people = people

    def _new_rows(self, person: Person) -> Iterator[tuple[int, str]]:
        texts = (person.research, person.programmes, person.biography, person.grants, person.papers)
        known = self._entries.get(person.id)
        if known and known.texts == texts:
            return
        statements = [each for each in statements_of(person) if each.kind <= self._reach][:MOST_LINES]
        entry = _IndexedPerson(known.number if known else len(self._entries), texts, statements)
        self._entries[person.id] = entry
        if known:
            for table in _TABLES:
                self._db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ([row] for row in _rows(known)))
        yield from zip(_rows(entry), (_spaced(statement.searched) for statement in entry.statements), strict=True)

    def ranked(
        self, interests: Interests, people: Sequence[Person], reach: PassageKind, vectors: Vectors | None = None
    ) -> "Ranked":
        with self._lock:
            self.update(people)
            entries = {person.id: self._entries[person.id] for person in people}
            ranking = Ranking(interests, self._find, len(people), reach)
        alike = _likeness(interests.wanted, entries.values(), vectors) if vectors and interests.phrases else {}
        return Ranked(people, entries, ranking, closest_lines(alike))

    def _find(self, wordings: Sequence[Phrasing], reach: PassageKind) -> list[int]:
        table = "directions" if reach is PassageKind.DIRECTION else "lines"
        sql = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ? AND rowid % ? <= ?"
        lines: list[int] = json.loads(
            self._db.execute(sql, [_query(wordings), len(PassageKind), int(reach)]).fetchone()[0]
        )
        return lines


class Ranked:
    """The `people` who fit, best first. `near` has the ids of those who are only near the topic."""

    def __init__(
        self,
        people: Sequence[Person],
        entries: Mapping[str, _IndexedPerson],
        ranking: Ranking,
        close: Mapping[int, Close],
    ) -> None:
        self._entries, self._ranking, self._close = entries, ranking, close
        numbered = {entries[person.id].number: person for person in people}
        scores = [score for score in fused(ranking.scores(), close) if score.person in numbered]
        self.people = [numbered[score.person] for score in scores]
        self.near = {numbered[score.person].id for score in scores if score.is_near}
        self.not_found = [term.text for term in ranking.not_found()]

    def quotes(self, person: Person) -> list[Quote]:
        entry, texts = self._entries[person.id], list[str]()
        worth = dict(zip(entry.statements, map(self._ranking.worth_of, _rows(entry)), strict=True))
        least = LEAST_SHARE * max(worth.values(), default=0)
        for _, text in sorted((each for each in worth if worth[each] > least), key=lambda each: -worth[each]):
            if not any(text in other or other in text for other in texts):
                texts.append(text)
        if not texts and (close := self._close.get(entry.number)):
            texts.append(entry.statements[_rows(entry).index(close.line)].text)
        return [self._marker.marked(text) for text in texts[:MOST_QUOTES]]

    @cached_property
    def _marker(self) -> Marker:
        wordings = (each for wordings in self._ranking.wordings.values() for each in wordings)
        return Marker(key for each in wordings for key in (each.key, *each.beside))


def _likeness(text: str, entries: Iterable[_IndexedPerson], vectors: Vectors) -> dict[int, float]:
    """Return, by line, how alike in meaning the text and each direction are. A biography stands in for none."""
    lines = {
        row: statement.text
        for entry in entries
        for row, statement in zip(_rows(entry), entry.statements, strict=True)
        if statement.kind == entry.statements[0].kind <= PassageKind.BIOGRAPHY
    }
    cosines = vectors.likeness(text, set(lines.values()))
    return {row: cosines[line] for row, line in lines.items()}


def _rows(entry: _IndexedPerson) -> list[int]:
    return [line_number(entry.number, n, statement.kind) for n, statement in enumerate(entry.statements)]


def _spaced(text: str) -> str:
    """Return the text's stems. SQLite's tokenizer would take a run of Chinese characters for one word."""
    return " ".join(key_of(dictionary().simplified(text)))


def _query(wordings: Sequence[Phrasing]) -> str:
    alike: dict[tuple[Key, ...], list[str]] = defaultdict(list)
    for each in wordings:
        alike[each.beside].append(" NOT ".join(map(_phrase, (each.key, *each.within))))
    return _any(_any(own) + (f" AND {_any(map(_phrase, beside))}" if beside else "") for beside, own in alike.items())


def _any(queries: Iterable[str]) -> str:
    return f"(({') OR ('.join(queries)}))"


def _phrase(key: Key) -> str:
    """Return the key as an FTS5 phrase."""
    return " + ".join('"{}"{}'.format(token.replace('"', ""), "*" * (len(token) >= SHORTEST_PREFIX)) for token in key)
