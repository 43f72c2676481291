"""Properties that stand in for pages which nobody has seen."""

import json
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import faculty_scraper as fs
from tests.alterations import ALTERATIONS, altered, sheet_of
from tools import made_up
from tools.made_up_decoys import list_with_decoys

URL = "https://example.edu/people"
SEEDS = range(300)  # the weights are fitted to those from 10,000


@cache
def fixtures():
    """Return each page that lists mentors, with its URL and its sheet."""
    found = {}
    for page in sorted(Path(__file__).parents[3].glob("fixtures/*/page.html")):
        case = json.loads(page.with_name("case.json").read_bytes())
        is_list = case["kind"] != "profile" and not page.parent.name.startswith("bytes-")  # parsing would mend those
        if is_list and (rows := sheet_of(altered(page.read_bytes(), case["url"]), case["url"])[0]):
            found[page.parent.name] = page.read_bytes(), case["url"], rows
    return found


@pytest.mark.parametrize("alteration", ALTERATIONS)
def test_what_stands_around_a_list_leaves_its_sheet_unchanged(alteration):
    sheets = {
        name: sheet_of(altered(body, url, alteration, seed), url)[0]
        for seed, (name, (body, url, _)) in enumerate(fixtures().items())
    }
    assert len(sheets) > 40 and sheets == {name: rows for name, (_, _, rows) in fixtures().items()}


def is_quietly_wrong(seed):
    html, labels = made_up.directory(seed)
    page = fs.extract_list(html, URL)
    mentors = {person.name: person for person in page.people if person.role == "faculty"}
    missing = [label["name"] for label in labels if label["role"] == "faculty" and label["name"] not in mentors]
    assert all(mentors[each["name"]].email in (each["email"], None) for each in labels if each["name"] in mentors), seed
    return missing and not (page.gaps or page.flags)


def test_in_any_layout_every_mentor_is_in_the_sheet_or_there_is_a_warning():
    assert list(filter(is_quietly_wrong, SEEDS)) == []


def test_a_page_that_only_mentions_people_gives_no_mentors_or_a_warning():
    sheets = {seed: sheet_of(made_up.page_of_mentions(seed), URL) for seed in SEEDS[:100]}
    assert [seed for seed, (rows, warned) in sheets.items() if rows and not warned] == []


def sheet_errors(html, labels):
    """Return the people who are not found, and the rows that are nobody's or repeat someone."""
    people = fs.extract_list(html, URL).people
    wanted = Counter(label["name"] for label in labels)
    # Either spelling will do for someone who is listed twice.
    names = [each.name[:-1] if each.name[:-1] in wanted and each.name not in wanted else each.name for each in people]
    rows = Counter(name for name, person in zip(names, people, strict=True) if not person.held)
    return list(wanted - Counter(names)), list(rows - wanted)


@pytest.mark.parametrize(("make", "most_surplus"), [(made_up.directory, 0.03), (list_with_decoys, 0.012)])
def test_places_subjects_headings_and_second_spellings_are_seldom_rows(make, most_surplus):
    pages = list(map(make, SEEDS))
    errors = [sheet_errors(*page) for page in pages]
    missing, surplus = ([name for each in errors for name in each[side]] for side in (0, 1))
    people = sum(len(labels) for _, labels in pages)
    assert len(missing) < 0.002 * people, missing
    assert len(surplus) < most_surplus * people, surplus
