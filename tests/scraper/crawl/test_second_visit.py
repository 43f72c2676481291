"""A later crawl takes a failure to read for no news."""

import pytest

from tests.product import EMAILS, NAMES, department, list_page, path_of, profile_page
from tests.site_server import Raw, Served, redirect

NOTICE = "<html><title>系统维护</title><body><p>网站正在维护中，请稍后访问。</p></body></html>"
LOGIN = '<html><title>登录</title><body><form><input name="user"><input type="password"><button>登录</button></form>'
NEXT = '<a href="2.html">下一页</a>'
NO_PROFILES = ("-s", "FACULTY_PROFILES=0")


@pytest.fixture
def url(site):
    return site.url("/people.html")


def test_profiles_that_fail_keep_their_values_with_the_date(faculty, site, url):
    faculty.crawl(url)
    site.pages |= dict(zip(map(path_of, NAMES), [Served("", 404), NOTICE, "", LOGIN, redirect(url)], strict=False))
    for _ in range(2):
        assert "5 mentors" in faculty.crawl(url)
        people = faculty.people()
        assert [person["email"] for person in people] == [EMAILS[name] for name in NAMES[:6]]
        assert [person["kept"].get("email") for person in people] == [people[0]["first_seen"]] * 5 + [None]

    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0]).replace(f"<p>邮箱：{EMAILS[NAMES[0]]}</p>", "")
    faculty.crawl(url)
    assert faculty.people()[0]["email"] is None


@pytest.fixture
def two_pages(faculty, site, url):
    site.pages |= {"/people.html": list_page(NAMES[:5], after=NEXT), "/2.html": list_page(NAMES[5:9])}
    faculty.crawl(url, *NO_PROFILES)


def broken_off(page):
    body = page.encode()
    return Raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body[:190]))


@pytest.mark.parametrize(
    "second",
    [broken_off(list_page(NAMES[5:9])), redirect("/people.html"), redirect("/other.html"), NOTICE, Served("", 404)],
    ids=["broken off", "turned back", "led elsewhere", "notice", "dead"],
)
def test_a_page_that_fails_twice_marks_nobody_gone(faculty, site, url, two_pages, second):
    site.pages |= {"/2.html": second, "/other.html": list_page(NAMES[20:23])}
    for _ in range(2):
        faculty.crawl(url, *NO_PROFILES, status=3)
        assert set(NAMES[:9]) <= set(faculty.names())


@pytest.mark.parametrize("failure", [Served("", 404), NOTICE], ids=["dead", "notice"])
@pytest.mark.parametrize("path", ["/institutes.html", "/jsj.html"])
def test_a_linked_list_that_fails_twice_marks_nobody_gone(faculty, site, url, path, failure):
    site.pages["/people.html"] = list_page(NAMES[:6], after='<a href="/institutes.html">教师名录</a>')
    site.pages["/institutes.html"] = (
        '<title>教师名录</title><a href="/jsj.html">副教授</a> <a href="/people.html">教授</a>'
    )
    site.pages["/jsj.html"] = list_page(NAMES[6:10], "副教授")
    faculty.crawl(url, *NO_PROFILES)
    site.pages[path] = failure
    for _ in range(2):
        faculty.crawl(url, *NO_PROFILES, status=3)
        assert sorted(faculty.names()) == sorted(NAMES[:10])


def upload(faculty, page, url, status=0):
    (faculty.folder / "saved.html").write_text(page, encoding="utf-8")
    return faculty.crawl("saved.html", "--url", url, *NO_PROFILES, status=status)


ANOTHER_SCHOOL = list_page(NAMES[20:26]).replace("信息学院", "法学院")


@pytest.mark.parametrize(
    "wrong",
    [list_page(NAMES[:5], after=NEXT), ANOTHER_SCHOOL, list_page(NAMES[5:6]), profile_page(NAMES[5]), LOGIN],
    ids=["the first page", "another school", "one of them", "a profile", "a login"],
)
def test_the_wrong_saved_page_leaves_the_gap_open(faculty, site, url, two_pages, wrong):
    site.pages["/2.html"] = Served("", 403)
    faculty.crawl(url, *NO_PROFILES, status=3)
    for _ in range(2):
        upload(faculty, wrong, site.url("/2.html"), status=3)
        assert sorted(faculty.names()) == sorted(NAMES[:9])
    assert "--accept-gaps" in faculty("approve", "--accept-flags", status=1)
    upload(faculty, list_page(NAMES[5:8]), site.url("/2.html"))
    assert faculty.names() == NAMES[:8]


def test_another_schools_page_does_not_rename_the_school_and_is_not_kept(faculty, site, url):
    faculty.crawl(url, *NO_PROFILES)
    assert "6 of the 6 people" in upload(faculty, ANOTHER_SCHOOL, url, status=3)
    assert [(person["name"], person["school"]) for person in faculty.people()] == [(n, "信息学院") for n in NAMES[:6]]
    faculty.crawl(url, "--retry-gaps", *NO_PROFILES)


def test_a_list_that_has_really_changed_is_taken_once_its_gap_is_accepted(faculty, url):
    faculty.crawl(url, *NO_PROFILES)
    upload(faculty, ANOTHER_SCHOOL, url, status=3)
    faculty("approve", "--accept-gaps", "--accept-flags")
    upload(faculty, ANOTHER_SCHOOL, url)
    assert faculty.names() == NAMES[20:26]


def test_a_wrong_page_is_noticed_with_no_earlier_people_to_go_by(faculty, site, url):
    site.pages |= {"/people.html": list_page(NAMES[:5], after=NEXT), "/2.html": Served("", 403)}
    faculty.crawl(url, *NO_PROFILES, status=3)
    assert "the same people as" in upload(faculty, site.pages["/people.html"], site.url("/2.html"), status=3)
    elsewhere = "<!-- saved from url=(0030)https://law.example.edu/people -->"
    upload(faculty, elsewhere + list_page(NAMES[20:26]), site.url("/2.html"))
    assert "saved from https://law.example.edu/people" in faculty("approve", status=1)


def test_another_schools_list_fills_no_gap_until_the_user_insists(faculty, site, url):
    site.pages |= {"/people.html": list_page(NAMES[:5], after=NEXT), "/2.html": Served("", 403)}
    faculty.crawl(url, *NO_PROFILES, status=3)
    said = upload(faculty, ANOTHER_SCHOOL, site.url("/2.html"), status=3)
    assert "is from 法学院, and this list is from 信息学院" in said and faculty.names("--all") == NAMES[:5]
    faculty("approve", "--accept-gaps", "--accept-flags")
    upload(faculty, ANOTHER_SCHOOL, site.url("/2.html"))
    assert faculty.names() == NAMES[:5] + NAMES[20:26]


def test_another_sources_list_fills_no_gap(faculty, site, url):
    site.pages |= {"/people.html": Served("", 403), "/law.html": ANOTHER_SCHOOL}
    faculty.crawl(url, site.url("/law.html"), *NO_PROFILES, status=3)
    assert "the people of another source" in upload(faculty, ANOTHER_SCHOOL, url, status=3)
    assert "Verdict: good" in upload(faculty, list_page(NAMES[:6]), url)
    schools = {person["name"]: person["school"] for person in faculty.people("--all")}
    assert schools == dict.fromkeys(NAMES[:6], "信息学院") | dict.fromkeys(NAMES[20:26], "法学院")


def test_the_right_saved_page_replaces_a_wrong_one_until_the_user_has_worked_on_it(faculty, site, url):
    site.pages["/people.html"] = Served("", 403)
    faculty.crawl(url, *NO_PROFILES, status=3)
    upload(faculty, ANOTHER_SCHOOL, url)
    assert "replaces an earlier one that had 6 other people" in upload(faculty, list_page(NAMES[:6]), url)
    assert [(each["name"], each["school"]) for each in faculty.people("--all")] == [(n, "信息学院") for n in NAMES[:6]]
    faculty("shortlist", "add", NAMES[0])
    upload(faculty, ANOTHER_SCHOOL, url, status=3)
    assert faculty.names("--all") == NAMES[:6]


def test_a_changed_phone_beside_the_email_reopens_nothing(faculty, site, url):
    name = NAMES[0]
    site.pages[path_of(name)] = profile_page(name, f"{EMAILS[name]} 电话：010-5555 0100")
    faculty.crawl(url)
    faculty("review", "edit", name, "email=mine@example.edu")
    site.pages[path_of(name)] = profile_page(name, f"{EMAILS[name]} 电话：010-5555 0199")
    assert "0 held" in faculty.crawl(url) and faculty.people()[0]["email"] == "mine@example.edu"


def test_given_names_stay_until_others_or_empty_ones_are_given(faculty, url):
    for words, names in (
        (["--university", "别名大学", "--school", "信息学远"], ("别名大学", "信息学远")),
        ([], ("别名大学", "信息学远")),
        (["--school", "别名学院"], ("别名大学", "别名学院")),
        (["--school", ""], ("别名大学", "信息学院")),
        ([], ("别名大学", "信息学院")),
    ):
        faculty.crawl(url, *words, *NO_PROFILES)
        assert {(person["university"], person["school"]) for person in faculty.people()} == {names}


def test_two_spellings_of_an_address_are_one_source(faculty, site):
    site.pages["/list"] = list_page(NAMES[:6])
    faculty.crawl(site.url("/list"), *NO_PROFILES)
    first = faculty.report()["runs"][0]["id"]
    site.pages["/list/"] = list_page(NAMES[:5])
    faculty.crawl(site.url("/list/"), *NO_PROFILES)
    assert faculty.names() == NAMES[:5] and faculty.report()["runs"][0]["changes"]["gone"] == [NAMES[5]]
    faculty("snapshot", "case", first)
    assert "1 of 1 case match" in faculty("replay", "case")


def test_a_new_address_with_the_old_names_is_offered_as_a_replacement(faculty, site, url):
    site.pages |= {"/new.html": list_page(NAMES[:5]), "/other.html": list_page(NAMES[3:12])}
    faculty.crawl(url, *NO_PROFILES)
    assert "faculty sources" not in faculty.crawl(site.url("/other.html"), *NO_PROFILES)
    assert f"faculty sources replace {url} {site.url('/new.html')}" in faculty.crawl(
        site.url("/new.html"), *NO_PROFILES
    )


def test_a_request_for_no_contact_outlives_its_run_and_its_page(faculty, site, url):
    faculty.crawl(url)
    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0], after="<p>请勿发送邮件联系本人。</p>")
    faculty.crawl(url)
    faculty("reject")
    assert faculty.names() == NAMES[1:6]
    site.pages[path_of(NAMES[0])] = Served("", 404)
    faculty.crawl(url)
    assert "stays out of exports" in faculty("review", "edit", NAMES[0], "title=研究员")
    assert faculty.names() == NAMES[1:6]
    site.pages |= department(NAMES[:6])
    faculty.crawl(url)
    assert faculty.names() == NAMES[:6]
