"""What a later crawl says about starred people."""

from pathlib import Path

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
