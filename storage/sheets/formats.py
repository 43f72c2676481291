"""People as the bytes of a CSV, XLSX, JSON or JSON Lines file."""

import csv
import io
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

from extraction.document.office import is_office_file, unpacked
from extraction.messages import Message, Wording, message
from extraction.people.person import Person, digest
from extraction.people.shortlist import DAYS, NOTE, STAR, STATUS
from storage.errors import WrongUsage
from storage.people.columns import (
    BECAUSE,
    CAREER_COLUMNS,
    COLUMNS,
    DOUBT,
    EXPORT_ID,
    FIRST_COLUMNS,
    STATUS_COLUMNS,
    Row,
    doubt_of,
    own_columns_of,
    record_of,
    row_of,
)
from storage.sheets.workbook_writer import ExtraSheet, workbook_bytes

Value = TypeVar("Value")

JSON_FORMATS = (".jsonl", ".json")
FORMATS = (".csv", ".xlsx", *JSON_FORMATS)

# Emails are not links, since Excel would keep the old address behind a corrected text.
LINKS = ("profile_url", "homepage", "source_url", "orcid", "scholar", "dblp")
_CHOICES = ("role", "supervises", "recruiting", "on_leave")
_OWN_MARK = "（自定义）"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")


def format_of(file: PurePath) -> str:
    if (suffix := file.suffix.lower()) not in FORMATS:
        raise WrongUsage(message("export.no_format", file=file, formats=", ".join(FORMATS)))
    return suffix


class Style(NamedTuple):
    """The language of a sheet: translated `headings` and `values`, by column.

    `doubt_words` words a doubt in the user's language, even under English headings.
    """

    words: Wording
    headings: Mapping[str, str] = {}
    values: Mapping[str, Mapping[str, str]] = {}
    doubt_words: Wording | None = None

    def heading(self, column: str) -> str:
        """Return a column's heading. Mark a user's column that is named like ours, so that an import can tell."""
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
    """The rows of one export. Each row carries the `id`, a hash of all rows, so that an import finds its baseline."""

    def __init__(
        self,
        people: Sequence[Person],
        style: Style,
        with_status: bool = False,
        because: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        """`because` has the lines that a search matched, by id. Held or gone people add the status columns."""
        self.people, self._style, self._because = people, style, because
        self.users_words = style.doubt_words or style.words
        self._with_status = with_status or any(person.gone or person.shown_holds for person in people)
        self.rows = {person.id: self._row(person) for person in people}
        self.id = f"x{digest(json.dumps(self.rows))[:10]}"

    def body(self, suffix: str, extra: ExtraSheet | None = None) -> bytes:
        if suffix in JSON_FORMATS:
            records = (record_of(person, self._style.words) | self._matched(person, list) for person in self.people)
            return _json_bytes(records, suffix)
        header = [*FIRST_COLUMNS, *(STATUS_COLUMNS if self._with_status else ()), EXPORT_ID, DOUBT, *CAREER_COLUMNS]
        header += [*own_columns_of(self.people), *(() if self._because is None else [BECAUSE])]
        rows = ([self.id if c == EXPORT_ID else self.rows[p.id].get(c, "") for c in header] for p in self.people)
        return _table_bytes([header, *rows], suffix, self._style, extra)

    def _row(self, person: Person) -> Row:
        words = self._style.words
        row = row_of(person) | {DOUBT: doubt_of(person, self.users_words) or ""}
        if self._with_status:
            row |= {"held": "; ".join(words(hold.reason) for hold in person.shown_holds), "gone": "yes" * person.gone}
        return row | self._matched(person, "\n".join)

    def _matched(self, person: Person, form: Callable[[Sequence[str]], Value]) -> dict[str, Value]:
        return {} if self._because is None else {BECAUSE: form(self._because[person.id])}


def _table_bytes(table: list[list[str]], suffix: str, style: Style, extra: ExtraSheet | None = None) -> bytes:
    header, *rows = table
    shown = ([*map(style.value, header, row)] for row in rows) if style.values else rows
    table = [list(map(style.heading, header)), *shown]
    if suffix == ".csv":
        return _csv(table)
    known = (*COLUMNS, *STATUS_COLUMNS, EXPORT_ID, DOUBT, BECAUSE, STAR, STATUS, NOTE, *DAYS)
    meanings = [style.words(Message(code=f"column.{name if name in known else 'own'}")) for name in header]
    doubt = header.index(DOUBT) if DOUBT in header else None  # an older release has no such column
    return workbook_bytes(table, meanings, [name in LINKS for name in header], doubt, extra)


def _csv(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if _like_formula(cell) else cell for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig")


def _table_in_csv(body: bytes) -> list[list[str]]:
    rows = csv.reader(io.StringIO(body.decode("utf-8-sig"), newline=""))
    return [[*map(unguarded, row)] for row in rows]


def _table_in_workbook(body: bytes) -> list[list[str]]:
    from extraction.document.workbooks.reader import workbook_tabs  # its libraries are slow to import

    header, *rows = workbook_tabs(body)[0].rows
    return [[*row.cells, *[""] * (len(header.cells) - len(row.cells))] for row in (header, *rows)]


def _like_formula(cell: str) -> bool:
    return cell.lstrip(" '").startswith(_FORMULA_STARTS)


def unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if _like_formula(cell) else cell


def ids_among(body: bytes, ids: Collection[str]) -> set[str]:
    """Return the ids that appear in a file that we wrote."""
    # Searching the XML takes a fraction of the time that parsing it does.
    text = b"".join(unpacked(body).values()) if is_office_file(body) else body
    return {each for each in ids if each.encode() in text}


def rows_in(body: bytes, suffix: str) -> list[Row]:
    """Return the rows of a file that we wrote. For JSON, they have the keys that hold texts or lists of them."""
    if suffix not in JSON_FORMATS:
        header, *rows = _table_in(body, suffix)
        return [dict(zip(header, row, strict=False)) for row in rows]
    records = (record.items() for record in _records_in(body, suffix))
    return [{key: _as_text(value) for key, value in items if not isinstance(value, dict)} for items in records]


def _as_text(value: object) -> str:
    return "；".join(value) if isinstance(value, list) else str(value or "")


def _table_in(body: bytes, suffix: str) -> list[list[str]]:
    return _table_in_workbook(body) if suffix == ".xlsx" else _table_in_csv(body)


def own_columns_in(body: bytes, suffix: str) -> list[str]:
    """Return the user's own columns in a file that an earlier version wrote. They follow that version's last column."""
    if suffix in JSON_FORMATS:
        return list(
            dict.fromkeys(name for record in _records_in(body, suffix) for name in record.get("own_columns", ()))
        )
    header = _table_in(body, suffix)[0]
    return header[header.index(EXPORT_ID if EXPORT_ID in header else "last_seen") + 1 :]


def without(body: bytes, suffix: str, ids: Collection[str], own_columns: Collection[str], words: Wording) -> bytes:
    """Return a file that we wrote, without the rows that have these ids, and without these columns of the user's."""
    if suffix in JSON_FORMATS:
        records = (record for record in _records_in(body, suffix) if record["id"] not in ids)
        return _json_bytes((record | {"own_columns": {}} if own_columns else record for record in records), suffix)
    header, *rows = _table_in(body, suffix)
    kept = (header, *(row for row in rows if row[header.index("id")] not in ids))
    table = [[cell for name, cell in zip(header, row, strict=False) if name not in own_columns] for row in kept]
    return _table_bytes(table, suffix, Style(words))


def _json_bytes(records: Iterable[Mapping[str, object]], suffix: str) -> bytes:
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    return ("".join(f"{line}\n" for line in lines) if suffix == ".jsonl" else "[" + ",\n".join(lines) + "]\n").encode()


def _records_in(body: bytes, suffix: str) -> list[dict[str, Any]]:
    return list(map(json.loads, body.splitlines()) if suffix == ".jsonl" else json.loads(body))
