"""Reading and replacing the user's files, so that a failure leaves the old one whole."""

import errno
import os
import shutil
from pathlib import Path

from storage.errors import UserError
from storage.pages import content_hash
from storage.store import new_id

_ADVICE = {
    errno.ENOSPC: "the disk is full. Free some space",
    errno.EDQUOT: "the disk quota is used up. Free some space",
    errno.ENOENT: "its folder doesn't exist. Make the folder, or choose another name",
    errno.EISDIR: "it is a folder. Choose another name",
    errno.EACCES: "it is read-only, or open in a program such as Excel. Close it, or choose another name",
}


def file_error(file: Path, error: OSError, verb: str = "write") -> UserError:
    advice = _ADVICE.get(error.errno or 0, f"{error.strerror}. Choose another name")
    return UserError(f"Can't {verb} {file}: {advice}, and try again. Nothing was changed.")


def bytes_of(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise file_error(file, error, "read") from error


def hash_of(file: Path) -> str | None:
    body = bytes_of(file)
    return None if body is None else content_hash(body)


def replace_file(file: Path, body: bytes) -> None:
    # Only Windows refuses to replace an open file; elsewhere the spreadsheet's lock file is the sign.
    for lock in (file.with_name(f"~${file.name}"), file.with_name(f".~lock.{file.name}#")):
        if file.exists() and lock.exists():
            raise UserError(f"{file} is open in Excel or the like. Close it, or delete {lock.name}, and try again.")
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
