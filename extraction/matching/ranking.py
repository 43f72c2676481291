"""Scoring people by the lines that have a statement's terms: rare terms count most, and directions more than papers."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from extraction.matching.interests import Interests, text_of
from extraction.matching.statements import PassageKind
from extraction.matching.terms import FITTING, RELATED, Phrasing, Term, TermKind, wordings_of_compound

_WEIGHTS = (1, 0.35, 0.25, 0.2)  # of each kind of statement: a direction, the biography, a grant, a paper
_FURTHER_LINES = 0.4  # what each line counts beside the best one
_HALF = 1.5  # the evidence at which a term has half of its full score
_ENOUGH = 5  # people with all of a compound; then those with a part of it are not shown
_MUCH_OF_A_PHRASE = 0.2
_ALL_PARTS = 0.7  # the power to which the share of a compound that someone has is raised
_WHOLE_PHRASE = 0.5  # what it adds to have a phrase's terms side by side
LEAST_SHARE = 0.1  # of the best score; below it, a match is only a stray word

MOST_LINES = 64  # of one person
_KINDS = len(PassageKind)
_PER_PERSON = MOST_LINES * _KINDS

# The lines that have any of these wordings, among those up to this kind.
FindLines = Callable[[Sequence[Phrasing], PassageKind], Sequence[int]]


def line_number(person: int, place: int, kind: PassageKind) -> int:
    """Return one number for a statement. A common word is in 100,000 of them, which is too many for records."""
    return person * _PER_PERSON + place * _KINDS + kind


def person_of(line: int) -> int:
    return line // _PER_PERSON


class Score(NamedTuple):
    person: int
    value: float
    is_near: bool  # they have only a neighbouring subject, or a part of a compound


class _Evidence(NamedTuple):
    """For one term: its best wording in each line, and by person that wording and how sure their lines make it."""

    rarity: float
    lines: dict[int, float]
    best: dict[int, float]
    sureness: dict[int, float]
    in_directions: set[int]
    exact: set[int]  # the lines that have the term itself, and no mere neighbour

    def people(self, reach: PassageKind = PassageKind.PAPER) -> set[int]:
        return {person_of(line) for line in self.exact if line % _KINDS <= reach}


class Ranking:
    """Only statements up to the kind `reach` are searched."""

    def __init__(self, interests: Interests, find: FindLines, people: int, reach: PassageKind) -> None:
        self._interests, self._find, self._people, self._reach = interests, find, people, reach
        self.wordings = {term: term.wordings for term in interests.weights}
        self._weights = dict(interests.weights)
        self._wholes = {each: Term(text_of(each), TermKind.WORD) for each in interests.phrases if len(each) > 1}
        for phrase, whole in self._wholes.items():
            self.wordings[whole] = wordings_of_compound(phrase)
            self._weights[whole] = _WHOLE_PHRASE * max(map(interests.weights.__getitem__, phrase))
        self._evidence = {term: self._gathered(wordings) for term, wordings in self.wordings.items()}
        self._worth = {term: self._weights[term] * evidence.rarity for term, evidence in self._evidence.items()}

    def scores(self) -> list[Score]:
        """Return those who are on the topic or near it, best first."""
        phrases = self._interests.phrases
        on_topic = {person for phrase in phrases for person in self._on_topic(phrase)}
        totals = dict.fromkeys(on_topic.union(*map(self._near, phrases)), 0.0)
        shares = {phrase: self._shares(phrase) for phrase in self._wholes}
        for term, evidence in self._evidence.items():
            own = [shares.get(phrase) for phrase in phrases if term in phrase]
            for person in totals.keys() & evidence.best.keys():
                share = max((1 if each is None else each[person] for each in own), default=1)
                totals[person] += self._worth[term] * evidence.sureness[person] * share**_ALL_PARTS
        least = LEAST_SHARE * max(totals.values(), default=0)
        scores = (Score(person, value, person not in on_topic) for person, value in totals.items())
        kept = (each for each in scores if each.value >= least or not (each.is_near or self._interests.is_prose))
        return sorted(kept, key=lambda each: (-each.value, each.person))

    def not_found(self) -> list[Term]:
        """Return the wanted terms that nobody has, in any wording."""
        wanted = dict.fromkeys(term for phrase in self._interests.phrases for term in phrase)
        return [term for term in wanted if not self._evidence[term].best]

    def worth_of(self, line: int) -> float:
        """Return how much a line says for its person."""
        found = (self._worth[term] * each.lines[line] for term, each in self._evidence.items() if line in each.lines)
        return _WEIGHTS[line % _KINDS] * sum(found)

    def _gathered(self, wordings: Sequence[Phrasing]) -> _Evidence:
        alike: dict[tuple[float, PassageKind, bool], list[Phrasing]] = defaultdict(list)
        for wording in wordings:
            alike[wording.weight, min(wording.reach, self._reach), wording.is_near].append(wording)
        lines: dict[int, float] = {}
        exact: set[int] = set()
        for (weight, reach, is_near), group in sorted(alike.items()):
            found = self._find(group, reach)
            lines.update(dict.fromkeys(found, weight))
            exact.update(() if is_near else found)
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
        strengths = ((person, top[person] + _FURTHER_LINES * (total[person] - top[person])) for person in top)
        sureness = {person: best[person] * each / (each + _HALF * best[person]) for person, each in strengths}
        rarity = math.log(1 + (self._people + 10) / (sum(weight**2 for weight in best.values()) + 3))
        return _Evidence(rarity, lines, dict(best), sureness, in_directions, exact)

    def _on_topic(self, phrase: tuple[Term, ...]) -> set[int]:
        """Return those who have every part of the phrase. In prose, a phrase of mere words is no topic.

        Parts in two different papers or grants don't add up.
        """
        whole = self._evidence[self._wholes[phrase]].people() if phrase in self._wholes else set()
        least = TermKind.SUGGESTIVE if self._interests.is_prose else TermKind.WEAK
        if not (parts := [self._evidence[term] for term in phrase if term.kind >= least]):
            return set()
        in_one_line = map(person_of, set.intersection(*(part.exact for part in parts)))
        return whole.union(in_one_line, set.intersection(*(part.people(PassageKind.BIOGRAPHY) for part in parts)))

    def _near(self, phrase: tuple[Term, ...]) -> set[int]:
        """Return those who have much of the phrase in some wording, or a subject of it among their directions."""
        is_prose = self._interests.is_prose
        if is_prose and all(term.kind is TermKind.WEAK for term in phrase):
            return set()
        shares = self._shares(phrase)
        if not is_prose and phrase in self._wholes and self._needs_all(phrase):
            both = {person for person, share in shares.items() if math.isclose(share, 1)}
            return both | self._evidence[self._wholes[phrase]].in_directions
        near = {person for person, share in shares.items() if share >= _MUCH_OF_A_PHRASE}
        if is_prose and all(term.kind <= TermKind.WORD for term in phrase):
            return near & set().union(*(self._evidence[term].in_directions for term in phrase))
        telling = [term for term in phrase if term.kind in (TermKind.SUBJECT, TermKind.SUGGESTIVE)]
        telling += [self._wholes[phrase]] if phrase in self._wholes else []
        return near.union(*(self._evidence[term].in_directions for term in telling))

    def _needs_all(self, compound: tuple[Term, ...]) -> bool:
        """Whether a part is too little: if the compound names one subject, as AI医疗 does, or enough people have it."""
        return len(self.wordings[self._wholes[compound]]) > 1 or len(self._on_topic(compound)) >= _ENOUGH

    def _shares(self, phrase: tuple[Term, ...]) -> dict[int, float]:
        """Return how much of the phrase each person has. A subject that the whole phrase names stands for all of it."""
        shares: dict[int, float] = defaultdict(float)
        whole = sum(self._worth[term] for term in phrase)
        for term in phrase:
            for person, weight in self._evidence[term].best.items():
                shares[person] += self._worth[term] / whole * min(1, weight / FITTING) ** 2
        if phrase in self._wholes:
            shares.update(dict.fromkeys(self._evidence[self._wholes[phrase]].people(), 1))
        return shares
