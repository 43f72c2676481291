"""The shortlist: a star, a status, a note and two dates, which are some of the user's own columns."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache

from extraction.people.person import Person
from extraction.text.normalising import fold, squeeze

STAR, STATUS, NOTE = "star", "status", "note"
WRITTEN, FOLLOW_UP = DAYS = "written", "follow_up"
WHAT_CHANGED = "what_changed"  # only a tracker has this column, and we fill it
STARRED = "★"
BETWEEN_NOTES = " | "
# A cross, an empty star or box, or a word for no. The letter x ticks a box, so it is a star like any other mark.
_NO_STAR = re.compile(
    r"[\s×✕✖✗✘❌❎☓☒☆✩☐□\ufe0f/\\.。_–—−-]*|0(?:\.0+)?|(?:no|not|none|false|n|n/a|na)\b.*"
    r"|(?!不错|非常|没问题)[不否无没未非]\D*|取消\D*",  # those three start like a no, but are praise
    re.DOTALL,
)

_DAY_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_NOT_OF_A_DAY = re.compile(r"[t ]\d\d?:\d\d.*|(?<=\d)(?:st|nd|rd|th)\b|[-/.,年月日号]")
_DAY_ZERO = date(1899, 12, 30)  # of spreadsheets
_YEARS = range(2000, 2100)


def is_star(text: str) -> bool:
    """Return whether a cell of the star column says yes.

    >>> [is_star(text) for text in ("★★☆", "x", "是", "√", "☆", "×", "不考虑", "No.", "")]
    [True, True, True, True, False, False, False, False, False]
    >>> [is_star(text) for text in ("不错", "非常合适", "没问题", "没兴趣")]
    [True, True, True, False]
    """
    return bool(text) and not _NO_STAR.fullmatch(fold(text).strip())


def is_starred(person: Person) -> bool:
    return is_star(person.own_columns.get(STAR, ""))


def day_in(text: str) -> date | None:
    """Return the day that a cell names. 3/1/2027 names none, since countries read it differently.

    >>> {str(day_in(text)) for text in ("2027-03-01", "2027/3/1 9:30", "2027年3月1日", "1st March 2027", "46447")}
    {'2027-03-01'}
    >>> day_in("15/3/2027") == day_in("3/15/2027") == date(2027, 3, 15)
    True
    >>> [day_in(text) for text in ("3/1/2027", "3月1日", "next week", "2027-02-30", "1900-01-14", "")]
    [None, None, None, None, None, None]
    """
    words, days = " ".join(_NOT_OF_A_DAY.sub(" ", fold(text)).split()), []
    if re.fullmatch("[0-9]{5}", words):  # a date whose format was cleared
        days.append(_DAY_ZERO + timedelta(int(words)))
    for form in ("%Y%m%d",) if re.fullmatch("[0-9]{8}", words) else _DAY_FORMATS:
        with suppress(ValueError):
            days.append(datetime.strptime(words, form).date())
    return days[0] if len(set(days)) == 1 and days[0].year in _YEARS else None


def same_form(column: str, text: str) -> str:
    """Return a cell's text, with a date always in the form 2027-03-01."""
    return str(day_in(text) or text.strip()) if column in DAYS else text.strip()


def is_due(person: Person) -> bool:
    """Return whether the day to follow up has come. Nobody who asks for no contact is due."""
    day = day_in(person.own_columns.get(FOLLOW_UP, ""))
    return day is not None and day <= date.today() and not person.wants_no_contact


@lru_cache(maxsize=256)
def column_name(typed: str) -> str:
    """Return our name for a shortlist column that was typed as `Status` or `STAR`, and any other name as it is."""
    return key if (key := squeeze(typed)) in (STAR, STATUS, NOTE) else typed


def joined(column: str, texts: Iterable[str]) -> str:
    """Return one cell for texts that were written separately, as in two databases."""
    filled = list(dict.fromkeys(filter(None, texts)))
    if column == STAR and len(filled) > 1:
        return next(filter(is_star, filled), filled[-1])
    return BETWEEN_NOTES.join(filled)
