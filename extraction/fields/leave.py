"""What a page says of someone's leave or sabbatical, and from when until when it lasts."""

import re
from calendar import monthrange
from collections.abc import Iterable, Iterator
from datetime import date

from extraction.records import Leave
from extraction.text.clauses import sentences
from extraction.text.quoted import QuotedValue

_ON_LEAVE = re.compile(
    r"(?i:\bon (?:an? )?(?:[a-z-]+ ){0,2}(?:leave|sabbatical)\b|^\W{0,2}(?:sabbatical|(?:research|study) leave)\b"
    r"|\bbeurlaubt\b|\bim forschungs(?:frei)?semester\b|\ben congé\b|\bin congedo\b|\bde licença\b"
    r"|\b(?:año|en) sabático)|(?:学术|學術)休假|休假中|休假研究|留[职職]停薪|停薪留职|サバティカル中|연구년"
)
_HEADING = re.compile(r"(?i)(?:(?!and|or|incl)\w+ ){0,2}\(?on (?:\w+ )?(?:leave|sabbatical)\)?[\d (),/–-]*")
_MAY_SAY = re.compile("eave|EAVE|abbatical|urlaubt|semester|cong|licença|sabático|休假|停薪|サバティカル|연구년").search
_NOT_NOW = re.compile(
    r"(?i:\b(?:was|were|spent|while|when|during (?:a|my|his|her)|had|took|returned|back from|not|no longer|previously"
    r"|policy|policies|effects?|workers|employees|faculty on"
    r"|(?:research|works?|focus\w*|papers?|books?|stud(?:y|ies))(?: is| are)? on)\b)|曾|期间|期間|结束|制度"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The first and last month of each term. A winter term may begin or end its year, so it is read as the whole year.
_TERMS = {"spring": (1, 6), "summer": (5, 9), "fall": (8, 12), "autumn": (8, 12), "michaelmas": (9, 12)}
_TERMS |= {"hilary": (1, 3), "lent": (1, 3), "trinity": (4, 6), "easter": (4, 6), "春": (2, 7), "秋": (8, 12)}
_TERMS |= {name: (number, number) for number, name in enumerate(_MONTHS, 1)}
_TERM = re.compile(
    r"(?i)\b(?:spring|summer|fall|autumn|michaelmas|hilary|lent|trinity|easter|(?:jan|feb)(?=r?uary|\b)|mar(?=ch|\b)"
    r"|apr(?=il|\b)|may\b|jun(?=e?\b)|jul(?=y?\b)|aug(?=ust|\b)|sep(?=t|\b)|oct(?=ober|\b)|(?:nov|dec)(?=ember|\b))"
)
_DATE = re.compile(
    r"(?<!\d)(?:(?P<before>0?[1-9]|1[0-2])[/.])?(?P<year>20\d\d)(?!\d)"
    r"(?:[-–/](?:20)?(?P<next>[2-9]\d|1[3-9])(?![\d年.])|[年./-](?P<month>1[0-2]|0?[1-9])(?!\d)|年?(?P<term>[春秋]))?"
)
_SINCE = re.compile(r"(?i)\b(?:since|from|starting|beginning|as of|seit|ab)\b|起")
_UNTIL = re.compile(r"(?i)\b(?:until|till|through|thru|to|returning|bis)\b|至(?!今)|到|\d ?[-–—~] ?\w")
_LONGEST = 300  # characters of a sentence; a longer one tells a story


def leave_in(texts: Iterable[str]) -> QuotedValue[Leave] | None:
    """Return the leave that ends last, of those that these lines announce.

    >>> leave_in(["On leave, Fall 2031"]).value
    Leave(start=datetime.date(2031, 8, 1), end=datetime.date(2031, 12, 31))
    """
    said = (sentence.strip() for text in texts if _MAY_SAY(text) for sentence in sentences(text))
    found = [
        QuotedValue(_period(sentence), sentence)
        for sentence in said
        if len(sentence) <= _LONGEST and _ON_LEAVE.search(sentence) and not _NOT_NOW.search(sentence)
    ]
    return max(found, key=lambda each: each.value.end or date.max, default=None)


def leave_under(headings: Iterable[str]) -> QuotedValue[Leave] | None:
    """Return the leave of someone who is listed under a heading such as "Faculty on Leave"."""
    return next((QuotedValue(_period(text), text) for text in headings if _HEADING.fullmatch(text)), None)


def _period(sentence: str) -> Leave:
    spans = list(_spans(sentence))
    if not spans:
        return Leave()
    start, end = min(span[0] for span in spans), max(span[1] for span in spans)
    is_since, is_until = _SINCE.search(sentence), _UNTIL.search(sentence)
    if len(spans) == 1 and is_since and not is_until:
        return Leave(start=start)
    return Leave(start=None if len(spans) == 1 and is_until and not is_until[0][0].isdigit() else start, end=end)


def _spans(sentence: str) -> Iterator[tuple[date, date]]:
    """Yield the first and last day of each year, term or month that is named."""
    after = 0
    for found in _DATE.finditer(sentence):
        year, month = int(found["year"]), found["month"] or found["before"]
        terms = [_TERMS[term.lower()] for term in _TERM.findall(sentence, after, found.start())]
        terms = [(int(month), int(month))] if month else [_TERMS[found["term"]]] if found["term"] else terms
        if found["next"]:  # an academic year
            yield date(year, 7, 1), date(2000 + int(found["next"]), 8, 31)
        for first, last in () if found["next"] else terms or [(1, 12)]:
            yield date(year, first, 1), date(year, last, monthrange(year, last)[1])
        after = found.end()
