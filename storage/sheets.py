"""People as the bytes of a CSV, XLSX or JSON Lines file."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import PurePath

from extraction.messages import Wording, message
from extraction.people.person import Person
from extraction.records import Field
from storage.errors import WrongUsage
from storage.selection import local_date

Row = dict[str, str]

# The first ten, in this order, are what the Auto Email Sender app imports.
COLUMNS = (
    *("name", "email", "title", "university", "school", "department", "research_direction", "recent_papers"),
    *("profile_url", "source_url", "supervises", "other_emails", "title_raw", "role", "id", "first_seen", "last_seen"),
    *("recruiting", "recruiting_year", "homepage", "grants"),
)
STATUS_COLUMNS = ("held", "gone")
_RENAMED = {Field.RESEARCH: "research_direction", Field.PAPERS: "recent_papers"}
FIELD_OF_COLUMN = {_RENAMED.get(field, field.value): field for field in Field}
FORMATS = (".csv", ".xlsx", ".jsonl")

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_XLSX_CELL_CHARACTERS = 32_767
_XLSX_WIDTHS = {"email": 28, "research_direction": 50, "recent_papers": 40, "profile_url": 40, "source_url": 30}


def format_of(file: PurePath) -> str:
    if (suffix := file.suffix.lower()) not in FORMATS:
        raise WrongUsage(message("export.no_format", file=file, formats=", ".join(FORMATS)))
    return suffix


def row_of(person: Person) -> Row:
    fields = {column: person.value(field) for column, field in FIELD_OF_COLUMN.items()}
    return (
        person.own_columns
        | fields
        | {
            "source_url": next(iter(person.seen_on), person.source),
            "other_emails": "; ".join(person.emails[1:]),
            "title_raw": person.title_raw or "",
            "recruiting_year": str(person.recruiting_year or ""),
            "id": person.id,
            "first_seen": _day(person.first_seen),
            "last_seen": _day(person.last_seen),
        }
    )


def _status_of(person: Person, words: Wording) -> Row:
    return {"held": "; ".join(words(hold.reason) for hold in person.held), "gone": "yes" if person.gone else ""}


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
        "held": [words(hold.reason) for hold in person.held],
        "gone": person.gone,
        "empty": {field.value: reason.value for field, reason in person.empty.items()},
        "own_columns": person.own_columns,
        "kept": {field.value: _day(time) for field, time in person.kept.items()},
    }


def sheet_bytes(people: Sequence[Person], suffix: str, words: Wording, with_status: bool = False) -> bytes:
    if suffix == ".jsonl":
        return "".join(json.dumps(record_of(person, words), ensure_ascii=False) + "\n" for person in people).encode()
    own = dict.fromkeys(column for person in people for column in person.own_columns)
    header = [*COLUMNS, *(STATUS_COLUMNS if with_status else ()), *own]
    rows = (row_of(person) | _status_of(person, words) for person in people)
    table = [header, *([row.get(column, "") for column in header] for row in rows)]
    return _csv(table) if suffix == ".csv" else _xlsx(table)


def _csv(table: list[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([f"'{cell}" if _like_formula(cell) else cell for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig")


def _like_formula(cell: str) -> bool:
    return cell.lstrip(" '").startswith(_FORMULA_STARTS)


def unguarded(cell: str) -> str:
    """A cell without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if _like_formula(cell) else cell


def _xlsx(table: list[list[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell, WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("mentors")
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table[0]))}{len(table)}"
    for number, column in enumerate(table[0], start=1):
        sheet.column_dimensions[get_column_letter(number)].width = _XLSX_WIDTHS.get(column, 16)

    def text_cell(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", text)[:_XLSX_CELL_CHARACTERS])
        cell.data_type = "s"
        return cell

    for row in table:
        sheet.append([text_cell(text) if text else None for text in row])
    book.save(file := io.BytesIO())
    return file.getvalue()
