"""Who stays the same person, across crawls, sources and databases."""

import shutil

import pytest

from tests.observed import SOURCE, listed, store_run

OTHER, MOVED = "https://ee.example.edu/people", "https://cs.example.edu/faculty"
SHEN = listed("沈澄", "/b", email="shen@example.edu")


@pytest.fixture
def crawl(faculty):
    return lambda *seen, source=SOURCE, db="faculty.db": store_run(faculty.folder / db, seen, source)


def shown(faculty, *keys):
    return [tuple(person[key] for key in keys) for person in faculty.people()]


@pytest.mark.parametrize(("old", "new"), [("吕岚", "呂岚"), ("Robert Vane", "Bob Vane")])
@pytest.mark.parametrize("where", [SOURCE, OTHER])
def test_a_respelled_name_keeps_its_id_and_reviews_on_any_list(faculty, crawl, old, new, where):
    crawl(listed(old, "/a", email="a@example.edu"), SHEN)
    faculty("review", "edit", old, "title=研究员")
    [(given,), _] = shown(faculty, "id")
    crawl(SHEN)
    crawl(listed(new, "/a", email="a@example.edu"), SHEN, source=where)
    assert (given, new, "研究员") in shown(faculty, "id", "name", "title")
    faculty("review", "reject", new)
    crawl(listed(old, "/a", email="a@example.edu"), SHEN, source=where)
    assert faculty.names("--all") == ["沈澄"]


def test_merging_an_older_database_keeps_the_ids_and_reviews_of_both(faculty, crawl):
    crawl(listed("吕岚", "/a", email="a@example.edu"), listed("沈澄", "/old", email="shen@example.edu"), db="old.db")
    faculty("review", "reject", "沈澄", "--db", "old.db")
    crawl(listed("呂岚", "/a", email="a@example.edu"), SHEN)
    faculty("review", "edit", "呂岚", "title=研究员")
    ours = shown(faculty, "id", "name", "title")
    faculty("merge", "old.db")
    assert shown(faculty, "id", "name", "title") == ours[:1] and faculty.names("--all") == ["呂岚"]


@pytest.mark.parametrize("decision", [["edit", "江砚", "email=mine@example.edu"], ["reject", "江砚"]])
@pytest.mark.parametrize("with_pause", [False, True])
def test_a_namesake_inherits_nothing(faculty, crawl, decision, with_pause):
    crawl(listed("江砚", "/a", email="jy@example.edu"), SHEN)
    faculty("review", *decision)
    if with_pause:
        crawl(SHEN)
    crawl(listed("江砚", "/z", email="yan2@example.edu"), SHEN)
    assert shown(faculty, "name", "email") == [("江砚", "yan2@example.edu"), ("沈澄", "shen@example.edu")]


def test_a_doubtful_match_is_held_until_the_two_are_said_to_be_one(faculty, crawl):
    crawl(listed("江砚", "/a"), SHEN)
    faculty("review", "edit", "江砚", "email=mine@example.edu")
    [(old,), _] = shown(faculty, "id")
    crawl(SHEN)
    crawl(listed("江砚", "/z"), SHEN)
    assert faculty.names() == ["沈澄"] and f"may be the same person as 江砚 ({old})" in faculty("review")
    faculty("review", "same", "江砚", old)
    assert shown(faculty, "id", "email")[0] == (old, "mine@example.edu")


def test_one_who_is_two_is_split_for_good(faculty, crawl):
    both = listed("江砚", "/a", group="x"), listed("江砚", "/z", group="y")
    crawl(*both)
    faculty("review", "edit", "江砚", "email=mine@example.edu")
    faculty("review", "split", "江砚", "https://cs.example.edu/z")
    crawl(*both)
    assert shown(faculty, "profile_url", "email") == [
        ("https://cs.example.edu/a", "mine@example.edu"),
        ("https://cs.example.edu/z", None),
    ]


@pytest.mark.parametrize("crawled_first", [False, True])
def test_a_list_that_moved_replaces_its_old_address(faculty, crawl, crawled_first):
    crawl(listed("江砚", "/a"), listed("陆岚", "/c"), SHEN)
    faculty("review", "edit", "江砚", "email=mine@example.edu")
    faculty("review", "add", "顾予安")
    faculty("review", "no-name", "陆岚")
    before = shown(faculty, "id", "name", "email")
    shutil.copy("faculty.db", "copy.db")
    moved = listed("江砚", "/new/a"), listed("陆岚", "/new/c")
    if crawled_first:
        crawl(*moved, source=MOVED)
    assert ("Next: faculty crawl" in faculty("sources", "replace", SOURCE, MOVED)) != crawled_first
    faculty("sources", "replace", SOURCE, MOVED)
    if not crawled_first:
        crawl(*moved, source=MOVED)
    assert shown(faculty, "id", "name", "email") == [before[0], before[2]]

    faculty("review", "add", "秦若谷", "--db", "copy.db")
    faculty("merge", "copy.db")
    assert SOURCE not in faculty("sources") and faculty.names() == ["江砚", "顾予安", "秦若谷"]


def test_a_removed_source_leaves_every_export_until_it_is_crawled_again(faculty, crawl):
    crawl(listed("江砚", "/a"), SHEN)
    crawl(SHEN, source=OTHER)
    faculty("review", "edit", "江砚", "沈澄", "title=研究员")
    faculty("approve", "--all")
    assert "No crawl began at" in faculty("sources", "remove", MOVED, status=1)
    faculty("sources", "remove", f"{SOURCE}/")
    assert faculty.names("--all") == ["沈澄"] and f"Removed: {SOURCE}" in faculty("sources")
    assert "1 mentor" in faculty("publish", "out.csv")
    crawl(listed("江砚", "/a"), SHEN)
    assert shown(faculty, "name", "title") == [("江砚", "研究员"), ("沈澄", "研究员")]
