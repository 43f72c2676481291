"""Reading one page on its own, with the same code as a crawl but nothing fetched and nothing stored."""

from typing import NamedTuple

from extraction.document.outline import outline_of
from extraction.gaps import Gap, GapKind
from extraction.lists.stages import read_list
from extraction.messages import message
from extraction.model.client.reader import ModelReader
from extraction.people.audit import nobody, shortfall
from extraction.people.merging import merge
from extraction.people.person import Person
from extraction.profiles.reading import read_profile
from extraction.records import Decision, Observation, Page, PageKind, Pause


class Extracted(NamedTuple):
    people: list[Person]
    gaps: list[Gap]
    next_pages: tuple[str, ...]
    decisions: tuple[Decision, ...]
    pause: Pause | None


async def extract(page: Page, model: ModelReader | None, profile_of: str | None = None) -> Extracted:
    """Read a list, or the profile of the person who is named."""
    if profile_of:
        profile = await read_profile([page], profile_of, model)
        asked = Observation(kind=PageKind.LIST, url=page.url, name=profile_of, profile_url=page.url)
        people = merge([asked, profile.observation.model_copy(update={"profile_url": page.url})], page.url)
        return Extracted(people, _pending(page, profile.pause), (), profile.decisions, profile.pause)
    reading = await read_list(outline_of(page), model)
    gaps = [*reading.gaps, *_pending(page, reading.pause)]
    if not gaps and not reading.observations:
        gaps.append(nobody(page.url))
    if not gaps and not reading.next_pages:
        gaps += filter(None, [shortfall(page.url, reading.stated_total, len(reading.observations))])
    return Extracted(merge(reading.observations, page.url), gaps, reading.next_pages, reading.decisions, reading.pause)


def _pending(page: Page, pause: Pause | None) -> list[Gap]:
    return [Gap(kind=GapKind.UNREAD, url=page.url, reason=message("model.stopped", why=pause.reason))] if pause else []
