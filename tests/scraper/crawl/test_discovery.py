"""Whole crawls that must find every list, or say what they left."""

import pytest

from tests.model_server import ModelServer, answer
from tests.product import EMAILS, NAMES, faithful, list_page
from tests.site_server import Served, redirect
from tools.attached_files import docx, pdf, word_table, xlsx

NO_PROFILES = ("-s", "FACULTY_PROFILES=0")
ROWS = [("姓名", "职称", "邮箱"), *((name, "教授", EMAILS[name]) for name in NAMES[6:10])]


def items(**links) -> str:
    return "".join(f'<li><a href="/{path}.htm">{label}</a></li>' for path, label in links.items())


def home(menu: str, rest: str = "") -> str:
    nav = f"<ul>{items(index='首页', about='学院概况', news='新闻动态')}{menu}</ul>"
    return f"<title>示例大学信息学院</title><body>{nav}{rest}</body>"


def ranks(**links) -> str:
    return f"<li><a href=/people.html>师资队伍</a><ul><li><a href=/people.html>教授</a></li>{items(**links)}</ul></li>"


def warnings(faculty) -> list[tuple[str, str]]:
    report = faculty.report()
    raised = [*report["gaps"], *report["runs"][0]["flags"]]
    return [(each["kind"], each["url"].rpartition("/")[2]) for each in raised]


def test_an_unfamiliar_entry_among_the_ranks_is_visited_and_the_news_is_no_list(faculty, site):
    news = f"<h3>新闻动态</h3><ul><li><a href=/info/1/2.htm>我院{NAMES[20]}教授获奖</a></li></ul>"
    login = "<form><input name=user><input type=password></form>"
    site.pages["/"] = home(ranks(a="副教授", b="准长聘"), news + login)
    site.pages |= {"/a.htm": list_page(NAMES[6:9], "副教授"), "/b.htm": list_page(NAMES[9:12], "准长聘")}
    faculty.crawl(site.url("/"), *NO_PROFILES)
    assert (sorted(faculty.names("--all")), warnings(faculty)) == (sorted(NAMES[:12]), [])


def test_a_page_that_only_links_to_its_institutes_is_followed_and_they_name_the_department(faculty, site):
    site.pages["/szdw.htm"] = f"<title>师资队伍</title><div><ul>{items(a='软件工程系', b='网络研究所')}</ul></div>"
    site.pages |= {"/a.htm": list_page(NAMES[:3]), "/b.htm": list_page(NAMES[3:6])}
    faculty.crawl(site.url("/szdw.htm"), *NO_PROFILES)
    assert [person["department"] for person in faculty.people()] == ["软件工程系"] * 3 + ["网络研究所"] * 3
    assert warnings(faculty) == []


def test_a_menu_of_pictures_is_passed_by_the_site_map(faculty, site):
    site.pages["/"] = "<title>示例大学信息学院</title><a href=/1.htm><img src=1.gif></a><a href=/map.htm>网站地图</a>"
    site.pages["/map.htm"] = f"<ul>{items(news='新闻动态')}<li><a href=/people.html>教授</a></li></ul>"
    faculty.crawl(site.url("/"), *NO_PROFILES)
    assert faculty.names() == NAMES[:6]


def test_the_same_people_by_rank_and_by_institute_are_one_each(faculty, site):
    site.pages["/"] = home(ranks(a="软件工程系"))
    site.pages["/a.htm"] = list_page(NAMES[:4]).replace("/teacher/", "/software/")
    faculty.crawl(site.url("/"), *NO_PROFILES)
    assert faculty.names() == NAMES[:6]


@pytest.mark.parametrize(
    "shown",
    [
        "<title>副教授</title><div><img src=/upload/list.png width=800></div>",
        "<title>副教授</title><p>系统维护中</p>",
        "<title>登录</title><form><input name=user><input type=password></form>",
        redirect("/"),
    ],
    ids=["picture", "notice", "login", "home"],
)
def test_a_list_that_shows_nobody_is_a_gap(faculty, site, shown):
    site.pages |= {"/": home(ranks(a="副教授")), "/a.htm": shown}
    faculty.crawl(site.url("/"), *NO_PROFILES, status=3)
    assert (faculty.names(), [page for _, page in warnings(faculty)]) == (NAMES[:6], ["a.htm"])


def test_the_dead_entries_of_the_faculty_menu_are_one_flag_until_each_is_skipped(faculty, site):
    site.pages["/"] = home(ranks(a="副教授", b="讲师"))
    assert "2 links to lists are dead: 副教授, 讲师" in faculty.crawl(site.url("/"), *NO_PROFILES)
    faculty("review", "skip", site.url("/a.htm"))
    assert warnings(faculty) == [("dead_lists", "b.htm")]
    assert "Verdict: good" in faculty("review", "skip", site.url("/b.htm"))


def test_an_entry_that_leaves_the_site_is_flagged_and_not_opened(faculty, site):
    away = "<li><a href=https://elsewhere.invalid/list.htm>副教授</a></li></ul></li>"
    site.pages["/"] = home(ranks(a="讲师").removesuffix("</ul></li>") + away)
    site.pages["/a.htm"] = list_page(NAMES[6:9], "讲师")
    assert "faculty review read https://elsewhere.invalid/list.htm" in faculty.crawl(site.url("/"), *NO_PROFILES)
    assert warnings(faculty) == [("not_opened", "list.htm")]


def test_a_second_page_that_turns_back_to_the_first_is_a_gap(faculty, site):
    site.pages["/people.html"] = list_page(NAMES[:6], after="<a href=/2.htm>下一页</a>")
    site.pages["/2.htm"] = redirect("/people.html")
    faculty.crawl(site.url("/people.html"), *NO_PROFILES, status=3)
    assert warnings(faculty) == [("unread", "2.htm")]


@pytest.mark.parametrize("ending", ["xlsx", "docx", "pdf"])
def test_the_rest_of_a_list_is_read_from_its_attachment(faculty, site, ending):
    file = {"xlsx": lambda: xlsx(*ROWS), "docx": lambda: docx(word_table(*ROWS)), "pdf": lambda: pdf(ROWS)}[ending]()
    site.pages["/people.html"] = list_page(NAMES[:6], after=f"<p><a href=/a.{ending}>导师名单.{ending}</a></p>")
    site.pages[f"/a.{ending}"] = Served(file, headers={"Content-Type": "application/octet-stream"})
    faculty.crawl(site.url("/people.html"), *NO_PROFILES)
    assert [(person["name"], person["email"]) for person in faculty.people()[6:]] == [row[::2] for row in ROWS[1:]]


def test_a_damaged_attachment_is_one_gap(faculty, site):
    site.pages["/people.html"] = list_page(NAMES[:6], after="<p><a href=/a.xlsx>导师名单.xlsx</a></p>")
    site.pages["/a.xlsx"] = Served(xlsx(*ROWS)[:300], headers={"Content-Type": "application/octet-stream"})
    assert "damaged" in faculty.crawl(site.url("/people.html"), *NO_PROFILES, status=3)
    assert (faculty.names(), warnings(faculty)) == (NAMES[:6], [("attachment", "a.xlsx")])


def test_a_model_is_asked_once_about_the_links_that_code_cannot_judge(faculty, site):
    site.pages["/"] = home(items(**{f"p{n}": f"专栏{chr(0x4E01 + n)}" for n in range(30)}, last="群贤毕至"))
    site.pages["/last.htm"] = list_page(NAMES[:6])
    faculty.crawl(site.url("/"), *NO_PROFILES, status=3)

    def reply(system, user):
        return answer("/last.htm") if "links" in system else faithful(system, user)

    with ModelServer(reply) as model:
        faculty.use_model(model)
        faculty.crawl(site.url("/"), *NO_PROFILES)
    assert faculty.names() == NAMES[:6]
    assert sum("label | path" in request.system for request in model.requests) == 1
