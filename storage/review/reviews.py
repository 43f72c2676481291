"""Recording what a user decides about the people that were found."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from functools import cached_property
from itertools import starmap

from extraction.messages import message
from extraction.people.across_sources import once_each, records_by_person
from extraction.people.person import Person, digest, person_id, unused_id
from extraction.people.reviews import (
    Review,
    ReviewKind,
    fault_in,
    hold_version,
    marks_of,
    notes_in,
    own_name,
    reviewed,
    tidied,
    value_version,
)
from extraction.people.shortlist import WHAT_CHANGED, column_name, day_in
from extraction.records import Field, Hold, HoldKind, Observation
from extraction.text.names import name_key
from extraction.text.normalising import fold, plain, squeeze
from storage.db.store import Store, now
from storage.errors import Outdated, UserError, WrongUsage
from storage.people.columns import COLUMNS, NOT_READ, PERSONAL_NOTE
from storage.people.people import Overlay, called, everyone, unreviewed
from storage.reports.audit import recount_flags
from storage.review.colleagues import Colleagues
from storage.runs.events import Event, EventKind, write_event
from storage.runs.runs import State, all_runs
from storage.runs.tasks import observations_of

_NEVER_OWN = frozenset(map(squeeze, (*COLUMNS, *NOT_READ, WHAT_CHANGED, PERSONAL_NOTE, "")))
_SETTLED_ONLY_WHEN_SHOWN = (HoldKind.NO_CONTACT, HoldKind.IDENTITY)


def version_of(person: Person) -> str:
    """Return a token for the person's current state, so that a form can detect later changes."""
    state = (*map(person.value, Field), *person.emails, *person.page_values.values(), *map(hold_version, person.holds))
    return f"{person.id}:{digest(*state, person.last_review, str(person.gone))}"


@contextmanager
def review_session(store: Store, by: str, request: str = "") -> Iterator["ReviewSession"]:
    """Open a session under the write lock. On an error, none of its decisions is stored."""
    unreviewed(store)  # the slow part, done before the lock is taken
    with store.transaction():
        session = ReviewSession(store, by, request)
        yield session
        session.refuse_shared_emails()
        recount_flags(store, session.sources_decided)


class ReviewSession:
    """The people as they were when the session began, and the decisions that the user `by` makes about them.

    `request` is a hash of the form that asks for the decisions.
    """

    def __init__(self, store: Store, by: str, request: str = "") -> None:
        self._store, self._by, self._request = store, by, request
        records = unreviewed(store)
        self._overlay = Overlay(store, records)
        self._as_found = records_by_person(self._overlay.as_found(records))
        self.people = {person.id: person for person in once_each(self._overlay.on(records))}
        self._emails_given: dict[str, str] = {}
        self.sources_decided: set[str] = set()

    def held(self) -> list[Person]:
        return [person for person in self.people.values() if person.held and not person.gone]

    def with_id(self, any_id: str) -> Person | None:
        return self.people.get(self._overlay.main_id(any_id))

    def find(self, who: str, besides: Person | None = None) -> Person:
        """Return the one person with this id or name."""
        found = [person] if (person := self.with_id(who)) else called(self.people.values(), who)
        return only_one([person for person in found if person is not besides] or found, who)

    def as_shown(self, version: str) -> tuple[Person, bool]:
        """Return the person of a `version_of` token, and whether this request was already applied to them.

        Raise Outdated if anything else has changed them since.
        """
        if person := self.with_id(version.partition(":")[0]):
            if self._was_last_asked(self._request, person):
                return person, True
            if version_of(person) == version:
                return person, False
        raise Outdated(message("review.changed"))

    def _was_last_asked(self, request: str, person: Person) -> bool:
        return bool(request) and any(review.request == request for review in self._overlay.reviews_of(person)[-1:])

    def accept(self, person: Person) -> None:
        """Settle the holds, or undo a rejection. Holds that arose while the person was rejected are then open."""
        self._watch_emails(person.emails if person.rejected else (), person)
        self._write(
            person, ReviewKind.ACCEPT, self._held_fields(person) or {Field.NAME}, decides_rejection=person.rejected
        )

    def reject(self, person: Person) -> None:
        self._write(person, ReviewKind.REJECT, {Field.NAME, *self._held_fields(person)}, decides_rejection=True)

    def edit(self, person: Person, changes: Mapping[Field, str], shown: Sequence[Hold], accept: bool = False) -> None:
        """Correct some fields, and settle the holds that were `shown`. Only with `accept` is a rejection undone."""
        decided = {*changes, *(self._held_fields(person) if shown else ())}
        unsettled = set(_SETTLED_ONLY_WHEN_SHOWN) - {hold.kind for hold in shown}
        corrections, decides_rejection = self._checked(person, changes), accept and person.rejected
        if decides_rejection and Field.EMAIL not in changes:
            self._watch_emails(person.emails, person)
        self._write(
            person, ReviewKind.EDIT, decided, unsettled, changes=corrections, decides_rejection=decides_rejection
        )

    def arrange_emails(self, person: Person, emails: Sequence[str]) -> None:
        """Keep just these of the person's emails, with the first as the one to write to."""
        changes, unsettled = self._checked(person, {Field.EMAIL: next(iter(emails), "")}), _SETTLED_ONLY_WHEN_SHOWN
        self._write(person, ReviewKind.EDIT, [Field.EMAIL], unsettled, changes=changes, other_emails=tuple(emails[1:]))

    def last_bulk_rejection(self) -> tuple[str, list[Person]]:
        """Return the latest request that rejected several people, and those of them with no later review."""
        requests = Counter(r.request for r in self._overlay.reviews if r.kind is ReviewKind.REJECT and r.request)
        request = next((request for request, people in reversed(requests.items()) if people > 1), "")
        return request, self._rejected_by(request) if request else []

    def cancel_rejection(self, request: str) -> None:
        """Cancel the rejections of one request. The people get their earlier holds back."""
        for person in self._rejected_by(request):
            self._write(person, ReviewKind.UNDO, cancels=self._overlay.reviews_of(person)[-1].time)

    def _rejected_by(self, request: str) -> list[Person]:
        rejected = (person for person in self.people.values() if person.rejected)
        return [
            p
            for p in rejected
            if (last := self._overlay.reviews_of(p)[-1]).request == request and last.decides_rejection
        ]

    def _held_fields(self, person: Person) -> set[Field]:
        reviews, records = self._overlay.reviews_of(person), self._as_found.get(person.id, ())
        records = [reviewed(record, reviews) for record in records] if reviews else records
        return {hold.field for record in (person, *records) for hold in record.held}

    def note(self, person: Person, columns: Mapping[str, str]) -> None:
        notes = notes_in(self._overlay.reviews_of(person))
        replaced = {time for name in columns for time in notes.get(own_name(name), ())}
        self._write(person, ReviewKind.NOTE, own_columns=dict(columns), replaces=sorted(replaced))

    def undo(self, person: Person, fields: Collection[Field]) -> list[Field]:
        """Drop the corrections of these fields, or of all fields if none is given. Return the fields undone."""
        undone = [field for field in undoable(person) if field in fields or not fields]
        if undone:
            self._watch_emails([person.page_values[Field.EMAIL]] if Field.EMAIL in undone else (), person)
            self._write(person, ReviewKind.UNDO, undone=tuple(undone))
        return undone

    def join(self, person: Person, other: Person) -> None:
        """Make two people one, with the reviews of both."""
        if person.id != other.id:
            self._write(person, ReviewKind.SAME, other_ids=(other.id,), versions=self._identity_settled(person, other))

    def split(self, person: Person, marks: Sequence[str]) -> str:
        """Move the records with these marks to a new person, and return the new id. The reviews don't move."""
        records = self.records_of(person)
        leaving = [seen for seen in records if not set(marks).isdisjoint(marks_of(seen))]
        choices = self.split_choices(person)
        if not choices:
            raise UserError(message("review.one_record", name=person.name))
        if not marks or len(leaving) == len(records) or not {m for seen in leaving for m in marks_of(seen)} >= {*marks}:
            raise UserError(message("review.which_records", name=person.name, choices="\n  ".join(choices)))
        taken = {review.split_off for review in self._overlay.reviews}
        other = unused_id(person_id("split", person.id, *marks), taken)
        settled = self._identity_settled(person)
        for name in dict.fromkeys(seen.name for seen in leaving):
            self._write(person, ReviewKind.SPLIT, name=name, versions=settled, split_off=other, split_by=tuple(marks))
        return other

    def records_of(self, person: Person) -> list[Observation]:
        """Return the person's list records, from every run that wasn't rejected."""
        ids, decided = {person.id, *person.other_ids}, self._overlay.decided
        sources = {record.source for record in self._as_found.get(person.id, ())}
        runs = (run for run in all_runs(self._store) if run.source in sources and run.state is not State.REJECTED)
        return [
            seen
            for run in runs
            for seen in map(decided.pinned, observations_of(self._store, run.id))
            if seen.person in ids
        ]

    def split_choices(self, person: Person) -> list[str]:
        """Return one mark for each distinct record of the person, if there are several."""
        marks = list(dict.fromkeys(marks_of(seen)[0] for seen in self.records_of(person)))
        return marks if len(marks) > 1 else []

    def _identity_settled(self, *people: Person) -> dict[Field, tuple[str, ...]]:
        records = [record for person in people for record in self._as_found.get(person.id, ())]
        doubts = (hold_version(h) for record in records for h in record.holds if h.kind is HoldKind.IDENTITY)
        return {Field.NAME: (*(value_version(record, Field.NAME) for record in records), *doubts)}

    def add(self, values: Mapping[Field, str], source: str | None = None) -> Person:
        """Add someone whom no crawl found, and return them. Repeating the same request changes nothing."""
        name, source, email = values.get(Field.NAME, ""), self._colleagues.source_for(source), values.get(Field.EMAIL)
        person = Person(
            id=person_id("added", source, name_key(name), email or ""), name=name, source=source, is_added=True
        )
        request = digest(source, json.dumps(sorted(values.items())))
        namesakes = (each for each in self._colleagues.named(name) if not each.gone)
        if same := next((each for each in namesakes if email in (None, *each.emails)), None):
            if self._was_last_asked(request, same):
                return same
            raise UserError(message("review.here_already", name=same.name, id=same.id))
        changes = self._checked(person, {Field.NAME: name, **self._colleagues.place_of(source), **values})
        review = self._write(person, ReviewKind.ADD, changes=changes, request=request)
        self.people[person.id] = reviewed(person, [review])
        self._colleagues.include(self.people[person.id])
        return self.people[person.id]

    @cached_property
    def _colleagues(self) -> Colleagues:
        return Colleagues(self._store, self.people.values())

    def _checked(self, person: Person, changes: Mapping[Field, str]) -> dict[Field, str]:
        corrections = {field: tidied(text) for field, text in changes.items()}
        if fault := next(filter(None, starmap(fault_in, corrections.items())), None):
            name = person.name or message("correction.new_person")
            raise UserError(message("correction.refused", name=name, fault=fault))
        self._watch_emails([corrections.get(Field.EMAIL, "")], person)
        return corrections

    def _watch_emails(self, emails: Sequence[str], person: Person) -> None:
        self._emails_given |= {email.casefold(): person.id for email in emails if email}

    def refuse_shared_emails(self) -> None:
        """Raise UserError if two people now share a typed email. Call it last, since two may have swapped."""
        if not self._emails_given:
            return
        people = [person for person in everyone(self._store) if not (person.gone or person.rejected)]
        owners: dict[str, Person] = {}
        for person in people:
            for email in self._emails_given.keys() & map(str.casefold, person.emails):
                other = owners.setdefault(email, person)
                if other is not person and Field.EMAIL in person.page_values | other.page_values:
                    other = person if other.id == self._emails_given[email] else other
                    raise UserError(message("review.email_taken", email=email, name=other.name, id=other.id))

    def _write(
        self,
        person: Person,
        kind: ReviewKind,
        decided: Collection[Field] = (),
        unsettled: Collection[HoldKind] = (),
        **details: object,
    ) -> Review:
        found = self._as_found.get(person.id, [])
        if kind is not ReviewKind.NOTE:
            self.sources_decided.update(record.source for record in found)
        usual = {
            "other_ids": tuple(dict.fromkeys(record.id for record in found if record.id != person.id)),
            "name": person.name,
            "decides_rejection": False,
            "request": self._request,
            "versions": {field: _versions(found, field, unsettled) for field in sorted(decided) if found},
        }
        about = {"person": person.id, "source": person.source}
        review = Review.model_validate({"time": now(), "by": self._by, "kind": kind} | about | usual | details)
        data = review.model_dump_json()
        event = Event(
            step=EventKind.REVIEW,
            idempotency_key=digest(data),
            subject=person.id,
            input_hash=digest(*(version for versions in review.versions.values() for version in versions)),
            gate_reason=", ".join(hold.kind for hold in person.held) or None,
            approver=self._by,
            side_effects=(kind,),
        )
        with self._store.transaction():
            self._store.execute("INSERT INTO reviews VALUES (?, ?, ?)", event.idempotency_key, review.time, data)
            write_event(self._store, event)
        return review


def only_one(found: Sequence[Person], who: str) -> Person:
    """Return the one person who was found by this id or name. Prefer a listed person to a namesake who is gone."""
    found = [person for person in found if not person.gone] or found
    if not found:
        raise UserError(message("review.unknown", who=who))
    if len(found) > 1:
        choices = "; ".join(f"{person.id} ({person.profile_url or person.source})" for person in found[:10])
        raise UserError(message("review.namesakes", n=len(found), who=who, choices=choices))
    return found[0]


def changed_columns(person: Person, columns: Mapping[str, str]) -> dict[str, str]:
    """Return the columns whose text differs from the person's. Raise WrongUsage for a reserved column name."""
    for name in columns:
        if squeeze(name) in _NEVER_OWN:
            raise WrongUsage(message("shortlist.not_own", column=name))
    tidy = {column_name(plain(name)): tidied(text) for name, text in columns.items()}
    return {name: text for name, text in tidy.items() if text != person.own_columns.get(name, "")}


def typed_day(text: str) -> str:
    """Return a date, `today` or `+N` days as 2027-03-01, and an empty text as it is. Raise WrongUsage for the rest."""
    typed = fold(text).strip()
    if ahead := re.fullmatch(r"today|今天|\+([0-9]{1,4})", typed):
        return str(date.today() + timedelta(int(ahead[1] or 0)))
    if typed and not day_in(typed):
        raise WrongUsage(message("track.bad_day", text=text))
    return str(day_in(typed) or "")


def undoable(person: Person) -> list[Field]:
    """Return the corrected fields. The name of someone who was added by hand can't be undone."""
    return [field for field in person.page_values if not (person.is_added and field is Field.NAME)]


def _versions(records: Sequence[Person], field: Field, unsettled: Collection[HoldKind]) -> tuple[str, ...]:
    holds = (hold for record in records for hold in record.holds if hold.field is field and hold.kind not in unsettled)
    return tuple(dict.fromkeys((*(value_version(record, field) for record in records), *map(hold_version, holds))))
