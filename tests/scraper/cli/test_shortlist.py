"""Stars, notes, and coming back to see what has changed."""

import re
import shlex
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.product import EMAILS, FAST, NAMES, list_page, path_of, profile_page
from tests.site_server import Served
from tests.visitor import JIANG, SHEN, crawled, seen, text


def test_a_shortlist_is_set_filtered_and_edited_in_a_workbook(faculty):
    crawled(JIANG, SHEN, seen("陆清和", "lu"))
    faculty("approve", "--all")
    faculty("shortlist", "add", "江知遥", "沈望舒", "--status", "To write")
    faculty("shortlist", "set", "沈望舒", "陆清和", "--status", "Replied", "--column", "城市=示例市")
    faculty("shortlist", "remove", "江知遥")
    assert re.search(r"★沈望舒  副教授 +shen@example.edu +Replied", faculty("shortlist"))
    assert faculty.names("--starred") == ["沈望舒"] and faculty.names("--status", "to write") == ["江知遥"]
    assert faculty.names("--column", "城市=示例") == faculty.names("--column", "城市") == ["沈望舒", "陆清和"]
    assert faculty.names("--column", "城市=") == ["江知遥"]
    assert "can't be a column" in faculty("shortlist", "set", "江知遥", "--column", "Email=x", status=2)
    assert "3 mentors" in faculty("publish", "out.csv")

    faculty("export", "mentors.xlsx")
    book = load_workbook("mentors.xlsx")
    book.active.cell(4, [cell.value for cell in book.active[1]].index("star") + 1, "x")
    book.save("mentors.xlsx")
    faculty("review", "import", "mentors.xlsx")
    assert faculty.names("--starred") == ["沈望舒", "陆清和"]


def test_the_page_finds_marks_stars_and_keeps_a_note(web, faculty):
    crawled(seen("江知遥", "jiang", research=("<b>自然语言处理",), recruiting="no"), SHEN)
    row = web.get("/mentors?search=NLP 博导&keep_unknown=on").css("tbody tr")
    assert row.css("mark::text").getall() == ["自然语言处理"] and not row.css("b")
    assert "Takes no students" in text(row) and "Supervises: not stated" in text(row)
    star = web.tab("/mentors?search=NLP", "/star")
    star(star="on"), star(star="on")
    assert web.names("starred=on") == ["江知遥"] and len(faculty.events("review")) == 1

    note = web.tab(web.person("沈望舒")[0], "/note")
    assert note(status="Written", note="met in May") == note(status="Written", note="met in May") == "Saved 沈望舒."
    assert note(400, status="", note="other").startswith("This changed")
    assert web.names("statuses=Written") == web.names("columns=note=may") == web.names("search=met in") == ["沈望舒"]
    assert b"because" in web.send("/mentors.csv?search=NLP").data


def test_a_refresh_leads_with_what_changed_for_the_starred(faculty, site):
    url, (moved, recruits, left, unread, same, unstarred) = site.url("/people.html"), NAMES[:6]
    assert "Since the last" not in faculty.crawl(url, "--school", "别名学院")
    faculty("shortlist", "add", moved, recruits, left, unread, same)
    site.pages |= {
        "/people.html": list_page([name for name in NAMES[:7] if name != left]),
        path_of(moved): profile_page(moved, "new@example.edu"),
        path_of(recruits): profile_page(recruits, after="<p>2027年招生2名。</p>"),
        path_of(unread): Served("", 404),
        path_of(unstarred): profile_page(unstarred, research="图论"),
    }
    said = faculty("refresh", *FAST).splitlines()
    assert said[:4] == [
        f"★ {moved} has a new email: new@example.edu (was {EMAILS[moved]}).",
        f"★ {recruits} is now recruiting, for 2027.",
        f"★ {unread} could not be checked, since their page was not read.",
        f"★ {left} has left the list.",
    ]
    assert said[-1].startswith("Since the last crawl: 1 new, 1 gone, 3 changed.")
    assert {person["school"] for person in faculty.people()} == {"别名学院"}
    assert "no change in what was read" in faculty.crawl(url)


def test_a_refresh_keeps_each_sources_limits_and_names_what_it_cannot_fetch(faculty, site):
    site.pages["/other.html"] = list_page(NAMES[6:12])
    Path("saved.html").write_text(list_page(NAMES[12:18]), encoding="utf-8")
    faculty.crawl("saved.html", "-s", "FACULTY_PROFILES=0")
    assert "no URL" in faculty("refresh", status=1)
    faculty.crawl(site.url("/people.html"))
    faculty.crawl(site.url("/other.html"), "-s", "FACULTY_PROFILES=0")
    site.requests.clear()
    said = faculty("refresh", "--out", "all.csv", *FAST)
    assert (
        said.startswith("No news about your starred")
        and "came from a saved file" in said
        and len(faculty.sheet("all.csv")) == 18
    )
    assert "1 source has only been crawled with FACULTY_PROFILES=0" in said
    assert set(site.paths) == {"/robots.txt", "/people.html", "/other.html", *map(path_of, NAMES[:6])}
    site.requests.clear()
    faculty("refresh", site.url("/other.html"), *FAST)
    assert set(site.paths) == {"/robots.txt", "/other.html"}


@pytest.mark.parametrize(("readme", "language"), [("README.md", "en"), ("README.zh.md", "zh")])
def test_the_readmes_walk_gives_what_it_shows(faculty, readme, language):
    faculty.environment["FACULTY_LANG"] = language
    page = (Path(__file__).parents[3] / readme).read_text(encoding="utf-8")
    walk, shown, rest = re.search(
        r"(faculty demo --db.*?)```\s+```text\n(.*?)```.*?```sh\n(.*?)faculty refresh", page, re.S
    ).groups()
    said = "".join(faculty(*shlex.split(line, comments=True)[1:]) for line in (walk + rest).splitlines())
    assert re.sub(r":\d+/", "", shown) in re.sub(r":\d+/", "", said) and re.search("is up to date|已更新", said)


def test_a_refresh_that_finds_the_list_down_says_so_and_can_try_it_again(faculty, site):
    faculty.crawl(site.url("/people.html"))
    listing, site.pages["/people.html"] = site.pages["/people.html"], Served("", 404)
    said = " ".join(faculty("refresh", *FAST, status=3).split())
    assert "0 people were found, and 6 last time" in said and "shrank" not in said
    assert "poor. The list could not be read this time. The 6 mentors from earlier crawls are kept." in said
    assert "No mentors" not in said and "No news" not in said and "no change" not in said
    site.pages["/people.html"] = listing
    assert "6 mentors" in faculty("refresh", "--retry-gaps", *FAST)
    site.requests.clear()
    faculty("refresh", "--retry-gaps", *FAST)
    assert site.paths == []
