"""What a crawl has changed since the one before it: in numbers, and for starred people in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from extraction.messages import Message, keyword, message
from extraction.people.across_sources import once_each
from extraction.people.person import Person, local_date
from extraction.people.reviews import ReviewKind
from extraction.people.shortlist import STAR, is_star, is_starred
from extraction.records import Empty, Field, Recruiting, Supervises
from storage.db.store import Store
from storage.people.people import everyone, people_as_of, people_by_run
from storage.people.review_index import review_index
from storage.people.rulings import last_ruling_time
from storage.reports.summaries import is_profile_unread
from storage.runs.runs import Run, previous_run, runs_of

_PLAIN_FIELDS = {
    Field.TITLE: message("news.title"),
    Field.HOMEPAGE: message("news.homepage"),
    Field.PROFILE_URL: message("news.profile"),
}
_SUPERVISORS = {Supervises.DOCTORAL: message("news.doctoral"), Supervises.MASTER: message("news.master")}

_NEED_A_SUBJECT = ("news.role", "news.value", "news.no_value", "news.unread")  # in Chinese
_LATEST = 3  # crawls with news; a person's page shows them all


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
    sources_now = _sources_now(store)
    for previous, run in pairs:
        for old, person, changes in _compared(people_as_of(store, previous), people_as_of(store, run), sources_now):
            if changes and (person.is_mentor or (old and old.is_mentor)):
                (new if not old else gone if person.gone else changed).add(person.id)
            if is_starred(person):
                starred += [(person.name, each) for each in changes or _unchecked(person, run)]
    return News(len(new), len(gone), len(changed), list(dict.fromkeys(starred)))


class Dated(NamedTuple):
    """What one crawl found to have changed for a person."""

    time: str
    changes: tuple[Message, ...]

    @property
    def said(self) -> Message:
        changes = (message("news.their", what=each) if each.code in _NEED_A_SUBJECT else each for each in self.changes)
        return message("news.dated", day=str(local_date(self.time)), changes=tuple(changes))


class Timelines:
    """Each person's changes over all crawls. A source's history is read once, and again only when it has changed."""

    def __init__(self) -> None:
        self._sources: dict[str, tuple[object, Mapping[str, list[Dated]]]] = {}

    def of(self, store: Store, person: Person) -> list[Dated]:
        """Return the person's changes, newest first."""
        sources = (self._of_source(store, source) for source in (person.source, *person.other_sources))
        found = (each for source in sources for key in {person.id, *person.other_ids} for each in source.get(key, ()))
        hidden = ("news.email", "news.first_email") if person.wants_no_contact else ()
        shown = (Dated(time, tuple(each for each in changes if each.code not in hidden)) for time, changes in found)
        once = {(local_date(each.time), each.changes): each for each in shown if each.changes}
        return sorted(once.values(), key=lambda each: each.time, reverse=True)

    def since_starred(self, store: Store, person: Person) -> list[Message]:
        """Return the latest changes since the person got their star, newest first."""
        marks = (review for review in review_index(store).of(person.id) if is_star(review.own_columns.get(STAR, "")))
        starred = min((review.time for review in marks), default=None)
        return [each.said for each in self.of(store, person) if each.time > starred][:_LATEST] if starred else []

    def _of_source(self, store: Store, source: str) -> Mapping[str, list[Dated]]:
        version = store.kept(f"timeline {source}", store.version, lambda: _version(store, source))
        if source not in self._sources or self._sources[source][0] != version:
            self._sources[source] = version, _timelines(store, source)
        return self._sources[source][1]


def _version(store: Store, source: str) -> object:
    decisions = sum(r.kind is not ReviewKind.NOTE and r.source == source for r in review_index(store).reviews)
    return [run.id for run in runs_of(store, source) if run.counts], decisions, last_ruling_time(store)


def _timelines(store: Store, source: str) -> dict[str, list[Dated]]:
    """Return the changes by id. That a page was not read is news only for the last crawl."""
    runs, sources_now = [run for run in runs_of(store, source) if run.counts], _sources_now(store)
    if len(runs) < 2:
        return {}
    found, met = defaultdict[str, list[Dated]](list), set[str]()
    for (_, before), (run, after) in pairwise(each for each in people_by_run(store, source) if each[0].counts):
        met.update(person.id for person in once_each(before))
        for _, person, changes in _compared(before, after, sources_now):
            if person.id in met and (changes := changes or (_unchecked(person, run) if run.id == runs[-1].id else [])):
                found[person.id].append(Dated(run.finished or run.started, tuple(changes)))
    return found


def _sources_now(store: Store) -> Callable[[], Mapping[str, str]]:
    """Return a function that loads each listed person's source, by id, on its first call."""
    return cache(lambda: {person.id: person.source for person in everyone(store) if not person.gone})


def _compared(
    before: Sequence[Person], after: Sequence[Person], sources_now: Callable[[], Mapping[str, str]]
) -> Iterator[tuple[Person | None, Person, list[Message]]]:
    """Yield each person of two runs as they were, as they are, and what has changed."""
    listed = {person.id: person for person in once_each(before) if not person.gone}
    for person in once_each(after):
        if not person.rejected and ((old := listed.get(person.id)) or not person.gone):
            yield old, person, list(_changes(old, person, sources_now)) if old else [message("news.back")]


def _changes(old: Person, new: Person, sources_now: Callable[[], Mapping[str, str]]) -> Iterator[Message]:
    if new.gone:
        elsewhere = sources_now().get(new.id)
        is_moved = elsewhere not in (None, new.source)  # they may be back on this list by now
        yield message("news.moved", url=str(elsewhere)) if is_moved else message("news.left")
        return
    if new.wants_no_contact and not old.wants_no_contact:
        yield message("news.no_contact")
    elif new.held and not old.held:
        yield message("news.held", why=new.held[0].reason)
    old = with_first_reading(old, new)
    if new.email != old.email and not new.wants_no_contact:
        yield _email(old.email, new.email)
    if (new.recruiting, new.recruiting_year) != (old.recruiting, old.recruiting_year):
        yield _recruiting(new)
    if new.role is not old.role:
        yield message("news.role", role=keyword(new.role))
    yield from _supervision(old.supervises, new.supervises)
    for field in (field for field in _PLAIN_FIELDS if new.value(field) != old.value(field)):
        yield _value(_PLAIN_FIELDS[field], old.value(field), new.value(field))
    if topics := [topic for topic in new.research if topic not in old.research]:
        yield message("news.topics", topics="；".join(topics))
    if works := len({*new.papers, *new.grants} - {*old.papers, *old.grants}):
        yield message("news.works", n=works)


def with_first_reading(old: Person, new: Person) -> Person:
    """Return the old record, with the new one's profile if it had none. A profile's first reading is no change."""
    if Empty.PROFILE_NOT_READ not in old.empty.values():
        return old
    from_profile = (field for field, shown in new.evidence.items() if shown.url not in new.seen_on)
    return old.model_copy(update=new.attributes(*from_profile))


def _email(before: str | None, after: str | None) -> Message:
    if not after:
        return message("news.no_email")
    return message("news.email", after=after, before=before) if before else message("news.first_email", after=after)


def _supervision(before: Supervises | None, after: Supervises | None) -> Iterator[Message]:
    if before and after and before is not after:
        yield message("news.other_supervisor", after=_SUPERVISORS[after], before=_SUPERVISORS[before])
    elif after and not before:
        yield message("news.supervisor", after=_SUPERVISORS[after])
    elif before and not after:
        yield message("news.no_supervisor", before=_SUPERVISORS[before])


def _value(field: Message, before: str, after: str) -> Message:
    if not after:
        return message("news.no_value", field=field, before=before)
    if not before:
        return message("news.first_value", field=field, after=after)
    return message("news.value", field=field, after=after, before=before)


def _recruiting(person: Person) -> Message:
    if not person.recruiting:
        return message("news.silent")
    said = message("news.recruiting" if person.recruiting is Recruiting.YES else "news.not_recruiting")
    return message("news.for_year", said=said, year=person.recruiting_year) if person.recruiting_year else said


def _unchecked(person: Person, run: Run) -> list[Message]:
    """Say so if the person's page was not read, since it may have changed."""
    is_unread = is_profile_unread(person, run) or (person.links and not run.reads_profiles)
    return [message("news.unread")] if person.last_seen < run.started or is_unread else []
