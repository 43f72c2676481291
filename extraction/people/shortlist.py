"""The shortlist: a star, a status and a note, which are three of the user's own columns."""

import re
from collections.abc import Iterable
from functools import lru_cache

from extraction.people.person import Person
from extraction.text.normalising import fold, squeeze

STAR, STATUS, NOTE = "star", "status", "note"
STARRED = "★"
BETWEEN_NOTES = " | "
# A cross, an empty star or box, or a word for no. The letter x ticks a box, so it is a star like any other mark.
_NO_STAR = re.compile(
    r"[\s×✕✖✗✘❌❎☓☒☆✩☐□\ufe0f/\\.。_–—−-]*|0(?:\.0+)?|(?:no|not|none|false|n|n/a|na)\b.*"
    r"|(?!不错|非常|没问题)[不否无没未非]\D*|取消\D*",  # those three start like a no, but are praise
    re.DOTALL,
)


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
