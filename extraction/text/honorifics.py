"""The titles and degrees that are written around a name."""

import re
from collections.abc import Sequence
from functools import lru_cache

from extraction.text.name_shapes import is_given_name, is_particle
from extraction.text.normalising import MARKS, fold
from extraction.text.wordlists import words

_LETTERS = re.compile(rf"(?:[^\W\d_]|[{MARKS}])+")
_FEMININE = re.compile(r"(?<=\w\w)\.?(?:(?<=\.)(?:in|a)|[ªºᵃ]|ⁱⁿ)\.?$")  # Prof.in, Mag.a, Dr.ª
_ABBREVIATION = re.compile(r"(?!Mohd|Muh|Moh|Chr|Abd)(?:[^\W\d_]{3,8}[.-]{1,2}){0,3}[^\W\d_]{3,8}\.")
_DEGREE = re.compile(
    r"[SMBA]\.(?:[A-Z][a-z]{1,4}\.?){1,2}(?:[A-Z]\.?)?"  # S.Kom., M.Pd.I
    r"|[BMD][A-Z][a-z]{1,4}|(?:Pharm|Psy|Th|Ed|Au|Dr)\.?[A-Z]{1,2}\.?"  # MDiv, PharmD
)
_LONGEST_CHAIN = 12  # words


@lru_cache(maxsize=4096)
def is_honorific(word: str) -> bool:
    always, parts = words("honorifics", "always"), _LETTERS.findall(fold(_FEMININE.sub(".", word)))
    if "".join(parts) in always:
        return not (word.isupper() and len(parts) > 1 and all(len(part) == 1 for part in parts))  # M.S. are initials
    abbreviated = "." in word or not (word.istitle() or word.isupper() or is_particle(word))  # Op. Dr., but op de Beeck
    known = words("honorifics", "always", "abbreviated") if abbreviated else always
    return any(part in known for part in parts) and all(part in known or len(part) == 1 for part in parts)


def is_degree(word: str, after_comma: bool = False) -> bool:
    """Return whether a word that follows a name is a degree or a membership.

    >>> is_degree("S.Kom."), is_degree("FNP-BC"), is_degree("MA"), is_degree("MA", after_comma=True)
    (True, True, False, True)
    """
    known = words("honorifics", "degree", "degree-or-name") if after_comma else words("honorifics", "degree")
    return bool(_DEGREE.fullmatch(word)) or (word.isupper() and word.partition("-")[0].lower() in known)


def _is_short(word: str) -> bool:
    return (word.isupper() or word.endswith(".")) and len(word.rstrip(".")) <= 3


def past_honorifics(tokens: Sequence[str], start: int) -> int:
    """Return the index of the first word after the honorifics.

    Every country has its own, so any abbreviation before a full name counts, as does a short one before a known title.
    """
    stop = start
    for index, word in enumerate(tokens[start : start + _LONGEST_CHAIN], start):
        is_dotted = _ABBREVIATION.fullmatch(word) or (word.islower() and "." in word and word[0].isalpha())
        is_abbreviation = is_dotted and not is_given_name(word.rstrip("."))
        is_rank = word.lower() in words("honorifics", "rank") and "," not in tokens[index : index + 3]
        is_more_title = word in ("et", "i", ",") and (start, index) == (0, stop) != (0, 0)
        if is_honorific(word) or ((is_abbreviation or is_rank) and index + (1 if start else 2) < len(tokens)):
            stop = index + 1
        elif not (is_more_title or ((_is_short(word) or is_honorific(f"{word}.")) and index == stop)):
            break
    return stop
