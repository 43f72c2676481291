"""The roles stage: each sign of someone's role has a weight, and the heaviest wins.

A rank of one's own outweighs a heading, unless both can be true, as a retired professor's are, and the heading is
certain. A close call, or a contradiction, is a doubt: the person is kept, and the page is flagged.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.document.captions import announces_people, is_other_topic, is_unit
from extraction.fields.quoted import QuotedValue
from extraction.fields.roles import (
    has_word,
    heading_role,
    holds_office,
    is_plainly_staff,
    is_rank,
    jobs_in,
    names_a_professor,
    names_employer,
    own_role,
    role_in,
    role_under,
    says_only_staff,
)
from extraction.fields.text import has_cjk
from extraction.lists.records import Habits, Record
from extraction.records import Role, RoleDoubt

# The weights, from the lightest. Only their order counts, and whether two are next to each other.
GUESS = 1  # an unknown job, or a research post, among professors
HINT = 2  # the page is called "Faculty"; an office or a job that anyone may have
INDIRECT = 3  # the link's path; a heading that may be none; a laboratory centre
JUNIOR_RANK = 4  # a lecturer; a job that no professor has
SECTION = 5  # a certain heading
SENIOR_RANK = 6
STATED = 7  # retired, visiting, a student: said of the person, or by a certain heading that a rank doesn't contradict

_MARK = re.compile(r"[(（\[【]([^()（）\[\]【】]{1,30})[)）\]】]")
_STUDENTS_DOMAIN = re.compile(r"@(?:students?|stud|studenti|alumni)\.")
_DOCTOR = re.compile(r"(?i)\bdr\b|\bph\.?d\b")
_JUNIORS = (Role.STUDENT, Role.POSTDOC)
_WITH_ANY_RANK = (Role.EMERITUS, Role.ADJUNCT)


class Sign(NamedTuple):
    role: Role
    weight: int
    quote: str = ""  # none for what says nothing of this one person
    is_heading: bool = False


class Above(NamedTuple):
    """The headings over a record, outermost first: what the whole page is called, and those on it."""

    page: tuple[str, ...]
    inner: tuple[str, ...]
    unsure: frozenset[str]  # those that may be a link or a label after all
    sections: frozenset[str]  # those that part some of the page's people from others
    faculty_apart: bool  # whether some heading on the page names those who teach

    @property
    def all(self) -> tuple[str, ...]:
        return self.page + self.inner


class Weighed(NamedTuple):
    role: QuotedValue[Role]
    doubt: RoleDoubt | None


def weigh_role(record: Record, marks: Sequence[str], emails: Sequence[str], above: Above, habits: Habits) -> Weighed:
    """Return the role with its quote. `marks` are the honorific before the name and what the legend says of it."""
    signs = [*_own(record, marks, habits), *_of_headings(above), *_of_links(record, emails, habits)]
    signs += _of_outside_job(record, signs)
    if not any(sign.quote for sign in signs):
        doubt = RoleDoubt.GUESSED if habits.has_others else None
        doubt = RoleDoubt.UNKNOWN_KIND if _is_under_unknown_kind(above) else doubt
        return Weighed(QuotedValue(Role.FACULTY, ""), doubt)
    best = max(signs, key=lambda sign: (sign.weight, sign.role is Role.EMERITUS, sign.role is Role.FACULTY))
    against = [sign for sign in signs if (sign.role is Role.FACULTY) != (best.role is Role.FACULTY)]
    return Weighed(QuotedValue(best.role, best.quote), _doubt(best, against, habits))


def _is_under_unknown_kind(above: Above) -> bool:
    """Return whether the page parts people by kind, and this section names no kind or unit that we know."""
    sections = [text for text in above.inner if text in above.sections and len(text) > 1]
    return above.faculty_apart and bool(sections) and not any(heading_role(text) or is_unit(text) for text in sections)


def _doubt(best: Sign, against: list[Sign], habits: Habits) -> RoleDoubt | None:
    if best.role is Role.FACULTY and any(sign.is_heading and sign.role is not Role.STAFF for sign in against):
        return RoleDoubt.CONTRADICTED
    if best.role is not Role.FACULTY:
        is_thin = best.weight == GUESS or (best.is_heading and best.weight == INDIRECT and best.role is not Role.STAFF)
        is_professor = best.role not in _WITH_ANY_RANK and any(has_word("senior", sign.quote) for sign in against)
        return RoleDoubt.GUESSED if is_thin or (is_professor and best.is_heading) else None
    # Whom a department lists as its faculty it takes for that, whatever their post is called.
    rivals = [sign for sign in against if best.quote or habits.has_others]
    rivals = [sign for sign in rivals if not (best.weight >= JUNIOR_RANK and has_word("centre", sign.quote))]
    is_close = any(best.weight - sign.weight <= 1 for sign in rivals) and best.weight != SENIOR_RANK
    return RoleDoubt.GUESSED if is_close or (not best.quote and habits.has_others) else None


def _own(record: Record, marks: Sequence[str], habits: Habits) -> Iterator[Sign]:
    posts = [*record.posts, *filter(role_in, marks)]
    bracketed = [mark for post in posts for mark in _MARK.findall(post.partition("; ")[0])]  # not of a second post
    for marked in filter(None, (own_role([mark]) for mark in [*bracketed, *marks])):
        if marked.value not in (Role.FACULTY, Role.STAFF):
            yield from _of_post(marked)
    if own := own_role(posts):
        yield from _of_post(own)
    if own and own.value in _JUNIORS and (chair := next(filter(names_a_professor, record.posts), None)):
        yield Sign(Role.FACULTY, STATED, chair)
    text = " ".join(posts)
    if holds_office(text) or (habits.has_others and _DOCTOR.search(" ".join(marks))):
        yield Sign(Role.FACULTY, HINT, text)
    elif not own and habits.has_professors and (job := text or habits.job(record)):
        if not has_cjk(job):
            yield Sign(Role.STAFF, GUESS, job)
        elif role_in(job) is Role.STAFF:  # Chinese honours stand there too, so only a known job counts
            yield Sign(Role.STAFF, JUNIOR_RANK, job)


def _of_outside_job(record: Record, signs: Sequence[Sign]) -> list[Sign]:
    """Return a sign of teaching on the side for one under "Lecturers" with no rank, but a job and an employer."""
    teaches = any(sign.weight == SECTION and sign.role is Role.FACULTY for sign in signs)
    if not teaches or any(has_word("senior", sign.quote) for sign in signs) or any(map(is_rank, record.posts)):
        return []
    jobs = (line.text for _, line in record.details[:1] if names_employer(line.text))
    return [Sign(Role.ADJUNCT, STATED, job) for job in jobs if jobs_in(job.partition(",")[0])]


def _of_post(post: QuotedValue[Role]) -> Iterator[Sign]:
    role, text, _ = post
    if role is Role.FACULTY:
        weight = SENIOR_RANK if has_word("senior", text) else HINT if has_word("research-only", text) else JUNIOR_RANK
        yield Sign(role, weight, text)
    elif role is Role.STAFF:
        yield Sign(role, JUNIOR_RANK if is_plainly_staff(text) else HINT, text)
    elif role is Role.ADJUNCT and has_word("share", text) and is_rank(text):
        yield from (Sign(Role.FACULTY, JUNIOR_RANK, text), Sign(role, INDIRECT, text))
    else:
        yield Sign(role, STATED, text)


def _of_headings(above: Above) -> Iterator[Sign]:
    certain = role_under(heading for heading in above.all if heading not in above.unsure)
    for under in dict.fromkeys(filter(None, [certain, role_under(above.all)])):
        yield _of_heading(under, under is certain, under.quote in above.sections)
    innermost = above.inner[-1] if above.inner else ""
    if certain and certain.value is Role.STAFF and innermost != certain.quote and has_word("senior", innermost):
        yield Sign(Role.FACULTY, INDIRECT, innermost)
    if above.faculty_apart and (staff := next(filter(says_only_staff, above.inner[::-1]), None)) in above.sections:
        yield Sign(Role.STAFF, INDIRECT, staff, is_heading=True)
    elif innermost and not heading_role(innermost):
        yield from _of_other_heading(innermost, above)


def _of_other_heading(text: str, above: Above) -> Iterator[Sign]:
    """Yield what follows from a heading that names a job, or a topic such as a committee."""
    is_section = text in above.sections
    if is_other_topic(text) and (is_section or not any(map(announces_people, above.page))):
        yield Sign(Role.ADJUNCT, INDIRECT if is_section else GUESS, text, is_heading=True)
    elif is_section and not (is_unit(text) or announces_people(text)):
        job = own_role([text.removesuffix("s")])
        if job and is_plainly_staff(job.quote):
            yield Sign(Role.STAFF, INDIRECT, text, is_heading=True)


def _of_heading(under: QuotedValue[Role], is_certain: bool, is_section: bool) -> Sign:
    role, text, _ = under
    if role is Role.FACULTY and is_rank(text):
        return Sign(role, SECTION, text)
    if role is Role.FACULTY:  # that a whole page is called "Faculty" says little of any one person on it
        return Sign(role, INDIRECT, text) if is_section else Sign(role, HINT)
    if not is_certain or has_word("centre", text):
        return Sign(role, INDIRECT, text, is_heading=True)
    return Sign(role, STATED if role in _WITH_ANY_RANK or has_word("left", text) else SECTION, text, is_heading=True)


def _of_links(record: Record, emails: Sequence[str], habits: Habits) -> Iterator[Sign]:
    for folder in habits.telling_folders(record):
        role = heading_role(folder.replace("-and-", " and "))
        if role is not None:
            weight = STATED if role is Role.EMERITUS else HINT if role is Role.FACULTY else INDIRECT
            yield Sign(role, weight, f"/{folder}/")
    if emails and _STUDENTS_DOMAIN.search(emails[0]):
        yield Sign(Role.STUDENT, INDIRECT, emails[0])
