"""Flags: the things about a source that the user should check."""

from enum import StrEnum

from extraction.messages import Message
from extraction.records import Frozen


class FlagKind(StrEnum):
    FELL_BACK = "fell_back"
    NOT_OPENED = "not_opened"
    SHOWS_NOBODY = "shows_nobody"
    DEAD_LISTS = "dead_lists"
    SHRANK = "shrank"
    NEWLY_FORBIDDEN = "newly_forbidden"
    INSECURE = "insecure"
    ROLES = "roles"  # it is unclear who on a page is a mentor
    PAGE = "page"  # anything else that the audit of one page found
    PROFILES_UNREAD = "profiles_unread"
    TWICE = "twice"
    STALE_RULING = "stale_ruling"


class Flag(Frozen):
    kind: FlagKind
    url: str
    reason: Message
