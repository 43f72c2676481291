"""From signs to a role: a multinomial regression, whose weights `tools/fit_roles.py` fits."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import exp
from typing import NamedTuple

from extraction.messages import Message, message
from extraction.records import Role
from extraction.roles.evidence import UNKNOWN_HEADING, UNKNOWN_TITLE, Sign
from extraction.text.privacy import redact

BIAS = "bias"
# How likely it must be that someone is on the right side of the sheet.
_SURE_ENOUGH = 0.88  # below this, their row has a doubt
_LIKELY_ENOUGH = 0.72  # below this, they also count towards a flag for their group

Weights = Mapping[str, Sequence[float]]  # for each sign, a weight for each role

# An unknown title or heading, or one about news or a committee, is always a doubt, unless something else
# speaks of this person or their section.
_SAYS_MORE = re.compile(r"^(?!page:faculty|unsure|outer:faculty).*[23]$|supervises|^model")
_UNCLEAR = frozenset([UNKNOWN_TITLE, UNKNOWN_HEADING, "heading:topic", "page:topic"])
_SAYING_NOTHING = frozenset([BIAS, "page:anyone", "heading:anyone"])
_ROLES = tuple(Role)
_QUOTED = 40  # characters
_DECIDING = 2.0  # a sign with less weight for a role is not worth quoting against another


class Odds(NamedTuple):
    role: Role  # the likeliest
    faculty: float  # the probability of that role
    right_side: float  # the probability that `role` puts the person on the right side of the sheet

    @property
    def is_close(self) -> bool:
        return self.right_side < _SURE_ENOUGH

    @property
    def is_open(self) -> bool:
        return self.right_side < _LIKELY_ENOUGH


class Judged(NamedTuple):
    role: Role
    quote: str
    doubt: Message | None


def judge(signs: Sequence[Sign]) -> Judged:
    """Return the role that the signs add up to, the quote that says most for it, and a doubt if it was close."""
    odds = odds_of(names_of(signs))
    quote = _strongest(signs, odds.role).quote
    return Judged(odds.role, quote, _doubt(signs, odds.role, quote) if odds.is_close else None)


def names_of(signs: Iterable[Sign]) -> str:
    """Return the signs as an observation keeps them. People with the same signs are one group, and are judged once."""
    return " ".join(sorted({sign.name for sign in signs})) or BIAS


@lru_cache(maxsize=4096)
def odds_of(names: str) -> Odds:
    return odds_by(fitted_weights(), names)


def odds_by(weights: Weights, names: str) -> Odds:
    signs = names.split()
    rows = [weights[name] for name in sorted({BIAS, *signs}) if name in weights]
    scores = [exp(sum(column)) for column in zip(*rows, strict=True)]
    chances = {role: score / sum(scores) for role, score in zip(_ROLES, scores, strict=True)}
    role = max(chances, key=chances.__getitem__)
    # An adjunct who supervises is in the sheet too.
    mentors = (Role.FACULTY, Role.ADJUNCT) if "card:supervises" in signs else (Role.FACULTY,)
    same_side = sum(chance for each, chance in chances.items() if (each in mentors) == (role in mentors))
    is_unknown = not _UNCLEAR.isdisjoint(signs) and not any(map(_SAYS_MORE.search, signs))
    is_unknown |= _SAYING_NOTHING.issuperset(signs)
    return Odds(role, chances[Role.FACULTY], min(same_side, 0.5) if is_unknown else same_side)


@cache
def fitted_weights() -> Weights:
    weights: Weights = json.loads(files("extraction").joinpath("data", "role-weights.json").read_bytes())
    return weights


def _lead(sign: Sign, role: Role) -> float:
    """Return how far the sign favours the role over faculty or, for faculty, over the usual other role."""
    weights = dict(zip(_ROLES, fitted_weights().get(sign.name, [0] * len(_ROLES)), strict=True))
    return weights[role] - weights[Role.STAFF if role is Role.FACULTY else Role.FACULTY]


def _strongest(signs: Sequence[Sign], role: Role, least: float = 0) -> Sign:
    favouring = (sign for sign in signs if sign.quote and _lead(sign, role) > least and not _is_unknown(sign, role))
    return max(favouring, key=lambda sign: _lead(sign, role), default=Sign(""))


def _is_unknown(sign: Sign, role: Role) -> bool:
    return role is Role.FACULTY and sign.name in (UNKNOWN_TITLE, UNKNOWN_HEADING)


def _doubt(signs: Sequence[Sign], role: Role, quote: str) -> Message:
    quotes = {sign.name: _short(sign.quote) for sign in signs}
    if UNKNOWN_TITLE in quotes:
        return message("doubt.unknown_title", title=quotes[UNKNOWN_TITLE])
    if UNKNOWN_HEADING in quotes:
        return message("doubt.unknown_heading", heading=quotes[UNKNOWN_HEADING])
    others = [each for each in _ROLES if (each is Role.FACULTY) != (role is Role.FACULTY)]
    against = next(filter(None, (_strongest(signs, each, _DECIDING).quote for each in others)), "")
    if quote and against and quote != against:
        return contradiction(quote, against)
    if words := quote or against or next(filter(None, (sign.quote for sign in signs)), ""):
        return message("doubt.weak_words", words=_short(words))
    return message("doubt.no_post")


def contradiction(one: str, other: str) -> Message:
    return message("doubt.contradiction", one=_short(one), other=_short(other))


def _short(text: str) -> str:
    text = redact(text)
    return text if len(text) <= _QUOTED else f"{text[:_QUOTED].rstrip()}…"
