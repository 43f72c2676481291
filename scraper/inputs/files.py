"""Opening a file that the user named."""

from pathlib import Path

from extraction.messages import message
from storage.errors import UserError
from storage.paths import resolved


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with resolved(path).open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise UserError(message("input.missing", file=path)) from None
    except OSError as error:
        code = error.strerror or type(error).__name__
        raise UserError(
            message("input.folder" if path.is_dir() else "input.unreadable", file=path, error=code)
        ) from None
    if len(data) > limit:
        raise UserError(message("input.too_large", file=path, limit=limit))
    return data
