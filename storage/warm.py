"""Keeping people in memory for a program that stays open, such as the web page."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from extraction.person import Person
from storage.people import everyone, stamp
from storage.store import Record, Store

Parsed = dict[tuple[object, ...], tuple[list[Any], list[Any]]]  # by query: its rows, and the records made of them


class WarmStore(Store):
    """Parsing 20,000 people takes over a second, and seeing that their rows are unchanged takes a twentieth of it."""

    def __init__(self, path: Path, parsed: Parsed) -> None:
        super().__init__(path)
        self._parsed = parsed

    def records(self, kind: type[Record], sql: str, *values: object) -> Iterator[Record]:
        if not issubclass(kind, Person):
            return super().records(kind, sql, *values)
        query, rows = (sql, *values), self.rows(sql, *values)
        known_rows, records = self._parsed.get(query, ([], []))
        if rows != known_rows:
            try:
                records = [kind.model_validate_json(row[0]) for row in rows]
            except ValueError as error:
                raise self.damaged() from error
            self._parsed[query] = rows, records
        return iter(records)


class Roster:
    """One database's people, shared by the threads that each open it. What it holds is replaced, never changed."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._parsed: Parsed = {}
        self._stamped: tuple[str, list[Person]] = ("", [])

    def open(self) -> Store:
        return WarmStore(self.path, self._parsed)

    def everyone(self, store: Store) -> list[Person]:
        wanted, (known, people) = stamp(store), self._stamped
        if wanted != known:
            people = everyone(store)
            self._stamped = wanted, people
        return people
