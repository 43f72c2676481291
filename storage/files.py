"""Reading and replacing the user's files, so that a failure leaves the old one whole."""

import errno
import os
import shutil
from pathlib import Path

from extraction.messages import message
from storage.errors import UserError
from storage.pages import content_hash
from storage.store import new_id

_ADVICE = {
    errno.ENOSPC: message("file.disk_full"),
    errno.EDQUOT: message("file.over_quota"),
    errno.ENOENT: message("file.no_folder"),
    errno.EISDIR: message("file.is_folder"),
    errno.EACCES: message("file.denied"),
}


def file_error(file: Path, error: OSError, reading: bool = False) -> UserError:
    advice = _ADVICE.get(error.errno or 0) or message("file.other", error=str(error.strerror))
    return UserError(message("file.unreadable" if reading else "file.unwritable", file=file, advice=advice))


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
    for lock in (file.with_name(f"~${file.name}"), file.with_name(f".~lock.{file.name}#")):
        if file.exists() and lock.exists():
            raise UserError(message("file.open", file=file, lock=lock.name))
    draft = file.with_name(f".{new_id()}.part")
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
