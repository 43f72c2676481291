"""Writing an export, and remembering what it held."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import BinaryIO

from extraction.messages import legible, message
from storage.db.store import Store
from storage.errors import UserError
from storage.files import bytes_of, content_hash, replace_file
from storage.paths import resolved
from storage.runs.events import Event, EventKind, write_event
from storage.sheets.baselines import remember_sheet
from storage.sheets.formats import Sheet, format_of
from storage.sheets.user_additions import users_additions
from storage.sheets.verdicts import verdicts_sheet

_PARTLY = "partly "


def export(store: Store, file: Path, sheet: Sheet, force: bool = False) -> None:
    file = resolved(file)
    body = exported(store, sheet, format_of(file))
    if not force:
        _refuse_to_lose(store, file, body)
    # Record the file first, so that we still know it if the process is killed right after writing it.
    with store.transaction():
        remember_sheet(store, sheet, file)
        remember_file(store, body)
    replace_file(file, body)
    log_export(store, legible(file), body, len(sheet.people))


def export_to_stream(store: Store, stream: BinaryIO, sheet: Sheet, suffix: str) -> None:
    """Write an export for another program. A CSV gets no byte order mark, which only Excel needs."""
    body = exported(store, sheet, suffix).removeprefix(BOM_UTF8)
    with store.transaction():
        remember_sheet(store, sheet)
        log_export(store, "-", body, len(sheet.people))
    stream.write(body)


def exported(store: Store, sheet: Sheet, suffix: str) -> bytes:
    """Return the bytes of an export or a download. A workbook gets a sheet for the verdicts."""
    return sheet.body(suffix, verdicts_sheet(store, sheet.users_words) if suffix == ".xlsx" else None)


def refuse_published(store: Store, file: Path) -> None:
    if store.value("SELECT 1 FROM releases WHERE file = ?", legible(file)):
        raise UserError(message("export.published", file=file))


def _refuse_to_lose(store: Store, file: Path, body: bytes) -> None:
    if (present := bytes_of(file)) is None:
        return
    refuse_published(store, file)
    if present == body:
        return
    has_words = _is_remembered(store, _PARTLY + content_hash(present))
    if not (has_words or is_known(store, present)):
        raise UserError(message("export.edited", file=file, name=file.name))
    if additions := users_additions(present) or (message("additions.words"),) * has_words:
        raise UserError(message("export.has_additions", file=file, additions=additions))


def is_known(store: Store, body: bytes | None) -> bool:
    """Return whether a file is absent, empty, or exactly as this database wrote or imported it."""
    return not body or _is_remembered(store, content_hash(body))


def _is_remembered(store: Store, key: str) -> bool:
    return bool(store.value("SELECT 1 FROM known_files WHERE hash = ?", key))


def remember_file(store: Store, body: bytes, partly: bool = False) -> None:
    """Record that the database has every cell of the file, or with `partly` every cell that an import can take."""
    store.execute("INSERT OR IGNORE INTO known_files VALUES (?)", _PARTLY * partly + content_hash(body))


def log_export(store: Store, name: str, body: bytes, people: int) -> None:
    body_hash, effects = content_hash(body), (f"wrote {people} people",)
    key = f"{name}:{body_hash}"
    write_event(
        store,
        Event(step=EventKind.EXPORT, idempotency_key=key, subject=name, input_hash=body_hash, side_effects=effects),
    )
