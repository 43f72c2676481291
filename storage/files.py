"""Reading and replacing the user's files. A failed write leaves the old file as it was."""

import hashlib
import os
import shutil
import uuid
from pathlib import Path

from extraction.messages import message
from storage.errors import UserError
from storage.paths import file_error


def content_hash(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def bytes_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise file_error(file, error, reading=True) from error


def hash_of(file: Path) -> str | None:
    body = bytes_of(file)
    return None if body is None else content_hash(body)


def replace_file(file: Path, body: bytes) -> None:
    # Only Windows refuses to replace an open file; elsewhere the spreadsheet's lock file is the sign.
    # These are Excel's, WPS's and LibreOffice's.
    for lock in map(file.with_name, (f"~${file.name}", f".~{file.name}", f".~lock.{file.name}#")):
        if file.exists() and os.path.lexists(lock):
            raise UserError(message("file.open", file=file, lock=lock.name))
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as stream:
            stream.write(body)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        raise file_error(file, error) from error
    finally:
        if draft.exists():
            draft.unlink()
