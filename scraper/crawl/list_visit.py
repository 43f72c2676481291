"""What one list page adds to its run: people, links to more lists, and facts about the page."""

from dataclasses import dataclass, field

from extraction.discovery.affiliation import affiliation_of
from extraction.discovery.departments import with_department
from extraction.discovery.empty_pages import emptiness
from extraction.discovery.leads import Arrival, Discovery, Emptiness
from extraction.discovery.lists import find_lists
from extraction.discovery.mentions import without_mentions
from extraction.discovery.page_kinds import is_home, own_promise
from extraction.discovery.tasks import Origin, Task
from extraction.document.outline import Outline
from extraction.document.totals import stated_pages
from extraction.document.url_keys import url_key
from extraction.records import Affiliation, ListReading


@dataclass(frozen=True)
class ListVisit:
    reading: ListReading
    url: str = ""  # after redirects
    found: Discovery = field(default_factory=Discovery)
    affiliation: Affiliation = field(default_factory=Affiliation)
    seconds: float = 0
    noted: dict[str, object] = field(default_factory=dict)  # further fields of the task


def visit_of(task: Task, outline: Outline, reading: ListReading, source: str, finds_lists: bool) -> ListVisit:
    arrival = Arrival(source, task.label, task.promise, task.depth)
    reading = with_department(without_mentions(reading, outline, arrival), outline, task.label)
    found = find_lists(outline, arrival, reading.observations) if finds_lists else Discovery()
    noted = _noted(task, outline, reading, found)
    return ListVisit(reading, found=found, affiliation=affiliation_of(outline), noted=noted)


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
