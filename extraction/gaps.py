"""The named ways in which people may be missing, each with its remedy."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class GapKind(StrEnum):
    BLOCKED = "blocked"  # a challenge, a 403 or a login wall
    ROBOTS = "robots"
    DEAD_LINK = "dead_link"  # 404, 410, or a host that doesn't exist
    UNREACHABLE = "unreachable"  # timeouts, 5xx and refused connections, after retries
    TLS = "tls"
    PRIVATE_ADDRESS = "private_address"
    NEEDS_BROWSER = "needs_browser"
    UNREADABLE = "unreadable"  # not a page, or one that the parser gave up on
    LIMIT = "limit"  # a stated limit on one page
    CAP = "cap"  # a setting that cut the crawl short
    SHORTFALL = "shortfall"  # fewer people than the page says that it has
    UNREAD = "unread"  # a chunk that neither reader could read
    NOBODY = "nobody"
    NOT_RECORDED = "not_recorded"


_SAVE_IT = "save the page from your browser (Ctrl-S), then run: faculty crawl FILE"
_LOOK = "Compare the page with `faculty report`, and add anyone missing with `faculty review add`."

REMEDIES = {
    GapKind.BLOCKED: f"The site turns programs away, and we evade no block. To go on, {_SAVE_IT}",
    GapKind.ROBOTS: f"The site's robots.txt asks programs to keep out. To go on, {_SAVE_IT}",
    GapKind.DEAD_LINK: "Check the address in your browser; the list may have moved.",
    GapKind.UNREACHABLE: "Check your connection, then run the same command with --retry-gaps.",
    GapKind.TLS: f"Try the http:// address, or {_SAVE_IT}",
    GapKind.PRIVATE_ADDRESS: "If this is your own network, set FACULTY_ALLOW_PRIVATE=1 and add --retry-gaps.",
    GapKind.NEEDS_BROWSER: (
        'Install Chrome, Edge or Chromium and the browser extra (pip install ".[browser]" in the project\'s folder),'
        f" and add --retry-gaps; or {_SAVE_IT}"
    ),
    GapKind.UNREADABLE: f"If it opens in your browser, {_SAVE_IT}",
    GapKind.LIMIT: "Crawl the list in smaller parts, such as one address for each rank or initial.",
    GapKind.CAP: "Raise the setting that is named, and run the same command with --retry-gaps.",
    GapKind.SHORTFALL: _LOOK,
    GapKind.UNREAD: _LOOK,
    GapKind.NOBODY: f"Give the address of the page that shows the names. If this one shows them, {_SAVE_IT}",
    GapKind.NOT_RECORDED: "Crawl again and make a new snapshot.",
}


class Gap(BaseModel):
    """A place where people may be missing. `reason` is one plain clause that names the cause."""

    model_config = ConfigDict(frozen=True)

    kind: GapKind
    url: str
    reason: str

    @property
    def remedy(self) -> str:
        return REMEDIES[self.kind]
