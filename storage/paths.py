"""Checking the paths that the user gives, and explaining file errors."""

import errno
from pathlib import Path

from extraction.messages import Message, legible, message
from storage.errors import UserError

_ADVICE = {
    errno.ENOSPC: message("file.disk_full"),
    errno.EDQUOT: message("file.over_quota"),
    errno.ENOENT: message("file.no_folder"),
    errno.EISDIR: message("file.is_folder"),
    errno.EACCES: message("file.denied"),
    errno.ENAMETOOLONG: message("file.long_name"),
    errno.ELOOP: message("file.link_loop"),
}


def advice_for(error: OSError) -> Message:
    return _ADVICE.get(error.errno or 0) or message("file.other", error=str(error.strerror))


def file_error(file: Path, error: OSError, reading: bool = False) -> UserError:
    return UserError(message("file.unreadable" if reading else "file.unwritable", file=file, advice=advice_for(error)))


def resolved(file: Path) -> Path:
    return possible(file).resolve()


def possible(file: Path) -> Path:
    """Return the path with `~` filled in. The file need not exist, but its name must be one that a file can have."""
    try:
        file = file.expanduser()
    except RuntimeError:
        raise UserError(message("file.unusable", file=file, advice=message("file.no_home"))) from None
    try:
        file.stat()
    except OSError as error:
        if error.errno in (errno.ENAMETOOLONG, errno.ELOOP):
            raise UserError(message("file.unusable", file=file, advice=advice_for(error))) from None
    except ValueError:
        raise UserError(message("file.unusable", file=file, advice=message("file.bad_name"))) from None
    return file


def publishable(file: Path) -> Path:
    """Return the resolved path. It must be valid text, since we store it to find the file again."""
    if legible(file := resolved(file)) != str(file):
        raise UserError(message("file.unusable", file=file, advice=message("file.bad_name")))
    return file
