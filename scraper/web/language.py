"""The page's words, in English and Chinese."""

from enum import Enum

from flask import current_app, request

from extraction import messages
from extraction.messages import Message
from scraper.catalogue import LANGUAGES, words
from storage.errors import UserError

COOKIE = "faculty_language"


class Refused(UserError):
    """A request that the page itself refuses."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(Message(code=f"page.{key}", params=values))


def language() -> str:
    chosen = request.cookies.get(COOKIE, "")
    preferred = (tag.lower()[:2] for tag, quality in request.accept_languages if quality)
    return next(
        (code for code in (chosen, current_app.extensions["faculty"].config.lang, *preferred) if code in LANGUAGES),
        LANGUAGES[0],
    )


def t(key: str, **values: object) -> str:
    """Return one of the page's own texts."""
    return shown(Message(code=f"page.{key}", params=values))


def term(member: Enum, aspect: str = "") -> str:
    """Return an enum member's name for the user, or another `aspect` of it, such as a gap's remedy."""
    return shown(messages.term(member, aspect))


def shown(message: Message) -> str:
    """Return the message in the user's language, and in the page's own wording if it has one."""
    return words(message, language(), on_page=True)


def error_text(error: UserError) -> str:
    return shown(error.message)
