"""What a review does to a person. A review stands as long as the evidence that it was made on."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from extraction.document.urls import web_url
from extraction.fields.privacy import redact
from extraction.fields.text import plain
from extraction.messages import Message, keyword, message
from extraction.people.person import Person, digest
from extraction.records import (
    FIELDS_SINCE_FIRST_RELEASE,
    Evidence,
    Field,
    Frozen,
    Hold,
    HoldKind,
    ReaderName,
    Recruiting,
    Role,
    Supervises,
)

_EMAIL = re.compile(r"[\w.%+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
_CHOICES = {Field.ROLE: tuple(Role), Field.SUPERVISES: (*Supervises, ""), Field.RECRUITING: (*Recruiting, "")}
_URLS = (Field.PROFILE_URL, Field.HOMEPAGE)
# A user's column from before we had one of its name.
_RENAMED_OWN = {name: f"my_{name}" for name in (*FIELDS_SINCE_FIRST_RELEASE, "recruiting_year")}


class Verdict(StrEnum):
    ACCEPT = "accept"
    EDIT = "edit"
    REJECT = "reject"
    ADD = "add"
    NOTE = "note"  # only the user's own columns


class Review(Frozen):
    """`evidence` has, for each field that was decided, the version that each of the person's sources showed."""

    time: str
    by: str
    person: str
    twins: tuple[str, ...] = ()  # the same person's ids in other sources
    name: str
    source: str
    verdict: Verdict
    releases: bool = True  # false for what came from a sheet, which undoes no rejection
    changes: dict[Field, str] = {}
    own_columns: dict[str, str] = {}
    evidence: dict[Field, tuple[str, ...]] = {}


def evidence_version(person: Person, field: Field) -> str:
    """A hash of the quotes behind a field, so that a change elsewhere on the page reopens nothing."""
    quotes = [person.evidence[field].quote] if field in person.evidence else []
    return digest(person.value(field), *quotes, *sorted(h.kind + h.quote for h in person.holds if h.field is field))


def reviewed(person: Person, reviews: Sequence[Review]) -> Person:
    """The person as the pages show them, with their reviews laid on top, oldest first."""
    deciding = {field: review for review in reviews for field in review.evidence}
    corrected = _corrected(person, reviews)
    stale = {
        field: review
        for field, review in deciding.items()
        if evidence_version(person, field) not in review.evidence[field] and not _caught_up(person, corrected, field)
    }
    holds = [hold for hold in person.holds if hold.field not in deciding or hold.field in stale]
    holds += [_reopened(person, field, review) for field, review in stale.items()]
    verdicts = [review.verdict for review in reviews if review.releases]
    columns = {_RENAMED_OWN.get(name, name): text for review in reviews for name, text in review.own_columns.items()}
    rejected = verdicts[-1:] == [Verdict.REJECT] and not stale
    return corrected.model_copy(update={"holds": tuple(holds), "own_columns": columns, "rejected": rejected})


def _caught_up(person: Person, corrected: Person, field: Field) -> bool:
    """Whether the page now says what the correction did, which leaves nothing to decide."""
    was_corrected = corrected.evidence.get(field) != person.evidence.get(field)
    doubted = any(hold.field is field for hold in person.holds)
    return was_corrected and not doubted and person.value(field) == corrected.value(field)


def _reopened(person: Person, field: Field, review: Review) -> Hold:
    verdict, day = keyword(review.verdict), review.time[:10]
    reason = message("hold.reopened", field=keyword(field), by=review.by, verdict=verdict, day=day)
    quote = person.evidence[field].quote if field in person.evidence else ""
    return Hold(kind=HoldKind.REOPENED, field=field, reason=reason, quote=quote)


def _corrected(person: Person, reviews: Sequence[Review]) -> Person:
    update: dict[str, object] = {}
    evidence, empty = dict(person.evidence), dict(person.empty)
    for review in reviews:
        for field, text in review.changes.items():
            update |= _attribute(person, field, text)
            evidence[field] = Evidence(url="", quote=f"{review.by}, {review.time[:10]}", reader=ReaderName.REVIEW)
            empty.pop(field, None)
    return person.model_copy(update=update | {"evidence": evidence, "empty": empty})


def _attribute(person: Person, field: Field, text: str) -> dict[str, object]:
    match field:
        case Field.ROLE:
            return {"role": Role(text)}
        case Field.SUPERVISES:
            return {"supervises": Supervises(text) if text else None}
        case Field.RECRUITING:
            return {"recruiting": Recruiting(text) if text else None, "recruiting_year": None}
        case Field.EMAIL:
            return {"emails": tuple(dict.fromkeys((text, *person.emails[1:]))) if text else ()}
        case Field.PROFILE_URL:
            return {"links": (text,) if text else ()}
        case Field.RESEARCH | Field.PAPERS | Field.GRANTS:
            parts = re.split(r"[；;\n]" if field is Field.RESEARCH else "\n", text)
            return {field.value: tuple(filter(None, map(str.strip, parts)))}
        case _:
            return {"title_raw" if field is Field.TITLE else field.value: text or None}


def tidied(changes: Mapping[Field, str]) -> dict[Field, str]:
    """The corrections in their plain form."""
    return {field: "\n".join(filter(None, map(plain, text.splitlines()))) for field, text in changes.items()}


def fault_in(field: Field, text: str) -> Message | None:
    """Why this correction can't be stored, if it can't."""
    if field in _CHOICES and text not in _CHOICES[field]:
        choices = ", ".join(filter(None, _CHOICES[field]))
        return message("correction.no_choice", field=keyword(field), text=text, choices=choices)
    if field is Field.NAME and not text:
        return message("correction.no_name")
    if field is Field.EMAIL and text and not _EMAIL.fullmatch(text):
        return message("correction.no_email", text=text)
    if field in _URLS and text and not web_url(text):
        return message("correction.no_url", text=text)
    if field not in (Field.EMAIL, *_URLS) and redact(text) != text:
        return message("correction.private", field=keyword(field))
    return None
