"""What one list page gives its run. It needs no database, so it may be worked out in another process."""

import time
from dataclasses import dataclass, field

from extraction.discovery.affiliation import affiliation_of
from extraction.discovery.departments import with_department
from extraction.discovery.empty_pages import emptiness
from extraction.discovery.leads import Arrival, Discovery, Emptiness
from extraction.discovery.lists import find_lists
from extraction.discovery.mentions import without_mentions
from extraction.discovery.page_kinds import is_home, own_promise
from extraction.document.outline import Outline, outline_of
from extraction.document.totals import stated_pages
from extraction.document.url_keys import url_key
from extraction.lists.needs_browser import FILTER_SIGN, wants_browser
from extraction.lists.stages import read_surveyed, survey
from extraction.records import Affiliation, ListReading, Page
from storage.tasks import Origin, Task


@dataclass(frozen=True)
class ListVisit:
    reading: ListReading
    url: str = ""  # after redirects
    found: Discovery = field(default_factory=Discovery)
    affiliation: Affiliation = field(default_factory=Affiliation)
    seconds: float = 0
    noted: dict[str, object] = field(default_factory=dict)  # further fields of the task


@dataclass(frozen=True)
class ListPage:
    task: Task
    page: Page
    source: str
    finds_lists: bool

    async def visit_by_rule(self) -> ListVisit | None:
        """Return None where a browser may show more."""
        began = time.monotonic()
        witness = survey(outline_of(self.page), self.task.label)
        reading = self.without_filter_gap(await read_surveyed(witness, None))
        return None if self.wants_browser(reading) else self.visit(witness.outline, reading, began)

    def without_filter_gap(self, reading: ListReading) -> ListReading:
        """The list's first page answers for its filters."""
        if self.task.origin is not Origin.NEXT_PAGE:
            return reading
        return reading.model_copy(update={"gaps": tuple(gap for gap in reading.gaps if gap.reason != FILTER_SIGN)})

    def wants_browser(self, reading: ListReading) -> bool:
        return not reading.pause and not self.page.rendered and wants_browser(reading)

    def visit(self, outline: Outline, reading: ListReading, began: float) -> ListVisit:
        task = self.task
        arrival = Arrival(self.source, task.label, task.promise, task.depth)
        reading = with_department(without_mentions(reading, outline, arrival), outline, task.label)
        found = find_lists(outline, arrival, reading.observations) if self.finds_lists else Discovery()
        noted = _noted(task, outline, reading, found)
        return ListVisit(reading, self.page.url, found, affiliation_of(outline), time.monotonic() - began, noted)


def _noted(task: Task, outline: Outline, reading: ListReading, found: Discovery) -> dict[str, object]:
    shows = None if reading.observations or reading.gaps else emptiness(outline)
    leads_on = found.is_hub and task.origin is not Origin.NEXT_PAGE and shows not in (Emptiness.NOTICE, Emptiness.LOGIN)
    return {
        "promise": task.promise or own_promise(outline),
        "stated_pages": None if outline.rendered or outline.is_attachment else stated_pages(outline.lines),
        "redirected": url_key(outline.url) != url_key(task.url),
        "emptiness": None if leads_on else shows,
        "is_home": task.origin is Origin.GIVEN and is_home(outline),
        "guesses": tuple(found.guesses),
    }
