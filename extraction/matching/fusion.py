"""Adding a sentence model's likeness of meaning to the score of the words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extraction.matching.ranking import Score, person_of

_UNRELATED = 0.3  # the cosine that two subjects of research have by chance
_LEAST_ALONE = 0.45  # the cosine that someone needs whom no word finds
_MOST_ALONE = 10  # such people; some line is always the closest, so there must be a limit
_MEANING = 0.4  # what the closest line adds, as a share of the best score of the words


class Close(NamedTuple):
    line: int
    cosine: float


def closest_lines(cosines: Mapping[int, float]) -> dict[int, Close]:
    """Return each person's line that is closest in meaning, closest first."""
    found: dict[int, Close] = {}
    for line in sorted(cosines, key=lambda line: (-cosines[line], line)):
        if cosines[line] > _UNRELATED:
            found.setdefault(person_of(line), Close(line, cosines[line]))
    return found


def fused(scores: Sequence[Score], close: Mapping[int, Close]) -> Sequence[Score]:
    """Return the scores with meaning added, best first. Whom only the model finds is near the topic."""
    if not close:
        return scores
    by_words = {score.person: score for score in scores}
    alone = [person for person, each in close.items() if person not in by_words and each.cosine >= _LEAST_ALONE]
    closest = max(_LEAST_ALONE, *(each.cosine for each in close.values()))
    most = _MEANING * (scores[0].value if scores else 1)

    def with_meaning(score: Score) -> Score:
        above_chance = close[score.person].cosine - _UNRELATED if score.person in close else 0
        return score._replace(value=score.value + most * (above_chance / (closest - _UNRELATED)) ** 2)

    everyone = (*scores, *(Score(person, 0, True) for person in alone[:_MOST_ALONE]))
    return sorted(map(with_meaning, everyone), key=lambda score: (-score.value, score.person))
