"""Verdicts, and doubts that are settled for a group, in the terminal."""

import re
import shlex

import pytest

import faculty_scraper as fs
from tests.product import EMAILS, NAMES, department, list_page, path_of, profile_page
from tests.site_server import Served


def unranked(names) -> dict:
    """Profiles that say nothing of anyone's role."""
    return {path_of(name): profile_page(name).replace("<p>职称：教授</p>", "") for name in names}


def ruling_id(output: str) -> str:
    return re.search(r"\(ruling (\w+)\)", output)[1]


@pytest.fixture
def postdocs(faculty, site):
    """The URL of a list that was crawled, and on which the rules see no mentor."""
    site.pages |= unranked(NAMES[:8]) | {"/people.html": list_page(NAMES[:6], "博士后（6人）")}
    faculty.crawl(site.url("/people.html"), status=3)
    return site.url("/people.html")


def test_a_good_source_shows_its_mentors_and_shares(faculty, site):
    site.pages[path_of(NAMES[0])] = f"<h2>{NAMES[0]}</h2><p>研究方向：密码学</p>"
    assert "Verdict: good. 6 mentors, 83% with an email, 100% with research." in faculty.crawl(site.url("/people.html"))
    assert re.search(r"good +83% +100%", faculty("runs"))


def test_the_library_gives_the_verdict(faculty, site):
    settings = {"DOWNLOAD_DELAY": 0, "FACULTY_BROWSER": "off"}
    (source,) = fs.crawl(site.url("/people.html"), db="faculty.db", settings=settings).sources
    assert (source.verdict, source.mentors) == ("good", 6)


def test_a_source_with_no_mentor_is_poor_and_a_gap(faculty, postdocs):
    assert [gap["kind"] for gap in faculty.report()["gaps"]] == ["no_mentors"]
    assert " poor " in faculty("runs")


def test_profiles_that_are_mostly_unread_are_to_be_checked(faculty, site):
    site.pages |= {path_of(name): Served(status=403) for name in NAMES[:5]}
    assert "Verdict: check. 6 mentors, 16% with an email" in faculty.crawl(site.url("/people.html"))
    assert [flag["kind"] for flag in faculty.report()["runs"][0]["flags"]] == ["profiles_unread"]


def test_a_role_for_a_heading_holds_for_next_years_people(faculty, site, postdocs):
    said = faculty("review", "everyone", "faculty", "--under", "博士后")
    assert "The sheet gains 6 mentors" in said and "--retry-gaps" in said
    assert faculty.names() == NAMES[:6]
    assert faculty.report()["gaps"] == []

    site.pages["/people.html"] = list_page(NAMES[:8], "博士后（8人）")
    assert "Verdict: good. 8 mentors, 100% with an email" in faculty.crawl(postdocs)
    explained = faculty("explain", NAMES[7])
    assert "everyone under “博士后” is faculty" in explained and "review undo" not in explained


def test_a_ruling_says_when_it_no_longer_matches_and_can_be_revoked(faculty, site, postdocs):
    ruling = ruling_id(faculty("review", "everyone", "faculty", "--under", "博士后"))
    site.pages["/people.html"] = list_page(NAMES[:6], "教授")
    said = faculty.crawl(postdocs)
    assert f"faculty review revoke {ruling}" in said and "Verdict: check" in said
    assert "no longer matches" in faculty("review", "rulings")
    assert "Verdict: good" in faculty("review", "revoke", ruling)


def test_revoking_brings_the_gap_back(faculty, postdocs):
    ruling = ruling_id(faculty("review", "everyone", "faculty", "--on", postdocs))
    said = faculty("review", "revoke", ruling)
    assert "loses 6 mentors" in said and "Verdict: poor" in said


def test_the_command_that_a_flag_offers_settles_it(faculty, site):
    page = re.sub("<title>.*</title>|<h3>.*</h3>", "", list_page(NAMES[:6]))
    site.pages |= unranked(NAMES[:6]) | {"/x.html": page}
    said = faculty.crawl(site.url("/x.html"))
    assert "Verdict: check" in said
    assert "Verdict: good" in faculty(*shlex.split(re.search(r"faculty (review everyone .*)", said)[1]))
    assert "Verdict: good" in faculty.crawl(site.url("/x.html"))


def test_what_is_no_name_stays_out(faculty, site):
    faculty.crawl(site.url("/people.html"))
    assert "loses 1 mentor" in faculty("review", "no-name", NAMES[0])
    faculty.crawl(site.url("/people.html"))
    assert faculty.names("--all") == NAMES[1:6]
    assert "left out by a ruling" in faculty("explain", NAMES[0])


def test_a_list_is_read_too_and_then_skipped(faculty, site):
    site.pages = department(NAMES[6:9]) | site.pages | {"/more.html": list_page(NAMES[6:9])}
    faculty.crawl(site.url("/people.html"))
    faculty("review", "read", site.url("/more.html"))
    faculty.crawl(site.url("/people.html"), "--retry-gaps")
    assert [person["email"] for person in faculty.people()] == [EMAILS[name] for name in NAMES[:9]]

    faculty("review", "skip", site.url("/more.html"))
    site.pages["/more.html"] = Served(status=403)
    assert "Verdict: good. 6 mentors" in faculty.crawl(site.url("/people.html"))


def test_rulings_travel_with_a_merge(faculty, postdocs):
    faculty("review", "everyone", "faculty", "--on", postdocs)
    faculty("merge", "faculty.db", "--db", "other.db")
    assert faculty.names("--db", "other.db") == NAMES[:6]


def test_a_ruling_that_fits_nothing_is_refused_with_the_choices(faculty, site, postdocs):
    assert "The headings are: 博士后" in faculty("review", "everyone", "faculty", "--under", "讲师", status=1)
    assert "--under HEADING" in faculty("review", "everyone", "faculty", status=2)
    assert "/elsewhere" in faculty("review", "skip", site.url("/elsewhere"), status=1)
    assert "faculty review rulings" in faculty("review", "revoke", "abc", status=1)
    assert faculty.events("review") == []
