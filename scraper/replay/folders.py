"""Reading a case's files. A case may come from a stranger, so nothing outside its folder is touched."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from extraction import limits
from storage.errors import UserError

Value = TypeVar("Value")

SNAPSHOT, LABELLED_PAGE, LABELLED_SITE = "snapshot.json", "case.json", "site.json"
_JSON_BYTES = 500_000_000


def cases_in(folder: Path) -> list[Path]:
    """The file that marks the folder as a case, or else those of the cases in it."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Give one that `faculty snapshot` wrote, or a labelled case.")
    inner = (mark for child in sorted(folder.iterdir()) if not child.is_symlink() for mark in _marks(child))
    if found := list(_marks(folder))[:1] or list(inner):
        return found
    raise UserError(f"{folder} is no case: it has no {SNAPSHOT}, {LABELLED_PAGE} or {LABELLED_SITE}.")


def _marks(folder: Path) -> Iterator[Path]:
    return (folder / name for name in (SNAPSHOT, LABELLED_PAGE, LABELLED_SITE) if (folder / name).exists())


def damaged(folder: Path, why: str) -> UserError:
    return UserError(f"The case {folder} is damaged: {why}. Restore it, or make it again.")


def inside(folder: Path, name: str) -> Path:
    try:
        path = (folder / name).resolve()
    except (OSError, ValueError, RuntimeError):
        raise damaged(folder, f"{name!r} is no file name") from None
    if not path.is_relative_to(folder.resolve()):
        raise damaged(folder, f"{name} leads outside its folder")
    return path


def read_bytes(folder: Path, name: str, most: int = limits.PAGE_BYTES) -> bytes:
    path = inside(folder, name)
    try:
        if not path.is_file() or path.stat().st_size > most:
            raise damaged(folder, f"{name} is missing, or over {most:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise damaged(folder, f"{name} can't be read ({error.strerror})") from None


def read_json(folder: Path, name: str, kind: type[Value]) -> Value:
    try:
        return TypeAdapter(kind).validate_json(read_bytes(folder, name, _JSON_BYTES).removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        problem = error.errors()[0]
        raise damaged(folder, f"{name}: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from None
