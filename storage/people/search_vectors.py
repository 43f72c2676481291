"""A sentence model's vectors for the lines of profiles. Each is computed once, and kept in a cache file."""

import sqlite3
import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.people.person import digest

if TYPE_CHECKING:
    from extraction.matching.sentence_model import Array, SentenceModel

_AT_ONCE = 256  # lines; an interrupted search keeps what it has computed


class Vectors:
    """Any thread may use it. `on_work` is told the number of new lines, if there are enough to wait for."""

    def __init__(self, model: "SentenceModel", cache: Path, on_work: Callable[[int], None]) -> None:
        self._model, self._cache, self._on_work = model, cache, on_work
        self._known: dict[str, Array] = {}
        self._lock = threading.Lock()

    def likeness(self, text: str, lines: Collection[str]) -> dict[str, float]:
        """Return the cosine between the text and each line. The text itself is never stored."""
        with self._lock:
            if new := [line for line in lines if line not in self._known]:
                self._load(new)
            [wanted] = self._model.vectors([text])
            return {line: float(self._known[line] @ wanted) for line in lines}

    def _load(self, lines: Sequence[str]) -> None:
        import numpy as np

        self._cache.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (hash TEXT PRIMARY KEY, vector BLOB)")
            for line in lines:
                for (vector,) in db.execute("SELECT vector FROM vectors WHERE hash = ?", [digest(line)]):
                    self._known[line] = np.frombuffer(vector, np.float32)
            new = sorted((line for line in lines if line not in self._known), key=len)
            if len(new) > _AT_ONCE:
                self._on_work(len(new))
            for batch in (new[start : start + _AT_ONCE] for start in range(0, len(new), _AT_ONCE)):
                self._known.update(zip(batch, self._model.vectors(batch), strict=True))
                rows = [(digest(line), self._known[line].tobytes()) for line in batch]
                with db:
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
