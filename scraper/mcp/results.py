"""What the tools return. The descriptions go into the schemas that an assistant reads."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

import faculty_scraper as fs

_MOST_PROBLEMS = 5  # of one source's gaps, and of its flags

Verdict = Literal["good", "check", "poor"]


class Paged(BaseModel):
    total: int = Field(description="How many there are, on all pages.")
    next_offset: int | None = Field(description="Give this as `offset` for the next page. Null on the last page.")


def paged(items: Sequence[object], offset: int, limit: int) -> dict[str, Any]:
    return {"total": len(items), "next_offset": offset + limit if offset + limit < len(items) else None}


class Schools(Paged):
    university: str | None
    url: str = Field(description="The page that was taken for the university.")
    schools: list[fs.School]


class SourceReport(BaseModel):
    """How the crawl of one school or list went."""

    url: str
    university: str | None
    school: str | None
    verdict: Verdict | None = Field(description="poor: people may be missing. check: see flags. Null: unfinished.")
    mentors: int
    with_email: float = Field(description="The share of its mentors who have an email.")
    rows_to_check: int = Field(description="How many of its mentors have a doubt.")
    gaps: list[fs.Gap] = Field(description=f"Places where people may be missing; the first {_MOST_PROBLEMS}.")
    flags: list[fs.Flag] = Field(description=f"Things that the user should check; the first {_MOST_PROBLEMS}.")

    @classmethod
    def of(cls, source: fs.Source) -> Self:
        first = {"gaps": source.gaps[:_MOST_PROBLEMS], "flags": source.flags[:_MOST_PROBLEMS]}
        return cls.model_validate(asdict(source) | first)


class CrawlStatus(Paged):
    state: Literal["running", "finished", "unfinished"]
    next_step: str
    pages_read: int
    pages_known: int = Field(description="It grows as the crawl finds more pages.")
    problems: list[str] = Field(description="Why a school was not found, or why a crawl paused or failed.")
    sources: list[SourceReport] = Field(description="Empty while the crawl is running.")


class Mentor(BaseModel):
    """Null or empty means that their pages don't say. Never guess a missing value, above all an email."""

    id: str
    name: str
    title: str | None
    email: str | None
    university: str | None
    school: str | None
    department: str | None
    research: list[str]
    supervises: str | None
    recruiting: str | None
    on_leave: bool | None
    profile_url: str | None
    doubt: str | None = Field(description="Why this row may be wrong. Tell the user.")
    verdict: Verdict | None = Field(description="The verdict on the crawl of their school.")

    @classmethod
    def of(cls, person: fs.Person, verdicts: Mapping[str, str | None]) -> Self:
        return cls.model_validate(asdict(person) | {"verdict": verdicts.get(person.id)})


class Matched(Mentor):
    because: list[str] = Field(default=[], description="The lines of their pages that matched.")
    near: bool = Field(default=False, description="True if they are only near the topic, and not on it.")
    unknown: list[str] = Field(default=[], description="The filters that their pages give no value for.")


class Matches(Paged):
    mentors: list[Matched]
    topics: list[str] = Field(default=[], description="The topics that were understood.")
    ignored: list[str] = Field(default=[], description="The words that were not used.")
    not_found: list[str] = Field(default=[], description="The topics that nobody's pages have.")
    unmatched: list[dict[str, str]] = Field(default=[], description="The filters' values that match nobody.")
    incomplete: list[str] = Field(description="The schools whose crawl is poor or unfinished: people may be missing.")


class Starred(Mentor):
    gone: bool = Field(description="True if their school no longer lists them.")
    held: list[str] = Field(description="Why their values wait for the user's review.")
    own_columns: dict[str, str] = Field(description="The user's status, note and other columns.")


class Shortlist(Paged):
    mentors: list[Starred]


class Profile(BaseModel):
    person: fs.Explained = Field(description="Each of their `quotes` is the page's own text for one value.")
    verdict: Verdict | None = Field(description="The verdict on the crawl of their school.")


class Changes(Paged):
    changes: list[fs.Change]
