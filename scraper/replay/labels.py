"""Labelled cases, and how far a result is from its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from extraction.audit.source import AUDIT_GAPS
from extraction.document.url_keys import url_key
from extraction.document.urls import web_url
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.people.person import Person
from extraction.records import Empty, Field, Frozen
from extraction.roles.titles import bare_title
from extraction.text.names import name_key
from extraction.text.normalising import squeeze
from scraper.catalogue import words


class LabelledPerson(Frozen):
    """A key that is present is checked, and null means that the field must be empty."""

    name: str
    name_alt: str | None = None
    role: str | None = None
    role_uncertain: bool = False
    href: str | None = None
    profile_url: str | None = None
    other_hrefs: tuple[str, ...] = ()
    other_profile_urls: tuple[str, ...] = ()
    email: str | None = None
    other_emails: tuple[str, ...] = ()
    title: str | None = None
    research: tuple[str, ...] | None = None
    papers: tuple[str, ...] | None = None
    supervises: str | None = None
    recruiting: str | None = None
    homepage: str | None = None
    grants: tuple[str, ...] | None = None
    department: str | None = None
    held: bool = False
    empty: dict[Field, Empty] = {}

    def links(self, base: str) -> set[str]:
        hrefs = (self.href, self.profile_url, *self.other_hrefs, *self.other_profile_urls)
        return {url_key(web_url(href, base) or href) for href in hrefs if href}


class Labelled(Frozen):
    people: tuple[LabelledPerson, ...]
    gaps: tuple[GapKind, ...] = ()


class LabelledPage(Labelled):
    url: str
    kind: str = "directory"
    content_type: str = ""
    next_page: str | None = None


class SitePage(Frozen):
    file: str


class LabelledSite(Labelled):
    start: str
    pages: dict[str, SitePage]


@dataclass
class Score:
    """Counts over any number of cases."""

    labelled: int = 0
    listed: int = 0
    found: int = 0
    checked: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def add(self, case: Labelled, base: str, people: Sequence[Person], gaps: Sequence[Gap]) -> list[Message]:
        """Count one case, and return its differences."""
        pairs, missed, extra = _pair_up(case.people, people, base)
        self.labelled += len(case.people)
        self.listed += len(people)
        self.found += len(pairs)
        differences = [
            *(message("change.person", change=message("replay.lost"), name=label.name) for label in missed),
            *(message("change.person", change=message("replay.gained"), name=person.name) for person in extra),
        ]
        for label, person in pairs:
            for name, is_right, given in _checks(label, person, base):
                self.checked[name] += 1
                self.right[name] += is_right
                if not is_right:
                    differences.append(wrong(f"{label.name}: {name}", getattr(label, name), given))
        return differences + _gap_differences(case, gaps)

    def summary(self) -> Message:
        recall, precision = (self.found / total if total else 1 for total in (self.labelled, self.listed))
        checked = sorted(self.checked.items())
        fields = (message("replay.field_score", field=name, share=self.right[name] / n, n=n) for name, n in checked)
        scores = (message("replay.name_scores", recall=recall, precision=precision), *fields)
        return message("replay.score", n=self.labelled, scores=scores)


def wrong(what: str, wanted: object, given: object) -> Message:
    return message("replay.wrong", what=what, wanted=repr(wanted), given=repr(given))


def _pair_up(
    labels: Sequence[LabelledPerson], people: Sequence[Person], base: str
) -> tuple[list[tuple[LabelledPerson, Person]], list[LabelledPerson], list[Person]]:
    waiting: dict[str, list[Person]] = defaultdict(list)
    for person in people:
        waiting[name_key(person.name)].append(person)
    pairs, missed = [], []
    for label in sorted(labels, key=lambda label: not label.links(base)):
        if namesakes := waiting[name_key(label.name)] or waiting[name_key(label.name_alt or label.name)]:
            likest = max(namesakes, key=lambda person: sum(right for _, right, _ in _checks(label, person, base)))
            namesakes.remove(likest)
            pairs.append((label, likest))
        else:
            missed.append(label)
    return pairs, missed, [person for rest in waiting.values() for person in rest]


def _checks(label: LabelledPerson, person: Person, base: str) -> Iterator[tuple[str, bool, object]]:
    links, emails = label.links(base), {email.lower() for email in (label.email, *label.other_emails) if email}
    link_is_right = (
        url_key(person.profile_url) in links if person.profile_url else not (label.href or label.profile_url)
    )
    titles = {squeeze(title or "") for title in (person.title, person.title_raw)}
    checks = {
        "role": (label.role_uncertain or label.role == person.role, person.role.value),
        "href": (link_is_right, person.profile_url),
        "profile_url": (link_is_right, person.profile_url),
        "email": (person.email.lower() in emails if person.email else not label.email, person.email),
        "title": (squeeze((label.title and bare_title(label.title)) or "") in titles, person.title_raw),
        "research": (_same_texts(label.research, person.research), person.research),
        "papers": (_same_texts(label.papers, person.papers), person.papers),
        "supervises": (label.supervises == person.supervises, person.value(Field.SUPERVISES) or None),
        "recruiting": (label.recruiting == person.recruiting, person.value(Field.RECRUITING) or None),
        "homepage": (url_key(label.homepage or "") == url_key(person.homepage or ""), person.homepage),
        "grants": (_same_texts(label.grants, person.grants), person.grants),
        "department": (label.department == person.department, person.department),
        "held": (label.held == bool(person.holds), [words(hold.reason) for hold in person.holds]),
        "empty": (label.empty.items() <= person.empty.items(), person.empty),
    }
    return ((name, *check) for name, check in checks.items() if name in label.model_fields_set)


def _same_texts(wanted: Sequence[str] | None, given: Sequence[str]) -> bool:
    return set(map(squeeze, wanted or ())) == set(map(squeeze, given))


def _gap_differences(case: Labelled, gaps: Sequence[Gap]) -> list[Message]:
    """Return the unexpected and the missing gaps.

    The audit's gaps need no label, nor does `nobody` in an empty case.
    """
    expected = {*case.gaps, *(() if case.people else (GapKind.NOBODY,)), *AUDIT_GAPS}
    found = {gap.kind for gap in gaps}
    unexpected = [message("replay.new_gap", what=gap.kind, why=gap.reason) for gap in gaps if gap.kind not in expected]
    return unexpected + [message("replay.no_gap_of_kind", kind=kind) for kind in case.gaps if kind not in found]
