"""The exceptions for a request that gave no page."""

from scrapy import exceptions

from extraction.gaps import GapKind
from extraction.messages import Message, message
from scraper.catalogue import words


class Failed(exceptions.IgnoreRequest):
    """A request that gave no page. `reason` is one plain clause."""

    def __init__(self, kind: GapKind, reason: Message) -> None:
        super().__init__(words(reason))
        self.kind = kind
        self.reason = reason


class NoAnswer(Failed):
    """The host was found but sent no response, so another try or another scheme may work."""


def not_a_web_url() -> Failed:
    return Failed(GapKind.DEAD_LINK, message("fetch.not_a_web_url"))


def broke_off() -> Failed:
    return Failed(GapKind.UNREACHABLE, message("fetch.broke_off"))
