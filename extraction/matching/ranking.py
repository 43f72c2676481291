"""Scoring people by the lines that have a statement's terms: rare terms count most, and directions more than papers."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.matching.interests import Interests
from extraction.matching.statements import PassageKind
from extraction.matching.terms import FITTING, RELATED, Phrasing, Term, TermKind
from extraction.matching.words import key_of

_WEIGHTS = (1, 0.45, 0.3, 0.25)  # of each kind of statement: a direction, the biography, a grant, a paper
_FURTHER_LINES = 0.4  # what each line counts beside the best one
_HALF = 0.7  # the evidence at which a term has half of its full score
_MOST_OF_A_PHRASE = 0.6
_WHOLE_PHRASE = 0.5  # what it adds to have a phrase's terms side by side
LEAST_SHARE = 0.15  # of the best score; below it, a match is only a stray word

MOST_LINES = 64  # of one person
_KINDS = len(PassageKind)
_PER_PERSON = MOST_LINES * _KINDS

# The lines that have any of these wordings, among those up to this kind.
FindLines = Callable[[Sequence[Phrasing], PassageKind], Iterable[int]]


def line_number(person: int, place: int, kind: PassageKind) -> int:
    """Return one number for a statement. A common word is in 100,000 of them, which is too many for records."""
    return person * _PER_PERSON + place * _KINDS + kind


class Score(NamedTuple):
    person: int
    value: float


class _Evidence(NamedTuple):
    """For one term: its best wording in each line, and by person that wording and how sure their lines make it."""

    rarity: float
    lines: dict[int, float]
    best: dict[int, float]
    strength: dict[int, float]
    in_directions: set[int]


class Ranking:
    def __init__(self, interests: Interests, find: FindLines, people: int) -> None:
        self._interests, self._find, self._people = interests, find, people
        self.wordings = {term: term.wordings for term in interests.weights}
        self._wanted = {term for phrase in interests.phrases for term in phrase}
        self._weights = dict(interests.weights)
        for phrase in interests.phrases:
            if len(phrase) > 1:
                whole = Term(" ".join(term.text for term in phrase), TermKind.WORD)
                self.wordings[whole] = [Phrasing(key_of(whole.text), 1)]
                self._weights[whole] = _WHOLE_PHRASE * max(map(interests.weights.__getitem__, phrase))
        self._evidence = {term: self._gathered(wordings) for term, wordings in self.wordings.items()}

    def scores(self) -> list[Score]:
        """Return those who fit, best first."""
        fitting = {person for phrase in self._interests.phrases for person in self._having(phrase)}
        # Neighbouring subjects follow those who fit, but are no answer where nobody does.
        subjects = (e for term, e in self._evidence.items() if term.kind is TermKind.SUBJECT and term in self._wanted)
        totals = dict.fromkeys(fitting.union(*(e.in_directions for e in subjects)) if fitting else (), 0.0)
        for term, evidence in self._evidence.items():
            worth = self._weights[term] * evidence.rarity
            for person in totals.keys() & evidence.best.keys():
                best, strength = evidence.best[person], evidence.strength[person]
                totals[person] += worth * best * strength / (strength + _HALF * best)
        least = LEAST_SHARE * max(totals.values(), default=0)
        return sorted((Score(*each) for each in totals.items() if each[1] >= least), key=lambda s: (-s.value, s.person))

    def worth_of(self, line: int) -> float:
        """Return how much a line says for its person."""
        found = ((term, evidence) for term, evidence in self._evidence.items() if line in evidence.lines)
        return _WEIGHTS[line % _KINDS] * sum(self._weights[term] * e.rarity * e.lines[line] for term, e in found)

    def _gathered(self, wordings: Sequence[Phrasing]) -> _Evidence:
        alike: dict[tuple[float, PassageKind], list[Phrasing]] = defaultdict(list)
        for wording in wordings:
            alike[wording.weight, wording.reach].append(wording)
        lines: dict[int, float] = {}
        for (weight, reach), group in sorted(alike.items()):
            lines.update(dict.fromkeys(self._find(group, reach), weight))
        best, top, total = (defaultdict[int, float](float) for _ in range(3))
        in_directions = set()
        for line, weight in lines.items():
            person, strength = line // _PER_PERSON, weight * _WEIGHTS[line % _KINDS]
            total[person] += strength
            if strength > top[person]:
                top[person] = strength
            if weight > best[person]:
                best[person] = weight
            if weight >= RELATED and line % _KINDS == PassageKind.DIRECTION:
                in_directions.add(person)
        strengths = {person: top[person] + _FURTHER_LINES * (total[person] - top[person]) for person in top}
        rarity = math.log(1 + (self._people + 10) / (sum(weight**2 for weight in best.values()) + 3))
        return _Evidence(rarity, lines, dict(best), strengths, in_directions)

    def _having(self, phrase: Sequence[Term]) -> Iterator[int]:
        """Yield those who have a subject of the phrase, or most of it. In prose, a mere word must be a direction."""
        worth = {term: self._weights[term] * self._evidence[term].rarity for term in phrase}
        shares: dict[int, float] = defaultdict(float)
        for term in phrase:
            evidence = self._evidence[term]
            is_stray = self._interests.is_prose and term.kind <= TermKind.WORD
            for person in evidence.in_directions if is_stray else evidence.best:
                if evidence.best[person] >= FITTING:
                    shares[person] += math.inf if term.kind is TermKind.SUBJECT else worth[term]
        is_topic = not self._interests.is_prose or any(term.kind is not TermKind.WEAK for term in phrase)
        needed = _MOST_OF_A_PHRASE * sum(worth.values())
        return (person for person, share in shares.items() if share >= needed and is_topic)
