"""A task: one URL that a crawl visits, and what it found there."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from pydantic import ConfigDict, Field

from extraction.discovery.leads import Emptiness, LeftLink, ListLink, Promise
from extraction.gaps import Gap
from extraction.messages import Message
from extraction.records import Frozen, PageKind, Role
from extraction.roles.phrases import heading_role


class TaskState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    GAP = "gap"


class Origin(StrEnum):
    GIVEN = "given"
    NEXT_PAGE = "next_page"
    FOUND = "found"
    ADDED = "added"  # by a ruling


class SkipReason(StrEnum):
    """Why a list page with no people is not a gap."""

    REPEAT = "repeat"
    DEAD_GUESS = "dead_guess"  # a link that only looked as if it led to a list


class Task(Frozen):
    """One URL to visit. `position` is its place in the run, and `pager` the first page of its list."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    kind: PageKind
    url: str
    name: str = ""
    position: int = 0
    origin: Origin = Origin.FOUND
    label: str = ""
    depth: int = 0
    pager: str = ""
    promise: Promise | None = None

    state: TaskState = TaskState.PENDING
    gaps: tuple[Gap, ...] = ()
    flags: tuple[Message, ...] = ()
    # `passed` is its key in databases and in `faculty report --json`.
    skip_reason: SkipReason | None = Field(None, alias="passed")
    records: int = 0
    leads: int = 0  # further pages that it was the first to link to
    is_home: bool = False
    fingerprint: str = ""
    stated_total: int | None = None
    next_pages: tuple[str, ...] = ()
    stated_pages: int | None = None
    redirected: bool = False
    emptiness: Emptiness | None = None  # what it shows, if it has no people and no further lists
    left_links: tuple[LeftLink, ...] = ()  # links that were not followed, and that no earlier page has
    guesses: tuple[ListLink, ...] = ()

    @property
    def is_for_mentors(self) -> bool:
        """Whether the page may list faculty, judging by its link's label."""
        return heading_role(self.label) in (None, Role.FACULTY)


def lists_in(tasks: Sequence[Task]) -> list[list[Task]]:
    """Group the tasks into lists: the pages that one pager joins. Each list starts with its earliest page."""
    by_url = {task.url: task for task in tasks}
    joined: dict[str, list[str]] = {url: [] for url in by_url}
    given_totals: dict[int, str] = {}
    for task in tasks:
        neighbours = [task.pager, *task.next_pages]
        total = task.stated_total or task.stated_pages
        if task.origin is Origin.GIVEN and total:  # saved files, whose pagers lead nowhere
            neighbours.append(given_totals.setdefault(total, task.url))
        for url in filter(by_url.__contains__, neighbours):
            joined[task.url].append(url)
            joined[url].append(task.url)
    return [pages for task in tasks if (pages := [by_url[url] for url in _take_connected(task.url, joined)])]


def _take_connected(first: str, joined: dict[str, list[str]]) -> Iterator[str]:
    waiting = [first]
    while waiting:
        if (url := waiting.pop()) in joined:
            waiting += joined.pop(url)
            yield url
