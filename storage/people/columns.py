"""A person as a row of named columns, and as JSON."""

import re
from collections.abc import Iterable

from extraction.messages import Wording
from extraction.people.person import Person, local_date
from extraction.records import CAREER_FIELDS, Field

Row = dict[str, str]
# The first ten, in this order, are what the Auto Email Sender app imports.
FIRST_COLUMNS = (
    *("name", "email", "title", "university", "school", "department", "research_direction", "recent_papers"),
    *("profile_url", "source_url", "supervises", "other_emails", "title_raw", "role", "id", "first_seen", "last_seen"),
    *("recruiting", "recruiting_year", "homepage", "grants"),
)
LATEST_PAPER_YEAR = "latest_paper_year"
# In a sheet these stand after `export_id` and `doubt`, so that the released columns keep their places.
CAREER_COLUMNS = (*(field.value for field in CAREER_FIELDS), LATEST_PAPER_YEAR)
COLUMNS = (*FIRST_COLUMNS, *CAREER_COLUMNS)
STATUS_COLUMNS = ("held", "gone")
EXPORT_ID, DOUBT, BECAUSE = "export_id", "doubt", "because"
# An import takes no edits from these.
NOT_READ = (
    "id",
    "source_url",
    "first_seen",
    "last_seen",
    LATEST_PAPER_YEAR,
    *STATUS_COLUMNS,
    EXPORT_ID,
    DOUBT,
    BECAUSE,
)
# No export may have this column: an empty one wipes the user's notes in Auto Email Sender.
PERSONAL_NOTE = "personal_note"
_RENAMED = {Field.RESEARCH: "research_direction", Field.PAPERS: "recent_papers"}
FIELD_OF_COLUMN = {_RENAMED.get(field, field.value): field for field in Field}
_PAPER_BREAKS = re.compile(" ?[|;；] ?")  # that app would cut a citation at these


def row_of(person: Person) -> Row:
    fields = {column: person.value(field) for column, field in FIELD_OF_COLUMN.items()}
    derived = {
        "source_url": next(iter(person.seen_on), person.source),
        "recent_papers": _PAPER_BREAKS.sub(", ", person.value(Field.PAPERS)),
        "other_emails": "; ".join(person.emails[1:]),
        "title_raw": person.title_raw or "",
        "recruiting_year": str(person.recruiting_year or ""),
        LATEST_PAPER_YEAR: str(person.latest_paper_year or ""),
        "id": person.id,
        "first_seen": _day(person.first_seen),
        "last_seen": _day(person.last_seen),
    }
    return person.own_columns | fields | derived


def doubt_of(person: Person, words: Wording) -> str | None:
    return words(doubt) if (doubt := person.doubt) else None


def _day(time: str) -> str:
    return time and local_date(time).isoformat()


def record_of(person: Person, words: Wording) -> dict[str, object]:
    """Return a person as JSON, for `.jsonl` and `faculty extract --json`."""
    row = row_of(person)
    texts = {column: row[column] or None for column in COLUMNS if column not in _RENAMED.values()}
    return texts | {
        "research": list(person.research),
        "recent_papers": list(person.papers),
        "recruiting_year": person.recruiting_year,
        "grants": list(person.grants),
        "phd_year": person.phd_year,
        "on_leave": person.on_leave,
        "programmes": list(person.programmes),
        LATEST_PAPER_YEAR: person.latest_paper_year,
        "other_emails": list(person.emails[1:]),
        "held": [words(hold.reason) for hold in person.shown_holds],
        "gone": person.gone,
        "empty": {field.value: reason.value for field, reason in person.empty.items()},
        "own_columns": person.own_columns,
        "kept": {field.value: _day(time) for field, time in person.kept.items()},
        DOUBT: doubt_of(person, words),
    }


def own_columns_of(people: Iterable[Person]) -> list[str]:
    return list(dict.fromkeys(column for person in people for column in person.own_columns))
