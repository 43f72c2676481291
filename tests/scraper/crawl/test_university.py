"""Crawling an invented university by its name, through a proxy."""

import json
import re
from urllib.parse import urlsplit

import pytest

from extraction.discovery import universities as names
from extraction.llm.ledger import Budget
from scraper.cluster.shares import share_out
from scraper.config import Config
from scraper.crawl.plan import sources_from
from scraper.inputs.sources import read_sources, sources_csv
from scraper.transport.university_pace import UniversityPace
from storage.database import open_store
from storage.runs.runs import request_stop
from tests.product import FAST, NAMES, finish
from tests.site_server import Served
from tests.universities import HOME, at, chinese, chinese_list, page, proxied, school_site

CS, SOFT = "计算机科学与技术学院", "软件学院"


@pytest.fixture
def campus(faculty):
    names.table().append(names.University("example.edu", ("示例大学", "示大")))
    names._table_by_name.cache_clear()
    with proxied(faculty, chinese()) as proxy:
        yield proxy
    names.table().pop()
    names._table_by_name.cache_clear()


def hosts(campus):
    return {urlsplit(path).netloc.partition(".")[0] for path in campus.paths if "://" in path}


def schools(faculty):
    return {run["school"]: run["verdict"] for run in faculty.report()["runs"]}


def test_a_name_gives_every_school_and_a_refresh_follows_the_list(faculty, campus):
    said = faculty.crawl("示大", status=3)
    assert "示例大学: https://www.example.edu/ lists 3 schools." in said
    assert re.search(rf"\n{SOFT} +6 +100% +0 +good", said)
    assert schools(faculty) == {CS: "good", SOFT: "good", "法学院": "poor"}
    assert hosts(campus) == {"www", "cs", "soft", "law"}
    people = {person["name"]: person for person in faculty.people()}
    assert len(faculty.sheet()) == 11
    assert (people[NAMES[5]]["university"], people[NAMES[5]]["school"]) == ("示例大学", f"{CS}；{SOFT}")

    campus.pages |= school_site("se", NAMES[5:11]) | school_site("art", NAMES[16:21])
    campus.pages[f"{HOME}schools.html"] = chinese_list(软件学院=at("se"), 艺术学院=at("art"))
    said = faculty("refresh", *FAST, status=3)
    assert f"{SOFT} has moved from {at('soft')} to {at('se')}" in said and "艺术学院 is new" in said
    assert {run["source"] for run in faculty.report()["runs"]} == set(map(at, ("cs", "se", "law", "art")))
    after = {person["name"]: person["id"] for person in faculty.people()}
    assert len(after) == 16 and after[NAMES[8]] == people[NAMES[8]]["id"]


def test_named_schools_and_centres_alone_are_crawled_and_a_refresh_adds_none(faculty, campus):
    faculty.crawl("示例大学计算机学院", "量子")
    faculty("refresh", *FAST)
    assert schools(faculty) == {CS: "good", "量子研究中心": "good"}
    assert hosts(campus) == {"www", "cs", "quantum"}


def test_a_stopped_crawl_resumes_and_skips_the_school_that_it_finished(faculty, campus):
    listed = campus.pages[at("soft", "/people.html")]

    def stop(_):
        with open_store(Config.load({}).db) as store:
            request_stop(store)
        return Served(listed, delay=2)

    campus.pages[at("soft", "/people.html")] = stop
    faculty.crawl("示大", "计算机", "软件", "-s", "FACULTY_PARALLEL_RUNS=1", status=3)
    campus.pages[at("soft", "/people.html")] = listed
    campus.requests.clear()
    assert "Resuming run" in faculty.crawl("示大", "计算机", "软件")
    assert (schools(faculty), hosts(campus)) == ({CS: "good", SOFT: "good"}, {"www", "soft"})


def test_a_row_that_is_not_found_stops_no_other(faculty, campus):
    (faculty.folder / "rows.csv").write_text(f"学校,学院,网址\n示大,软件,\n示大,医学院,\n,信息,{at('cs')}\n", "utf-8")
    said = faculty.crawl("--urls", "rows.csv", status=3)
    assert f"lists no school called “医学院”. Give one of these, or the URL of the school's site: {CS}; " in said
    assert schools(faculty) == {SOFT: "good", "信息": "good"}


@pytest.mark.parametrize("start", ["示大", HOME, f"{HOME}schools.html"])
def test_the_schools_are_listed_and_nobody_is_crawled(faculty, campus, start):
    found = json.loads(faculty("schools", start, "--json", *FAST))
    assert (found["university"], found["schools"][1]) == ("示例大学", {"name": SOFT, "url": at("soft")})
    assert hosts(campus) == {"www"} and list(faculty.folder.iterdir()) == []


def test_nothing_is_guessed(faculty, campus):
    assert "may mean several universities: 北京交通大学 (https://www.bjtu.edu.cn/); " in faculty.crawl("交大", status=1)
    assert "The nearest are: 示例大学" in faculty.crawl("示例大", status=1)
    assert campus.paths == []
    campus.pages[HOME] = page("Domain for sale")
    assert "doesn't say that it is 示例大学. Its title is “Domain for sale”" in faculty.crawl("示大", status=1)


def test_a_home_page_with_no_schools_is_one_source_with_a_warning(faculty, campus):
    campus.pages |= school_site("www", NAMES[:6])
    assert "The university was crawled as one source" in faculty.crawl(HOME)
    assert faculty.names() == NAMES[:6] and campus.paths.count(HOME) == 1


def test_scrapy_takes_a_home_page_and_a_school(faculty, campus):
    words = ("-a", f"university={HOME}", "-a", "school=软件", "-s", "FACULTY_PROFILES=0", "-s", "DOWNLOAD_DELAY=0.05")
    assert finish(faculty.start("crawl", "faculty", *words, module="scrapy")).status == 0
    assert faculty.names() == NAMES[5:11]


def test_a_university_cannot_list_a_private_address_as_a_school(faculty, campus, site):
    campus.pages[f"{HOME}schools.html"] = chinese_list(艺术学院=site.url("/people.html"))
    faculty.crawl("示大", "艺术", status=3)
    assert site.paths == []


@pytest.mark.parametrize(
    "text", ["南开大学 法学院\n北航\n", "大学,学院\n南开大学,法学院\n北航,\n", "南开大学,法学院\n北航,\n"]
)
def test_a_file_may_have_only_names(tmp_path, text):
    (file := tmp_path / "names.csv").write_text(text, "utf-8")
    sources = read_sources(file)
    assert [(url, given.university, given.school) for url, given in sources] == [
        ("", "南开大学", "法学院"),
        ("", "北航", None),
    ]
    file.write_bytes(sources_csv(sources))
    assert read_sources(file) == sources


def test_a_university_goes_to_one_node_by_any_of_its_names():
    sources = sources_from(["南开", "法学院", "北航", "Nankai University", "文学院", "https://cc.nankai.edu.cn/"])
    assert [len(share.sources) for share in share_out(sources, 3, Budget())] == [3, 1]


def test_a_university_gets_eight_requests_in_a_second_even_after_a_delay():
    pace, sent, now = UniversityPace(0.5), [], 0.0
    for number in range(81):
        now = max(now, pace.free_at) + (0.1 if number % 5 == 4 else 0)
        pace.note_request(now)
        sent.append(now)
    assert min(later - earlier for earlier, later in zip(sent, sent[8:], strict=False)) == pytest.approx(1)
    assert sent[-1] < 10.5


def test_requests_that_a_busy_process_held_back_count_in_the_next_second():
    pace, sent, now = UniversityPace(0.5), [], 0.0
    for number in range(30):
        now = max(now, pace.free_at) + (2 if number == 10 else 0)
        pace.note_request(now, unanswered=3)
        sent.append(now)
    assert sum(sent[10] <= each < sent[10] + 1 for each in sent) == 5
