"""What a title or a heading says of someone's role. The table knows the words, and this knows how they combine."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from extraction.records import Role
from extraction.roles.own_post import own_post
from extraction.roles.table import ANYONE, UNIT, Match, Use, matches, normal
from extraction.text.normalising import HAN, HAN_CHARACTER, starts_cjk
from extraction.text.wordlists import any_of, words

_CLAUSE = re.compile(
    r"[;；,，、|/／&()（）\[\]【】]| [-–—] |\band\b|兼(?![职職任聘担务務])" + f"|(?<=[{HAN}]{{2}}) (?=[{HAN}]{{2}})"
)
_CONJUNCTION = re.compile(r"[&/／、及与與和,，]|\b(?:and|und|et|y|e|och|og|ve|и)\b")
_REMARK = re.compile(r"[(（][^()（）]{0,40}[)）]")
# A year of study or of graduation: "M2", "2023级", "Class of 2027", "BA ’26", "Second-year PhD", "博士 (2021-)".
_STUDYING = re.compile(
    r"^(?:[MD][1-4]|B[34]|[博研硕大][一二三四五]|(?:学部)?[1-6][年回]生"
    r"|(?:20)?\d\d ?[级級届屆](?: ?(?:[博硕碩]士|本科)生?)?)$"
    r"|^(?:[博硕碩]士|本科|(?i:ph\.?d\.?|m\.?sc?\.?|master))\W{0,3}20\d\d[\d./ ]{0,5}"
    r"[-–~—至] ?(?:\W|今|(?i:now|present)){0,3}$"
    r"|(?i:^class of (?:20|['’])\d\d|^[bm]\.?(?:a|s|sc|eng)\.? ['’]\d\d\b"
    r"|\b(?:first|second|third|fourth|fifth|final|\d\w\w)[- ]year (?:ph\.?d|doctoral|master|undergrad|m\.?sc?\b)"
    r"|^(?:ph\.?d|doctor|master|bachelor)\S* \d\w\w year)"
)
_BARE_STAFF = re.compile(r"(?i)(?:\w+ ){0,2}staff(?: members| list| directory| profiles)?:?")
_TRANSLATED = re.compile(rf"([{HAN}][^A-Za-z]*[{HAN}])[ /|]*[A-Za-z][A-Za-z &-]{{3,}}")
_ACADEMIC_UNIT = re.compile(r"^(?:Department|School|College|Institute) (?:of|for) |\b(?:College|University)(?: of|$)")
_ALL_RETIRED = re.compile(r"(?i)\b(?:staff|administration|administrators|librarians) emerit\w+$")
_LIFE = re.compile(r"[(（](1[89]\d\d) ?[-–—~～－]+ ?((?:19|20)\d\d)[)）]")
_SHORT_MARK = re.compile(r"(.*?) ?[(（](\w{1,3})\.?[)）]")
# What may stand before 退休 or 逝世 that is said of the person: a date, a place, or "already".
_BEFORE_LEAVING = re.compile(rf"(?:.*(?:\d|已|因病).*|.*(?:[现于学院所系校]|光荣|正式)|[^{HAN}]*)")
_LONGEST_CAREER = 55  # years; a longer span is a life
# In these the last noun says what the post is: a "student advisor" is an advisor.
_HEAD_LAST = frozenset(["zh", "zh-Hant", "ja", "ko", "en", "de", "nl", "sv", "no", "da", "fi", "hu", "tr"])
_JUNIORS = (Role.STUDENT, Role.POSTDOC)
_ANY_RANK = (Role.EMERITUS, Role.ADJUNCT)  # these go with any rank, and outweigh it
SURE = 3
USUAL = 2


class Said(NamedTuple):
    """A role that a phrase names, or `ANYONE` or `UNIT`, with the table's strength for it."""

    role: str
    strength: int
    is_rank: bool = False


def role_in(text: str) -> Role | None:
    """Return the role that a short phrase speaks of, as a title or as a heading."""
    return _role_of(_of_clause(text, in_heading=True), text)


@lru_cache(maxsize=4096)
def title_says(title: str) -> tuple[Said, ...]:
    """Return what each of the title's posts says.

    >>> [said.role for said in title_says("Postdoc Liaison, Associate Professor of Student Affairs")]
    ['staff', 'faculty']
    """
    if _STUDYING.search(title):
        return (Said(Role.STUDENT.value, SURE),)
    if (life := _LIFE.match(title)) and int(life[2]) - int(life[1]) > _LONGEST_CAREER:
        return (Said(Role.EMERITUS.value, SURE),)
    if (short := _SHORT_MARK.fullmatch(title)) and (mark := heading_says(short[2])) and mark.role in _ANY_RANK:
        posts = title_says(short[1])
        # After an office, （兼） only says that it is a second one.
        if not short[1] or any(said.is_rank for said in posts):
            return (mark, *posts)
    clauses = ((clause, _of_clause(clause, in_heading=False)) for clause in _CLAUSE.split(own_post(title)))
    found = [(clause, said) for clause, said in clauses if said and said.role != ANYONE]
    # "Professor (adjunct)" and "教授，兼职" are one post, but "Professor, Adjunct Professor of Law" are two.
    marks = [said for clause, said in found[1:2] if said.role in _ANY_RANK and _is_only_a_mark(clause)]
    return (*marks, *(said for _, said in found))


def main_post(posts: Iterable[Said]) -> Said | None:
    """Return the post that counts. Retirement counts anywhere, and the first academic post goes before an office."""

    def order(said: Said) -> tuple[bool, int]:
        is_academic = said.role != Role.STAFF and said.strength >= (USUAL if said.is_rank else SURE)
        return said.role != Role.EMERITUS, 0 if is_academic else SURE + 1 - said.strength

    posts = list(posts)
    if Said(Role.FACULTY, SURE, is_rank=True) in posts:  # a professor's postdoc or doctorate lies in the past
        posts = [said for said in posts if said.role not in _JUNIORS]
    return min(posts, key=order, default=None)


@lru_cache(maxsize=1024)
def heading_says(heading: str) -> Said | None:
    """Return what a heading says. One that covers faculty along with others says `ANYONE`.

    >>> [heading_says(each).role for each in ("Staff and students", "Retired faculty and staff", "Master")]
    ['anyone', 'emeritus', 'student']
    """
    if _STUDYING.search(heading):
        return Said(Role.STUDENT.value, SURE)
    if (chinese := _TRANSLATED.fullmatch(heading)) and (said := heading_says(chinese[1])) and said.role != ANYONE:
        return said
    texts = _CONJUNCTION.split(_REMARK.sub("", heading))
    parts = [said for text in texts if (said := _of_clause(text, in_heading=True))]
    marks = [said for text in _REMARK.findall(heading) if (said := _of_clause(text, in_heading=True))]
    if mark := next((said for said in marks if _marks_everyone(said) and not _includes(heading)), None):
        return mark
    if not parts:
        return marks[0] if marks else None
    roles = {said.role for said in parts}
    if roles == {Role.STAFF} and _ACADEMIC_UNIT.search(heading):
        return Said(UNIT, 1)
    if len(roles) == 1 or roles.isdisjoint((Role.FACULTY, ANYONE)) or roles == {Role.FACULTY, UNIT}:
        return max(parts, key=lambda said: said.strength)
    if parts[0].role in _ANY_RANK and not any(said.is_rank and said.role == Role.FACULTY for said in parts):
        return parts[0]
    if _ALL_RETIRED.search(heading) and not any(said.is_rank for said in parts):
        return parts[-1]
    return Said(ANYONE, 1, is_rank=any(said.is_rank for said in parts))


def heading_role(heading: str) -> Role | None:
    """Return the role that a heading states, or None for one that covers faculty along with others."""
    return _role_of(heading_says(heading), heading)


def group_role(text: str) -> Role | None:
    """Return the role of a heading that opens with the words for it. "Professor" does, and "王湛教授" doesn't."""
    found = matches(normal(text), in_heading=True)
    is_whole = found and found[0].start == 0 and (starts_cjk(text) or found[-1].end == len(normal(text)))
    return heading_role(text) if is_whole else None


def is_some_people(heading: str) -> bool:
    """Return whether it names a kind of people that the table lacks, as 编外人员 does, and not people at large."""
    text = normal(_REMARK.sub("", heading))
    found = matches(text, in_heading=True)
    return (
        len(found) == 1 and found[0].phrase.role == ANYONE and found[0].start > 0 and not _CONJUNCTION.search(heading)
    )


def says_only_staff(heading: str) -> bool:
    """Return whether it is a bare "Staff": in America those who don't teach, and in Britain everyone."""
    return bool(_BARE_STAFF.fullmatch(heading)) and role_in(heading) is None


def _role_of(said: Said | None, text: str) -> Role | None:
    """Return the role, unless only an office that anyone may hold speaks of it."""
    if said is None or said.role in (ANYONE, UNIT):
        return None
    uses = {match.phrase.use for match in matches(normal(text), True) if match.phrase.role == said.role}
    is_office = said.strength < USUAL and uses <= ({Use.POST, Use.WORD} if said.role == Role.STAFF else {Use.POST})
    return None if is_office else Role(said.role)


def _marks_everyone(said: Said) -> bool:
    return said.role in _ANY_RANK or (said.role in _JUNIORS and said.strength == SURE)


def _includes(heading: str) -> bool:
    return bool(re.search(r"(?i)含|包括|incl|除|except|without", heading))


def _is_only_a_mark(clause: str) -> bool:
    text = normal(clause)
    found = matches(text)
    if len(found) != 1:
        return False
    is_bare = len(HAN_CHARACTER.findall(text, 0, found[0].start)) <= 1 and _after_job().fullmatch(text, found[0].end)
    return len(text.split()) <= 2 and bool(is_bare)


def _of_clause(clause: str, in_heading: bool) -> Said | None:
    if "†" in clause:
        return Said(Role.EMERITUS.value, SURE)
    text = normal(clause)
    found = _own(_whole_jobs(matches(text, in_heading), text), text)
    found = found if in_heading else [match for match in found if not _is_only_a_topic(match, found, text)]
    named = [match for match in found if match.phrase.role != ANYONE]
    if not named:
        return Said(ANYONE, 1) if found else None
    phrase = _head(named, text).phrase
    is_office = phrase.role == Role.STAFF and any(match.phrase.role != Role.STAFF for match in named)
    return Said(
        phrase.role, max(phrase.strength, USUAL) if is_office else phrase.strength, phrase.use in (Use.RANK, Use.BAND)
    )


def _whole_jobs(found: Sequence[Match], text: str) -> list[Match]:
    """Return the matches without the Chinese jobs that only begin a subject, as 行政 does in 行政法."""
    kept: list[Match] = []
    end = len(text)
    for match in reversed(found):
        is_job = match.phrase.role in (Role.STAFF, Role.STUDENT) and match.phrase.use is not Use.RANK
        if not (is_job and HAN_CHARACTER.match(text, match.start)) or _after_job().fullmatch(text, match.end, end):
            kept.append(match)
            end = match.start
    return kept[::-1]


def _is_only_a_topic(match: Match, found: Sequence[Match], text: str) -> bool:
    """Return whether a Chinese word for leaving is what someone studies or looks after, as in 延迟退休 and 退休工作."""
    if match.phrase.role != Role.EMERITUS or not match.phrase.language.startswith("zh"):
        return False
    follows_post = any(other.end == match.start for other in found)
    precedes_post = any(0 <= other.start - match.end <= 1 for other in matches(text, in_heading=True))
    ends_clause = not HAN_CHARACTER.match(text, match.end)
    return not ((follows_post or _BEFORE_LEAVING.fullmatch(text, 0, match.start)) and (precedes_post or ends_clause))


def _own(found: Sequence[Match], text: str) -> list[Match]:
    """Return the matches that name this post, and not its subject."""
    for preposition in _prepositions().finditer(text):
        if any(match.start < preposition.end() and preposition.start() < match.end for match in found):
            continue
        before = [match for match in found if match.end <= preposition.start()]
        after = [match for match in found if match not in before]
        if any(match.phrase.role != ANYONE for match in before):
            # "Professor of Law Emeritus", and two posts with nothing between them
            return before + [match for match in after if match.phrase.role == Role.EMERITUS or _is_sure_rank(match)]
    return list(found)


def _is_sure_rank(match: Match) -> bool:
    return match.phrase.use is Use.RANK and match.phrase.strength == SURE and match.phrase.role == Role.FACULTY


def _head(named: Sequence[Match], text: str) -> Match:
    """Return the match that says what the post is."""
    by_role = {match.phrase.role: match for match in sorted(named, key=lambda match: match.phrase.strength)}
    last = named[-1]
    is_head = last.phrase.language in _HEAD_LAST and last.end == len(text)
    has_rank = any(match.phrase.use is Use.RANK and match.phrase.role == Role.FACULTY for match in named)
    if Role.EMERITUS in by_role and by_role.keys().isdisjoint(_JUNIORS):
        return by_role[Role.EMERITUS]
    if (
        Role.ADJUNCT in by_role
        and by_role[Role.ADJUNCT].phrase.strength >= USUAL
        and by_role.keys().isdisjoint(_JUNIORS)
    ):
        return by_role[Role.ADJUNCT]
    is_job = last.phrase.role == Role.STAFF and last.phrase.use is not Use.RANK
    if is_head and not has_rank and (is_job or last.phrase.use is Use.LAST):
        return last
    ordered = named[::-1] if last.phrase.language in _HEAD_LAST else named
    return max((match for match in ordered if match.phrase.role != Role.EMERITUS), key=lambda m: m.phrase.strength)


@cache
def _prepositions() -> re.Pattern[str]:
    return re.compile(rf"(?<= )(?:{any_of(map(normal, words('titles', 'prepositions')))})(?= )")


@cache
def _after_job() -> re.Pattern[str]:
    return re.compile(rf"(?:{any_of(words('titles', 'after-job'))}|[^{HAN}])*")
