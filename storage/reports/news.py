"""What a crawl has changed since the one before it: in numbers, and for starred people in words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from extraction.messages import Message, keyword, message
from extraction.people.across_sources import once_each
from extraction.people.person import Person
from extraction.people.shortlist import is_starred
from extraction.records import Empty, Field, Recruiting
from storage.db.store import Store
from storage.people.people import everyone, people_as_of
from storage.reports.summaries import is_profile_unread
from storage.runs.runs import Run, previous_run

_PLAIN_FIELDS = (Field.TITLE, Field.SUPERVISES, Field.HOMEPAGE, Field.PROFILE_URL)


class News(NamedTuple):
    """The numbers count mentors. Each item of `starred` is a name and one change."""

    new: int = 0
    gone: int = 0
    changed: int = 0
    starred: Sequence[tuple[str, Message]] = ()


def news_of(store: Store, runs: Sequence[Run]) -> News | None:
    """Return the changes in the finished runs that have an earlier run, or None if there is no such run."""
    pairs = [(previous, run) for run in runs if run.finished and (previous := previous_run(store, run))]
    if not pairs:
        return None
    new, gone, changed, starred = set[str](), set[str](), set[str](), list[tuple[str, Message]]()
    sources_now = cache(lambda: {person.id: person.source for person in everyone(store) if not person.gone})
    for previous, run in pairs:
        before = {person.id: person for person in once_each(people_as_of(store, previous)) if not person.gone}
        for person in once_each(people_as_of(store, run)):
            old = before.get(person.id)
            if person.rejected or not (person.is_mentor or (old and old.is_mentor)) or (person.gone and not old):
                continue
            changes = list(_changes(old, person, sources_now)) if old else [message("news.back")]
            if changes:
                (new if not old else gone if person.gone else changed).add(person.id)
            if is_starred(person):
                starred += [(person.name, each) for each in changes or _unchecked(person, run)]
    return News(len(new), len(gone), len(changed), list(dict.fromkeys(starred)))


def _changes(old: Person, new: Person, sources_now: Callable[[], Mapping[str, str]]) -> Iterator[Message]:
    if new.gone:
        elsewhere = is_starred(new) and sources_now().get(new.id)
        yield message("news.moved", url=elsewhere) if elsewhere else message("news.left")
        return
    if new.wants_no_contact and not old.wants_no_contact:
        yield message("news.no_contact")
    elif new.held and not old.held:
        yield message("news.held", why=new.held[0].reason)
    if Empty.PROFILE_NOT_READ in old.empty.values():  # the first reading of a profile is no change
        from_profile = (field for field, shown in new.evidence.items() if shown.url not in new.seen_on)
        old = old.model_copy(update=new.attributes(*from_profile))
    if new.email != old.email and not new.wants_no_contact:
        yield message("news.email", after=new.email, before=old.email or "-") if new.email else message("news.no_email")
    if (new.recruiting, new.recruiting_year) != (old.recruiting, old.recruiting_year):
        yield _recruiting(new)
    if new.role is not old.role:
        yield message("news.role", role=keyword(new.role))
    for field in (field for field in _PLAIN_FIELDS if new.value(field) != old.value(field)):
        yield message("news.value", field=keyword(field), after=new.value(field) or "-", before=old.value(field) or "-")
    if topics := [topic for topic in new.research if topic not in old.research]:
        yield message("news.topics", topics="；".join(topics))
    if works := len({*new.papers, *new.grants} - {*old.papers, *old.grants}):
        yield message("news.works", n=works)


def _recruiting(person: Person) -> Message:
    if not person.recruiting:
        return message("news.silent")
    said = message("news.recruiting" if person.recruiting is Recruiting.YES else "news.not_recruiting")
    return message("news.for_year", said=said, year=person.recruiting_year) if person.recruiting_year else said


def _unchecked(person: Person, run: Run) -> list[Message]:
    """Say so if the person's page was not read, since it may have changed."""
    is_unread = is_profile_unread(person, run) or (person.links and not run.reads_profiles)
    return [message("news.unread")] if person.last_seen < run.started or is_unread else []
