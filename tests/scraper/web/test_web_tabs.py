"""Two tabs and double clicks: an action is refused if its state has changed, and a repeat reports its success."""

import threading

import pytest

from tests.visitor import HELD, JIANG, SHEN, SOURCE, Visitor, crawled, seen, text

CHANGED = "This changed after you opened the page"


def published(faculty):
    return [row["name"] for row in faculty.sheet("out.csv")]


@pytest.fixture
def three_releases(faculty):
    for people in ([JIANG], [JIANG, SHEN], [JIANG, SHEN, seen("顾砚", "gu")]):
        crawled(*people)
        faculty("approve", "--all")
        faculty("publish", "out.csv")


def test_going_to_a_release_twice_stays_there(web, faculty, three_releases):
    to_second, to_first = (web.tab("/releases", "rollback", n) for n in (0, 1))
    assert to_second() == to_second() == "Restored release 2, and verified its hash."
    assert "is now at release 2" in to_first(400)
    assert published(faculty) == ["江知遥", "沈望舒"] and len(faculty.events("rollback")) == 1
    assert "out.csv is out of date" in text(web.get("/releases").css(".outdated"))

    assert web.tab("/releases", "rollback")() == "Restored release 3, and verified its hash."
    assert published(faculty) == ["江知遥", "沈望舒", "顾砚"] and faculty.states()[-1] == "PUBLISHED"
    assert not web.get("/releases").css(".outdated")


def test_a_double_publish_is_one_and_a_stale_one_is_refused(web, faculty):
    web.approve(crawled(JIANG))
    publish = web.tab("/releases", "publish")
    assert publish(file="out.csv") == publish(file="out.csv") == "Published release 1, with 1 mentor."
    assert web.tab("/releases", "publish")(file="out.csv").startswith("Nothing to do")
    newer = crawled(JIANG, SHEN)
    assert "A newer run waits" in text(web.get("/releases").css("form"))
    web.approve(newer)
    assert publish(400, file="out.csv").startswith(CHANGED) and published(faculty) == ["江知遥"]


def test_a_stale_save_does_not_undo_a_rejection(web, faculty):
    crawled(JIANG, SHEN)
    path, _ = web.person("江知遥")
    save, decide = web.tab(path, ""), web.tab(path, "/review")
    assert decide(verdict="reject") == decide(verdict="reject") == "Rejected 江知遥."
    assert save(400, title="讲师").startswith(CHANGED) and faculty.names() == ["沈望舒"]


def test_a_double_click_on_save_or_accept_says_that_it_was_done_once(web, faculty):
    crawled(JIANG, HELD)
    save, decide = web.tab(web.person("江知遥")[0], ""), web.tab(web.person("陆清和")[0], "/review")
    assert save(title="讲师") == save(title="讲师") and "Nothing" not in save(title="讲师")
    assert decide(verdict="accept") == decide(verdict="accept") == "Accepted 陆清和."
    assert [event["side_effects"] for event in faculty.events("review")] == [["edit"], ["accept"]]


def test_of_accept_and_reject_at_one_instant_one_is_recorded(web, faculty):
    crawled(HELD)
    _, version = web.person("陆清和")
    together, statuses = threading.Barrier(2), []

    def click(verdict):
        tab = Visitor(web.client.application.test_client())
        together.wait()
        statuses.append(tab.send("/review", person=version, verdict=verdict).status_code)

    clicks = [threading.Thread(target=click, args=[verdict]) for verdict in ("accept", "reject")]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, clicks))
    assert sorted(statuses) == [200, 400] and len(faculty.events("review")) == 1


def test_a_stale_reject_does_not_void_an_approved_run(web, faculty):
    page = f"/runs/{crawled(JIANG)}"
    approve, reject = web.tab(page, "approve"), web.tab(page, "reject")
    assert approve() == approve() == "Approved. It can now be published."
    assert reject(400).startswith(CHANGED) and faculty.states()[-1] == "APPROVED"
    reject = web.tab(page, "reject")
    assert reject() == reject() and faculty.states()[-2:] == ["APPROVED", "REJECTED"]
    assert approve(400).startswith("This run has been rejected")


def test_only_the_clean_runs_that_were_shown_are_approved(web, faculty):
    crawled(JIANG)
    approve = web.tab("/runs", "approve")
    assert approve() == approve() and faculty.states().count("APPROVED") == 1
    crawled(SHEN)
    assert approve(400).startswith(CHANGED) and faculty.states().count("APPROVED") == 1


def test_a_stale_ruling_does_not_overrule_another(web, faculty):
    page = f"/runs/{crawled(JIANG, SHEN)}"
    rule = web.tab(web.person("江知遥")[0], "/rulings")
    assert "staff" in rule(role="staff").lower() and "The sheet shows it already" in rule(role="staff")
    assert "Another decision was made" in rule(400, role="faculty") and faculty.names() == []
    undo = web.tab(page, "/undo")
    undo(), undo()
    assert faculty.names() == ["江知遥", "沈望舒"] and len(faculty.events("review")) == 2


def test_a_source_is_replaced_and_removed_on_the_page(web, faculty):
    crawled(JIANG)
    replace, remove = web.tab("/sources", "replace"), web.tab("/sources", "remove")
    crawled(JIANG, SHEN)
    assert remove(400).startswith(CHANGED)
    new = f"{SOURCE}/new"
    assert replace(new=new) == replace(new=new) == f"The list's URL is now {new}."
    assert web.names(f"source={new}") == ["江知遥", "沈望舒"]
    remove = web.tab("/sources", "remove")
    assert remove() == remove() == f"Removed {new}." and web.names() == []
    assert web.tab("/sources", "restore")() == f"Restored {new}." and web.names(f"source={new}") == ["江知遥", "沈望舒"]
    restore = web.tab("/sources", "restore")
    assert restore() == restore() == f"Restored {SOURCE}." and web.names(f"source={SOURCE}") == ["江知遥", "沈望舒"]


def test_a_department_that_was_crawled_by_two_addresses_shows_under_both(web):
    home = "https://cs.example.edu/"
    crawled(JIANG, SHEN)
    crawled(JIANG, SHEN, source=home)
    assert web.names() == web.names(f"source={home}") == web.names(f"source={SOURCE}") == ["江知遥", "沈望舒"]
