"""The audit of a finished source. It is made again after each ruling, since a ruling changes the sheet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from extraction.audit.lists import dead_list_flags
from extraction.audit.rulings import is_answered, is_settled, stale_ruling_flags
from extraction.audit.sheet import no_list_gaps, no_mentors_gap, twice_flags, unread_profile_flags
from extraction.discovery.tasks import Task
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.people.person import Person
from extraction.people.rulings import Rulings
from extraction.records import Observation

AUDIT_GAPS = (GapKind.NO_MENTORS, GapKind.NO_LIST)
_AUDIT_FLAGS = (FlagKind.PROFILES_UNREAD, FlagKind.TWICE, FlagKind.STALE_RULING, FlagKind.DEAD_LISTS)


class Crawled(NamedTuple):
    """What one run of a source gave."""

    source: str
    tasks: Sequence[Task]  # its list pages
    failures: Mapping[str, Gap]  # by URL
    records: Sequence[Observation]  # on its lists
    people: Sequence[Person]
    unread: Sequence[Person]  # those whose profiles it could not read


class Audit(NamedTuple):
    gaps: tuple[Gap, ...]
    flags: tuple[Flag, ...]
    settled_gaps: tuple[Gap, ...]
    settled_flags: tuple[Flag, ...]


def audit_source(crawled: Crawled, rulings: Rulings, gaps: Iterable[Gap], flags: Iterable[Flag]) -> Audit:
    """Add the audit's gaps and flags to the crawl's, and set apart those that the rulings settle."""
    source, tasks, failures, records, people, unread = crawled
    mentors = sum(map(_is_kept_mentor, people))
    gaps = [*(gap for gap in gaps if gap.kind not in AUDIT_GAPS), *no_list_gaps(tasks, records, mentors, rulings)]
    flags = [
        *(flag for flag in flags if flag.kind not in _AUDIT_FLAGS),
        *dead_list_flags(tasks, failures, rulings),
        *unread_profile_flags(source, list(filter(_is_kept_mentor, unread)), mentors),
        *twice_flags(source, people),
    ]
    settled_gaps = tuple(gap for gap in gaps if gap.kind is not GapKind.CAP and rulings.skips(gap.url))
    settled = tuple(f for f in flags if is_settled(f, rulings, records) or is_answered(f, rulings, records, people))
    gaps = [gap for gap in gaps if gap not in settled_gaps]
    if (people or not gaps) and (empty := no_mentors_gap(source, people)):
        gaps.append(empty)
    flags = [*(flag for flag in flags if flag not in settled), *stale_ruling_flags(source, rulings, tasks, records)]
    return Audit(tuple(gaps), tuple(flags), settled_gaps, settled)


def _is_kept_mentor(person: Person) -> bool:
    return person.is_mentor and not person.rejected
