"""The page's words, in English and Chinese. Each entry of `texts/*.toml` holds both, in that order."""

import tomllib
from enum import Enum
from importlib.resources import files
from typing import NamedTuple

from flask import request

from extraction import messages
from extraction.messages import Message
from scraper.catalogue import LANGUAGES, entries, words
from storage.errors import UserError

COOKIE = "faculty_language"


def _load(name: str) -> dict[str, list[str]]:
    tables = tomllib.loads((files("scraper.web") / "texts" / name).read_text(encoding="utf-8"))
    return {f"{table}.{key}": texts for table, entries in tables.items() for key, texts in entries.items()}


ERRORS = _load("errors.toml")  # a third text is the part of the English message by which the error is known


class Refused(UserError):
    """A request that the page itself turns down, in the user's language."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(t(key, **values))


class Trouble(NamedTuple):
    headline: str
    detail: str = ""  # in English, as the commands say it


def language() -> str:
    chosen = request.cookies.get(COOKIE, "")
    preferred = (tag.lower()[:2] for tag, quality in request.accept_languages if quality)
    return next((code for code in (chosen, *preferred) if code in LANGUAGES), LANGUAGES[0])


def t(key: str, **values: object) -> str:
    """One of the page's own texts."""
    return shown(Message(code=f"page.{key}", params=values))


def term(member: Enum, aspect: str = "") -> str:
    """An enum member's name for the user, or another `aspect` of it, such as a gap's remedy."""
    return shown(messages.term(member, aspect))


def shown(message: Message) -> str:
    """The message in the user's language, and in the page's own wording if it has one."""
    reworded = f"on_page.{message.code}"
    return words(message.model_copy(update={"code": reworded}) if reworded in entries() else message, language())


def trouble(error: UserError | str) -> Trouble:
    if isinstance(error, Refused):
        return Trouble(str(error))
    known = next((texts for texts in ERRORS.values() if texts[-1] in str(error)), None)
    return Trouble(_in_language(known) if known else t("error.other"), str(error))


def _in_language(texts: list[str]) -> str:
    return texts[LANGUAGES.index(language())]
