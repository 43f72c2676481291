"""Keeping people in memory for a program that stays open, such as the web page."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from extraction.person import Person
from storage.people import everyone, stamp
from storage.store import Record, Store

Parsed = dict[tuple[object, ...], tuple[str, list[Any]]]  # by query: its source's stamp, and the people that it gave


class WarmStore(Store):
    """Parsing 20,000 people takes seconds, so a source's are parsed again only when they have been stored anew."""

    def __init__(self, path: Path, parsed: Parsed) -> None:
        super().__init__(path)
        self._parsed = parsed

    def records(self, kind: type[Record], sql: str, *values: object) -> Iterator[Record]:
        is_of_a_source = issubclass(kind, Person) and len(values) == 1
        stored = is_of_a_source and self.value("SELECT stamp FROM people_stamps WHERE source = ?", *values)
        if not stored:
            return super().records(kind, sql, *values)
        known, people = self._parsed.get((sql, *values), ("", []))
        if stored != known:
            people = list(super().records(kind, sql, *values))
            self._parsed[sql, *values] = stored, people
        return iter(people)


class Roster:
    """One database's people, shared by the threads that each open it. What it holds is replaced, never changed."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._parsed: Parsed = {}
        self._loading = threading.Lock()
        self._stamp = ""
        self._people: list[Person] = []

    def open(self) -> Store:
        return WarmStore(self.path, self._parsed)

    def everyone(self, store: Store) -> list[Person]:
        with self._loading:
            if (wanted := stamp(store)) != self._stamp:
                self._stamp, self._people = wanted, everyone(store)
            return self._people
