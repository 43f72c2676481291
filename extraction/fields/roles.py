"""The role that a heading, a mark or a title states."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from extraction.fields.quoted import QuotedValue
from extraction.fields.text import fold, starts_cjk
from extraction.fields.titles import find_rank, is_band
from extraction.fields.wordlists import word_list, words
from extraction.records import Role

_NOT_WORDS = re.compile(r"[\W_]+")
_PADDING = re.compile(r"(?<![a-zа-я]) | (?![a-zа-я])")
_SUPERVISOR = re.compile("(?:博士|硕士|碩士|研究)(?:研究)?生?(?:[ 和及与]?(?:硕士|博士)生?)?(?:导师|導師|指导教师)")
_CONJUNCTION = re.compile(r"[&/、及与與和,，]|\b(?:and|und|et|y|e)\b")
_CLAUSE = re.compile(r"[;；,，、|/&]|\band\b")
_BARE_STAFF = re.compile(r"(?i)(?:\w+ )?staff(?: members| list)?:?")
# A heading of ranks can stand under these, but never under "Students".
_WITH_RANKS = (Role.EMERITUS, Role.ADJUNCT, Role.STAFF)


@lru_cache(maxsize=4096)
def role_in(text: str) -> Role | None:
    """The role that a short phrase names."""
    if "†" in text:
        return Role.EMERITUS
    phrase = _SUPERVISOR.sub("导师", _patterns()["none"].sub(" ", _normal(text)))
    return next(
        (Role(kind) for kind, pattern in _patterns().items() if kind != "none" and pattern.search(phrase)), None
    )


def is_rank(text: str) -> bool:
    return is_band(text.replace(" ", "")) or find_rank(text) is not None


def heading_role(text: str) -> Role | None:
    """Return the role that a heading states, or None for one over several, such as "Faculty and postdocs"."""
    roles = [role for part in _CONJUNCTION.split(text) if (role := role_in(part))]
    mixed = Role.FACULTY in roles and (len(set(roles)) > 1 or "staff" in text.lower().replace("academic staff", ""))
    return None if mixed or not roles else roles[0]


def says_only_staff(heading: str) -> bool:
    """In America "Staff" are those who don't teach; in Britain they are everyone."""
    return role_in(heading) is None and bool(_BARE_STAFF.fullmatch(heading))


def role_under(headings: Iterable[str]) -> QuotedValue[Role] | None:
    """What headings say together, outermost first, and the one that says it: professors under "Retired" are retired."""
    found: QuotedValue[Role] | None = None
    for heading in headings:
        role = heading_role(heading)
        stays = found and (found.value is Role.EMERITUS or (found.value in _WITH_RANKS and is_rank(heading)))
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


def _post_role(clause: str) -> Role | None:
    role = role_in(clause)
    has_job = not words("titles", "staff-jobs").isdisjoint(_normal(clause).split())
    if has_job and (role in (None, Role.STUDENT) or not is_rank(clause)) and role not in (Role.EMERITUS, Role.POSTDOC):
        return role if role is Role.ADJUNCT and "faculty" in clause.lower() else Role.STAFF
    return role


def _normal(text: str) -> str:
    return _PADDING.sub("", _NOT_WORDS.sub(" ", fold(text)))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {kind: re.compile("|".join(map(_pattern, sorted(entries)))) for kind, entries in word_list("roles").items()}


def _pattern(entry: str) -> str:
    if starts_cjk(entry):
        return entry.replace("~", ".{0,4}")
    return rf"(?<![a-z]){entry[:-1]}" if entry.endswith("*") else rf"(?<![a-z]){entry}(?:e?s)?(?![a-z])"
