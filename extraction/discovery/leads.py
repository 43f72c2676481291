"""What discovery is told of a page, and what it makes of the page's links."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from extraction.messages import Message
from extraction.records import Frozen

FEW_PEOPLE = 5  # a home page shows a dean and some names in the news


class Promise(StrEnum):
    """What a link leads us to expect, and so what it means if its page shows nobody. The strongest is first."""

    LIST = "list"  # its words say that it lists mentors
    SECTION = "section"  # the part of the site about people, which may only lead on
    SIBLING = "sibling"  # it stands among lists
    INITIAL = "initial"  # a letter of an index, which may have nobody
    CHOSEN = "chosen"  # a guess that the model chose, and whose own links are therefore looked at too
    GUESS = "guess"  # the page must show by itself that it is a list


class Emptiness(StrEnum):
    """What a page shows in place of people."""

    LOGIN = "login"
    NOTICE = "notice"  # it says that the page is gone or closed
    PICTURE = "picture"
    NO_RESULTS = "no_results"
    BLANK = "blank"
    HOME = "home"
    TEXT = "text"  # an introduction, or a column of articles


class Arrival(NamedTuple):
    """How the crawl came to a page. `start` is the source's URL; a page that the user gave has no `promise`."""

    start: str
    label: str = ""
    promise: Promise | None = None
    depth: int = 0


class ListLink(Frozen):
    """`label` is the link's text, or its menu's, where that may say something of the people behind it."""

    url: str
    label: str = ""
    promise: Promise = Promise.GUESS


class LeftLink(Frozen):
    """A link that was weighed and not followed. One that `may_list` mentors all the same is the user's to look at."""

    url: str
    label: str
    reason: Message
    may_list: bool = False


@dataclass(frozen=True)
class Discovery:
    """`guesses`, likeliest first, are for when no link leads to anyone."""

    links: list[ListLink] = field(default_factory=list)
    rejected: list[LeftLink] = field(default_factory=list)
    guesses: list[ListLink] = field(default_factory=list)
    is_hub: bool = False  # the page has lists or files below it, and so need not show anyone itself
