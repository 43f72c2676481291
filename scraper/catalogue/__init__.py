"""Every sentence that a user reads, in the terminal or on the page. Each TOML file in this folder holds one area.

    [snapshot]
    wrote = ["Wrote {n:,} run to {folder}|Wrote {n:,} runs to {folder}", "已将 {n:,} 次抓取写入 {folder}"]

That is `message("snapshot.wrote", n=3, folder=folder)`: English, then Chinese.
A `|` separates the form for n = 1 from the plural. A tuple is joined by what follows the colon: `{flags:; }`.
`{install[browser]}` is the command that installs that extra. It isn't a parameter, since it must not be stored.
The entry `on_page.CODE` is what the web page says for CODE, where the commands' wording wouldn't suit it.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from pydantic import BaseModel

from extraction.messages import VERBATIM, Message
from scraper.catalogue.installation import install_command
from storage.errors import UserError

LANGUAGES = ("en", "zh")


@cache
def entries() -> dict[str, list[str]]:
    """Return the texts of every code, in the order of `LANGUAGES`."""
    found: dict[str, list[str]] = {}
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            for code, texts in _flattened(tomllib.loads(file.read_text(encoding="utf-8"))):
                if found.setdefault(code, texts) is not texts:
                    raise ValueError(f"The catalogue has {code} twice, once in {file.name}.")
    return found


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def words(message: Message, language: str = "en", on_page: bool = False) -> str:
    """Return the message as text. Parameters are inserted as they are, and never read as templates."""
    if message.code == VERBATIM:
        return str(message)
    values = {name: _value(value, language, on_page) for name, value in message.params.items()}
    reworded = entries().get(f"on_page.{message.code}") if on_page else None
    try:
        forms = (reworded or entries()[message.code])[LANGUAGES.index(language)].split("|")
        return forms[0 if values.get("n") == 1 else -1].format_map({"install": _InstallCommands(), **values})
    except (KeyError, ValueError, TypeError):  # stored by a version whose catalogue differs
        return str(message)


class _InstallCommands:
    def __getitem__(self, extra: str) -> str:
        return install_command(extra)


class _Joined(tuple[str, ...]):
    def __format__(self, separator: str) -> str:
        return (separator or ", ").join(self)


def _value(parameter: object, language: str, on_page: bool) -> object:
    if isinstance(parameter, tuple):
        return _Joined(words(each, language, on_page) for each in parameter)
    return words(parameter, language, on_page) if isinstance(parameter, Message) else parameter


def json_of(record: BaseModel, exclude: set[str] | None = None) -> dict[str, Any]:
    """Return the record as JSON for users, with every message as an English sentence."""
    return record.model_dump(mode="json", exclude=exclude, context=words)


UserError.wording = words
