"""The two shapes of word list that hold several entries to a line."""

from functools import cache

from extraction.wordlists import words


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
