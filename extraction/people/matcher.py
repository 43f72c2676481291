"""The one place that decides whether two records are of one person: same, different or doubtful."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache

from extraction.document.url_keys import article_key, url_key
from extraction.people.person import Person
from extraction.roles.titles import is_band
from extraction.text.name_variants import are_variants
from extraction.text.names import clean_name, name_key
from extraction.text.normalising import fold, starts_cjk

# Career grades, lowest first. A title has the first grade that it matches.
_GRADES = (
    re.compile(r"助理|助教|(?<!高级)讲师|講師|\bassistant\b|(?<!senior )\blecturer\b|\binstructor\b"),
    re.compile(r"副教授|副研究员|准教授|\bassociate\b|\bsenior lecturer\b|\breader\b"),
    re.compile(r"教授|研究员|\bprofessor\b"),
)


class Match(Enum):
    SAME = auto()
    DIFFERENT = auto()
    DOUBTFUL = auto()


class Setting(Enum):
    """How the second record relates to the first."""

    ONE_RUN = auto()  # on the same page, or on another list of the same source
    OTHER_SOURCE = auto()
    NEXT_RUN = auto()  # in a later run, with none between that showed the first to be gone
    AFTER_REBUILD = auto()  # as NEXT_RUN, where nobody has kept their link
    AFTER_ABSENCE = auto()


@dataclass(frozen=True)
class Traits:
    """What tells one person from another. `links` and `emails` are only those that no other name shares."""

    name: str
    links: frozenset[str] = frozenset()
    emails: frozenset[str] = frozenset()
    grades: frozenset[int] = frozenset()
    places: frozenset[tuple[str, str]] = frozenset()  # each list that names them, with the name's DOM path on it

    @classmethod
    def of(cls, person: Person) -> "Traits":
        places = frozenset((url_key(url), "") for url in person.seen_on)
        links = frozenset(map(url_key, person.links))
        return cls(person.name, links, frozenset(person.emails), grades_of([person.title_raw]), places)

    @cached_property
    def key(self) -> str:
        return name_key(self.name)

    @cached_property
    def articles(self) -> frozenset[str]:
        """The links' keys. A page that a CMS serves under several columns gets one key."""
        return frozenset(map(article_key, self.links))

    @property
    def lists(self) -> set[str]:
        return {listing for listing, _ in self.places}

    @property
    def marks(self) -> frozenset[str]:
        """The links, emails and name. Two records that share none of these are different people."""
        return self.articles | self.emails | {self.key}


def match(first: Traits, second: Traits, setting: Setting) -> Match:
    """Return whether two records are one person. In the settings that span runs, `first` is the earlier record.

    >>> match(Traits("Ann Lee", frozenset({"a"})), Traits("Lee, Ann", frozenset({"b"})), Setting.ONE_RUN).name
    'SAME'
    """
    link, email = bool(first.articles & second.articles), bool(first.emails & second.emails)
    if first.key != second.key or _initials_conflict(first.name, second.name):
        return _under_two_names(first, second, setting, link, email)
    if setting is Setting.ONE_RUN:
        return Match.SAME if link or email else _in_one_run(first, second)
    if setting is Setting.OTHER_SOURCE:
        return Match.SAME if link or email or _are_one_row(first, second) else Match.DIFFERENT
    return Match.SAME if email else _in_a_later_run(first, second, setting, link)


def closeness(first: Traits, second: Traits) -> tuple[int, bool, bool]:
    """Return a sort key for choosing between several matching records. Higher is likelier."""
    shared = len(first.articles & second.articles) + len(first.emails & second.emails)
    return shared, _spelling(first.name) == _spelling(second.name), bool(first.grades & second.grades)


def _under_two_names(first: Traits, second: Traits, setting: Setting, link: bool, email: bool) -> Match:
    """Match records with different names. A name may be respelled, but a successor may inherit a page or a mailbox."""
    if not (link or email):
        return Match.DIFFERENT
    if setting is Setting.ONE_RUN:
        is_variant = first.key != second.key and are_variants(first.name, second.name)
        return Match.SAME if is_variant and not _differ(first.emails, second.emails) else Match.DIFFERENT
    if link and email:
        return Match.SAME
    if setting is Setting.OTHER_SOURCE:
        return Match.DIFFERENT
    return Match.DOUBTFUL if first.links or second.links else Match.SAME


def _in_one_run(first: Traits, second: Traits) -> Match:
    """Match namesakes in one run. One list names a person in one way, but two lists may give them two links."""
    emails, grades = _differ(first.emails, second.emails), _differ(first.grades, second.grades)
    spellings = bool(first.lists & second.lists) and _spelling(first.name) != _spelling(second.name)
    if first.places & second.places:
        if emails or grades or spellings:
            return Match.DIFFERENT
        return Match.DOUBTFUL if first.links and second.links else Match.SAME
    if emails and (grades or spellings or domains_of(first.emails) & domains_of(second.emails)):
        return Match.DIFFERENT
    return Match.DOUBTFUL if emails or grades or spellings else Match.SAME


def _are_one_row(first: Traits, second: Traits) -> bool:
    """Return whether two sources have read the same row, which has neither a link nor an email."""
    is_bare = not (first.links or first.emails or second.links or second.emails)
    alike = first.name == second.name and not _differ(first.grades, second.grades)
    return is_bare and alike and bool(first.lists & second.lists)


def _in_a_later_run(before: Traits, after: Traits, setting: Setting, link: bool) -> Match:
    absent = setting is Setting.AFTER_ABSENCE
    other_email = _differ(_mailboxes(before), _mailboxes(after))  # a university may change its domain
    if link:
        return Match.DOUBTFUL if other_email and absent else Match.SAME
    other_link = _differ(before.articles, after.articles)
    if other_email and (other_link or absent):
        return Match.DIFFERENT
    demoted = bool(before.grades and after.grades) and max(after.grades) < min(before.grades)
    relinked = other_link and setting is not Setting.AFTER_REBUILD
    respelled = _spelling(before.name) != _spelling(after.name)
    return Match.DOUBTFUL if absent or other_email or demoted or relinked or respelled else Match.SAME


def grades_of(titles: Iterable[str | None]) -> frozenset[int]:
    """Return the career grades that these titles name. A band, such as 教授/副教授, names none."""
    return frozenset(grade for title in titles if title and (grade := _grade(title)) is not None)


@lru_cache(maxsize=4096)
def _grade(title: str) -> int | None:
    found = next((grade for grade, pattern in enumerate(_GRADES) if pattern.search(title.lower())), None)
    return None if is_band(title) else found


@lru_cache(maxsize=4096)
def _spelling(name: str) -> tuple[str, ...]:
    """Return the name's words and initials in order, with `Last, First` turned round."""
    return (name_key(name),) if starts_cjk(name) else tuple(re.findall(r"[^\W_]+", fold(clean_name(name))))


def _initials_conflict(first: str, second: str) -> bool:
    return _differ(*(frozenset(word for word in _spelling(name) if len(word) == 1) for name in (first, second)))


def _differ(first: frozenset[object], second: frozenset[object]) -> bool:
    return bool(first and second) and first.isdisjoint(second)


def domains_of(emails: Iterable[str]) -> set[str]:
    return {email.partition("@")[2] for email in emails}


def _mailboxes(traits: Traits) -> frozenset[str]:
    return frozenset(email.partition("@")[0] for email in traits.emails)
