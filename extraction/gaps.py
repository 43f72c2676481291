"""The named ways in which people may be missing, each with its remedy."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from extraction.messages import Message, message, term


class GapKind(StrEnum):
    BLOCKED = "blocked"  # a challenge, a 403 or a login wall
    ROBOTS = "robots"
    DEAD_LINK = "dead_link"  # 404, 410, or a host that doesn't exist
    UNREACHABLE = "unreachable"  # timeouts, 5xx and refused connections, after retries
    TLS = "tls"
    PRIVATE_ADDRESS = "private_address"
    NEEDS_BROWSER = "needs_browser"
    UNREADABLE = "unreadable"  # not a page, or one that the parser gave up on
    ATTACHMENT = "attachment"  # an XLSX, DOCX or PDF file that is damaged, encrypted, huge or a scan
    LIMIT = "limit"  # a stated limit on one page
    CAP = "cap"  # a setting that cut the crawl short
    SHORTFALL = "shortfall"  # fewer people than the page says that it has
    UNREAD = "unread"  # a chunk that neither reader could read
    WRONG_PAGE = "wrong_page"  # a saved page or a redirect that is not the list that was meant
    NOBODY = "nobody"
    NO_MENTORS = "no_mentors"  # people were found, but the sheet is empty
    NO_LIST = "no_list"  # only a home page named anyone
    NOT_RECORDED = "not_recorded"


class Gap(BaseModel):
    """A place where people may be missing. `reason` is one plain clause that names the cause."""

    model_config = ConfigDict(frozen=True)

    kind: GapKind
    url: str
    reason: Message

    @property
    def remedy(self) -> Message:
        browser = _browser_remedy(self.reason) if self.kind is GapKind.NEEDS_BROWSER else None
        return browser or term(self.kind, "remedy")


def _browser_remedy(reason: Message) -> Message | None:
    """Return the remedy for what kept the browser from the page, where the reason names it."""
    steps = {
        "browser.no_extra": message("browser_remedy.add_extra"),
        "browser.none_found": message("browser_remedy.install"),
        "browser.no_such_program": message("browser_remedy.name_program"),
        "browser.off": message("browser_remedy.turn_on"),
    }
    if needed := tuple(step for code, step in steps.items() if code in reason.codes):
        return message("browser_remedy.retry", steps=needed)
    was_tried = any(code.startswith(("browser.", "fetch.")) for code in reason.codes)
    return message("browser_remedy.save") if was_tried else None
