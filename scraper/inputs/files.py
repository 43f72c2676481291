"""Opening a file that the user named."""

from pathlib import Path

from storage.errors import UserError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise UserError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        remedy = "Name a file in it." if path.is_dir() else "Close any program that has it open, and try again."
        raise UserError(f"{path} can't be read ({error.strerror}). {remedy}") from None
    if len(data) > limit:
        raise UserError(f"{path} is over the limit of {limit:,} bytes. Split it into smaller files.")
    return data
