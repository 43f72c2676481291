"""The sheet stays right when a crawl is narrowed, a list moves, or one tab is crawled by itself."""

import shutil

import pytest

from tests.product import FAST, NAMES, department, list_page, path_of, profile_page
from tests.site_server import Served, redirect

NO_PROFILES = ("-s", "FACULTY_PROFILES=0")
NO_OTHER_LISTS = ("-s", "FACULTY_FIND_LISTS=0")
TABS = '<a href="/people.html">教授</a> <a href="/fjs.html">副教授</a>'


@pytest.fixture
def url(site):
    """Two tabs: six professors here, and four associate professors at /fjs.html."""
    site.pages |= department(NAMES[:10])
    site.pages |= {"/people.html": list_page(NAMES[:6], after=TABS), "/fjs.html": list_page(NAMES[6:10], "副教授")}
    return site.url("/people.html")


def sources(faculty):
    return [line.split()[0] for line in faculty("sources").splitlines() if line.strip().startswith("http")]


def test_a_crawl_that_finds_no_lists_marks_nobody_gone_and_narrows_no_refresh(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES)
    for _ in range(2):
        said = faculty.crawl(url, *NO_PROFILES, *NO_OTHER_LISTS)
        assert "Verdict: good" in said and "no change in what was read" in said and faculty.names() == NAMES[:10]
    site.pages["/fjs.html"] = list_page(NAMES[6:9], "副教授")
    assert "0 new, 1 gone" in faculty("refresh", *FAST) and faculty.names() == NAMES[:9]


def test_a_source_that_was_always_narrow_still_loses_people(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES, *NO_OTHER_LISTS)
    site.pages["/people.html"] = list_page(NAMES[:5], after=TABS)
    assert "only been crawled with FACULTY_FIND_LISTS=0" in faculty("refresh", *FAST) and faculty.names() == NAMES[:5]


def test_profiles_that_were_not_read_are_no_news_and_narrow_no_refresh(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES)
    faculty("shortlist", "add", NAMES[0])
    assert "no change in what was read" in faculty.crawl(url)
    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0], "new@example.edu")
    assert f"★ {NAMES[0]} could not be checked" in faculty.crawl(url, *NO_PROFILES)
    assert f"★ {NAMES[0]} has a new email: new@example.edu" in faculty("refresh", *FAST)


@pytest.mark.parametrize("old", [Served("", 404), redirect("/new.html"), redirect("/")], ids=["dead", "led", "home"])
def test_a_list_that_has_moved_is_one_source(faculty, site, url, old):
    faculty.crawl(url, "--school", "别名学院", *NO_PROFILES)
    faculty("review", "edit", NAMES[3], "email=mine@example.edu")
    site.pages |= {"/people.html": old, "/new.html": list_page(NAMES[3:14]), "/": "<title>示例大学</title>"}
    said = faculty.crawl(site.url("/new.html"), *NO_PROFILES)
    assert "has moved to" in said and "4 new, 3 gone" in said and sources(faculty) == [site.url("/new.html")]
    assert [(each["name"], each["school"]) for each in faculty.people()] == [(n, "别名学院") for n in NAMES[3:14]]
    assert faculty.people()[0]["email"] == "mine@example.edu"


def test_a_refresh_notices_that_the_old_list_has_died_since(faculty, site, url):
    site.pages["/new.html"] = list_page(NAMES[3:14])
    for each in (url, site.url("/new.html")):
        faculty.crawl(each, *NO_PROFILES)
    assert len(faculty.names()) == 14
    del site.pages["/people.html"]
    assert "has moved to" in faculty("refresh", *FAST, status=3) and faculty.names() == NAMES[3:14]
    faculty("refresh", *FAST)


def test_a_dead_list_is_not_joined_to_another_department(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES)
    site.pages |= {"/people.html": Served("", 404), "/law.html": list_page(NAMES[8:20])}
    faculty.crawl(site.url("/law.html"), *NO_PROFILES)
    assert len(sources(faculty)) == 2 and len(faculty.names()) == 20


@pytest.mark.parametrize("links_back", [False, True])
def test_one_tab_crawled_by_itself_keeps_nobody_who_has_left(faculty, site, url, links_back):
    site.pages["/fjs.html"] = list_page(NAMES[6:10], "副教授", TABS * links_back)
    faculty.crawl(url, "--university", "别名大学", *NO_PROFILES)
    faculty.crawl(site.url("/fjs.html"), *NO_PROFILES)
    assert [person["university"] for person in faculty.people()] == ["别名大学"] * 10
    site.pages["/fjs.html"] = list_page(NAMES[6:9], "副教授", TABS * links_back)
    assert "0 new, 1 gone, 0 changed" in faculty.crawl(url, *NO_PROFILES)
    assert (faculty.names(), sources(faculty)) == (NAMES[:9], [url])


def test_a_tab_that_links_only_to_itself_and_its_sibling_is_no_site_of_its_own(faculty, site, url):
    site.pages["/fjs.html"] = list_page(NAMES[6:10], "副教授", TABS)
    faculty.crawl(site.url("/fjs.html"), *NO_PROFILES)
    assert sorted(faculty.names()) == sorted(NAMES[:10])


def test_a_tab_with_a_name_of_its_own_stays_a_source(faculty, site, url):
    faculty.crawl(site.url("/fjs.html"), "--department", "网络研究所", *NO_PROFILES)
    faculty.crawl(url, *NO_PROFILES)
    assert len(sources(faculty)) == 2


def test_a_source_is_not_replaced_by_one_with_other_people(faculty, site, url):
    site.pages["/law.html"] = list_page(NAMES[10:16])
    faculty.crawl(url, site.url("/law.html"), *NO_PROFILES)
    assert "lists 0 of the 10 people" in faculty("sources", "replace", url, site.url("/law.html"), status=1)
    assert faculty.names() == NAMES[:16]


def test_a_restored_source_has_its_people_and_decisions_again_and_stays_apart(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES)
    faculty("review", "no-name", NAMES[0])
    faculty("review", "add", "顾予安")
    site.pages |= {"/people.html": Served("", 404), "/new.html": list_page(NAMES[3:14])}
    faculty.crawl(site.url("/new.html"), *NO_PROFILES)
    shutil.copy("faculty.db", "joined.db")
    faculty("sources", "restore", url)
    faculty("merge", "faculty.db", "--db", "joined.db")
    faculty.crawl(site.url("/new.html"), *NO_PROFILES)
    for database in ("faculty.db", "joined.db"):
        assert sorted(faculty.names("--force", "--db", database)) == sorted([*NAMES[1:14], "顾予安"])
    faculty("sources", "remove", url)
    assert sorted(faculty.names("--force")) == sorted(NAMES[3:14])
