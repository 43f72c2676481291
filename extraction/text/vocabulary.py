"""How common a word is in 29 languages, and whether it is also a name. `tools/derive_words.py` writes the list."""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from extraction.text.normalising import fold


class Usage(NamedTuple):
    """`zipf` is 3 for a word met once in a million, 6 for once in a thousand, and 0 for a rare word or none."""

    zipf: int = 0
    is_name: bool = False
    is_english: bool = False


@lru_cache(maxsize=8192)
def usage_of(word: str) -> Usage:
    """Return what the list says of a word, in any case and with or without accents.

    >>> usage_of("Docentes"), usage_of("Baker").is_name, usage_of("Quillfeldt").zipf
    (Usage(zipf=4, is_name=False, is_english=False), True, 0)
    """
    rows, key = _rows(), f"{fold(word)} ".encode(errors="replace")

    def row_at(offset: int) -> bytes:
        return rows[rows.rfind(b"\n", 0, offset) + 1 : rows.find(b"\n", offset)]

    row = row_at(bisect_left(range(len(rows) - 1), key, key=row_at))
    if not row.startswith(key):
        return Usage()
    return Usage(int(row[-2:-1]), row.endswith(b"n"), row.endswith(b"e") and word.isascii())


@cache
def _rows() -> bytes:
    """Return the sorted rows. They are searched as they are, since a set of them would take ten times the memory."""
    return gzip.decompress(files("extraction").joinpath("data", "vocabulary.txt.gz").read_bytes())
