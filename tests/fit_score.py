"""Fit the weights of the candidates' score, and say how well they do on hosts that they weren't fitted to.

    python -m tests.fit_score [CORPUS]

It learns from the fixtures, from invented lists, and from a corpus of labelled pages and sites where one is given.
"""

import json
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from extraction.document.domains import domain_parts
from extraction.document.outline import outline_of
from extraction.fields.names import name_key
from extraction.lists import score
from extraction.lists.candidates import find_candidates
from extraction.lists.page_names import is_about_people
from extraction.records import Page
from tests import made_up

ROOT = Path(__file__).parent.parent
ROUNDS = 2
FOLDS = 4
INVENTED = range(10_000, 10_500)  # seeds that no test uses
PENALTY = 0.1  # on large weights
# Few pages show a rare feature, and chance could give it the wrong sign. The rest may count either way.
FOR = [
    "honorific",
    "title_follows",
    "degree_follows",
    "labelled_as_people",
    "heading_tag",
    "link_to_a_person",
    "link_has_name",
    "link_is_email",
    "title_above",
    "title_below",
    "title_near",
    "email_near",
    "email_like_name",
    "phone_near",
    "named_again_below",
    "photo",
    "just_under_people",
    "name_column",
    "under_people",
    "page_of_people",
    "surname_first",
    "two_cells",
    "in_roster",
    "opens_an_entry",
    "rare_name",
    "cjk_strong",
    "alphabetic_strong",
    "inline_share",
    "styled_share",
    "column_share",
    "box_share",
    "link_share",
    "best_share",
    "local_share",
    "list_size",
    "peers",
    "between_names",
]
AGAINST = [
    "one_word",
    "many_words",
    "common_word",
    "acronym",
    "lower_case",
    "caption_words",
    "runs_on",
    "runs_into_title",
    "sentence",
    "is_a_label",
    "year_follows",
    "room_or_street",
    "late",
    "link_to_a_home_page",
    "link_goes_on",
    "date_below",
    "menu",
    "page_foot",
    "beside_small_print",
    "other_column",
    "topic_table",
    "under_a_label",
    "under_topic",
    "under_other",
    "repeated",
    "often_repeated",
    "author",
    "words_follow",
    "in_card",
    "tops_card",
    "after_a_name",
    "peers_are_fields",
    "word_of_the_prose",
    "later_in_row",
    "transcription",
    "detail_of_name_above",
    "outweighed",
    "menu_beside_a_list",
]


@dataclass
class Example:
    """A page's candidates. A label is None where the page's list of names can't settle it."""

    host: str
    weights: list
    evidence: score.Evidence
    labels: list


def example(url, body, people, weight=1.0, is_list=True):
    outline = outline_of(Page(url=url, body=body))
    found = find_candidates(outline).kept
    keys = {name_key(person[key]) for person in people for key in ("name", "name_alt") if person.get(key)}
    labels = list(_labels(found, keys, is_list))
    # A thousand like rows teach little more than fifty, and the one odd entry is what decides a sheet.
    looks = [(each.line.pieces[0].path, label) for each, label in zip(found, labels, strict=True)]
    sizes = Counter(looks)
    weights = [weight / sizes[look] ** 0.5 for look in looks]
    return Example(domain_parts(url).domain, weights, score.Evidence(found, outline, is_about_people(outline)), labels)


def _labels(found, keys, is_list):
    """Of a name's several places on a page, only the one among most names is surely its entry."""
    places = defaultdict(set)
    sizes = Counter(each.line.pieces[0].path for each in found if name_key(each.name) in keys)
    for each in found:
        places[name_key(each.name)].add(each.line.pieces[0].path)
    unfound = [set(key.split()) for key in keys - places.keys()]
    for each in found:
        key = name_key(each.name)
        if key in keys:
            yield (
                True if is_list and each.line.pieces[0].path == max(places[key], key=lambda p: (sizes[p], p)) else None
            )
        else:
            yield None if any(parts & set(key.split()) for parts in unfound) else False


def labelled(folder, weight):
    for file in sorted(folder.rglob("case.json")):
        case = json.loads(file.read_bytes())
        if case["kind"] != "profile" and (file.parent / "page.html").exists():
            yield example(case["url"], (file.parent / "page.html").read_bytes(), case["people"], weight)
    for file in sorted(folder.rglob("site.json")):
        site = json.loads(file.read_bytes())
        for url, page in site["pages"].items():
            if page.get("kind") in ("directory", "home", "hub"):
                body = (file.parent / page["file"]).read_bytes()
                yield example(url, body, site["people"], weight / 3, page["kind"] == "directory")


def invented():
    for seed in INVENTED:
        html, people = made_up.directory(seed) if seed % 6 else (made_up.page_of_mentions(seed, listing=False), [])
        yield example("https://example.edu/people", html.encode(), people, 0.2)


def regression(rows, labels, weights):
    names = sorted({name for row in rows for name in row})
    columns, table = {name: n for n, name in enumerate(names)}, np.zeros((len(rows), len(names)))
    for n, row in enumerate(rows):
        table[n, [columns[name] for name in row]] = list(row.values())
    table, labels, weights = csr_array(table), np.array(labels, float), np.array(weights)

    def loss(w):
        z = table @ w
        gradient = table.T @ (weights * (expit(z) - labels)) + PENALTY * w
        return weights @ (np.logaddexp(0, z) - labels * z) + PENALTY * w @ w / 2, gradient

    stems = (name.partition("|")[0] for name in names)
    bounds = [(0 if stem in FOR else None, 0 if stem in AGAINST else None) for stem in stems]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, tol=1e-7).x
    return {name: round(float(w), 2) for name, w in zip(names, found, strict=True) if abs(w) >= 0.005}


def fit(examples, unseen=()):
    """Return each round's weights, and the last round's scores for the `unseen` examples."""
    everyone, rounds = [*examples, *unseen], []
    scores = [[] for _ in everyone]
    for _ in range(ROUNDS):
        rows = [each.evidence.rows(last) for each, last in zip(everyone, scores, strict=True)]
        known = [
            (row, label, weight)
            for each, own in zip(examples, rows, strict=False)
            for row, label, weight in zip(own, each.labels, each.weights, strict=True)
            if label is not None
        ]
        rounds.append(regression(*zip(*known, strict=True)))
        scores = [[score.probability(row, rounds[-1]) for row in own] for own in rows]
    return rounds, scores[len(examples) :]


def on_unseen_hosts(own, real):
    counts = Counter()
    for fold in range(FOLDS):
        unseen = [each for each in real if crc32(each.host.encode()) % FOLDS == fold]
        hosts = {each.host for each in unseen}
        for each, scores in zip(unseen, fit([*own, *(e for e in real if e.host not in hosts)], unseen)[1], strict=True):
            counts.update((label, value >= score.LIKELY) for label, value in zip(each.labels, scores, strict=True))
    right, missed, wrong = counts[True, True], counts[True, False], counts[False, True]
    return f"{right} right, {missed} missed, {wrong} wrong: F1 {2 * right / (2 * right + missed + wrong):.4f}"


def main():
    own = [*labelled(ROOT / "fixtures", 3), *invented()]
    real = [each for folder in sys.argv[1:] for each in labelled(Path(folder), 1)]
    if real:
        print("Candidates on unseen hosts:", on_unseen_hosts(own, real))
    lines = ",\n".join(json.dumps(weights) for weights in fit([*own, *real])[0])
    (ROOT / "extraction/data/weights.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
