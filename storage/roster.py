"""Keeping people in memory for a program that stays open, such as the web page."""

import threading
from contextlib import suppress
from pathlib import Path

from extraction.matching.dictionary import dictionary
from extraction.people.person import Person
from storage.database import open_store
from storage.db.store import Parsed, Store
from storage.errors import UserError
from storage.paths import resolved
from storage.people.people import everyone, stamp
from storage.people.search_index import Index


class Roster:
    """One database's people, shared between threads. The list is replaced, never changed in place."""

    def __init__(self, path: Path) -> None:
        self.path = resolved(path)
        self._parsed: Parsed = {}
        self._loading = threading.Lock()
        self.index = Index()
        self._stamp = ""
        self._people: list[Person] = []

    def open(self) -> Store:
        return open_store(self.path, parsed=self._parsed)

    def everyone(self, store: Store) -> list[Person]:
        with self._loading:
            if (wanted := stamp(store)) != self._stamp:
                self._stamp, self._people = wanted, everyone(store)
            return self._people

    def prepare(self) -> None:
        """Load and index the people before the first search. The first page to open reports any error."""
        with suppress(UserError), self.open() as store:
            self.index.update(self.everyone(store))
            dictionary().in_chinese("word")  # builds its English side
