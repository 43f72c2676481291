"""Applying reviews to a person. A review holds until the values that it was made on change."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import pydantic

from extraction.document.urls import web_url
from extraction.fields.careers import YEAR
from extraction.messages import Message, keyword, message
from extraction.people.person import ATTRIBUTES, Person, digest, local_date
from extraction.people.shortlist import column_name, joined
from extraction.records import (
    FIELDS_SINCE_FIRST_RELEASE,
    SCHOLARLY_IDS,
    Evidence,
    Field,
    Frozen,
    Hold,
    HoldKind,
    Leave,
    Observation,
    PageKind,
    ReaderName,
    Recruiting,
    Role,
    Supervises,
)
from extraction.text.names import name_key
from extraction.text.normalising import plain
from extraction.text.privacy import redact

_EMAIL = re.compile(
    r"(?=[^@]{1,64}@)[\w%+'-]+(?:\.[\w%+'-]+)*@(?:[^\W_](?:[\w-]{0,61}[^\W_])?\.){1,8}[^\W\d_][\w-]{0,61}[^\W_]"
)
_CHOICES = {
    Field.ROLE: tuple(Role),
    Field.SUPERVISES: (*Supervises, ""),
    Field.RECRUITING: (*Recruiting, ""),
    Field.ON_LEAVE: ("yes", ""),
}
_URLS = (Field.PROFILE_URL, Field.HOMEPAGE, *SCHOLARLY_IDS)
# We added these columns later. A user's older column of the same name is shown with a prefix.
_LATER_COLUMNS = (*FIELDS_SINCE_FIRST_RELEASE, "recruiting_year", "latest_paper_year", "export_id", "because", "doubt")
_ABOUT_THEIR_QUOTE = (HoldKind.NO_CONTACT, HoldKind.SHARED_ADDRESS)


class ReviewKind(StrEnum):
    ACCEPT = "accept"
    EDIT = "edit"
    REJECT = "reject"
    ADD = "add"
    NOTE = "note"  # only the user's own columns
    UNDO = "undo"  # of corrections
    SAME = "same"  # the person and the `other_ids` are one
    SPLIT = "split"  # some of the person's records are of someone else


class Review(Frozen):
    """One decision about a person. `versions` has, for each decided field, hashes of the values and holds shown."""

    model_config = pydantic.ConfigDict(validate_by_name=True, serialize_by_alias=True)  # aliases are the stored names

    time: str
    by: str
    person: str
    other_ids: tuple[str, ...] = pydantic.Field((), alias="twins")
    name: str
    source: str
    kind: ReviewKind = pydantic.Field(alias="verdict")
    decides_rejection: bool = pydantic.Field(True, alias="releases")  # an edit from a sheet never does
    changes: dict[Field, str] = {}
    own_columns: dict[str, str] = {}
    replaces: tuple[str, ...] = ()  # the times of the reviews whose texts in those columns the user saw and changed
    versions: dict[Field, tuple[str, ...]] = pydantic.Field({}, alias="evidence")
    other_emails: tuple[str, ...] | None = None  # in place of the pages', beside a corrected email
    undone: tuple[Field, ...] = ()
    cancels: str = ""  # the time of a review that no longer counts
    split_off: str = ""  # the id of the other person
    split_by: tuple[str, ...] = ()  # the marks of their records
    request: str = ""  # a hash of the request, to recognise a repeat


def marks_of(seen: Observation) -> list[str]:
    """Return what tells this record from a namesake's: its link and emails, or else its page."""
    return [*filter(None, [seen.profile_url]), *seen.emails] or [seen.url]


@dataclass(frozen=True)
class IdentityDecisions:
    """The parts of the reviews that affect matching. All but `pins` are sets of ids."""

    reviewed: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    apart: frozenset[str] = frozenset()
    pins: Mapping[tuple[str, str], str] | None = None  # by name key and mark, the id of a person who was split off

    @classmethod
    def by(cls, reviews: Sequence[Review]) -> "IdentityDecisions":
        kinds = {each: r.kind for r in reviews if r.decides_rejection for each in (r.person, *r.other_ids)}
        return cls(
            reviewed=frozenset(each for r in reviews for each in (r.person, *r.other_ids)),
            rejected=frozenset(each for each, kind in kinds.items() if kind is ReviewKind.REJECT),
            apart=frozenset(r.split_off for r in reviews if r.split_off),
            pins={(name_key(r.name), mark): r.split_off for r in reviews for mark in r.split_by},
        )

    def pinned(self, seen: Observation) -> Observation:
        """Return the observation, with a new id if it belongs to a person who was split off."""
        if not self.pins or seen.kind is not PageKind.LIST:
            return seen
        for key in ((name_key(seen.name), mark) for mark in marks_of(seen)):
            if key in self.pins:
                return without_identity_holds(seen).model_copy(update={"person": self.pins[key]})
        return seen


def without_identity_holds(seen: Observation) -> Observation:
    return seen.model_copy(update={"holds": tuple(hold for hold in seen.holds if hold.kind is not HoldKind.IDENTITY)})


def users_evidence(by: str, time: str) -> Evidence:
    """Return the evidence for a value that a user gave: who, and on which day."""
    return Evidence(url="", quote=f"{by}, {local_date(time)}", reader=ReaderName.REVIEW)


def value_version(person: Person, field: Field) -> str:
    """Return a hash of the field's value alone, so that a change beside it on the page reopens no review."""
    return digest("value", person.stated(field))


def hold_version(hold: Hold) -> str:
    """Return a hash of the hold's kind, and of its quote where a new quote needs a new decision."""
    return digest("hold", hold.kind, hold.quote if hold.kind in _ABOUT_THEIR_QUOTE else "")


def first_format_version(person: Person, field: Field) -> str:
    """Return the hash that reviews of the first format have: of a value, its quote and its holds."""
    quotes = [person.evidence[field].quote] if field in person.evidence else []
    return digest(person.value(field), *quotes, *sorted(h.kind + h.quote for h in person.holds if h.field is field))


def reviewed(person: Person, reviews: Sequence[Review], until: str | None = None) -> Person:
    """Return the person with their reviews applied, oldest first.

    If a newer run began at the time `until`, later reviews were made on that run's pages, and are never reopened.
    """
    seen, deciding = defaultdict[Field, set[str]](set), dict[Field, Review]()
    for review in reviews:
        for field in review.undone:
            seen.pop(field, None)
            deciding.pop(field, None)
        for field, versions in review.versions.items():
            seen[field].update(versions)
            if not until or review.time < until:
                deciding[field] = review
    corrected = _corrected(person, reviews)
    settled = {field for field in seen if first_format_version(person, field) in seen[field]}
    holds = [h for h in person.holds if h.field not in settled and hold_version(h) not in seen[h.field]]
    for field, review in deciding.items():
        has_changed = field not in settled and value_version(person, field) not in seen[field]
        if has_changed and _needs_a_look(corrected, field):
            holds.append(_reopened(person, field, review))
    is_rejected = [review.kind for review in reviews if review.decides_rejection][-1:] == [ReviewKind.REJECT]
    # Keep the request on a rejected person, so that it is seen if the rejection is undone.
    holds += [h for h in person.holds if is_rejected and h.kind is HoldKind.NO_CONTACT and h not in holds]
    update = {
        "holds": tuple(holds),
        "own_columns": {name: joined(name, texts.values()) for name, texts in notes_in(reviews).items()},
        "rejected": is_rejected,
        "last_review": reviews[-1].time,
    }
    return corrected.model_copy(update=update)


def notes_in(reviews: Sequence[Review]) -> dict[str, dict[str, str]]:
    """Return the texts of each of the user's columns, by the time of their review.

    A column has several when two people were joined, or two databases merged, and each had its own.
    """
    notes: dict[str, dict[str, str]] = {}
    for review in reviews:
        for typed, text in review.own_columns.items():
            name = own_name(typed)
            kept = {time: old for time, old in notes.get(name, {}).items() if time not in review.replaces}
            notes[name] = kept | {review.time: text}
    return notes


def own_name(typed: str) -> str:
    """Return the name under which a column of the user's is shown."""
    return f"my_{typed}" if typed.lower().replace(" ", "_") in _LATER_COLUMNS else column_name(typed)


def _needs_a_look(person: Person, field: Field) -> bool:
    """Return whether a value that changed since its review needs another. Not if it is empty or fits the correction."""
    if field in person.page_values:
        return person.page_values[field] not in ("", person.value(field))
    return field is not Field.NAME and bool(person.value(field))


def _reopened(person: Person, field: Field, review: Review) -> Hold:
    kind, day = keyword(review.kind), str(local_date(review.time))
    reason = message("hold.reopened", field=keyword(field), by=review.by, verdict=kind, day=day)
    quote = person.evidence[field].quote if field in person.evidence else ""
    return Hold(kind=HoldKind.REOPENED, field=field, reason=reason, quote=quote)


def _corrected(person: Person, reviews: Sequence[Review]) -> Person:
    correcting: dict[Field, Review] = {}
    others = person.emails[1:]
    for review in reviews:
        others = person.emails[1:] if Field.EMAIL in review.undone else others
        others = others if review.other_emails is None else review.other_emails
        correcting = {field: each for field, each in correcting.items() if field not in review.undone}
        correcting |= dict.fromkeys(review.changes, review)
    update: dict[str, object] = {"page_values": {field: person.value(field) for field in correcting}}
    evidence = dict(person.evidence)
    for field, review in correcting.items():
        update |= _attribute(field, review.changes[field], others)
        evidence[field] = users_evidence(review.by, review.time)
    empty = {field: why for field, why in person.empty.items() if field not in correcting}
    doubts = {field: why for field, why in person.doubts.items() if field not in correcting}
    return person.model_copy(update=update | {"evidence": evidence, "empty": empty, "doubts": doubts})


def _attribute(field: Field, text: str, other_emails: Sequence[str]) -> dict[str, object]:
    match field:
        case Field.ROLE:
            return {"role": Role(text)}
        case Field.SUPERVISES:
            return {"supervises": Supervises(text) if text else None}
        case Field.RECRUITING:
            return {"recruiting": Recruiting(text) if text else None, "recruiting_year": None}
        case Field.EMAIL:
            return {"emails": tuple(dict.fromkeys((text, *other_emails))) if text else ()}
        case Field.PROFILE_URL:
            return {"links": (text,) if text else ()}
        case Field.PHD_YEAR:
            return {"phd_year": int(text) if text else None}
        case Field.ON_LEAVE:
            return {"leave": Leave() if text else None}
        case Field.RESEARCH | Field.PROGRAMMES | Field.PAPERS | Field.GRANTS:
            parts = re.split("\n" if field in (Field.PAPERS, Field.GRANTS) else r"[；;\n]", text)
            return {field.value: tuple(filter(None, map(str.strip, parts)))}
        case _:
            return {ATTRIBUTES[field]: text or None}


def tidied(text: str) -> str:
    """Return a typed text in its plain form, with its line breaks but no empty lines."""
    return "\n".join(filter(None, map(plain, text.splitlines())))


def fault_in(field: Field, text: str) -> Message | None:
    """Return the reason why this correction can't be stored, if there is one."""
    if field in _CHOICES and text not in _CHOICES[field]:
        choices = ", ".join(filter(None, _CHOICES[field]))
        return message("correction.no_choice", field=keyword(field), text=text, choices=choices)
    if field is Field.NAME and not text:
        return message("correction.no_name")
    if field is Field.EMAIL and text and not _EMAIL.fullmatch(text):
        return message("correction.no_email", text=text)
    if field is Field.PHD_YEAR and text and not YEAR.fullmatch(text):
        return message("correction.no_year", text=text)
    if field in _URLS and text and not web_url(text):
        return message("correction.no_url", text=text)
    if field not in (Field.EMAIL, *_URLS) and redact(text) != text:
        return message("correction.private", field=keyword(field))
    return None
