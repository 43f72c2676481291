"""Fit the weights of the role classifier, and score it on hosts and languages that it wasn't fitted to.

    python -m tools.fit_roles

It reads the rows that `tools.role_rows` wrote, so it needs no corpus. Few labelled pages mix roles, so each weight
starts from a prior that follows from its sign's name, and the rows move it only as far as they speak.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from extraction.records import Role
from extraction.roles.classifier import BIAS, Weights, odds_by
from tools.role_rows import HELD, MISSED, UNCERTAIN, Row, read_rows

WEIGHTS = Path(__file__).parent.parent / "extraction" / "data" / "role-weights.json"
_ROLES = [role.value for role in Role]
_FOLDS = 10
# How far each sign's scale and offset are expected to lie from its prior. What the table calls sure moves least.
_SPREADS, _SURE_SPREADS = (0.3, 1.0), (0.12, 0.3)
_OTHER_ROLES = 0.1  # how much the exact role counts, beside the side of the sheet
_SLACK = 0.02  # of a sheet's rows may be wrong, or one, and the sheet still counts as right

# What a phrase that settles a role is worth in each place: for another role, and for faculty, which is the default.
_PLACES = {
    "title": (10, 9),
    "also": (3, 7),
    "mark": (10, 5),
    "heading": (10, 5),
    "outer": (10, 2),
    "page": (9.5, 3),
    "unsure": (4, 2),
    "profile": (9, 6),
    "prose": (4, 3),
}
_STRENGTHS = {1: 0.3, 2: 0.65, 3: 1.0}
_ANY_RANK = ("faculty", "emeritus", "adjunct")
_OTHER_PRIORS: dict[str, dict[str, float]] = {
    BIAS: {"faculty": 2.5, "emeritus": -2.5, "adjunct": -2, "postdoc": -0.5, "staff": 0.5},
    "title:unknown": {"staff": 2.5, "student": 1.5},
    "heading:unknown": {"faculty": -1.5, "emeritus": 1.5, "adjunct": 2},
    "heading:unit": {"faculty": 1.5},
    "heading:office": {"faculty": 0.5, "staff": 0.5},
    "heading:topic": {"adjunct": 4},
    "page:topic": {"adjunct": 3},
    "card:employer": {"adjunct": 4},
    "card:doctor": {"faculty": 1, "student": -2},
    "card:supervises": dict.fromkeys(_ANY_RANK, 7),
    "card:supervised": {"student": 5, "postdoc": 4},
    "email:student": {"student": 4},
    "among:mixed": {"staff": 2},
    **{f"among:{role}": {"staff": 1.5} if role == "faculty" else {role: 4} for role in _ROLES},
    "peers:mixed": {"faculty": -2},
    **{f"{place}:ranks": dict.fromkeys(_ANY_RANK, 1.5) for place in ("heading", "outer", "page", "unsure")},
    **{f"{place}:anyone": {} for place in ("heading", "page")},
    **{f"peers:{role}": {role: 1.5 if role == "faculty" else 4} for role in _ROLES},
    **{f"folder:{role}": {role: {"faculty": 1.5, "emeritus": 9}.get(role, 4)} for role in _ROLES},
    **{f"listed:{role}": {role: 7 if role in ("postdoc", "student") else 2.5} for role in _ROLES},
    # No real model has answered for the corpus, so these keep their priors.
    **{f"model:{role}": {role: 4} for role in _ROLES},
}


def priors() -> dict[str, list[float]]:
    found = dict(_OTHER_PRIORS)
    for (place, (other, faculty)), (strength, share) in product(_PLACES.items(), _STRENGTHS.items()):
        found |= {f"{place}:{role}{strength}": {role: other * share} for role in _ROLES}
        # A professor may be retired or a visitor, so a rank speaks only against the remaining roles.
        is_rank = place in ("title", "also", "profile", "prose")
        found[f"{place}:faculty{strength}"] = dict.fromkeys(_ANY_RANK if is_rank else ["faculty"], faculty * share)
        if place in ("heading", "outer", "page", "unsure"):
            found[f"{place}:rank{strength}"] = dict.fromkeys(_ANY_RANK, faculty * share) | {"student": -5 * share}
    return {name: [weights.get(role, 0.0) for role in _ROLES] for name, weights in sorted(found.items())}


def fit(rows: Sequence[Row]) -> Weights:
    """Return the most likely weights.

    Each sign gets a scale for its prior, and an offset for faculty. So the rows say how much a sign counts, but
    can't make "Professor" speak against "Emeritus". A group counts by the root of its size, since it is one decision.
    """
    prior = priors()
    names, start = list(prior), np.array(list(prior.values()))
    rows = [row for row in rows if row.role in _ROLES and row.signs not in (MISSED, HELD)]
    signs = np.zeros((len(rows), len(names)))
    for number, row in enumerate(rows):
        signs[number, [names.index(name) for name in (BIAS, *row.signs.split()) if name in prior]] = 1
    wanted = np.array([[(row.role == role) * row.people**0.5 for role in _ROLES] for row in rows])
    spreads = np.array(
        [_SURE_SPREADS if name.endswith(("3", "supervises")) or ":rank" in name else _SPREADS for name in names]
    )
    spreads[names.index(BIAS), 0] = 0  # scaling it would make every rare role rarer, whatever its title says
    faculty = np.array(_ROLES) == "faculty"

    def weights_of(flat: NDArray[np.float64]) -> NDArray[np.float64]:
        scales, offsets = (flat.reshape(-1, 2) * spreads).T
        weights: NDArray[np.float64] = start * (1 + scales[:, None]) + offsets[:, None] * faculty
        return weights

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = signs @ weights_of(flat)
        total, slopes = 0.0, np.zeros_like(scores)
        # Which side of the sheet someone is on matters most, and labels differ on which other role they have.
        for share, right in ((1.0, np.where(wanted[:, :1] > 0, faculty, ~faculty)), (_OTHER_ROLES, wanted > 0)):
            kept, sizes = np.where(right, scores, -np.inf), share * wanted.sum(axis=1)
            total += float(sizes @ (logsumexp(scores, axis=1) - logsumexp(kept, axis=1)))
            slopes += sizes[:, None] * (softmax(scores, axis=1) - softmax(kept, axis=1))
        by_weight = signs.T @ slopes
        gradient = np.column_stack([(by_weight * start).sum(axis=1), by_weight[:, 0]]) * spreads
        return total + float(flat @ flat) / 2, gradient.ravel() + flat

    best = weights_of(minimize(loss, np.zeros(spreads.size), jac=True, method="L-BFGS-B").x)
    return {name: [round(float(weight), 2) + 0.0 for weight in row] for name, row in zip(names, best, strict=True)}


def left_out(rows: Sequence[Row], fold_of: Callable[[Row], Hashable]) -> Iterator[tuple[Row, Weights]]:
    """Yield each row with weights that were fitted without its fold."""
    for fold in dict.fromkeys(map(fold_of, rows)):
        weights = fit([row for row in rows if fold_of(row) != fold])
        yield from ((row, weights) for row in rows if fold_of(row) == fold)


def by_host(row: Row) -> int:
    return row.host % _FOLDS


def by_language(row: Row) -> str:
    return row.language


def figures(judged: Sequence[tuple[Row, Weights]]) -> dict[str, float]:
    """Return the figures as the benchmarks count them. Names that were missed or made up count as errors too."""
    sheets: dict[int, Counter[str]] = defaultdict(Counter)
    for row, weights in judged:
        is_mentor, counts = row.role == "faculty", sheets[row.sheet]
        counts["mentors"] += row.people * is_mentor
        if row.role == UNCERTAIN or row.signs == HELD:
            continue
        odds = odds_by(weights, row.signs)
        supervises = odds.role is Role.ADJUNCT and "card:supervises" in row.signs
        is_row = row.signs != MISSED and (odds.role is Role.FACULTY or supervises)
        has_doubt = row.signs != MISSED and odds.is_close
        if is_row != is_mentor and not (supervises and row.role == "adjunct"):
            counts.update(wrong=row.people, surplus=row.people * is_row)
            counts["unmarked"] += row.people * (not has_doubt and row.signs != MISSED)
        elif is_mentor:
            counts.update(right=row.people, needless=row.people * has_doubt)
    total = sum(sheets.values(), Counter[str]())
    right = sum(each["wrong"] <= max(1, _SLACK * each["mentors"]) for each in sheets.values())
    return {
        "sheets": len(sheets),
        "right_sheets": right / len(sheets),
        "unmarked_errors": total["unmarked"] / (total["mentors"] + total["surplus"]),
        "needless_doubts": total["needless"] / total["right"],
    }


def main() -> None:
    rows = read_rows()
    weights = fit(rows)
    lines = (f"{json.dumps(name)}: {json.dumps(row)}" for name, row in weights.items())
    WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    trials = {
        "fitted": [(row, weights) for row in rows],
        "hosts left out": list(left_out(rows, by_host)),
        "languages left out": list(left_out(rows, by_language)),
    }
    for (name, judged), kind in product(trials.items(), dict.fromkeys(row.kind for row in rows)):
        found = figures([each for each in judged if each[0].kind == kind])
        print(f"{name}, {kind}:", *(f"{figure}={value:.4g}" for figure, value in found.items()))


if __name__ == "__main__":
    main()
