"""The score stage: how likely each candidate is to be someone whom the page lists.

It is logistic regression, in rounds: each round's scores are features of the next, so that the names of a list vouch
for each other. `tools/fit_names.py` fits the weights to labelled pages.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp

from extraction.document.outline import Outline
from extraction.lists.mentions import Mention
from extraction.lists.neighbours import Neighbours
from extraction.lists.own_features import Features, own_features
from extraction.lists.rejections import KeptAndRejected, Rejected
from extraction.messages import Message, message
from extraction.text.name_shapes import Shape

SURE = 0.8  # from here on a name has no doubt
LIKELY = 0.5  # from here on a name goes into the sheet
DOUBTFUL = 0.25  # from here up to LIKELY it is held, or put to the model
_FIRST_GUESS = {Shape.WEAK: 0.2, Shape.FAIR: 0.6, Shape.STRONG: 0.9}

# Why a candidate was rejected, by the features that weighed most against it.
_REASONS = {
    message("rejected.menu"): ("menu", "menu_beside_a_list", "page_foot"),
    message("rejected.field"): (
        "in_card",
        "peers_are_fields",
        "tops_card",
        "after_a_name",
        "later_in_row",
        "transcription",
    ),
    message("rejected.labelled"): ("other_column", "topic_table", "late", "is_a_label"),
    message("rejected.topic"): ("under_topic", "date_below", "link_goes_on"),
    message("rejected.unlike"): (
        *("cjk_weak", "alphabetic_weak", "one_word", "caption_words", "runs_on", "common_word", "opens_with_a_word"),
        *("only_plain_words", "only_frequent_words", "no_surname", "is_a_word", "word_and_ending", "field_ending"),
    ),
}

Scored = tuple[Mention, float]


def score(candidates: Sequence[Mention], outline: Outline, about_people: bool) -> KeptAndRejected[Scored]:
    """Return the candidates that are at least doubtful with their scores, and the rest with what spoke against them."""
    features = FeatureRows(candidates, outline, about_people)
    scores: list[float] = []
    for weights in rounds():
        rows = features.rows(scores)
        scores = [probability(row, weights) for row in rows]
    scores = [max(value, DOUBTFUL) if _has_own_rank(row) else value for value, row in zip(scores, rows, strict=True)]
    judged = list(zip(candidates, scores, rows, strict=True))
    # A page with no likely name is reported as showing nobody, which says more than a few holds would.
    least = DOUBTFUL if about_people or max(scores, default=0) >= LIKELY else LIKELY
    return KeptAndRejected(
        [(each, value) for each, value, _ in judged if value >= least],
        [Rejected(each.name, _reason(row, weights)) for each, value, row in judged if value < least],
    )


class FeatureRows:
    """The features of a page's candidates."""

    def __init__(self, candidates: Sequence[Mention], outline: Outline, about_people: bool) -> None:
        self._neighbours = Neighbours(candidates, outline)
        by_shape = self._neighbours.features([_FIRST_GUESS[each.shape] for each in candidates])
        self._fixed = list(map(_combined, own_features(candidates, outline, about_people), by_shape))

    def rows(self, scores: Sequence[float]) -> list[Features]:
        """Return a row for each candidate, given the `scores` of the round before, if there was one."""
        if not scores:
            return self._fixed
        scored = ({f"{name}|scored": value for name, value in row.items()} for row in self._neighbours.features(scores))
        return [fixed | row for fixed, row in zip(self._fixed, scored, strict=True)]


def _combined(own: Features, context: Features) -> Features:
    """Return one row, with each own feature twice: for a name in a list, and for one that is alone."""
    listed = context["best_share"]
    return context | {f"{name}|listed": listed for name in own} | {f"{name}|alone": 1 - listed for name in own}


def probability(row: Features, weights: Features) -> float:
    return 1 / (1 + exp(-sum(value * weights.get(name, 0) for name, value in row.items())))


@cache
def rounds() -> list[Features]:
    weights: list[Features] = json.loads(files("extraction").joinpath("data", "weights.json").read_bytes())
    return weights


def _has_own_rank(row: Features) -> bool:
    """Return whether a rank follows it. Such a text is at least held, however odd a name it is.

    A name that runs into its rank doesn't count, since chairs are named so: "Jane Doe Professor". Nor does a
    text between someone else's name and their rank.
    """
    is_ranked = "opens_an_entry|listed" in row and "runs_into_title|listed" not in row
    return is_ranked and all(row.get(f"{name}|scored", 0) <= DOUBTFUL for name in ("transcription", "later_in_row"))


def _reason(row: Features, weights: Features) -> Message:
    against: dict[Message, float] = defaultdict(float)
    for name, value in row.items():
        for reason, names in _REASONS.items():
            against[reason] -= value * weights.get(name, 0) if name.partition("|")[0] in names else 0
    strongest = max(against, key=against.__getitem__)
    return strongest if against[strongest] > 1 else message("rejected.isolated")
