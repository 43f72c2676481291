"""Reading one page on its own, with the same code as a crawl but nothing fetched and nothing stored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.audit.lists import fall_back_flags, flag_kind, nobody, shortfall
from extraction.audit.sheet import no_mentors_gap, twice_flags
from extraction.discovery.attached import attached_lists
from extraction.discovery.leads import ListLink
from extraction.discovery.links import Links
from extraction.document.outline import outline_of
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.lists.rejections import Rejected
from extraction.lists.rule_result import RuleResult
from extraction.llm.reader import ModelReader
from extraction.messages import message
from extraction.people.merging import merge
from extraction.people.person import Person
from extraction.pipeline import find_entries, read_list
from extraction.profiles.reading import read_profile
from extraction.records import Decision, Observation, Page, PageKind, Pause
from extraction.text.names import name_key


class Extracted(NamedTuple):
    people: list[Person]
    gaps: list[Gap]
    next_pages: tuple[str, ...]
    decisions: tuple[Decision, ...]
    pause: Pause | None
    flags: Sequence[Flag] = ()
    rejected: Sequence[Rejected] = ()


async def extract(page: Page, model: ModelReader | None, profile_of: str | None = None) -> Extracted:
    """Read a list, or the profile of the person who is named."""
    return await (_extract_profile(page, profile_of, model) if profile_of else _extract_list(page, model))


async def _extract_profile(page: Page, name: str, model: ModelReader | None) -> Extracted:
    profile = await read_profile([page], name, model)
    listed = Observation(kind=PageKind.LIST, url=page.url, name=name, profile_url=page.url)  # a person needs one
    people = merge([listed, profile.observation.model_copy(update={"profile_url": page.url})], page.url)
    gaps, flags = _pause_gaps(page, profile.pause), list(fall_back_flags(page.url, profile.decisions))
    return Extracted(people, gaps, (), profile.decisions, profile.pause, flags)


async def _extract_list(page: Page, model: ModelReader | None) -> Extracted:
    ruled = find_entries(outline_of(page))
    reading = await read_list(ruled, model)
    gaps = [*reading.gaps, *_pause_gaps(page, reading.pause)]
    if not gaps and not reading.observations:
        gaps.append(nobody(page.url))
    if not gaps and not reading.next_pages:
        gaps += filter(None, [shortfall(page.url, reading.stated_total, len(reading.observations))])
    people = merge(reading.observations, page.url)
    listed = {name_key(person.name) for person in people}
    dropped = [Rejected(name, decision.reason) for decision in reading.decisions for name in decision.dropped]
    rejected = [each for each in dict.fromkeys([*ruled.rejected, *dropped]) if name_key(each.text) not in listed]
    flags = [
        *(Flag(kind=flag_kind(reason), url=page.url, reason=reason) for reason in reading.flags),
        *_sheet_flags(page.url, people),
        *_attachment_flags(ruled, reading.observations),
        *fall_back_flags(page.url, reading.decisions),
    ]
    return Extracted(people, gaps, reading.next_pages, reading.decisions, reading.pause, flags, rejected)


def _sheet_flags(url: str, people: Sequence[Person]) -> Iterator[Flag]:
    """Yield what a crawl would say of a whole source. No mentors is only a flag here, since one page may have none."""
    if people and (gap := no_mentors_gap(url, people)):
        yield Flag(kind=FlagKind.PAGE, url=url, reason=gap.reason)
    yield from twice_flags(url, people)


def _attachment_flags(ruled: RuleResult, people: Sequence[Observation]) -> Iterator[Flag]:
    """Yield a flag for each file that a crawl would read as a list."""
    outline = ruled.outline
    for link in attached_lists(outline, Links(outline, people), ruled.is_about_people, bool(people)):
        if isinstance(link, ListLink) or link.may_list:
            yield Flag(
                kind=FlagKind.NOT_OPENED, url=link.url, reason=message("unseen.attached", label=link.label or link.url)
            )


def _pause_gaps(page: Page, pause: Pause | None) -> list[Gap]:
    return [Gap(kind=GapKind.UNREAD, url=page.url, reason=message("model.stopped", why=pause.in_full))] if pause else []
