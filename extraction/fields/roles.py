"""The role that a heading, a mark or a title states."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from extraction.fields.quoted import QuotedValue
from extraction.fields.text import NOT_ALPHANUMERIC, fold, has_cjk, starts_cjk
from extraction.fields.titles import find_rank, is_band
from extraction.fields.wordlists import by_first_character, word_list, words
from extraction.records import Role

_PADDING = re.compile(r"(?<![a-zа-я]) | (?![a-zа-я])")
_SUPERVISOR = re.compile("(?:博士|硕士|碩士|研究)(?:研究)?生?(?:[ 和及与]?(?:硕士|博士)生?)?(?:导师|導師|指导教师)")
_CONJUNCTION = re.compile(r"[&/、及与與和,，]|\b(?:and|und|et|y|e)\b")
_CLAUSE = re.compile(r"[;；,，、|/&]|\band\b")
_BRACKET = re.compile("[()（）]")
_BARE_STAFF = re.compile(r"(?i)(?:\w+ ){0,2}staff(?: members| list| directory| profiles)?:?")
_DEGREE = re.compile(
    r"(?i)(?:ph\.? ?d|m\.?sc?|master|bachelor|doctor(?= \d)|doctoral course|master['’]?s? course|undergraduate)"
    r"\.?['’]?s?(?: \d\w\w year)?"
)
_YEAR_OF_STUDY = re.compile(r"[MD][1-4]|B[34]|[博研硕][一二三四五]|20\d\d级(?:[博硕]士)?")
_STUDENT_POST = re.compile(r"(?i)\b(?:graduate|doctoral|teaching|student)(?: \w+)? assistant\b")
_PROFESSOR_FIRST = re.compile(r"(?i)\W*(?:(?!(?:of|with|to|under)\b)\w+ ){0,3}(?:professor|lecturer)\b")
_FOR_STUDENTS = re.compile(r"(?<=dean|hair|ctor|isor|iser|utor) (?:of|for) (?:\w+ )?(?:students?|postdoc\w*)\b")
_SERVING_STUDENTS = re.compile(r"(?i)services|program|affairs|records|office")
_TEACHING_THEM = re.compile(r"(?i)^faculty \w+ing\b|\bsupervisors$")
_SERVING = re.compile(r"(?i)\W*(?:\w+ )?(?:[pe]a|assistant|secretary) to\b")
_TEACHING_UNITS = ("系", "教研室", "教学部", "研究所")
_POSSESSIVE = re.compile(r"\w+ s\b")
_ROLES = frozenset(Role)
# A heading of ranks can stand under these, but never under "Students".
_WITH_RANKS = (Role.EMERITUS, Role.ADJUNCT, Role.STAFF)


@lru_cache(maxsize=4096)
def role_in(text: str) -> Role | None:
    """Return the role that a short phrase names."""
    if "†" in text:
        return Role.EMERITUS
    if _YEAR_OF_STUDY.fullmatch(text):
        return Role.STUDENT
    phrase = _SUPERVISOR.sub("导师", _patterns()["none"].sub(" ", _FOR_STUDENTS.sub("", _normal(text))))
    return next((Role(kind) for kind in _patterns() if kind in _ROLES and _patterns()[kind].search(phrase)), None)


def has_word(kind: str, text: str) -> bool:
    """Return whether the text has a word of one of the kinds in `data/roles.txt` that are no roles."""
    return bool(_patterns()[kind].search(_normal(text)))


def is_rank(text: str) -> bool:
    return is_band(text.replace(" ", "")) or find_rank(text) is not None


@lru_cache(maxsize=1024)
def heading_role(text: str) -> Role | None:
    """Return the role that a heading states, or None for one that covers faculty along with others.

    >>> heading_role("Staff and students"), heading_role("Emeritus and honorary staff"), heading_role("Master")
    (None, <Role.EMERITUS: 'emeritus'>, <Role.STUDENT: 'student'>)
    """
    if _DEGREE.fullmatch(text):
        return Role.STUDENT
    parts = [part.strip() for part in _CONJUNCTION.split(text)]
    roles = [role for part in parts if (role := _headed_role(part))]
    if roles[:1] in ([Role.EMERITUS], [Role.ADJUNCT]) and role_in(parts[0]) and not has_word("senior", parts[0]):
        return roles[0]  # "Retired faculty and staff"
    at_large = any(says_only_staff(part) or part.lower() in ("researchers", "employees") for part in parts)
    is_mixed = Role.FACULTY in roles and len(set(roles)) > 1
    if roles == [Role.STUDENT] and (_PROFESSOR_FIRST.match(text.removesuffix("s")) or _TEACHING_THEM.search(text)):
        return Role.FACULTY
    return None if is_mixed or (at_large and roles != [Role.STAFF]) or not roles else roles[0]


def _headed_role(text: str) -> Role | None:
    """Return the role that a heading's last word names: 研究生英语教研室 is a unit, and 毕业学生 are students."""
    role = role_in(text)
    if role in (Role.STUDENT, Role.STAFF) and text.endswith(_TEACHING_UNITS):
        return None
    return role or (Role.STUDENT if _normal(text).strip().endswith(tuple(words("roles", "last-of-students"))) else None)


def says_only_staff(heading: str) -> bool:
    """Return whether it is a bare "Staff": in America those who don't teach, and in Britain everyone."""
    return role_in(heading) is None and bool(_BARE_STAFF.fullmatch(heading))


def role_under(headings: Iterable[str]) -> QuotedValue[Role] | None:
    """What headings say together, outermost first, and the one that says it: professors under "Retired" are retired."""
    found: QuotedValue[Role] | None = None
    for heading in headings:
        role = heading_role(heading)
        has_ranks = found and found.value in _WITH_RANKS and not has_word("centre", found.quote)
        stays = found and (found.value is Role.EMERITUS or (has_ranks and is_rank(heading)))
        if role and not (role is Role.FACULTY and stays):
            found = QuotedValue(role, heading)
    return found


def own_role(texts: Sequence[str]) -> QuotedValue[Role] | None:
    """What a person's marks and titles say. Of several posts the first counts, but retirement counts anywhere."""
    stated = [
        QuotedValue(role, text) for text in texts for clause in _CLAUSE.split(text) if (role := _post_role(clause))
    ]
    retired = [each for each in stated if each.value is Role.EMERITUS]
    academic = [each for each in stated if each.value is not Role.STAFF]
    return next(iter(retired or academic or stated), None)


def names_a_professor(post: str) -> bool:
    """Return whether one of its clauses is a professor's rank, and no professor's name.

    >>> names_a_professor("Postdoc Liaison, Associate Professor"), names_a_professor("Postdoc with Professor Lee")
    (True, False)
    """
    ranks = (each for each in map(str.strip, _CLAUSE.split(_BRACKET.sub(",", post))) if find_rank(each) == each)
    return any(has_word("senior", each) and role_in(each) is Role.FACULTY for each in ranks)


def _post_role(clause: str) -> Role | None:
    role = Role.STAFF if _SERVING.match(clause) else role_in(clause)
    if role is Role.STUDENT and _PROFESSOR_FIRST.match(clause):
        return Role.FACULTY  # a Teaching Assistant Professor, a Professor of Student Affairs
    if role is Role.STUDENT and _STUDENT_POST.search(clause) and not _SERVING_STUDENTS.search(clause):
        return role
    has_job = jobs_in(clause) and role not in (Role.EMERITUS, Role.POSTDOC)
    if has_job and (role in (None, Role.STUDENT) or not is_rank(clause)):
        return role if role is Role.ADJUNCT and "faculty" in clause.lower() else Role.STAFF
    is_teaching_rank = (
        role is None and not has_cjk(clause) and find_rank(clause) and not has_word("research-only", clause)
    )
    return Role.FACULTY if is_teaching_rank else role


def jobs_in(text: str) -> set[str]:
    """Return the words of the text that name a job outside teaching."""
    jobs = {word for word in _normal(text).split() if word in words("titles", "staff-jobs")}
    return set() if jobs <= words("titles", "subjects") else jobs


def names_employer(post: str) -> bool:
    """Return whether a post is followed by the organisation at which it is held.

    >>> names_employer("Curator, Harbour Museum"), names_employer("University Lecturer, Algebra")
    (True, False)
    """
    return has_word("employer", post.partition(",")[2])


def holds_office(text: str) -> bool:
    """Return whether it names an office that professors hold, and not a job that serves one.

    >>> [holds_office(text) for text in ("Associate Dean", "Assistant to the Dean", "Director of the Dean's Fund")]
    [True, False, False]
    """
    offices = (_patterns()["office"].search(_POSSESSIVE.sub("", _normal(part))) for part in _CLAUSE.split(text))
    before = (found.string[: found.start()] for found in offices if found)
    return any(jobs_in(each) <= words("titles", "shared-jobs") and not _SERVING.match(each) for each in before)


def is_plainly_staff(post: str) -> bool:
    """Return whether a post outside teaching is one that no professor has beside their chair."""
    is_shared = bool(jobs := jobs_in(post)) and jobs <= words("titles", "shared-jobs")
    return not (is_shared or has_word("research-only", post) or holds_office(post))


def _normal(text: str) -> str:
    return _PADDING.sub("", NOT_ALPHANUMERIC.sub(" ", fold(text)))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {
        kind: re.compile(by_first_character(map(_pattern, sorted(entries)), "a-z"))
        for kind, entries in word_list("roles").items()
    }


def _pattern(entry: str) -> str:
    if starts_cjk(entry):
        return entry.replace("~", ".{0,4}")
    return entry[:-1] if entry.endswith("*") else rf"{entry}(?:e?s)?(?![a-z])"
