"""Scoring people by the lines that have a statement's terms: rare terms count most, and directions more than papers."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from extraction.matching import passages, terms
from extraction.matching.interests import Interests
from extraction.matching.terms import FITTING, RELATED, Term, Wording
from extraction.matching.words import key_of

_WEIGHTS = {passages.Kind.DIRECTION: 1, passages.Kind.SAID: 0.45, passages.Kind.GRANT: 0.3, passages.Kind.PAPER: 0.25}
_OWN_WORDS = (passages.Kind.DIRECTION, passages.Kind.SAID)
_FURTHER_LINES = 0.4  # what each line counts beside the best one
_HALF = 0.7  # the evidence at which a term has half of its full score
_MOST_OF_A_PHRASE = 0.6
_WHOLE_PHRASE = 0.5  # what it adds to have a phrase's terms side by side
_LEAST_SHARE = 0.15  # of the best score; below it, a match is only a stray word


class Line(NamedTuple):
    """A passage in the index: its person's number there, and its own number among theirs."""

    person: int
    number: int
    kind: passages.Kind


Find = Callable[[Sequence[Wording]], Iterable[Line]]  # the lines that have any of these


class Score(NamedTuple):
    person: int
    value: float


class _Evidence(NamedTuple):
    """For one term: how rare it is, and by person the strength of their lines and the best wording that they have."""

    rarity: float
    lines: dict[int, dict[int, float]]
    best: dict[int, float]
    in_directions: set[int]


class Ranking:
    def __init__(self, interests: Interests, find: Find, people: int) -> None:
        self._interests, self._find, self._people = interests, find, people
        self.wordings = {term: term.wordings for term in interests.weights}
        self._wanted = {term for phrase in interests.phrases for term in phrase}
        self._weights = dict(interests.weights)
        for phrase in interests.phrases:
            if len(phrase) > 1:
                whole = Term(" ".join(term.text for term in phrase), terms.Kind.WORD)
                self.wordings[whole] = [Wording(key_of(whole.text), 1)]
                self._weights[whole] = _WHOLE_PHRASE * max(map(interests.weights.__getitem__, phrase))
        self._evidence = {term: self._gathered(wordings) for term, wordings in self.wordings.items()}

    def scores(self) -> list[Score]:
        """Return those who fit, best first."""
        fitting = {person for phrase in self._interests.phrases for person in self._having(phrase)}
        # Neighbouring subjects follow those who fit, but are no answer where nobody does.
        subjects = (e for term, e in self._evidence.items() if term.kind is terms.Kind.SUBJECT and term in self._wanted)
        totals = dict.fromkeys(fitting.union(*(e.in_directions for e in subjects)) if fitting else (), 0.0)
        for term, evidence in self._evidence.items():
            worth = self._weights[term] * evidence.rarity
            for person in totals.keys() & evidence.lines.keys():
                strengths = evidence.lines[person].values()
                strength = (1 - _FURTHER_LINES) * max(strengths) + _FURTHER_LINES * sum(strengths)
                totals[person] += worth * evidence.best[person] * strength / (strength + _HALF * evidence.best[person])
        least = _LEAST_SHARE * max(totals.values(), default=0)
        return sorted((Score(*each) for each in totals.items() if each[1] >= least), key=lambda s: (-s.value, s.person))

    def lines_of(self, person: int) -> list[int]:
        """Return the numbers of the person's lines that matched, the most telling first."""
        worth: dict[int, float] = defaultdict(float)
        for term, evidence in self._evidence.items():
            for number, strength in evidence.lines.get(person, {}).items():
                worth[number] += self._weights[term] * evidence.rarity * strength
        least = _LEAST_SHARE * max(worth.values(), default=0)
        return sorted((number for number in worth if worth[number] >= least), key=lambda number: -worth[number])

    def _gathered(self, wordings: Sequence[Wording]) -> _Evidence:
        alike: dict[tuple[float, bool], list[Wording]] = defaultdict(list)
        for wording in wordings:
            alike[wording.weight, wording.is_loose].append(wording)
        found = _Evidence(0, defaultdict(dict), {}, set())
        for (weight, is_loose), group in sorted(alike.items(), reverse=True):
            for person, number, kind in self._find(group):
                if not is_loose or kind in _OWN_WORDS:
                    found.lines[person].setdefault(number, weight * _WEIGHTS[kind])
                    found.best.setdefault(person, weight)
                    if kind is passages.Kind.DIRECTION and weight >= RELATED:
                        found.in_directions.add(person)
        bearers = sum(weight**2 for weight in found.best.values())
        return found._replace(rarity=math.log(1 + (self._people + 10) / (bearers + 3)))

    def _having(self, phrase: Sequence[Term]) -> Iterator[int]:
        """Yield those who have a subject of the phrase, or most of it. In prose, a mere word must be a direction."""
        worth = {term: self._weights[term] * self._evidence[term].rarity for term in phrase}
        shares: dict[int, float] = defaultdict(float)
        for term in phrase:
            evidence = self._evidence[term]
            is_stray = self._interests.is_prose and term.kind <= terms.Kind.WORD
            for person in evidence.in_directions if is_stray else evidence.best:
                if evidence.best[person] >= FITTING:
                    shares[person] += math.inf if term.kind is terms.Kind.SUBJECT else worth[term]
        is_topic = not self._interests.is_prose or any(term.kind is not terms.Kind.WEAK for term in phrase)
        needed = _MOST_OF_A_PHRASE * sum(worth.values())
        return (person for person, share in shares.items() if share >= needed and is_topic)
