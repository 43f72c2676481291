"""Write the rows that the roles are fitted to, from a corpus of labelled pages.

    python -m tools.role_rows ../shared [--without FILE]

A row is a group of people with the same signs and the same label. It holds no name and no text of a page.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from extraction.document.outline import outline_of
from extraction.people.merging import person_of
from extraction.people.within_run import identities
from extraction.pipeline import describe, find_entries
from extraction.records import Observation, Page
from extraction.roles.across_pages import signs_across
from extraction.text.domains import domain_parts
from storage.database import open_store
from storage.runs.tasks import observations_of

ROWS = Path(__file__).with_name("data") / "role-rows.csv"
MISSED, HELD = "missed", "held"  # in place of signs
UNCERTAIN, NO_PERSON = "uncertain", "no person"  # in place of a role

_LABELS = ROWS.with_name("role-labels.txt")
_LETTERS = {"f": "faculty", "e": "emeritus", "a": "adjunct", "p": "postdoc", "s": "staff", "t": "student"}
_SHARED_HOSTS = ("github.io",)

Label = Mapping[str, Any]


class Row(NamedTuple):
    """`host` and `sheet` are numbers that only tell one university, and one page or site, from another."""

    host: int
    sheet: int
    kind: str
    language: str
    signs: str
    role: str
    people: int


class Sheet(NamedTuple):
    kind: str
    url: str
    language: str
    labels: Sequence[Label]
    observations: Sequence[Observation]


def read_rows(file: Path = ROWS) -> list[Row]:
    with file.open(encoding="utf-8", newline="") as lines:
        _, *rows = csv.reader(lines)
    return [
        Row(int(host), int(sheet), kind, tongue, signs, role, int(n))
        for host, sheet, kind, tongue, signs, role, n in rows
    ]


def _pages(corpus: Path, left_out: set[str]) -> Iterator[Sheet]:
    letters = dict(line.split() for line in _LABELS.read_text().splitlines() if not line.startswith("#"))
    for folder in sorted([*corpus.glob("pages/*-dir-*"), *(corpus / "names" / name for name in letters)]):
        if folder.name in left_out:
            continue
        case = json.loads((folder / "case.json").read_bytes())
        for label, letter in zip(case["people"], letters.get(folder.name, ""), strict=False):
            label |= {"role": _LETTERS.get(letter, "faculty"), "role_uncertain": letter not in _LETTERS}
        ruled = find_entries(outline_of(Page(url=case["url"], body=(folder / "page.html").read_bytes())))
        seen = [describe(ruled, entry) for entry in ruled.entries]
        kind = "names" if folder.name in letters else "page"
        yield Sheet(kind, case["url"], case.get("language", "en"), case["people"], seen)


def _sites(corpus: Path, left_out: set[str]) -> Iterator[Sheet]:
    """Crawl the saved sites and schools on loopback, through the benchmarks' own servers."""
    sites, university = import_module("sites"), import_module("university")
    for folder in sorted(each for each in (corpus / "sites").iterdir() if each.name not in left_out):
        mirror = sites.Mirror(folder)
        seen = _crawl(mirror.local(mirror.site["start"]), mirror.environment())
        yield Sheet("site", mirror.site["start"], _language(mirror.site["people"]), sites.labels_of(mirror), seen)
    for folder in sorted((corpus / "universities").iterdir()):
        campus = university.Campus(folder)
        for school in campus.labels["schools"]:
            if school["coverage"] in ("full", "partial") and school["name"] not in left_out:
                seen = _crawl(school["url"], campus.environment())
                yield Sheet("school", school["url"], _language(school["people"]), school["people"], seen)


def _language(labels: Sequence[Label]) -> str:
    return "zh" if 2 * sum(label["name"][0] > "\u3400" for label in labels) > len(labels) else "en"


def _crawl(url: str, proxies: dict[str, str]) -> list[Observation]:
    environment = import_module("standin").product_environment(None) | proxies | {"FACULTY_BROWSER": "off"}
    command = [sys.executable, "-m", "scraper", "crawl", url, "--no-export", "-s", "DOWNLOAD_DELAY=0"]
    with TemporaryDirectory() as scratch:
        subprocess.run(command, cwd=scratch, env=environment, capture_output=True, check=False)
        with open_store(Path(scratch, "faculty.db")) as store:
            return [seen for (run,) in store.rows("SELECT id FROM runs") for seen in observations_of(store, run)]


def _groups(sheet: Sheet) -> Counter[tuple[str, str]]:
    """Count the sheet's people by their signs and their label."""
    found, shared_emails = identities(sheet.observations)
    people = [(person_of(identity, shared_emails, ""), signs_across(identity.observations)) for identity in found]
    listed = [{"name": p.name, "profile_url": p.profile_url, "signs": HELD if p.held else signs} for p, signs in people]
    pairs, missed, surplus = import_module("truth").pair_up(sheet.labels, listed, sheet.url)
    return Counter(
        [
            *((person["signs"], _role(label)) for label, person in pairs),
            *((MISSED, "faculty") for label in missed if _role(label) == "faculty"),
            *((person["signs"], NO_PERSON) for person in surplus),
        ]
    )


def _role(label: Label) -> str:
    return UNCERTAIN if label.get("role_uncertain") else str(label["role"])


def _university(url: str) -> str:
    host = url.split("/")[2]
    return host if host.endswith(_SHARED_HOSTS) else domain_parts(host).top_domain_under_public_suffix


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds corpus/ and bench/")
    parser.add_argument("--without", type=Path, help="a file that names the pages, sites and schools to leave out")
    options = parser.parse_args()
    sys.path.append(str(options.shared / "bench"))
    corpus = options.shared / "corpus"
    left_out = set(options.without.read_text(encoding="utf-8").split()) if options.without else set()
    hosts: dict[str, int] = {}
    rows = []
    for number, sheet in enumerate([*_pages(corpus, left_out), *_sites(corpus, left_out)]):
        host = hosts.setdefault(_university(sheet.url), len(hosts))
        groups = sorted(_groups(sheet).items())
        rows += [Row(host, number, sheet.kind, sheet.language, *group, people) for group, people in groups]
    with ROWS.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([Row._fields, *rows])
    print(f"Wrote {len(rows):,} rows for {sum(row.people for row in rows):,} people to {ROWS}")


if __name__ == "__main__":
    main()
