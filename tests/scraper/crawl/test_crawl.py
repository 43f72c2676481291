"""Whole crawls of loopback sites."""

import json

import pytest

from scraper.demo.college import START, college_pages, members
from tests.model_server import ModelServer
from tests.product import EMAILS, FAST, NAMES, department, faithful, finish, list_page, path_of, profile_page
from tests.site_server import Served, SiteServer

ROLL_CALL = "156 people: 126 mentors, 30 in other roles, 0 held, 0 gaps"


def test_demo_exports_the_whole_college(faculty):
    output = faculty("demo")
    assert ROLL_CALL in output and "built-in" in output
    rows = faculty.sheet()
    assert [(row["name"], row["title"]) for row in rows] == [(m.name, m.section) for m in members()[:126]]
    assert [row["email"] for row in rows] == [m.email if m.number != 20 else "" for m in members()[:126]]
    assert {key: rows[1][key] for key in ("university", "school", "research_direction", "supervises")} == {
        "university": "示例大学",
        "school": "信息学院",
        "research_direction": "计算机视觉；密码学",
        "supervises": "doctoral",
    }
    assert not (faculty.folder / "faculty.db").exists()


def test_a_real_crawl_may_replace_what_the_demo_wrote(faculty, site):
    faculty("demo")
    faculty.crawl(site.url("/people.html"))
    assert [row["name"] for row in faculty.sheet()] == NAMES[:6]


def test_a_model_that_always_says_too_many_loses_nobody(faculty):
    with (
        SiteServer(college_pages()) as college,
        ModelServer(lambda *_: {"candidate_count": 99, "candidates": []}) as model,
    ):
        faculty.use_model(model)
        output = faculty.crawl(college.url(START), "-s", "FACULTY_PROFILES=0")
    assert f"{ROLL_CALL}; 3 flags" in output
    assert len(faculty.sheet()) == 126
    assert 3 <= len(model.requests) <= 20


def test_scrapy_crawl_feeds_the_mentors_and_tells_the_truth(faculty, site):
    def scrapy(*words):
        return finish(faculty.start("crawl", "faculty", *words, *FAST, module="scrapy"))

    done = scrapy("-a", f"url={site.url('/people.html')}", "-a", "university=另一所大学", "-O", "feed.json")
    assert (done.status, done.output.splitlines()[-1]) == (0, "6 people: 6 mentors, 0 in other roles, 0 held, 0 gaps")
    feed = json.loads((faculty.folder / "feed.json").read_bytes())
    assert [(p["name"], p["email"], p["university"]) for p in feed] == [(n, EMAILS[n], "另一所大学") for n in NAMES[:6]]
    assert scrapy("-a", f"url={site.url('/moved.html')}").status == 3
    typo = scrapy("-a", "ulr=x")
    assert typo.status == 2 and "no argument 'ulr'" in typo.output


def test_an_endless_pager_stops_at_the_first_repeat(faculty, site):
    def page(visit):
        number = int(visit.path.partition("=")[2] or 1)
        return list_page(NAMES[:3] if number == 1 else NAMES[3:6], after=f'<a href="?page={number + 1}">下一页</a>')

    site.pages["/people.html"] = page
    faculty.crawl(site.url("/people.html"))
    assert faculty.names() == NAMES[:6]
    assert [path for path in site.paths if "page=" in path] == ["/people.html?page=2", "/people.html?page=3"]


def test_fewer_people_than_stated_is_a_gap_with_both_numbers(faculty, site):
    site.pages["/people.html"] = list_page(NAMES[:3], after='<p>共9条 <a href="2.html">下一页</a></p>')
    site.pages["/2.html"] = list_page(NAMES[3:6], after='<p>共9条 <a href="people.html">上一页</a></p>')
    faculty.crawl(site.url("/people.html"), status=3)
    assert [gap["reason"] for gap in faculty.report()["gaps"]] == ["the page says 9 people, and 6 were found"]


def test_a_home_page_leads_to_every_list_and_not_to_news(faculty, site):
    menu = '<ul><li><a href="/news.html">新闻动态</a></li><li><a href="/people.html">师资队伍</a></li></ul>'
    tabs = '<p><a href="/associate.html">副教授</a> <a href="/gone.html">讲师</a></p>'
    site.pages |= {
        "/": f"<title>示例大学信息学院</title>{menu}",
        "/people.html": list_page(NAMES[:3], after=tabs),
        "/associate.html": list_page(NAMES[3:6], "副教授"),
    }
    faculty.crawl(site.url("/"))
    assert faculty.names() == NAMES[:6]
    assert "/news.html" not in site.paths
    assert "a dead link that looked like a list" in faculty("report")

    del site.pages["/associate.html"]
    faculty.crawl(site.url("/"), status=3)
    assert [(gap["kind"], gap["url"]) for gap in faculty.report()["gaps"]] == [
        ("dead_link", site.url("/associate.html"))
    ]


@pytest.mark.parametrize("cap", ["FACULTY_MAX_LIST_PAGES=1", "FACULTY_MAX_PROFILES=2", "FACULTY_MAX_DEPTH=0"])
def test_a_cap_leaves_a_gap_that_names_it(faculty, site, cap):
    site.pages["/people.html"] = list_page(NAMES[:3], after='<p><a href="/associate.html">副教授</a></p>')
    site.pages["/associate.html"] = list_page(NAMES[3:6], "副教授")
    faculty.crawl(site.url("/people.html"), "-s", cap, status=3)
    [gap] = faculty.report()["gaps"]
    assert gap["kind"] == "cap" and cap in gap["reason"]


def test_a_bad_profile_keeps_the_person_and_the_reason(faculty, site):
    del site.pages[path_of(NAMES[0])]
    site.pages[path_of(NAMES[1])] = Served("Forbidden", 403)
    site.pages[path_of(NAMES[2])] = profile_page(NAMES[9])
    assert "The profiles of 3 mentors could not be read" in faculty.crawl(site.url("/people.html"))
    assert [(p["name"], p["title"], p["email"], p["empty"].get("email")) for p in faculty.people()[:4]] == [
        (NAMES[0], "教授", None, "profile_dead"),
        (NAMES[1], "教授", None, "profile_blocked"),
        (NAMES[2], "教授", None, "profile_wrong"),
        (NAMES[3], "教授", EMAILS[NAMES[3]], None),
    ]

    site.pages |= department(NAMES[:6])
    site.requests.clear()
    faculty.crawl(site.url("/people.html"), "--retry-gaps")
    assert sorted(site.paths) == ["/robots.txt", *map(path_of, NAMES[:3])]
    assert len(faculty.names("--has-email")) == 6


def test_profiles_can_be_turned_off(faculty, site):
    faculty.crawl(site.url("/people.html"), "-s", "FACULTY_PROFILES=0")
    assert site.paths == ["/robots.txt", "/people.html"]
    assert {person["empty"]["email"] for person in faculty.people()} == {"profile_not_read"}


def saved_from(url, html):
    return f"<!-- saved from url=({len(url):04}){url} -->\n{html}"


def test_a_saved_page_fills_the_gap_of_a_blocked_run(faculty, site):
    url = site.url("/people.html")
    site.pages["/people.html"] = Served("<script>challenge()</script>", 412)
    with ModelServer(faithful) as model:
        faculty.use_model(model)
        assert "faculty crawl FILE" in faculty.crawl(url, status=3)
        assert model.requests == []
        (faculty.folder / "saved.html").write_text(saved_from(url, list_page(NAMES[:6])), encoding="utf-8")
        faculty.crawl("saved.html")
    assert [(row["name"], row["email"], row["source_url"]) for row in faculty.sheet()] == [
        (n, EMAILS[n], url) for n in NAMES[:6]
    ]


def test_a_blocked_list_is_filled_one_saved_page_at_a_time(faculty, site):
    site.pages |= {"/people.html": Served("", 403), "/2.html": Served("", 403)}
    first, second = list_page(NAMES[:3], after='<p>共6条 <a href="2.html">下一页</a></p>'), list_page(NAMES[3:6])
    for path, html, status in (("/people.html", first, 3), ("/2.html", second, 0)):
        (faculty.folder / "saved.html").write_text(html, encoding="utf-8")
        faculty.crawl("saved.html", "--url", site.url(path), status=status)
    assert faculty.names() == NAMES[:6]


def test_a_folder_of_saved_pages_needs_no_site(faculty, site):
    (folder := faculty.folder / "saved").mkdir()
    for number, (path, html) in enumerate(site.pages.items()):
        (folder / f"{number}.html").write_text(saved_from(site.url(path), html), encoding="utf-8")
    faculty.crawl("saved")
    assert [(row["name"], row["email"]) for row in faculty.sheet()] == [(n, EMAILS[n]) for n in NAMES[:6]]
    assert site.paths == []


def test_one_failing_department_stops_no_other(faculty, site):
    with SiteServer(department(NAMES[6:9])) as second, SiteServer({"/people.html": Served("", 500)}) as broken:
        rows = [
            f"{server.url('/people.html')};{name}" for server, name in ((broken, "丙"), (site, "甲"), (second, "乙"))
        ]
        (faculty.folder / "urls.csv").write_bytes("\r\n".join(["网址;学院", *rows]).encode("gbk"))
        output = faculty.crawl("--urls", "urls.csv", status=3)
    assert [(row["name"], row["school"]) for row in faculty.sheet()] == list(
        zip(NAMES, "甲" * 6 + "乙" * 3, strict=False)
    )
    rows = [line.split() for line in output.splitlines() if line.rstrip().endswith(("good", "poor"))]
    assert [(row[0], row[1], row[-1]) for row in rows] == [
        ("丙", "0", "poor"),
        ("甲", "6", "good"),
        ("乙", "3", "good"),
    ]
    assert faculty("approve", status=3).count("Approved run") == 2
    assert f"no approved run: {broken.url('/people.html')}" in faculty("publish", "out.csv")


def test_people_who_vanish_are_marked_only_after_a_run_with_no_gaps(faculty, site):
    url = site.url("/people.html")
    faculty.crawl(url)
    ids = {person["name"]: person["id"] for person in faculty.people()}
    site.pages["/people.html"] = Served("Forbidden", 403)
    assert "6 people from earlier runs could not be found" in faculty.crawl(url, status=3)
    assert faculty.names() == NAMES[:6]
    assert [flag["kind"] for flag in faculty.report()["runs"][0]["flags"]] == ["shrank", "newly_forbidden"]

    site.pages |= department(NAMES[1:7]) | {path_of(NAMES[1]): profile_page(NAMES[1], research="量子计算")}
    faculty.crawl(url)
    assert faculty.names() == NAMES[1:7]
    assert [(p["name"], p["id"]) for p in faculty.people("--all") if p["gone"]] == [(NAMES[0], ids[NAMES[0]])]
    assert faculty.report()["runs"][0]["changes"] == {
        "new": [NAMES[6]],
        "gone": [NAMES[0]],
        "changed": [{"name": NAMES[1], "field": "research", "before": "机器学习；密码学", "after": "量子计算"}],
    }
    assert "gone, because a later complete crawl did not find them" in faculty("explain", NAMES[0])
    faculty("reject")
    assert faculty.names() == NAMES[:6]


def test_explain_gives_quotes_and_finds_a_name_that_gave_no_person(faculty, site):
    prose = f"<p>本院的创办人之一是{NAMES[20]}先生，他的事迹见院史，欢迎各位同学前往陈列室参观。</p>"
    site.pages["/people.html"] = list_page(
        NAMES[:6], after=f"{prose}<footer><p>网站管理员：{NAMES[21]}</p><p>版权所有</p></footer>"
    )
    site.pages[path_of(NAMES[0])] = profile_page(NAMES[0], research="机器学习\x1b[2J、[red]密码学")
    faculty.crawl(site.url("/people.html"))
    explained = faculty("explain", NAMES[0])
    assert "in the export, as faculty" in explained and f"邮箱：{EMAILS[NAMES[0]]}" in explained
    assert "\x1b" not in explained and "[red]" in explained
    assert "on a saved page, but was not read as a person" in faculty("explain", NAMES[20])
    assert "left out because it is in the site's menu or footer" in faculty("explain", NAMES[21])
    assert "not on any page" in faculty("explain", NAMES[30], status=1)


def test_a_page_under_maintenance_is_a_gap_and_nobody_is_gone(faculty, site):
    frame = '<iframe src="/szdw/frame.htm"></iframe><a href="/szdw/list.htm">副教授</a>'
    site.pages |= {
        "/szdw/index.htm": list_page(NAMES[:6], after=frame),
        "/szdw/list.htm": list_page(NAMES[6:9], "副教授"),
        "/szdw/frame.htm": list_page(NAMES[9:12]),
    }
    words = (site.url("/szdw/index.htm"), "-s", "FACULTY_PROFILES=0")
    faculty.crawl(*words)
    site.pages["/szdw/frame.htm"] = "<p>网站维护中</p>"
    assert "had a list before" in faculty.crawl(*words, status=3)
    assert faculty.names() == NAMES[:12]
    assert "9 people were found, and 12 last time" in faculty.crawl(*words, status=3)
    faculty("review", "skip", site.url("/szdw/frame.htm"))
    faculty.crawl(*words)
    assert faculty.names() == NAMES[:9]


def test_our_scrapy_command_gives_status_3_and_a_full_feed_when_the_crawl_is_closed_early(faculty, site):
    closer = ("-s", "CLOSESPIDER_PAGECOUNT=4", "-s", "DOWNLOAD_DELAY=0.1")
    words = ("-a", f"url={site.url('/people.html')}", "-O", "feed.json", *closer)
    assert finish(faculty.start("crawl", "faculty", *words, module="scrapy")).status == 3
    assert [person["name"] for person in json.loads((faculty.folder / "feed.json").read_bytes())] == NAMES[:6]


@pytest.mark.parametrize(("part", "status"), [("lists.Lists._read", 3), ("profiles.Profiles.read", 1)])
def test_a_crash_keeps_its_traceback_and_no_key(faculty, site, monkeypatch, part, status):
    async def broken(*_):
        raise RuntimeError(f"sent {faculty.environment['OPENAI_API_KEY']} to {model.url.replace('//', '//me:word@')}")

    monkeypatch.setattr(f"scraper.crawl.{part}", broken)
    with ModelServer(faithful) as model:
        faculty.use_model(model)
        assert "`faculty log " in faculty.crawl(site.url("/people.html"), status=status)
    [crash] = faculty.events("crash")
    assert ", in broken\n" in crash["traceback"]
    assert crash["traceback"].endswith(f"RuntimeError: sent [secret] to {model.url.replace('//', '//[secret]@')}\n")


def test_a_bad_scrapy_setting_is_wrong_usage(faculty, site):
    assert "Give a number" in faculty.crawl(site.url(), "-s", "DOWNLOAD_TIMEOUT=abc", status=2)
    assert finish(faculty.start("crawl", "faculty", "-L", "BOGUS", module="scrapy")).status == 2


def test_a_university_that_only_the_profiles_name(faculty):
    about = "<p>{}，2010年毕业于样本大学，现任示例大学信息学院教授，长期从事机器学习和密码学的教学与研究工作。</p>"
    pages = {path_of(name): profile_page(name, after=about.format(name)) for name in NAMES[:6]}
    with SiteServer(pages | {"/people.html": list_page(NAMES[:6]).replace("示例大学", "")}) as site:
        faculty.crawl(site.url("/people.html"))
    assert {(row["university"], row["school"]) for row in faculty.sheet()} == {("示例大学", "信息学院")}
