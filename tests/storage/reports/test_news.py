"""What a later crawl says about starred people."""

from pathlib import Path

import pytest

from scraper.catalogue import words
from storage.database import open_store
from storage.reports import news
from storage.runs.runs import find_run
from tests.visitor import JIANG, NO_CONTACT, SHEN, crawled, seen


def starred_news(run):
    with open_store(Path("faculty.db")) as store:
        return [(name, said.code) for name, said in news.news_of(store, [find_run(store, run)]).starred]


def test_the_new_email_of_someone_who_asks_for_no_contact_is_not_told(faculty):
    crawled(seen("陆清和", "lu", profile_url="https://cs.example.edu/lu"))
    faculty("shortlist", "add", "陆清和")
    run = crawled(seen("陆清和", "qinghe", profile_url="https://cs.example.edu/lu", holds=(NO_CONTACT,)))
    assert starred_news(run) == [("陆清和", "news.no_contact")]


def test_everyone_is_loaded_once_however_many_starred_people_left(faculty, monkeypatch):
    crawled(JIANG, SHEN, seen("顾予安", "gu"))
    faculty("shortlist", "add", "沈望舒", "顾予安")
    run, loaded, everyone = crawled(JIANG), [], news.everyone
    monkeypatch.setattr(news, "everyone", lambda store: loaded.append(store) or everyone(store))
    assert starred_news(run) == [("沈望舒", "news.left"), ("顾予安", "news.left")]
    assert len(loaded) == 1


OLD, NEW = "https://old.example.edu/", "https://new.example.edu/"


@pytest.mark.parametrize(
    ("field", "before", "after", "english", "chinese"),
    [
        ("supervises", None, "doctoral", "is now listed as a doctoral supervisor", "现为博导"),
        (
            "supervises",
            "master",
            "doctoral",
            "is now listed as a doctoral supervisor (was a master's supervisor)",
            "现为博导（原为硕导）",
        ),
        ("supervises", "master", None, "is no longer listed as a master's supervisor", "不再标为硕导"),
        ("title", "副教授", "教授", "has a new title: 教授 (was 副教授)", "的职称有变化：教授（原为 副教授）"),
        ("title", "教授", None, "no longer has a title listed (was 教授)", "的职称不再列出（原为 教授）"),
        ("homepage", None, NEW, f"now has a home page: {NEW}", f"新增了个人网站：{NEW}"),
        (
            "profile_url",
            OLD,
            NEW,
            f"has a new profile page: {NEW} (was {OLD})",
            f"的个人主页有变化：{NEW}（原为 {OLD}）",
        ),
        ("emails", (), ("lu@example.edu",), "now gives an email: lu@example.edu", "公开了邮箱：lu@example.edu"),
    ],
)
def test_a_changed_value_is_told_in_plain_words(faculty, field, before, after, english, chinese):
    crawled(seen("陆清和", "lu", **{field: before}))
    faculty("shortlist", "add", "陆清和")
    run = crawled(seen("陆清和", "lu", **{field: after}))
    with open_store(Path("faculty.db")) as store:
        [(_, said)] = news.news_of(store, [find_run(store, run)]).starred
    assert (words(said), words(said, "zh")) == (english, chinese)
