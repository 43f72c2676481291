"""Keeping what a page said before, when a later run could not read it."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from extraction.messages import Message
from extraction.people.person import Person
from extraction.records import (
    FIELDS_SINCE_FIRST_RELEASE,
    PROFILE_FIELDS,
    Empty,
    Evidence,
    Field,
    Hold,
    HoldKind,
    Observation,
    PageKind,
)

Record = TypeVar("Record", Observation, Person)

PROFILE_FAILURES = frozenset(
    {Empty.PROFILE_DEAD, Empty.PROFILE_UNREACHABLE, Empty.PROFILE_BLOCKED}
    | {Empty.PROFILE_WRONG, Empty.PROFILE_UNREADABLE, Empty.NEEDS_BROWSER}
)
_UNREAD = PROFILE_FAILURES | {Empty.PROFILE_NOT_READ, Empty.NO_PROFILE}


class LatestObservations:
    """The latest observations from each of a source's pages."""

    def __init__(self) -> None:
        self.listed: list[Observation] = []
        self.pages_seen: set[str] = set()
        self._profiles: dict[tuple[str, str | None], tuple[Observation, str]] = {}  # each with the time of its reading

    def after(self, observations: Sequence[Observation], time: str, complete: bool) -> list[Observation]:
        """Return a run's observations, plus the earlier ones from the pages that it could not read."""
        fresh = [seen for seen in observations if seen.kind is PageKind.LIST]
        self.pages_seen = {seen.url for seen in fresh}
        self.listed = fresh if complete else fresh + self._unseen(fresh)
        for seen in observations:
            if seen.kind is PageKind.PROFILE:
                self._take_profile(seen, time)
        linked = {(seen.name, seen.profile_url) for seen in self.listed}
        profiles = (profile for key, profile in self._profiles.items() if key in linked)
        return [*self.listed, *(seen if read == time else _dated(seen, read) for seen, read in profiles)]

    def keep_requests(self, observations: Iterable[Observation]) -> None:
        """Keep any request for no contact that a rejected run saw, until its page is read again."""
        for seen in observations:
            if seen.kind is PageKind.PROFILE and (said := self._profiles.get((seen.name, seen.profile_url))):
                self._profiles[seen.name, seen.profile_url] = with_requests(said[0], seen.holds), said[1]

    def _unseen(self, fresh: list[Observation]) -> list[Observation]:
        """Return the records of the pages that this run missed. Skip those whose link or name has changed."""
        places, links = {(seen.name, seen.group) for seen in fresh}, {(seen.name, seen.profile_url) for seen in fresh}
        linked = {seen.profile_url for seen in fresh if seen.profile_url}

        def has_changed(seen: Observation) -> bool:
            is_met = (seen.name, seen.group) in places or seen.profile_url in linked
            return is_met and (seen.name, seen.profile_url) not in links

        return [seen for seen in self.listed if seen.url not in self.pages_seen and not has_changed(seen)]

    def _take_profile(self, new: Observation, time: str) -> None:
        key = (new.name, new.profile_url)
        old, read = self._profiles.get(key, (new, time))
        newly_failed = PROFILE_FAILURES.intersection(new.empty.values()).difference(old.empty.values())
        if _has_values(old) and (newly_failed or not _has_values(new)):
            self._profiles[key] = with_requests(old, new.holds), read
        elif new.is_partial:
            self._profiles[key] = _with_unread_parts(new, _dated(old, read)) if old is not new else new, time
        else:
            self._profiles[key] = new if _has_values(new) else with_requests(new, old.holds), time


def _with_unread_parts(new: Observation, old: Observation) -> Observation:
    """Return the profile with the old values from any frame, file or home page that was not read this time."""
    kept = {f: shown for f, shown in old.evidence.items() if f not in new.evidence and shown.url != old.url}
    empty = {field: why for field, why in new.empty.items() if field not in kept}
    holds = (*new.holds, *(hold for hold in old.holds if hold.field in kept))
    update = {"evidence": new.evidence | kept, "empty": empty, "holds": holds, "doubts": _doubts(new, old, kept)}
    merged = new.model_copy(update=old.attributes(*kept) | update)
    return with_requests(merged, old.holds)


def _doubts(new: Record, old: Record, kept: Iterable[Field]) -> dict[Field, Message]:
    """Return the new doubts, and the old doubts of the kept fields."""
    return new.doubts | {field: old.doubts[field] for field in kept if field in old.doubts}


def _has_values(profile: Observation) -> bool:
    return any(field in profile.evidence for field in (*PROFILE_FIELDS, *FIELDS_SINCE_FIRST_RELEASE))


def _dated(profile: Observation, time: str) -> Observation:
    evidence = {field: _last_seen(shown, time) for field, shown in profile.evidence.items()}
    return profile.model_copy(update={"evidence": evidence})


def _last_seen(shown: Evidence, time: str) -> Evidence:
    return shown if shown.last_seen else shown.model_copy(update={"last_seen": time})


def with_requests(record: Record, holds: Iterable[Hold]) -> Record:
    """Return the record with a no-contact request from these holds, unless it already has one."""
    request = next((hold for hold in holds if hold.kind is HoldKind.NO_CONTACT), None)
    if not request or any(hold.kind is HoldKind.NO_CONTACT for hold in record.holds):
        return record
    return record.model_copy(update={"holds": (*record.holds, request)})


def with_earlier_values(person: Person, earlier: Person) -> Person:
    """Return the person with their old profile's values, if their link or name changed and the new one is unread."""
    unread = {field for field, why in person.empty.items() if why in _UNREAD}
    is_unread = any(person.empty[field] is not Empty.NO_PROFILE for field in unread)
    kept = {
        field: _last_seen(shown, earlier.last_seen)
        for field, shown in earlier.evidence.items()
        if field in unread and shown.url not in earlier.seen_on
    }
    if kept:
        values = earlier.attributes(*kept) | {"doubts": _doubts(person, earlier, kept)}
        empty = {field: why for field, why in person.empty.items() if field not in kept}
        person = person.model_copy(update=values | {"evidence": person.evidence | kept, "empty": empty})
    return with_requests(person, earlier.holds) if is_unread else person
