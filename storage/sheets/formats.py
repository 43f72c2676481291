"""People as the bytes of a CSV, XLSX or JSON Lines file."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from extraction.messages import Message, Wording, message
from extraction.people.person import Person, digest, local_date
from extraction.people.shortlist import NOTE, STAR, STATUS
from extraction.records import Field
from storage.errors import WrongUsage
from storage.sheets.workbooks import is_workbook, table_in, unpacked_text, workbook_bytes

Row = dict[str, str]
Value = TypeVar("Value")

# The first ten, in this order, are what the Auto Email Sender app imports.
COLUMNS = (
    *("name", "email", "title", "university", "school", "department", "research_direction", "recent_papers"),
    *("profile_url", "source_url", "supervises", "other_emails", "title_raw", "role", "id", "first_seen", "last_seen"),
    *("recruiting", "recruiting_year", "homepage", "grants"),
)
STATUS_COLUMNS = ("held", "gone")
EXPORT_ID, DOUBT, BECAUSE = "export_id", "doubt", "because"
# An import takes no edits from these.
NOT_READ = ("id", "source_url", "first_seen", "last_seen", *STATUS_COLUMNS, EXPORT_ID, DOUBT, BECAUSE)
# No export may have this column: an empty one wipes the user's notes in that app.
PERSONAL_NOTE = "personal_note"
_RENAMED = {Field.RESEARCH: "research_direction", Field.PAPERS: "recent_papers"}
FIELD_OF_COLUMN = {_RENAMED.get(field, field.value): field for field in Field}
FORMATS = (".csv", ".xlsx", ".jsonl")

# An email is no link: Excel would keep the old one behind a corrected text.
_LINKS = ("profile_url", "homepage", "source_url")
_CHOICES = ("role", "supervises", "recruiting")
_PAPER_BREAKS = re.compile(" ?[|;；] ?")  # at which that app would cut a citation
_OWN_MARK = "（自定义）"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def format_of(file: PurePath) -> str:
    if (suffix := file.suffix.lower()) not in FORMATS:
        raise WrongUsage(message("export.no_format", file=file, formats=", ".join(FORMATS)))
    return suffix


def row_of(person: Person) -> Row:
    fields = {column: person.value(field) for column, field in FIELD_OF_COLUMN.items()}
    derived = {
        "source_url": next(iter(person.seen_on), person.source),
        "recent_papers": _PAPER_BREAKS.sub(", ", person.value(Field.PAPERS)),
        "other_emails": "; ".join(person.emails[1:]),
        "title_raw": person.title_raw or "",
        "recruiting_year": str(person.recruiting_year or ""),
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
    """A person as JSON, in `.jsonl` and in `faculty extract --json`."""
    row = row_of(person)
    texts = {column: row[column] or None for column in COLUMNS if column not in _RENAMED.values()}
    return texts | {
        "research": list(person.research),
        "recent_papers": list(person.papers),
        "recruiting_year": person.recruiting_year,
        "grants": list(person.grants),
        "other_emails": list(person.emails[1:]),
        "held": [words(hold.reason) for hold in person.shown_holds],
        "gone": person.gone,
        "empty": {field.value: reason.value for field, reason in person.empty.items()},
        "own_columns": person.own_columns,
        "kept": {field.value: _day(time) for field, time in person.kept.items()},
        DOUBT: doubt_of(person, words),
    }


class Style(NamedTuple):
    """The language of a sheet: its `headings` by column, and by column its `values`, where they aren't ours.

    `doubt_words` gives a doubt in the user's language, even under English headings.
    """

    words: Wording
    headings: Mapping[str, str] = {}
    values: Mapping[str, Mapping[str, str]] = {}
    doubt_words: Wording | None = None

    def heading(self, column: str) -> str:
        """A column of the user's that is named like a heading of ours is marked, so that it comes back as theirs."""
        return self.headings.get(column) or column + _OWN_MARK * (column in self.headings.values())

    def column(self, heading: str) -> str:
        ours = {text: column for column, text in self.headings.items()}
        return ours.get(heading) or (own if (own := heading.removesuffix(_OWN_MARK)) in ours else heading)

    def value(self, column: str, text: str) -> str:
        return self.values[column].get(text, text) if column in self.values else text

    def our_value(self, column: str, text: str) -> str:
        text = text.lower() if column in _CHOICES else text  # a spreadsheet may make `Yes` of `yes`
        return next((ours for ours, shown in self.values.get(column, {}).items() if shown == text.strip()), text)


class Sheet:
    """The rows of one export. Its `id` is made from them, and stands in each so that an import knows what it was."""

    def __init__(
        self,
        people: Sequence[Person],
        style: Style,
        with_status: bool = False,
        because: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`because` has, by id, the lines for which a search found each. Anyone who has gone brings the status."""
        self.people, self._style, self._because = people, style, because
        self._with_status = with_status or any(person.gone or person.shown_holds for person in people)
        self.rows = {person.id: self._row(person) for person in people}
        self.id = f"x{digest(json.dumps(self.rows))[:10]}"

    def body(self, suffix: str) -> bytes:
        if suffix == ".jsonl":
            records = (record_of(person, self._style.words) | self._matched(person, list) for person in self.people)
            return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
        header = [*COLUMNS, *(STATUS_COLUMNS if self._with_status else ()), EXPORT_ID, DOUBT]
        header += [*own_columns_of(self.people), *(() if self._because is None else [BECAUSE])]
        rows = ([self.id if c == EXPORT_ID else self.rows[p.id].get(c, "") for c in header] for p in self.people)
        return _table_bytes([header, *rows], suffix, self._style)

    def _row(self, person: Person) -> Row:
        words = self._style.words
        row = row_of(person) | {DOUBT: doubt_of(person, self._style.doubt_words or words) or ""}
        if self._with_status:
            row |= {"held": "; ".join(words(hold.reason) for hold in person.shown_holds), "gone": "yes" * person.gone}
        return row | self._matched(person, "\n".join)

    def _matched(self, person: Person, form: Callable[[Sequence[str]], Value]) -> dict[str, Value]:
        return {} if self._because is None else {BECAUSE: form(self._because[person.id])}


def own_columns_of(people: Iterable[Person]) -> list[str]:
    return list(dict.fromkeys(column for person in people for column in person.own_columns))


def _table_bytes(table: list[list[str]], suffix: str, style: Style) -> bytes:
    header, *rows = table
    shown = ([*map(style.value, header, row)] for row in rows) if style.values else rows
    table = [list(map(style.heading, header)), *shown]
    if suffix == ".csv":
        return _csv(table)
    known = (*COLUMNS, *STATUS_COLUMNS, EXPORT_ID, DOUBT, BECAUSE, STAR, STATUS, NOTE)
    meanings = [style.words(Message(code=f"column.{name if name in known else 'own'}")) for name in header]
    doubt = header.index(DOUBT) if DOUBT in header else None  # an older release has no such column
    return workbook_bytes(table, meanings, [name in _LINKS for name in header], doubt)


def _csv(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if _like_formula(cell) else cell for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig")


def _table_in_csv(body: bytes) -> list[list[str]]:
    rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
    return [[*map(unguarded, row)] for row in rows]


def _like_formula(cell: str) -> bool:
    return cell.lstrip(" '").startswith(_FORMULA_STARTS)


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if _like_formula(cell) else cell


def ids_among(body: bytes, ids: Collection[str]) -> set[str]:
    """Return those of the ids that a file of ours has."""
    text = unpacked_text(body) if is_workbook(body) else body
    return {each for each in ids if each.encode() in text}


def without_people(body: bytes, suffix: str, ids: Collection[str], words: Wording) -> bytes:
    """Return a file of ours without the rows that have these ids."""
    if suffix == ".jsonl":
        return b"".join(line for line in body.splitlines(keepends=True) if json.loads(line)["id"] not in ids)
    header, *rows = table_in(body) if suffix == ".xlsx" else _table_in_csv(body)
    return _table_bytes([header, *(row for row in rows if row[header.index("id")] not in ids)], suffix, Style(words))
