"""A full-text index, in memory, of what people say of their research."""

import json
import re
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from extraction.matching.dictionary import dictionary
from extraction.matching.interests import Interests
from extraction.matching.quotes import MOST_QUOTES, Quote, marked, pattern_for
from extraction.matching.ranking import LEAST_SHARE, MOST_LINES, Ranking, line_number
from extraction.matching.statements import PassageKind, Statement, statements_of
from extraction.matching.terms import Phrasing
from extraction.matching.words import SHORTEST_STEM, Key
from extraction.people.person import Person
from extraction.text.normalising import CJK

_TABLES = ("lines", "directions")  # the second is a small part of the first, and so is quick to search
_CHARACTERS = re.compile(f"[{CJK}]+")


class _IndexedPerson(NamedTuple):
    number: int
    texts: tuple[object, ...]
    statements: list[Statement]


class Index:
    """Any thread may use it. An update indexes only the people whose texts have changed."""

    def __init__(self) -> None:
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
        texts, known = (person.research, person.biography, person.grants, person.papers), self._entries.get(person.id)
        if known and known.texts == texts:
            return
        entry = _IndexedPerson(known.number if known else len(self._entries), texts, statements_of(person)[:MOST_LINES])
        self._entries[person.id] = entry
        if known:
            for table in _TABLES:
                self._db.executemany(f"DELETE FROM {table} WHERE rowid = ?", ([row] for row in _rows(known)))
        yield from zip(_rows(entry), (_spaced(statement.searched) for statement in entry.statements), strict=True)

    def ranked(self, interests: Interests, people: Sequence[Person]) -> "Ranked":
        with self._lock:
            self.update(people)
            entries = {person.id: self._entries[person.id] for person in people}
            return Ranked(people, entries, Ranking(interests, self._find, len(people)))

    def _find(self, wordings: Sequence[Phrasing], reach: PassageKind) -> list[int]:
        table = "directions" if reach is PassageKind.DIRECTION else "lines"
        sql = f"SELECT json_group_array(rowid) FROM {table} WHERE {table} MATCH ? AND rowid % ? <= ?"
        lines: list[int] = json.loads(
            self._db.execute(sql, [_query(wordings), len(PassageKind), int(reach)]).fetchone()[0]
        )
        return lines


class Ranked:
    """The `people` who fit, best first."""

    def __init__(self, people: Sequence[Person], entries: Mapping[str, _IndexedPerson], ranking: Ranking) -> None:
        self._entries, self._ranking = entries, ranking
        numbered = {entries[person.id].number: person for person in people}
        self.people = [numbered[score.person] for score in ranking.scores() if score.person in numbered]

    def quotes(self, person: Person) -> list[Quote]:
        entry, texts = self._entries[person.id], list[str]()
        worth = dict(zip(entry.statements, map(self._ranking.worth_of, _rows(entry)), strict=True))
        least = LEAST_SHARE * max(worth.values(), default=0)
        for _, text in sorted((each for each in worth if worth[each] > least), key=lambda each: -worth[each]):
            if not any(text in other or other in text for other in texts):
                texts.append(text)
        return [marked(text, self._marks) for text in texts[:MOST_QUOTES]]

    @cached_property
    def _marks(self) -> re.Pattern[str]:
        return pattern_for(each.key for wordings in self._ranking.wordings.values() for each in wordings)


def _rows(entry: _IndexedPerson) -> list[int]:
    return [line_number(entry.number, n, statement.kind) for n, statement in enumerate(entry.statements)]


def _spaced(text: str) -> str:
    """Put spaces between Chinese characters, since SQLite's tokenizer takes a run of them for one word."""
    if text.isascii():
        return text
    return _CHARACTERS.sub(lambda run: f" {' '.join(run[0])} ", dictionary().simplified(text))


def _query(wordings: Sequence[Phrasing]) -> str:
    return " OR ".join(f"({' NOT '.join(map(_phrase, (each.key, *each.within)))})" for each in wordings)


def _phrase(key: Key) -> str:
    """Return the key as an FTS5 phrase. Tokens have only letters and digits, so they need no escaping."""
    tokens = [f'"{token}"{"*" * (len(token) >= SHORTEST_STEM)}' for token in key]
    phrase = " + ".join(tokens)
    has_plural = key[-1].isascii() and len(key[-1]) < SHORTEST_STEM
    return f'({phrase} OR {phrase[:-1]}s")' if has_plural else phrase
