"""The page says what happened, and what to do next."""

import io
from pathlib import Path

import pytest

from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.records import Affiliation
from storage.database import open_store
from storage.reports.audit import store_audit
from storage.runs.runs import Run, State, add_run, find_run, move
from tests.model_server import ModelServer, error
from tests.product import faithful
from tests.visitor import HELD, JIANG, SHEN, SOURCE, crawled, seen, text


def test_many_holds_lead_to_the_queue_and_the_counts_agree(web, faculty):
    run = crawled(JIANG, JIANG, SHEN, HELD)
    report = web.get(f"/runs/{run}")
    assert "1 mentor is held" in text(report.xpath("//div[p/a[@href='/review']]"))
    assert "Roll call: 3 people" in text(report) and "4 entries, for 3 people: 1 entry repeats someone" in text(report)
    assert report.css(".mentors dd a::text").get() == report.css("a[href*='field=email']::text").get() == "2"
    assert "To decide: faculty review" in faculty("report", run)


@pytest.mark.parametrize("kind", [FlagKind.FELL_BACK, FlagKind.SHRANK, FlagKind.TWICE])
def test_a_flag_with_no_ruling_has_a_next_step(web, faculty, kind):
    run = crawled(JIANG, flags=(Flag(kind=kind, url=SOURCE, reason="some reason"),))
    links = web.get(f"/runs/{run}").css("#troubles .notice .button::text").getall()
    assert links == ["Ask the model again"] * (kind is FlagKind.FELL_BACK) + ["See the mentors"]
    assert faculty("review").splitlines()[1].startswith(("  Compare the sheet", "  Open the list", "  Look at each"))


def test_releases_show_their_differences_and_name_the_run_to_open(web, faculty):
    crawled(JIANG, SHEN)
    faculty("approve", "--all"), faculty("publish", "live.xlsx")
    newer = crawled(seen("江知遥", "jiang", title="副教授"), seen("顾予安", "gu"))
    faculty("approve", "--all"), faculty("publish", "live.xlsx")
    shown = "Compared with release 1: 1 new, 1 gone, 1 changed New 1 顾予安 Gone 1 沈望舒 江知遥 Title 教授 → 副教授"
    assert text(web.get("/releases").css(".difference")) == shown
    assert "compared with release 1: 1 new, 1 gone, 1 changed" in faculty("releases")

    faculty("review", "edit", "顾予安", "title=讲师")
    refused = web.send("/releases/publish", file="live.xlsx")
    assert f"Run {newer} of {SOURCE} has changed" in refused.text and "Open and approve" in refused.text
    faculty("rollback", "live.xlsx")
    assert "because you rolled it back" in web.tab("/runs", "/approve")()
    assert "You rolled back a newer run" in text(web.get("/releases"))


def test_a_reopened_card_offers_the_pages_value_and_stays_in_the_queue(web, faculty):
    link = {"profile_url": "https://cs.example.edu/jiang"}
    crawled(seen("江知遥", "jiang", **link))
    faculty("review", "edit", "江知遥", "email=mine@example.edu")
    crawled(seen("江知遥", "new", **link))
    form = web.get("/review").css("article form[action*='/undo']")
    assert text(form) == "The pages say: new@example.edu Use the page's value"
    done = web.send(form.attrib["action"], person=form.css("[name=person]").attrib["value"], field="email")
    assert done.request.path == "/review" and faculty.people()[0]["email"] == "new@example.edu"


def test_a_run_that_read_nothing_keeps_its_name_and_a_replaced_one_is_not_paused(web):
    crawled(JIANG, affiliation=Affiliation(school="信息学院"))
    with open_store(Path("faculty.db")) as store:
        move(store, add_run(store, Run(source=SOURCE, job="mistyped model")), State.PAUSED)
        assert "Paused" in text(web.get("/runs"))
        run = crawled(gaps=(Gap(kind=GapKind.WRONG_PAGE, url=SOURCE, reason=message("crawl.saved_nobody")),))
        store_audit(store, find_run(store, run))
    newest, replaced, _ = web.get("/runs").css("tbody tr")
    assert newest.css(".name::text").get() == "信息学院" and "Replaced by a newer run" in text(replaced)
    assert "Resume" not in text(web.get(replaced.css(".name").attrib["href"]))


def test_someone_with_no_papers_gets_links_to_search_for_them(web, faculty):
    crawled(JIANG, seen("Ann Lee", "ann", papers=("A. Lee. On knots. 2024",)))
    faculty("review", "edit", "Ann Lee", "orcid=https://orcid.org/0000")
    assert web.get(web.person("江知遥")[0]).css("#papers a::attr(href)").getall() == [
        "https://dblp.org/search?q=Zhiyao+Jiang",
        "https://scholar.google.com/scholar?q=author%3A%22Zhiyao+Jiang%22+OR+author%3A%22%E6%B1%9F%E7%9F%A5%E9%81%A5%22",
    ]
    page = web.get(web.person("Ann Lee")[0])
    assert not page.css("#papers") and "from 2024" in text(page) and page.css("a[href='https://orcid.org/0000']")


def test_a_wrong_upload_is_called_by_its_own_name(web):
    crawled(JIANG)
    said = web.post("/shortlist", 400, tracker=(io.BytesIO(b"name,id"), "mine.xlsx"))
    assert said.startswith("A tracker must be an .xlsx workbook, and mine.xlsx is not.")
    assert "Upload it again" in web.post("/shortlist.xlsx", 400, uploaded="yes")


def test_a_refresh_asks_for_the_key_only_where_a_model_was_used(web):
    crawled(JIANG)
    crawled(SHEN, source="https://law.example.edu/", settings={"FACULTY_MODEL": "some-model"})
    page = web.get("/sources")
    assert len(page.css("form[action^='/refresh']")) == 1 and len(page.css("a[href^='/refresh']")) == 2
    assert web.get("/refresh").css("[name=model]").attrib["value"] == "some-model"
    assert "no such list" in web.post("/refresh?source=https://other.example.edu/", 400)


def test_an_alert_gives_its_cause_in_words(web, faculty, site):
    with ModelServer(faithful, lambda _: error(500, "Internal error")) as model:
        faculty.use_model(model)
        faculty.crawl(site.url("/people.html"), "-s", "FACULTY_ALERT_WINDOW=2", status=3)
    said = text(web.get(f"/runs/{faculty.report()['runs'][0]['id']}", **{"Accept-Language": "zh"}))
    assert "（模型：HTTP 500）" in said and "http_500" not in said
