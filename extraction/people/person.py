"""A person: all that the pages and the reviews say about one human being."""

import hashlib
from collections.abc import Container
from datetime import date, datetime, timedelta

from extraction.fields.careers import year_in
from extraction.messages import Message
from extraction.records import Empty, Evidence, Field, Hold, HoldKind, Leave, Numerous, Recruiting, Role, Supervises
from extraction.roles.titles import bare_title

# The attribute of a person that holds each field.
ATTRIBUTES = {field: field.value for field in Field} | {
    Field.TITLE: "title_raw",
    Field.EMAIL: "emails",
    Field.PROFILE_URL: "links",
    Field.ON_LEAVE: "leave",
}
_UNDATED_LEAVE = timedelta(days=365)  # how long a leave with no end is believed, after its page was last read


def digest(*parts: str) -> str:
    """Return a short content hash, which is the same in every database."""
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def local_date(time: str) -> date:
    """Return the user's local date for a stored UTC time."""
    return datetime.fromisoformat(time).astimezone().date()


def person_id(*parts: str) -> str:
    """Return an id made from these texts. It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"p{digest(*parts)}"


def unused_id(wanted: str, taken: Container[str]) -> str:
    """Return the wanted id or, if it is taken, one derived from it."""
    while wanted in taken:
        wanted = person_id(wanted)
    return wanted


class Person(Numerous):
    id: str
    name: str
    role: Role = Role.FACULTY
    title_raw: str | None = None
    emails: tuple[str, ...] = ()
    research: tuple[str, ...] = ()
    papers: tuple[str, ...] = ()
    supervises: Supervises | None = None
    recruiting: Recruiting | None = None
    recruiting_year: int | None = None
    homepage: str | None = None
    grants: tuple[str, ...] = ()
    phd_year: int | None = None
    leave: Leave | None = None  # as the page states it; `on_leave` says whether it holds today
    programmes: tuple[str, ...] = ()
    orcid: str | None = None
    scholar: str | None = None
    dblp: str | None = None
    links: tuple[str, ...] = ()  # every profile link that the lists gave, best first
    university: str | None = None
    school: str | None = None
    department: str | None = None
    biography: str = ""
    seen_on: tuple[str, ...] = ()
    evidence: dict[Field, Evidence] = {}
    empty: dict[Field, Empty] = {}
    holds: tuple[Hold, ...] = ()
    doubts: dict[Field, Message] = {}  # why a field may be wrong; a doubt keeps nobody out of the sheet

    source: str = ""
    first_seen: str = ""
    last_seen: str = ""
    gone: bool = False
    rejected: bool = False
    own_columns: dict[str, str] = {}
    page_values: dict[Field, str] = {}  # what the pages say, for each field that a review has corrected
    last_review: str = ""  # its time

    main_id: str = ""  # the id that is shown, for someone who has several
    other_ids: tuple[str, ...] = ()
    other_sources: tuple[str, ...] = ()
    maybe: tuple[str, ...] = ()  # the ids of earlier people whom this may be
    is_added: bool = False  # by a review, and found by no crawl
    is_removed: bool = False  # with their whole source

    @property
    def email(self) -> str | None:
        return self.emails[0] if self.emails else None

    @property
    def profile_url(self) -> str | None:
        return self.links[0] if self.links else None

    @property
    def title(self) -> str | None:
        """The bare rank in a page's title, or a corrected title as it was typed."""
        return self.title_raw if Field.TITLE in self.page_values else self.title_raw and bare_title(self.title_raw)

    @property
    def on_leave(self) -> bool | None:
        """True if their leave lasts today, and otherwise None."""
        if not self.leave:
            return None
        today, shown = date.today(), self.evidence.get(Field.ON_LEAVE)
        read = (shown and shown.last_seen) or self.last_seen
        end = self.leave.end or (local_date(read) if read else today) + _UNDATED_LEAVE
        return (self.leave.start or today) <= today <= end or None

    @property
    def latest_paper_year(self) -> int | None:
        return int(max(map(year_in, self.papers), default="") or 0) or None

    @property
    def is_mentor(self) -> bool:
        return self.role is Role.FACULTY or (self.role is Role.ADJUNCT and self.supervises is not None)

    @property
    def doubt(self) -> Message | None:
        """The doubt that the row shows. A doubt about the name or the role comes first."""
        return next((self.doubts[field] for field in Field if field in self.doubts), None) if self.doubts else None

    @property
    def held(self) -> tuple[Hold, ...]:
        """The holds that need a decision. Only mentors' holds do, since nobody writes to the others."""
        return self.holds if self.is_mentor and not self.rejected else ()

    @property
    def shown_holds(self) -> tuple[Hold, ...]:
        """The holds that need a decision, or else any request for no contact."""
        return self.held or tuple(hold for hold in self.holds if hold.kind is HoldKind.NO_CONTACT)

    @property
    def listed_name(self) -> str:
        """The name as the pages give it, before any correction."""
        return self.page_values.get(Field.NAME, self.name)

    @property
    def wants_no_contact(self) -> bool:
        return any(hold.kind is HoldKind.NO_CONTACT for hold in self.holds)

    @property
    def kept(self) -> dict[Field, str]:
        """For each value whose page could not be read again, the time when it was last seen."""
        return {field: shown.last_seen for field, shown in self.evidence.items() if shown.last_seen}

    def as_listed(self) -> "Person":
        """Return the person for tables and exports: with no email, if they ask not to be contacted."""
        if not (self.emails and self.wants_no_contact):
            return self
        return self.model_copy(update={"emails": (), "empty": self.empty | {Field.EMAIL: Empty.NO_CONTACT}})

    def attributes(self, *fields: Field) -> dict[str, object]:
        """Return the attributes that hold these fields, by name, to copy them to another record."""
        names = [*map(ATTRIBUTES.__getitem__, fields), *["recruiting_year"] * (Field.RECRUITING in fields)]
        return {name: getattr(self, name) for name in names}

    def value(self, field: Field) -> str:
        """Return a field as one text, in the form that the sheet shows and a review takes."""
        value = getattr(self, field)
        if isinstance(value, tuple):
            return ("；" if field in (Field.RESEARCH, Field.PROGRAMMES) else "\n").join(value)
        return "yes" if value is True else str(value or "")

    def stated(self, field: Field) -> str:
        """Return a field as a text that is the same on any day, to compare or to hash. A leave gives its dates."""
        if field is Field.ON_LEAVE and self.leave:
            return f"{self.leave.start or '…'} – {self.leave.end or '…'}"
        return self.value(field)
