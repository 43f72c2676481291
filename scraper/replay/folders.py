"""Reading a case's files. A case may come from a stranger, so we touch nothing outside its folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from extraction import limits
from extraction.messages import Message, message
from storage.errors import UserError

Value = TypeVar("Value")

SNAPSHOT, LABELLED_PAGE, LABELLED_SITE = "snapshot.json", "case.json", "site.json"
_JSON_BYTES = 500_000_000


def cases_in(folder: Path) -> list[Path]:
    """Return the folder's case file, or else the case files of its subfolders."""
    if not folder.is_dir():
        raise UserError(message("case.no_folder", folder=folder))
    inner = (file for child in sorted(folder.iterdir()) if not child.is_symlink() for file in _case_files(child))
    if found := list(_case_files(folder))[:1] or list(inner):
        return found
    raise UserError(message("case.no_case", folder=folder, snapshot=SNAPSHOT, page=LABELLED_PAGE, site=LABELLED_SITE))


def _case_files(folder: Path) -> Iterator[Path]:
    return (folder / name for name in (SNAPSHOT, LABELLED_PAGE, LABELLED_SITE) if (folder / name).exists())


def damaged(folder: Path, why: Message | str) -> UserError:
    return UserError(message("case.damaged", folder=folder, why=why))


def inside(folder: Path, name: str) -> Path:
    try:
        path = (folder / name).resolve()
    except (OSError, ValueError, RuntimeError):
        raise damaged(folder, message("case.bad_name", name=repr(name))) from None
    if not path.is_relative_to(folder.resolve()):
        raise damaged(folder, message("case.outside", name=name))
    return path


def read_bytes(folder: Path, name: str, most: int = limits.PAGE_BYTES) -> bytes:
    path = inside(folder, name)
    try:
        if not path.is_file() or path.stat().st_size > most:
            raise damaged(folder, message("case.missing", name=name, most=most))
        return path.read_bytes()
    except OSError as error:
        raise damaged(folder, message("case.unreadable", name=name, why=str(error.strerror))) from None


def read_json(folder: Path, name: str, kind: type[Value]) -> Value:
    try:
        return TypeAdapter(kind).validate_json(read_bytes(folder, name, _JSON_BYTES).removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        problem = error.errors()[0]
        raise damaged(folder, f"{name}: {'.'.join(map(str, problem['loc']))} {problem['msg']}") from None
