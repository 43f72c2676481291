"""Telling a post that someone holds from one that they, or their supervisor, once held."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extraction.text.clauses import clauses
from extraction.text.normalising import HAN

YEAR = re.compile(r"(?:19|20)\d\d")
_CITED_YEAR = re.compile(r"(?:19(?<!\d19)[5-9]|20(?<!\d20)[0-3])\d(?!\d|[-–]\d{4}\.)")
_PERIOD = re.compile(r"(?:19|20)\d\d[\d./年月 ]{0,6}(?:[-–—~～－]{1,2}|至|到| to ) ?(?:\w{3,9} )?(?:19|20)\d\d")
_BORN = re.compile(r"生[于人]|出生|[年月]生|(?i:born)")
PRESENT = re.compile(
    r"现任|现为|现是|現任|現為|现聘|目前|现在|至今|迄今|[-–—~]今"
    r"|(?i:\b(?:is|am|serves as|currently|present|now|since)\b|I['’]m\b"
    r"|\b(?:é|es|est|ist|è|atualmente|actualmente)\b)|\d ?[-–—~]+ ?(?:[,，:：]|$| \D)"
)
PAST = re.compile(
    r"曾(?:任|经|經|在|于|於|为|為|担任|获|赴|就|是|作|做|以|被|受|聘)"
    r"|历任|歷任|先后|此前|之前|师从|師從|合作导师|导师[为是：:]|指导下|兼任|受邀"
    rf"|(?:与|在|随|导师)[{HAN}]{{2,3}}(?<![任为聘副院系学所])(?:教授|研究员)"
    r"|(?i:\b(?:was(?! promoted| appointed)|were|previously|formerly|former|prior to"
    r"|before|served|worked|advised|supervised|under\b|(?<!graduate )(?<!faculty )(?<!academic )advisor|with prof))"
)
SIDE_POST = re.compile(r"访问|客座|兼职|博士后|(?i:visiting|postdoc|post-doc|guest)")
_DATED_STEP = re.compile(r"毕业|\d{4}年(?!生|\d\d?月生|出生)|(?i:\breceived|\bjoined)")
_PROMOTED = re.compile(r"晋升|晋级|升任|聘为|聘任为|评为|任命为|破格|起任|遴选|加入|入职|留校|(?i:promoted to|joined)")

_CAREER_END = re.compile(
    r"(?:已|\d{4}年)[^，,。；;]{0,16}(?<!延迟)(?:退休|荣休|离休|逝世|去世|病逝)(?=[，,。；;]|$)"
    r"|\b(?:retired|passed away) (?:in|on) [\w ,]{0,16}\d{4}"
)
_BACK_AT_WORK = re.compile(r"返聘|延聘|受聘|加盟|加入|(?i:\bjoined)")


class Clause(NamedTuple):
    text: str
    year: int  # the last that its sentence has named so far, or 0


def year_in(text: str) -> str:
    """Return the latest year that a citation names, or an empty text."""
    return max(_CITED_YEAR.findall(text), default="")


def present_clauses(sentence: str) -> Iterator[Clause]:
    """Yield the clauses that may hold for this person today.

    >>> [clause.text for clause in present_clauses("曾任讲师，现任教授")]
    ['现任教授']
    """
    past, year = False, 0
    for text in clauses(sentence):
        ended = PAST.search(text) or _PERIOD.search(text)
        past = (past or bool(ended)) and not (PRESENT.search(text) and not PAST.search(text))
        if (dated := YEAR.search(text)) and not _BORN.search(text):
            year = int(dated[0])
            past = past and (bool(ended) or not _PROMOTED.search(text))
        if not past:
            yield Clause(text.strip(), year)


def career_end(biography: str) -> str:
    """Return the words that say that they have retired or died, or "" if the text goes on to a later post."""
    found = _CAREER_END.search(biography)
    is_last = found and not any(each.search(biography, found.end()) for each in (PRESENT, _BACK_AT_WORK))
    return found[0] if found and is_last and not PRESENT.search(biography, 0, found.start()) else ""


def before_the_past(text: str) -> str:
    """Return the opening of a biography, up to where it turns to earlier years.

    >>> before_the_past("1970年生，教授，2001年起任讲师")
    '1970年生，教授，'
    """
    turns = [PAST.search(text), _DATED_STEP.search(text)]
    return text[: min((turn.start() for turn in turns if turn), default=None)]
