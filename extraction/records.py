"""The typed records that cross module borders. Storage keeps them as JSON, so fields may be added but not renamed."""

from datetime import date
from enum import StrEnum

from pydantic import BaseModel, ConfigDict

from extraction.gaps import Gap
from extraction.messages import Message, message


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)  # a command uses few of the records


class Numerous(Frozen):
    """A record that is held by the ten thousand. Pydantic's note of which fields were given would double its size."""

    def model_post_init(self, _: object, /) -> None:
        self.model_fields_set.clear()


class Page(Frozen):
    """A page as it was saved. `url` is the final one, and header names are in lower case."""

    url: str
    body: bytes
    headers: dict[str, str] = {}
    rendered: bool = False


class PageKind(StrEnum):
    LIST = "list"
    PROFILE = "profile"


class Role(StrEnum):
    FACULTY = "faculty"
    EMERITUS = "emeritus"
    ADJUNCT = "adjunct"
    POSTDOC = "postdoc"
    STAFF = "staff"
    STUDENT = "student"


MAY_BE_MENTORS = (Role.FACULTY, Role.ADJUNCT)  # an adjunct is one if they supervise


class Supervises(StrEnum):
    DOCTORAL = "doctoral"
    MASTER = "master"


class Recruiting(StrEnum):
    YES = "yes"
    NO = "no"


class Leave(Frozen):
    """A leave or a sabbatical, with its first and last day where the page gives them."""

    start: date | None = None
    end: date | None = None


class Field(StrEnum):
    NAME = "name"
    ROLE = "role"
    TITLE = "title"
    EMAIL = "email"
    RESEARCH = "research"
    PAPERS = "papers"
    SUPERVISES = "supervises"
    PROFILE_URL = "profile_url"
    UNIVERSITY = "university"
    SCHOOL = "school"
    DEPARTMENT = "department"
    RECRUITING = "recruiting"
    HOMEPAGE = "homepage"
    GRANTS = "grants"
    PHD_YEAR = "phd_year"
    ON_LEAVE = "on_leave"
    PROGRAMMES = "programmes"
    ORCID = "orcid"
    SCHOLAR = "scholar"
    DBLP = "dblp"


SCHOLARLY_IDS = (Field.ORCID, Field.SCHOLAR, Field.DBLP)
CAREER_FIELDS = (Field.PHD_YEAR, Field.ON_LEAVE, Field.PROGRAMMES, *SCHOLARLY_IDS)
FIELDS_SINCE_FIRST_RELEASE = (Field.RECRUITING, Field.HOMEPAGE, Field.GRANTS, *CAREER_FIELDS)
PROFILE_FIELDS = (Field.TITLE, Field.EMAIL, Field.RESEARCH, Field.PAPERS, Field.SUPERVISES)


class ReaderName(StrEnum):
    BUILT_IN = "built-in"
    MODEL = "model"
    REVIEW = "review"
    OCR = "ocr"


class Evidence(Frozen):
    """The short stretch of a page's text that shows a value, and the reader that gave the value."""

    url: str
    quote: str
    reader: ReaderName = ReaderName.BUILT_IN
    last_seen: str = ""  # the time of the last run to read the page, where a later one could not


class Empty(StrEnum):
    """Why a field has no value."""

    NOT_STATED = "not_stated"
    NO_PROFILE = "no_profile"
    PROFILE_NOT_READ = "profile_not_read"
    PROFILE_DEAD = "profile_dead"
    PROFILE_UNREACHABLE = "profile_unreachable"
    PROFILE_BLOCKED = "profile_blocked"
    PROFILE_WRONG = "profile_wrong"  # a home page, a login, a soft 404 or someone else
    PROFILE_UNREADABLE = "profile_unreadable"
    NEEDS_BROWSER = "needs_browser"  # a script writes it
    PARTIAL_ADDRESS = "partial_address"  # only the local part is text
    NOT_THEIRS = "not_theirs"  # every email on the page is an office's or a colleague's
    RIDDLE = "riddle"  # the page says to change the email in a way that only a human can follow
    NO_CONTACT = "no_contact"  # it is known, but the person asks not to be contacted
    IN_PICTURE = "in_picture"  # which only a crawl with the ocr extra reads
    PICTURE_NOT_FETCHED = "picture_not_fetched"
    PICTURE_DAMAGED = "picture_damaged"
    PICTURE_TOO_BIG = "picture_too_big"
    PICTURE_ILLEGIBLE = "picture_illegible"
    PROFILE_IS_PICTURE = "profile_is_picture"
    FILE_NOT_READ = "file_not_read"  # a PDF or another file of the profile may have it
    SUB_PAGE_NOT_READ = "sub_page_not_read"


class HoldKind(StrEnum):
    CONFLICT = "conflict"
    SHARED_ADDRESS = "shared_address"
    LOW_CONFIDENCE = "low_confidence"
    NO_CONTACT = "no_contact"
    SENSITIVE = "sensitive"
    REOPENED = "reopened"
    IDENTITY = "identity"  # this may be someone who is here already


class Hold(Frozen):
    """A reason for review. `reason` never repeats a private value."""

    kind: HoldKind
    field: Field
    reason: Message
    quote: str = ""
    sides: tuple[Evidence, ...] = ()  # what each page says, where two disagree or two people claim one email
    picture: str = ""  # the URL under which the picture that shows the value is saved


class EmailPicture(Frozen):
    """A picture that stands where an email would. `local` is the part of the email that is text before it."""

    url: str  # http(s), or data: for a picture within the page
    label: str
    local: str = ""


class Affiliation(Frozen):
    university: str | None = None
    school: str | None = None
    department: str | None = None


def filled(*choices: Affiliation) -> Affiliation:
    """Each field from the first of these that has it."""
    return Affiliation(**{name: value for choice in reversed(choices) for name, value in choice if value})


def attribute_of(field: Field) -> str:
    """Return the name of the attribute that holds this field in an observation."""
    return {Field.EMAIL: "emails", Field.ON_LEAVE: "leave"}.get(field, field.value)


class Observation(Numerous):
    """This page said this about this person. Every value that the page gave has its `evidence`.

    A role that the page states (by a heading, a mark or a title) has evidence; `faculty` for want of any sign has none.
    """

    kind: PageKind
    url: str
    name: str
    role: Role = Role.FACULTY
    role_signs: str = ""  # what the role was judged from, so that other pages can add to it
    title: str | None = None  # as the page words it
    emails: tuple[str, ...] = ()  # the person's own, best first
    research: tuple[str, ...] = ()
    papers: tuple[str, ...] = ()
    supervises: Supervises | None = None
    recruiting: Recruiting | None = None
    recruiting_year: int | None = None  # the intake that the page speaks of
    homepage: str | None = None
    grants: tuple[str, ...] = ()
    phd_year: int | None = None
    leave: Leave | None = None
    programmes: tuple[str, ...] = ()
    orcid: str | None = None
    scholar: str | None = None
    dblp: str | None = None
    profile_url: str | None = None  # the link as the list gave it, on a profile's observation too
    department: str | None = None  # the institute or group that a heading or label names
    biography: str = ""
    group: str = ""  # the DOM path of the name, on a list
    headings: tuple[str, ...] = ()  # those that the name stands under, on a list; outermost first
    listing: str = ""  # the first page of the list, where it has several
    person: str = ""  # the id that this record of a list was given, once its run had ended
    evidence: dict[Field, Evidence] = {}
    empty: dict[Field, Empty] = {}  # only reasons more exact than "not stated"
    holds: tuple[Hold, ...] = ()
    doubts: dict[Field, Message] = {}  # why a value of this page may be wrong
    email_picture: EmailPicture | None = None
    is_partial: bool = False  # a profile that broke off, or whose further pages were not all read

    def attributes(self, *fields: Field) -> dict[str, object]:
        """Return the attributes that hold these fields, by name, to copy them to another observation."""
        names = list(map(attribute_of, fields))
        names += ["recruiting_year"] * (Field.RECRUITING in fields) + ["role_signs"] * (Field.ROLE in fields)
        return {name: getattr(self, name) for name in names}


def blank_profile(name: str, link: str, reason: Empty) -> Observation:
    """The observation of a profile that gave nothing."""
    empty = dict.fromkeys(PROFILE_FIELDS, reason)
    return Observation(kind=PageKind.PROFILE, url=link, name=name, profile_url=link, empty=empty)


class Action(StrEnum):
    KEEP = "keep"
    DROP = "drop"
    SPLIT = "split"
    ASK_UNLIMITED = "ask_unlimited"
    ASK_LEFT_OVERS = "ask_left_overs"
    KEEP_AND_SPLIT = "keep_and_split"
    FALL_BACK = "fall_back"
    PENDING = "pending"


class Decision(Frozen):
    """What code did with one chunk, and why. `chunk` is its place in the tree: "2.1" is the first child of "2"."""

    chunk: str
    action: Action
    reason: Message
    reader: ReaderName
    text: str = ""
    witness_count: int = 0  # names that the rules found; stored runs and --json have this key
    model_count: int | None = None
    answer_key: str | None = None
    kept: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()  # names that the rules found and this decision leaves out
    discarded: tuple[str, ...] = ()  # what the reply said and the page doesn't show, as "field: value"


class PauseKind(StrEnum):
    BUDGET = "budget"
    KEY = "key"
    CREDIT = "credit"
    MODEL = "model"  # an unknown model, or an endpoint that takes no form of our request
    FAILURES = "failures"
    STOPPED = "stopped"


class Pause(Frozen):
    """Why no more calls are made. `reason` names the cause and how to mend it."""

    kind: PauseKind
    reason: Message
    said: str = ""  # the provider's own words, without the key

    @property
    def in_full(self) -> Message:
        return message("provider.said", why=self.reason, said=self.said) if self.said else self.reason


class Paused(Exception):
    def __init__(self, pause: Pause) -> None:
        super().__init__(pause.reason)
        self.pause = pause


class ListReading(Frozen):
    """All that came of one list page. With a `pause`, some chunks are pending and the page must be read again."""

    observations: tuple[Observation, ...] = ()  # one for each record, before merging
    decisions: tuple[Decision, ...] = ()
    gaps: tuple[Gap, ...] = ()
    flags: tuple[Message, ...] = ()  # what someone should look at, though nobody is known to be missing
    next_pages: tuple[str, ...] = ()
    stated_total: int | None = None
    pause: Pause | None = None


class ProfileReading(Frozen):
    """All that came of one profile. A wrong page gives an observation with no values, and reasons in `empty`."""

    observation: Observation
    decisions: tuple[Decision, ...] = ()
    sub_pages: tuple[str, ...] = ()  # frames, tabs or PDFs that may hold what this page lacks
    pause: Pause | None = None
