"""The records that the library returns: plain dataclasses with the keys of the JSON output, and reasons in English."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from extraction import gaps
from extraction.people import person
from extraction.records import ReaderName
from scraper.catalogue import words
from scraper.output import phrases
from storage.people.columns import record_of
from storage.reports.summaries import Summary


@dataclass(frozen=True)
class Person:
    """One person, as in a `.jsonl` export. A value that the pages don't give is None or empty, and `empty` says why."""

    name: str
    email: str | None
    title: str | None
    university: str | None
    school: str | None
    department: str | None
    profile_url: str | None
    source_url: str | None
    supervises: str | None
    other_emails: list[str]
    title_raw: str | None
    role: str
    id: str
    first_seen: str | None
    last_seen: str | None
    recruiting: str | None
    recruiting_year: int | None
    homepage: str | None
    grants: list[str]
    research: list[str]
    recent_papers: list[str]
    held: list[str]
    gone: bool
    empty: dict[str, str]
    own_columns: dict[str, str]
    kept: dict[str, str]
    doubt: str | None
    phd_year: int | None
    on_leave: bool | None
    programmes: list[str]
    orcid: str | None
    scholar: str | None
    dblp: str | None
    latest_paper_year: int | None

    @classmethod
    def _of(cls, found: person.Person) -> Self:
        record: dict[str, Any] = record_of(found, words)
        return cls(**record)


@dataclass(frozen=True)
class Match(Person):
    """A person, with the lines that matched, the filters that could not judge them, and whether they are only near."""

    because: list[str]
    unknown: list[str]
    near: bool

    @classmethod
    def _found(cls, found: person.Person, because: list[str], unknown: Sequence[str], near: bool) -> Self:
        record: dict[str, Any] = record_of(found, words)
        return cls(**record, because=because, unknown=list(unknown), near=near)


@dataclass(frozen=True)
class Quote:
    """The text that shows one value, and its page. If the user `corrected` the value, both are None."""

    field: str
    quote: str | None
    url: str | None
    corrected: bool


@dataclass(frozen=True)
class Explained(Person):
    """A person, with a quote for each value."""

    quotes: list[Quote]

    @classmethod
    def _of(cls, found: person.Person) -> Self:
        listed = found.as_listed()
        record: dict[str, Any] = record_of(listed, words)
        quotes = [
            Quote(field.value, None, None, True)
            if shown.reader is ReaderName.REVIEW
            else Quote(field.value, shown.quote, shown.url, False)
            for field, shown in listed.evidence.items()
            if listed.value(field)
        ]
        return cls(**record, quotes=quotes)


@dataclass(frozen=True)
class Gap:
    """A place where people may be missing."""

    kind: str
    url: str
    reason: str
    remedy: str

    @classmethod
    def _of(cls, gap: gaps.Gap) -> Self:
        return cls(**phrases.gap_record(gap))


@dataclass(frozen=True)
class Flag:
    """Something to check before you trust the result."""

    url: str
    reason: str


@dataclass(frozen=True)
class Source:
    """How one run of a start URL went. `with_email` and `with_research` are shares of its `mentors`."""

    url: str
    verdict: Literal["good", "check", "poor"] | None
    mentors: int
    with_email: float
    with_research: float
    university: str | None
    school: str | None
    rows_to_check: int
    held: int
    gaps: list[Gap]
    flags: list[Flag]
    run: str
    started: str
    state: str

    @classmethod
    def _of(cls, summary: Summary) -> Self:
        run = summary.run
        return cls(
            url=run.source,
            verdict=summary.verdict.value if summary.verdict else None,
            mentors=summary.roll_call.mentors,
            with_email=summary.with_email,
            with_research=summary.with_research,
            university=run.affiliation.university,
            school=run.affiliation.school,
            rows_to_check=summary.doubted.rows,
            held=summary.roll_call.held,
            gaps=list(map(Gap._of, summary.gaps)),
            flags=[Flag(flag.url, words(flag.reason)) for flag in run.flags],
            run=run.id,
            started=run.started,
            state=run.state.value,
        )

    def _without(self, names: Collection[str]) -> Self:
        """Return the source with these names taken out of its reasons, which give people as examples."""
        if not names:
            return self
        pattern = re.compile("|".join(map(re.escape, names)))
        gaps = [replace(gap, reason=pattern.sub("…", gap.reason)) for gap in self.gaps]
        return replace(self, gaps=gaps, flags=[replace(f, reason=pattern.sub("…", f.reason)) for f in self.flags])


@dataclass(frozen=True)
class Rejected:
    """A text that looked like a name, and why it gave no person."""

    text: str
    reason: str
