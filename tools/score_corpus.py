"""Score the built-in reader on a corpus of labelled pages, in this process, and fail below the floors.

    python -m tools.score_corpus ../shared [--faults] [GROUP ...]

The folder holds `corpus/` and `bench/truth.py`, which compares people with their labels.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

import faculty_scraper as fs

NO_MODEL = {"FACULTY_MODEL": None}
GROUPS = {"directories": "pages/*-dir-*", "names": "names/*", "nobody": "pages/*-neg-*", "profiles": "pages/*-pro-*"}
# Just short of what is measured, so that a change which costs a page has to say so here.
FLOORS: dict[str, dict[str, float]] = {
    "directories": {"right_sheets": 0.99, "sheet_recall": 0.997, "precision": 0.998, "emails": 0.998, "titles": 0.98},
    "names": {"f1": 0.991},
    "nobody": {"right_sheets": 0.85},
    "profiles": {"emails": 0.98, "titles": 0.97, "research": 0.96, "topic_precision": 0.97, "supervises": 0.9}
    | {"recruiting": 0.92, "homepages": 0.99, "papers": 0.95, "paper_precision": 0.99, "grants": 0.88}
    | {"grant_precision": 0.99, "career_facts": 0.96, "career_precision": 0.99},
}
CEILINGS: dict[str, dict[str, float]] = {
    "directories": {"quietly_wrong": 0, "false_alarms": 0.11, "held": 0.003, "wrong_emails": 0}
    | {"unmarked_errors": 0.001, "needless_doubts": 0.008},
    "names": {"silently_lost": 0.002},
    "nobody": {"quietly_wrong": 0},
    "profiles": {"wrong_emails": 0},
}


Reading = tuple[dict[str, Any], list[dict[str, Any]], list[str] | None]


def read(folder: Path) -> Reading:
    """Return the case, the people found, and the warnings, which a profile doesn't have."""
    case, page = json.loads((folder / "case.json").read_bytes()), folder / "page.html"
    if case["kind"] == "profile":
        person = fs.extract_profile(page, case["url"], name=case["people"][0]["name"], settings=NO_MODEL)
        return case, [asdict(person)], None
    found = fs.extract_list(page, case["url"], settings=NO_MODEL)
    return (
        case,
        [asdict(person) for person in found.people],
        [gap.reason for gap in found.gaps] + [flag.reason for flag in found.flags],
    )


def figures(results: list[Reading], tally: Any) -> dict[str, float]:
    lost = alarms = 0
    for case, people, warnings in results:
        wrong_before = tally.wrong_sheets
        warned = None if warnings is None else bool(warnings)
        missed = tally.add(case["id"], case["people"], people, case["url"], warned)
        lost += 0 if warnings else missed
        alarms += bool(warnings and case["people"] and not missed and tally.wrong_sheets == wrong_before)
        tally.faults += [f"{case['id']}: warned: {warning}" for warning in warnings or ()]
    found: dict[str, float] = tally.figures()
    return found | {"silently_lost": lost / max(found["people"], 1), "false_alarms": alarms / len(results)}


def main() -> str | None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--faults", action="store_true", help="print every difference from the labels")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "bench"))
    new_tally = import_module("truth").Tally

    short = []
    with ProcessPoolExecutor() as pool:
        for group in options.groups or GROUPS:
            folders, tally = sorted((options.shared / "corpus").glob(GROUPS[group])), new_tally()
            found = figures(list(pool.map(read, folders)), tally)
            print(*tally.faults if options.faults else (), sep="\n")
            print(f"{group}:", *(f"{name}={value:.4g}" for name, value in found.items()))
            short += [f"{group} {name} < {bound}" for name, bound in FLOORS[group].items() if found[name] < bound]
            short += [f"{group} {name} > {bound}" for name, bound in CEILINGS[group].items() if found[name] > bound]
    return "; ".join(short) or None


if __name__ == "__main__":
    sys.exit(main())
