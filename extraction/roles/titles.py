"""Ranks, posts, and whom a person may supervise."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import takewhile

from extraction.records import Supervises
from extraction.roles.table import Use, phrases_used_as
from extraction.text.honorifics import is_degree, is_honorific
from extraction.text.normalising import CJK, HAN, HAN_CHARACTER, LETTER, squeeze, starts_cjk
from extraction.text.quoted import QuotedValue
from extraction.text.wordlists import any_of, pattern, words

# 教授 is also "to teach", and ranks begin the names of bodies and programmes.
_NOT_A_TITLE = (
    "(?!课程|的课|过|本科|研究生课|《|委员会|会议|流动站|工作站|科研流动|科学基金|基金"
    "|学院|团队|课题组|信箱|合作导师|导师|处|(?<=长)期|(?<=秘书)长|(?<=会计)(?:学|系|专业|理论)|(?<=注册会计)|(?<=注册会计师)|(?<=博士后)(?:研究(?!员)|工作|出站|经历))"
)
_SUBJECT = re.compile(
    rf" (?:of|in|for|to) (?:the )?[A-Z][{LETTER}'’-]{{0,30}}"
    rf"(?: (?:(?:and|of|&|the) ){{0,2}}(?!E-?mail|Phone|Tel|Office|Room)"
    rf"[A-Z][{LETTER}'’-]{{1,30}}(?![{LETTER}:@.])){{0,6}}"
)
_OWN_RANK = "特聘研究员"  # a post on the tenure track, and not a senior 研究员 as 特聘教授 is a senior 教授
_PADDING = re.compile(f"(?<![{HAN}]{{2}})(?<=[{HAN}]) (?=[{HAN}](?![{HAN}]))")
_ALTERNATIVE = re.compile(r" ?[/／&、] ?| ?[及和或] ?")
_QUALIFIER_REACH = 80  # characters before a rank that its qualifiers can take up

_SUPERVISOR = re.compile(
    r"(?P<doctoral>博导|博導|博士(?:研究)?生?(?:(?:(?<=生)、?|[/和及与])硕士(?:研究)?生?)?(?:导师|導師|指导教师)"
    r"|博[、/]?硕士?生?导师?"
    r"|硕士?(?:研究)?生?[、/和及与]?博(?:士(?:研究)?生?导师|导)"
    r"|(?i:\b(?:ph\.? ?d\.?|doctoral|doctorate)(?: students?'?s?)? (?:supervisor|tutor)\b|supervisor of doctor))"
    r"|硕导|碩導|[硕碩]士(?:研究)?生?(?:导师|導師|指导教师)"
    r"|(?i:\bmaster(?:['’]?s)?(?: students?'?s?)? (?:supervisor|tutor)\b|supervisor of master)"
)
_DENIED_BEFORE = re.compile(
    r"(?:非|不是|不再(?:担任|是)?|不任|(?:未|不)(?:担任|获得?|具[备有])?|无|取消|拟聘?|申请|师从"
    r"|(?i:\b(?:not|not a|non|my|his|her)[ -]))$"
)
_DENIED_AFTER = re.compile(
    r"(?:资格)?[ :：(（]{0,3}(?:否|无|不是|(?i:no\b|none\b))|[为是]|名单|遴选|招生目录"
    rf"|[:：]?[{HAN}]{{2,3}}(?<![聘任席座级副理])(?:教授|院士|老师|研究员)"
)
_MAY_SUPERVISE = re.compile("[导導]|upervisor|utor").search
_ASKS = re.compile(r"是否为?$")
_AFFIRMED = re.compile(r"[ :：?？]{0,3}是(?!否)")


@lru_cache(maxsize=1024)
def find_title(text: str) -> str | None:
    """Return the first academic rank in the text as it is worded, or else the first post or band."""
    text = _PADDING.sub("", text)
    found = _ranks().search(text) or _titles(Use.POST).search(text)
    if found:
        return _worded(found)
    band = text.strip(" :：()（）")
    return band if band in _bands() else None


@lru_cache(maxsize=1024)
def find_rank(text: str) -> str | None:
    """Return the same as `find_title`, but only for an academic rank."""
    found = _ranks().search(_PADDING.sub("", text))
    return _worded(found) if found else None


@lru_cache(maxsize=1024)
def bare_title(title: str) -> str:
    """Return a Chinese title as its rank alone: `教授` for `长聘教授（博导）`. Bands and other languages stay."""
    if not HAN_CHARACTER.search(title) or is_band(title):
        return title
    found = _ranks().search(_PADDING.sub("", title))
    if found and found.string.endswith(_OWN_RANK, 0, found.end()):
        return _OWN_RANK
    return found[0] if found and starts_cjk(found[0]) else title


@lru_cache(maxsize=1024)
def is_band(title: str) -> bool:
    """Return whether it names a grade or a choice of ranks, as a list's heading does: `正高`, `教授/研究员`."""
    parts = _ALTERNATIVE.split(title.strip())
    if title in _bands() or all(part in _bands() for part in parts):
        return True
    ranks = {found[0] for part in parts if starts_cjk(part) and (found := _ranks().search(part))}
    return len(ranks) > 1


def is_better_title(offered: str, known: str | None) -> bool:
    """Return whether a model's title should replace the rules'. A part of it is no news: 教授 is in every 副教授."""
    if known is None or (find_rank(offered) and not find_rank(known)):
        return True
    if not find_rank(offered) or squeeze(offered) in squeeze(known):
        return False
    return bare_title(find_rank(offered) or "").lower() != bare_title(find_rank(known) or "").lower()


def is_rank(text: str) -> bool:
    return is_band(text.replace(" ", "")) or find_rank(text) is not None


def employer_in(post: str) -> str:
    """Return the organisation that follows a post, or "". One that follows a degree is where it was earned.

    >>> employer_in("Curator, Harbour Museum"), employer_in("University Lecturer, Ph.D., Example University")
    ('Harbour Museum', '')
    """
    parts = filter(None, (part.strip() for part in post.split(",")[1:]))
    before_degree = takewhile(lambda part: not (is_degree(word := part.split()[0]) or is_honorific(word)), parts)
    return next(filter(pattern("titles", "employer").search, before_degree), "")


def supervision(text: str) -> Supervises | None:
    """Return the highest degree that the text says the person supervises."""
    if not _MAY_SUPERVISE(text):
        return None
    stated = [found for found in _SUPERVISOR.finditer(text) if _is_affirmed(found)]
    if any(found["doctoral"] for found in stated):
        return Supervises.DOCTORAL
    return Supervises.MASTER if stated else None


def highest_degree(stated: Iterable[QuotedValue[Supervises]]) -> QuotedValue[Supervises] | None:
    """Return the first statement of the highest degree among these."""
    return min(stated, key=lambda each: each.value is not Supervises.DOCTORAL, default=None)


def _is_affirmed(found: re.Match[str]) -> bool:
    before = found.string[max(0, found.start() - 12) : found.start()]
    if _ASKS.search(before):
        return bool(_AFFIRMED.match(found.string, found.end()))
    after = found.string[found.end() : found.end() + 12]
    return not _DENIED_BEFORE.search(before) and (after.strip(" :：") == "是" or not _DENIED_AFTER.match(after))


def _worded(found: re.Match[str]) -> str:
    """Return the rank with its qualifiers, and with its subject or the ranks that are joined to it."""
    text = found.string
    qualified = _qualifiers().search(text, max(0, found.start() - _QUALIFIER_REACH), found.start())
    start = qualified.start() if qualified else found.start()
    if starts_cjk(found[0]):
        tail = _further_ranks().match(text, found.end())
    else:
        ending = _endings().match(text, found.end())
        tail = _SUBJECT.match(text, ending.end() if ending else found.end()) or ending
    return text[start : tail.end() if tail else found.end()]


@cache
def _bands() -> frozenset[str]:
    return frozenset([*phrases_used_as(Use.BAND), "高级"])  # that one also qualifies a rank, so it names no role


def _ranks() -> re.Pattern[str]:
    return _titles(Use.RANK)


@cache
def _titles(use: Use) -> re.Pattern[str]:
    return re.compile(any_of(phrases_used_as(use)) + _NOT_A_TITLE, re.IGNORECASE)


@cache
def _qualifiers() -> re.Pattern[str]:
    return re.compile(rf"(?:{any_of(words('titles', 'qualifiers'))}[ -]?){{1,4}}$", re.IGNORECASE)


@cache
def _endings() -> re.Pattern[str]:
    """Return the pattern of what may follow a rank or post that qualifies another: "Assistant Director"."""
    following = any_of([*words("titles", "endings"), *phrases_used_as(Use.RANK), *phrases_used_as(Use.POST)])
    return re.compile(rf"(?: (?![{CJK}]){following}){{1,3}}", re.IGNORECASE)


@cache
def _further_ranks() -> re.Pattern[str]:
    qualifier, rank = (
        any_of(filter(starts_cjk, each)) for each in (words("titles", "qualifiers"), phrases_used_as(Use.RANK))
    )
    return re.compile(rf"(?: ?[/／&] ?{qualifier}{{0,2}}{rank}){{1,5}}")
