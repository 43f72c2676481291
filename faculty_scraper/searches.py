"""The result of a search, as the library and `faculty match --json` give it."""

from dataclasses import dataclass
from typing import Self

from faculty_scraper.records import Match
from storage.people.search import Found


@dataclass(frozen=True)
class SearchResult:
    """The best `people`, and how the text was read. docs/matching.md describes each field."""

    people: list[Match]
    topics: list[str]
    filters: dict[str, object]
    ignored: list[str]
    not_found: list[str]
    unmatched: list[dict[str, str]]
    counts: dict[str, int]

    @classmethod
    def _of(cls, found: Found, top: int) -> Self:
        best = ((person, [quote.text for quote in found.because(person)]) for person in found.people[:top])
        return cls(
            people=[Match._found(p, because, found.unknown(p), found.is_near(p)) for p, because in best],
            topics=list(found.topics),
            filters={name: list(v) if isinstance(v, tuple) else v for name, v in found.typed.chosen().items()},
            ignored=list(found.ignored),
            not_found=list(found.not_found),
            unmatched=[{"filter": name, "value": value} for name, value in found.selection.unmatched],
            counts=found.counts._asdict(),
        )
