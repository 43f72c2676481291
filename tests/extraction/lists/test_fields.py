"""What a list says of its people beside their names: whom they supervise, leave, and the doctorate's year."""

import pytest

import faculty_scraper as fs

NAMES = ["林知远", "周明远", "顾予安", "沈望舒", "陈思齐"]


def listed(heading, *rests, names=NAMES):
    padded = zip(names, [*rests, *[""] * len(names)], strict=False)
    items = "".join(f'<li><a href="/p/{n}.html">{name}</a>{rest}</li>' for n, (name, rest) in enumerate(padded))
    page = f"<html><head><title>示例学院</title></head><body><h2>{heading}</h2><ul>{items}</ul></body></html>"
    return fs.extract_list(page, "https://cs.example.edu/szdw/").people


def test_a_level_in_brackets_after_a_name_is_that_persons():
    people = listed("教授", "（院士、博导）", " (硕士生导师)", "（博士生导师/硕士生导师）", "（非博导）")
    assert [person.supervises for person in people] == ["doctoral", "master", "doctoral", None, None]


def test_a_level_does_not_spread_to_the_other_names_on_its_line():
    page = "<h2>教授</h2><p>林知远（博导）、周明远、顾予安（硕导）、沈望舒、陈思齐</p>"
    people = fs.extract_list(page, "https://cs.example.edu/szdw/").people
    assert [person.supervises for person in people] == ["doctoral", None, "master", None, None]


@pytest.mark.parametrize(
    ("heading", "level"),
    [("博士生导师名单", "doctoral"), ("教授（博导）", "doctoral"), ("硕士生导师", "master"), ("博导、硕导", None)],
)
def test_a_heading_gives_its_level_to_everyone_unless_it_names_both(heading, level):
    assert {person.supervises for person in listed(heading)} == {level}


def test_a_card_may_give_the_year_of_the_doctorate():
    assert listed("教授", "<p>2012年获示例大学博士学位。</p>")[0].phd_year == 2012


@pytest.mark.parametrize(("heading", "others"), [("Faculty", None), ("Faculty on Leave", True)])
def test_a_card_or_a_heading_may_say_that_someone_is_on_leave(heading, others):
    names = ["Ann Whitfield", "Thomas Okafor", "Maria Lindqvist", "Peter Hallam"]
    people = listed(heading, ", Professor (on leave)", *[", Professor"] * 3, names=names)
    assert [person.on_leave for person in people] == [True, others, others, others]
