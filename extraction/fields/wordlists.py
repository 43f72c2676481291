"""Word lists, kept as data files so that a new language needs no code."""

from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> tuple[str, ...]:
    """The entries of `data/NAME.txt`: one a line, without blank lines and `#` comments."""
    text = files("extraction").joinpath("data", f"{name}.txt").read_text(encoding="utf-8")
    return tuple(line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#"))


@cache
def word_set(name: str) -> frozenset[str]:
    """The entries of a list that parts them with spaces."""
    return frozenset(word for line in words(name) for word in line.split())


@cache
def word_table(name: str) -> dict[str, frozenset[str]]:
    """The entries of a list whose lines read `kind: entry, entry`, by kind, in the order of the file."""
    table: dict[str, frozenset[str]] = {}
    for line in words(name):
        kind, _, entries = line.partition(": ")
        table[kind] = table.get(kind, frozenset()).union(entries.split(", "))
    return table
