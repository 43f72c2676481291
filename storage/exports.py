"""Writing an export, and remembering what it held."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from extraction.messages import Wording, message
from extraction.people.person import Person
from storage.errors import UserError
from storage.events import Event, Step, write_event
from storage.files import hash_of, replace_file
from storage.pages import content_hash
from storage.sheets import Row, format_of, row_of, sheet_bytes
from storage.store import Store, now

_EXPORTS_COMPARED = 100  # two years of weekly crawls


def export(
    store: Store, file: Path, people: Sequence[Person], words: Wording, with_status: bool = False, force: bool = False
) -> None:
    file = file.resolve()
    body = sheet_bytes(people, format_of(file), words, with_status)
    if not force and file.exists() and store.value("SELECT 1 FROM releases WHERE file = ?", str(file)):
        raise UserError(message("export.published", file=file))
    if not force and not is_replaceable(store, file):
        raise UserError(message("export.edited", file=file, name=file.name))
    with store.transaction():
        remember_export(store, str(file), body, people)
        replace_file(file, body)


def is_replaceable(store: Store, file: Path) -> bool:
    """Whether replacing the file loses nothing: it is absent, or just as this database wrote or imported it."""
    present = hash_of(file)
    return present in (None, content_hash(b"")) or bool(store.value("SELECT 1 FROM exports WHERE hash = ?", present))


def remember_export(store: Store, name: str, body: bytes, people: Sequence[Person]) -> None:
    body_hash = content_hash(body)
    remember_rows(store, name, body_hash, rows_by_id(people))
    effects = (f"wrote {len(people)} people",)
    key = f"{name}:{body_hash}"
    write_event(
        store, Event(step=Step.EXPORT, idempotency_key=key, subject=name, input_hash=body_hash, side_effects=effects)
    )


def rows_by_id(people: Sequence[Person]) -> dict[str, Row]:
    return {person.id: row_of(person) for person in people}


def remember_rows(store: Store, name: str, body_hash: str, rows: Mapping[str, Row]) -> None:
    """An import compares with these rows, so that what a later crawl changed isn't taken for a correction."""
    packed = zlib.compress(json.dumps(rows, ensure_ascii=False).encode())
    store.execute("REPLACE INTO exports VALUES (?, ?, ?, ?)", name, body_hash, now(), packed)


def exported_rows(store: Store, file: Path) -> Iterator[dict[str, Row]]:
    """The rows, by id, last written to this file; or, if it was saved under a new name, those of recent exports."""
    own = store.rows("SELECT rows FROM exports WHERE file = ? ORDER BY time DESC LIMIT 1", str(file))
    for (packed,) in own or store.rows("SELECT rows FROM exports ORDER BY time DESC LIMIT ?", _EXPORTS_COMPARED):
        yield json.loads(zlib.decompress(packed))
