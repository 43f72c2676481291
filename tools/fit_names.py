"""Fit the weights of the candidates' score, and say how well they do on hosts that they weren't fitted to.

    python -m tools.fit_names [CORPUS] [--without FILE]

It learns from the fixtures, from invented lists, and from a corpus of labelled pages and sites where one is given.
"""

import argparse
import json
import tarfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from extraction.document.outline import outline_of
from extraction.lists import score
from extraction.lists.candidates import find_candidates
from extraction.lists.mentions import Mention
from extraction.lists.own_features import Features
from extraction.lists.page_names import is_about_people
from extraction.records import Page
from extraction.text.domains import domain_parts
from extraction.text.names import name_key
from tools import made_up
from tools.made_up_decoys import list_with_decoys

ROOT = Path(__file__).parent.parent
ROUNDS = 2
FOLDS = 4
INVENTED = range(10_000, 10_500)  # seeds that no test uses
PENALTY = 0.1  # on large weights
# Few pages show a rare feature, and chance could give it the wrong sign. The rest may count either way.
FOR = """
honorific title_follows degree_follows heading_tag link_to_a_person link_has_name title_above
title_below email_near email_like_name phone_near named_again_below photo just_under_people name_column under_people
page_of_people surname_first two_cells in_roster opens_an_entry rare_name cjk_strong alphabetic_strong inline_share
styled_share column_share box_share link_share best_share between_names known_name given_name
"""
AGAINST = """
one_word common_word acronym lower_case caption_words runs_on runs_into_title is_a_label room_or_street late
link_to_a_home_page link_goes_on date_below menu page_foot beside_small_print other_column topic_table under_topic
under_other repeated often_repeated words_follow in_card tops_card after_a_name peers_are_fields word_of_the_prose
later_in_row transcription detail_of_name_above outweighed menu_beside_a_list opens_with_a_word only_plain_words
only_frequent_words no_surname is_a_word word_and_ending field_ending heading_of_names_below lacks_honorific
lacks_degree_follows lacks_linked lacks_title_below names_a_post
"""

People = Sequence[Mapping[str, Any]]
Scores = list[list[float]]  # by example and candidate


@dataclass
class Example:
    """A page's candidates. A label is None where the page's list of names can't settle it."""

    host: str
    weights: list[float]
    features: score.FeatureRows
    labels: list[bool | None]


def example(url: str, body: bytes, people: People, weight: float, is_list: bool = True) -> Example:
    outline = outline_of(Page(url=url, body=body))
    found = find_candidates(outline).kept
    keys = {name_key(person[key]) for person in people for key in ("name", "name_alt") if person.get(key)}
    labels = list(_labels(found, keys, is_list))
    # A thousand like rows teach little more than fifty, and the one odd entry is what decides a sheet.
    paths = [(each.line.pieces[0].path, label) for each, label in zip(found, labels, strict=True)]
    sizes = Counter(paths)
    weights = [weight / sizes[path] ** 0.5 for path in paths]
    return Example(
        domain_parts(url).domain, weights, score.FeatureRows(found, outline, is_about_people(outline)), labels
    )


def _labels(found: list[Mention], keys: set[str], is_list: bool) -> Iterator[bool | None]:
    """Of a name's several places on a page, only the one among most names is surely its entry."""
    places, names = defaultdict(set), {each.name for each in found if name_key(each.name) in keys and " " in each.name}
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
            is_respelled = each.name[:-1] in names
            yield None if is_respelled or any(parts & set(key.split()) for parts in unfound) else False


def labelled(folder: Path, weight: float, without: Collection[str] = ()) -> Iterator[Example]:
    """Yield the lists of the folder's pages, sites and universities."""

    def files(name: str) -> list[Path]:
        return [
            file for file in sorted(folder.rglob(name)) if file.parent.relative_to(folder).as_posix() not in without
        ]

    for file in files("case.json"):
        case = json.loads(file.read_bytes())
        if case["kind"] != "profile" and (file.parent / "page.html").exists():
            yield example(case["url"], (file.parent / "page.html").read_bytes(), case["people"], weight)
    for file in files("site.json"):
        site = json.loads(file.read_bytes())
        for url, page in site["pages"].items():
            if page.get("kind") in ("directory", "home", "hub"):
                body = (file.parent / page["file"]).read_bytes()
                yield example(url, body, site["people"], weight / 3, page["kind"] == "directory")
    for file in files("university.json"):
        with tarfile.open(file.with_name("pages.tar.xz")) as archive:
            saved = {member.name: data.read() for member in archive if (data := archive.extractfile(member))}
        bodies = {url: saved[name] for url, name in json.loads(saved["urls.json"]).items()}
        for school in json.loads(file.read_bytes())["schools"]:
            people = [] if f"school:{school['name']}" in without else school.get("people", [])
            for url in sorted(bodies.keys() & {person.get("listed_on") for person in people}):
                yield example(url, bodies[url], people, weight / 3)


def invented() -> Iterator[Example]:
    shortest = ["苏澄", "夏岚", "顾川"]  # the least that is a list: three short names, and nothing else
    yield example("https://example.edu/", "<br>".join(shortest).encode(), [{"name": name} for name in shortest], 3)
    for seed in INVENTED:
        html, people = made_up.directory(seed) if seed % 6 else (made_up.page_of_mentions(seed, listing=False), [])
        yield example("https://example.edu/people", html.encode(), people, 0.2)
        html, people = list_with_decoys(seed)
        yield example("https://example.edu/people", html.encode(), people, 0.2)


def regression(known: list[tuple[Features, bool, float]]) -> Features:
    """Return the weights that best fit these rows, each with its label and how much it counts."""
    rows = [row for row, _, _ in known]
    names = sorted({name for row in rows for name in row})
    columns = {name: n for n, name in enumerate(names)}
    values, places = [value for row in rows for value in row.values()], [columns[name] for row in rows for name in row]
    table = csr_array((values, places, np.cumsum([0, *map(len, rows)])))
    labels, weights = np.array([each[1:] for each in known], float).T

    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        z = table @ w
        gradient = table.T @ (weights * (expit(z) - labels)) + PENALTY * w
        return weights @ (np.logaddexp(0, z) - labels * z) + PENALTY * w @ w / 2, gradient

    stems = (name.partition("|")[0] for name in names)
    bounds = [(0 if stem in FOR.split() else None, 0 if stem in AGAINST.split() else None) for stem in stems]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, tol=1e-7).x
    return {name: round(float(w), 2) for name, w in zip(names, found, strict=True) if abs(w) >= 0.005}


def fit(examples: Sequence[Example], unseen: Sequence[Example] = ()) -> tuple[list[Features], Scores]:
    """Return each round's weights, and the last round's scores for the `unseen` examples."""
    everyone, rounds = [*examples, *unseen], []
    scores: Scores = [[] for _ in everyone]
    for _ in range(ROUNDS):
        rows = [each.features.rows(last) for each, last in zip(everyone, scores, strict=True)]
        known = [
            (row, label, weight)
            for each, own in zip(examples, rows, strict=False)
            for row, label, weight in zip(own, each.labels, each.weights, strict=True)
            if label is not None
        ]
        rounds.append(regression(known))
        scores = [[score.probability(row, rounds[-1]) for row in own] for own in rows]
    return rounds, scores[len(examples) :]


def on_unseen_hosts(own: list[Example], real: list[Example]) -> str:
    counts: Counter[tuple[bool | None, bool]] = Counter()
    for fold in range(FOLDS):
        unseen = [each for each in real if crc32(each.host.encode()) % FOLDS == fold]
        hosts = {each.host for each in unseen}
        for each, scores in zip(unseen, fit([*own, *(e for e in real if e.host not in hosts)], unseen)[1], strict=True):
            counts.update((label, value >= score.LIKELY) for label, value in zip(each.labels, scores, strict=True))
    right, missed, wrong = counts[True, True], counts[True, False], counts[False, True]
    return f"{right} right, {missed} missed, {wrong} wrong: F1 {2 * right / (2 * right + missed + wrong):.4f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="?", type=Path)
    parser.add_argument("--without", type=Path, help="lists what to leave out: folders of the corpus, or school:NAME")
    parser.add_argument("--quick", action="store_true", help="don't score on unseen hosts")
    options = parser.parse_args()
    without = options.without.read_text(encoding="utf-8").splitlines() if options.without else []
    own = [*labelled(ROOT / "fixtures", 3), *invented()]
    real = list(labelled(options.corpus, 1, without)) if options.corpus else []
    if real and not options.quick:
        print("Candidates on unseen hosts:", on_unseen_hosts(own, real))
    lines = ",\n".join(json.dumps(weights) for weights in fit([*own, *real])[0])
    (ROOT / "extraction/data/weights.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
