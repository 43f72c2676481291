"""The page through Flask's client, on a real database."""

import csv
import io
import json
import socket
from pathlib import Path

import pytest
from openpyxl import load_workbook
from parsel import Selector

from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.records import (
    Action,
    Decision,
    Evidence,
    Field,
    Hold,
    HoldKind,
    Page,
    ReaderName,
)
from storage.database import open_store
from storage.runs.pages import Fetch, save_fetch
from storage.runs.runs import Alert
from tests.product import NAMES, list_page
from tests.visitor import HELD, JIANG, NO_CONTACT, SHEN, SOURCE, crawled, seen, text

VIEWS = ("/", "/mentors", "/review", "/runs", "/releases", "/add", "/explain?name=x")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_view_works_with_no_database_and_makes_none(web, faculty, language):
    for path in VIEWS:
        assert web.get(path, **{"Accept-Language": language}).css("html::attr(lang)").get().startswith(language)
    web.get("/runs/abc", 404)
    web.get("/people/abc", 404)
    assert web.post("/stop", 400) == "Nothing has been crawled yet. Start a crawl first."
    assert list(faculty.folder.iterdir()) == []


@pytest.mark.parametrize("host", ["example.edu", "localhost.example.edu", "127.0.0.1.example.edu:8765"])
def test_a_foreign_host_is_refused(web, host):
    crawled(JIANG)
    for path in ("/mentors", "/static/page.js"):
        assert text(web.get(path, 403, Host=host)).startswith("Refused")


@pytest.mark.parametrize("origin", [None, "null", "https://example.edu", "http://localhost:1"])
def test_a_post_from_elsewhere_does_nothing(web, faculty, origin):
    run = crawled(JIANG)
    assert web.client.post(f"/runs/{run}/reject", headers={"Origin": origin} if origin else {}).status_code == 403
    assert faculty.states()[-1] == "WAITING_APPROVAL"


def test_page_text_stays_text_and_only_web_addresses_are_links(web):
    markup, script = '"><script>alert(1)</script>', "javascript:alert(1)"
    evidence = {field: Evidence(url=script, quote=markup) for field in Field}
    hold = Hold(kind=HoldKind.CONFLICT, field=Field.TITLE, reason=markup, quote=f"{markup}!")
    person = seen(markup, "x", title=markup, research=(markup,), profile_url=script, evidence=evidence, holds=(hold,))
    decision = Decision(chunk="1", action=Action.DROP, reason=markup, reader=ReaderName.MODEL, dropped=(markup,))
    run = crawled(person, decisions=[decision], gaps=(Gap(kind=GapKind.BLOCKED, url=script, reason=markup),))
    for path in ("/mentors?everyone=on", f"/explain?name={markup}", "/review", f"/runs/{run}", web.person(markup)[0]):
        page = web.get(path)
        assert markup in text(page.css("main"))
        assert page.css("script::attr(src)").getall() == ["/static/page.js"] and len(page.css("script")) == 1
        assert not page.css("[href^=javascript]")
    assert web.client.get("/").headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_the_switch_overrides_the_browsers_language_and_stays_on_our_site(web):
    assert text(web.get("/mentors", **{"Accept-Language": "fr, zh-TW;q=0.8, en;q=0.5"}).css("h1")) == "导师"
    form = {"language": "en", "back": "//example.edu/"}
    answer = web.client.post("/language", data=form, headers={"Origin": "http://localhost"})
    assert answer.location == "http://localhost/example.edu/"
    assert text(web.get("/mentors", **{"Accept-Language": "zh"}).css("h1")) == "Mentors"


def test_filters_say_whom_they_left_out(web):
    crawled(JIANG, SHEN, HELD)
    assert web.names() == ["江知遥", "沈望舒"]
    assert web.names("titles=教授") == web.names("search=JIANG") == ["江知遥"]
    assert web.names("everyone=on&research=无，密码") == ["江知遥", "陆清和"]
    page = web.get("/mentors?research=密码")
    assert text(page.css(".toolbar p")) == "1 mentor 1 more held for review"
    assert text(page.css("#results .notice")).startswith("The “Research” filter left out 1 more")
    web.get("/mentors?new_since=soon", 400)


def test_the_table_is_paged_and_a_download_is_not(web):
    crawled(*(seen(f"江{chr(0x4E00 + number)}", f"u{number}") for number in range(60)))
    assert [len(web.names(f"page={page}")) for page in (1, 2, 99, "x")] == [50, 10, 10, 50]
    assert len(web.send("/mentors.jsonl?page=2").text.splitlines()) == 60


def test_a_download_is_the_selection_and_can_be_imported(web, faculty):
    crawled(JIANG, SHEN, HELD)
    assert json.loads(web.send("/mentors.jsonl?titles=副教授").text)["name"] == "沈望舒"
    sheet = load_workbook(io.BytesIO(web.send("/mentors.xlsx").data)).active
    assert [cell.value for cell in sheet["A"]] == ["name", "江知遥", "沈望舒"]
    body = web.send("/mentors.csv").data
    faculty("export", "same.csv")
    assert body == Path("same.csv").read_bytes()
    Path("edited.csv").write_bytes(web.send("/mentors.csv?search=shen").data.replace(b"shen@", b"sws@"))
    assert faculty("review", "import", "edited.csv").startswith("1 corrected")
    assert web.names("search=sws@") == ["沈望舒"]


def test_the_table_follows_later_crawls_and_the_terminal(web, faculty):
    crawled(JIANG, HELD)
    assert web.names() == ["江知遥"]
    faculty("review", "accept", "陆清和")
    assert web.names() == ["江知遥", "陆清和"]
    crawled(SHEN, HELD)
    assert sorted(web.names()) == ["沈望舒", "陆清和"]


def test_the_queue_marks_values_and_decides_in_bulk(web, faculty):
    crawled(JIANG, HELD, seen("顾砚", "gu", holds=(NO_CONTACT,)))
    page = web.get("/review")
    assert page.css("article")[0].css(".doubted mark::text").getall() == ["lu", "example.edu"]
    both = page.css("[form=bulk]::attr(value)").getall()
    assert web.post("/review?at=0", verdict="reject") == "Tick at least one person first."
    assert web.post("/review?at=0", verdict="reject", person=both) == "Rejected 2 people."
    assert [(event["approver"], event["side_effects"]) for event in faculty.events("review")] == [
        ("tester", ["reject"])
    ] * 2
    undo = web.get(web.get("/review").css("#rejected a::attr(href)").get()).css("[name=person]::attr(value)").get()
    assert web.post("/review", verdict="accept", person=undo) == "Accepted 陆清和."
    assert faculty.names() == ["江知遥", "陆清和"]


def test_nothing_is_decided_on_evidence_that_was_not_shown(web, faculty):
    link = {"profile_url": f"{SOURCE}/lu", "holds": (NO_CONTACT,)}
    crawled(seen("陆清和", "lu", **link))
    _, version = web.person("陆清和")
    crawled(seen("陆清和", "lu", title="讲师", **link))
    assert web.post("/review", 400, verdict="accept", person=version).startswith("This changed after you opened")
    assert faculty.events("review") == []


def test_anyone_can_be_corrected_or_added(web, faculty):
    crawled(JIANG)
    path, version = web.person("江知遥")
    refused = Selector(web.send(path, person=version, email="nonsense").text)
    assert text(refused.css(".bad strong")) == "Give one email address, such as name@example.edu."
    assert refused.css("[name=email]::attr(value)").get() == "nonsense"
    assert web.post(path, person=version, name="江知遥", title="教授", email="j@example.edu") == "Saved 江知遥."
    assert "Edited email tester" in text(web.get(path).css(".columns"))
    assert web.post("/add", 400, name=" ", source=SOURCE).startswith("The name can't be empty.")
    assert web.post("/add", name="顾砚", role="faculty", supervises="", source=SOURCE) == "Added 顾砚."
    assert [(p["name"], p["email"]) for p in faculty.people()] == [("江知遥", "j@example.edu"), ("顾砚", None)]


def test_a_run_shows_its_roll_call_changes_alerts_and_tree(web):
    crawled(JIANG, SHEN)
    steps = {"1": Action.SPLIT, "1.1": Action.KEEP, "1.2": Action.FALL_BACK, "2": Action.DROP}
    decisions = [Decision(chunk=c, action=a, reason="why", reader=ReaderName.MODEL) for c, a in steps.items()]
    alert = Alert(message="10 of 20 failed", due="2000-01-01")
    page = web.get(
        f"/runs/{crawled(seen('江知遥', 'jiang', title='讲师'), HELD, decisions=decisions, alerts=(alert,))}"
    )
    assert text(page.css("h1 .tag")) == "Done"
    assert page.css(".figures dd a::text").getall() == ["1", "0", "1", "0", "0"]
    assert page.css(".tree > ul > li > .chunk summary strong::text").getall() == ["Split", "Drop"]
    assert page.css(".tree li li summary strong::text").getall() == ["Keep", "Use the built-in reader"]
    for words in ("New 1 陆清和", "Gone 1 沈望舒", "江知遥 Title 教授 → 讲师", "Overdue"):
        assert words in text(page.css("main"))


def test_approval_needs_holds_decided_and_gaps_and_flags_accepted(web, faculty):
    gap, flag = Gap(kind=GapKind.ROBOTS, url=SOURCE, reason="no"), Flag(kind=FlagKind.SHRANK, url=SOURCE, reason="less")
    run = crawled(JIANG, HELD, gaps=(gap,), flags=(flag,))
    assert "请在浏览器中按 Ctrl-S" in text(web.get(f"/runs/{run}", **{"Accept-Language": "zh"}))
    assert "still held" in web.approve(run, accept_gaps="on", accept_flags="on")
    before = web.get(f"/runs/{run}").css("[name=content]::attr(value)").get()
    faculty("review", "accept", "陆清和")
    web.post(f"/runs/{run}/approve", 400, content=before, accept_gaps="on", accept_flags="on")
    assert "has gaps" in web.approve(run, accept_flags="on")
    assert "is flagged" in web.approve(run, accept_gaps="on")
    assert faculty.states()[-1] == "WAITING_APPROVAL"
    assert web.approve(run, accept_gaps="on", accept_flags="on") == "Approved. It can now be published."
    assert faculty.states()[-1] == "APPROVED"


def test_clean_runs_are_approved_together_and_a_rejected_one_is_ignored(web):
    crawled(JIANG)
    other = crawled(SHEN, HELD, source="https://math.example.edu/")
    assert web.post("/runs/approve").startswith("Approved: 1.")
    web.post(f"/runs/{other}/reject", reason="wrong list")
    assert web.get("/runs").css("td .tag:not(.verdict)::text").getall() == ["Rejected", "Approved"]
    assert web.names() == ["江知遥"]


def test_publish_and_roll_back(web, faculty):
    def published():
        return [row["name"] for row in csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())]

    first = crawled(JIANG)
    assert web.post("/releases/publish", 400, file="out.csv").startswith("No run is approved")
    web.approve(first)
    assert web.post("/releases/publish", file="out.csv") == "Published release 1, with 1 mentor."
    assert web.post("/releases/publish", file="out.csv") == "Nothing to do: the file already holds release 1."
    assert web.post("/releases/rollback", 400, file="out.csv").startswith("There is no earlier release")
    assert web.post(f"/runs/{first}/reject", 400).startswith("The run is published.")
    web.approve(crawled(JIANG, SHEN))
    web.post("/releases/publish", file="out.csv")
    assert published() == ["江知遥", "沈望舒"]
    Path("out.csv").write_text("edited")
    assert web.post("/releases/rollback", 400, file="out.csv").startswith("The file was edited after its release.")
    assert web.post("/releases/rollback", file="out.csv", force="on") == "Restored release 1, and verified its hash."
    assert published() == ["江知遥"]
    assert web.get("/releases").css("td > .tag::text").getall() == ["Rolled back", "Current"]


def test_the_page_names_only_files_in_the_working_folder(web, faculty, monkeypatch):
    web.approve(crawled(JIANG))
    (inner := faculty.folder / "inner").mkdir()
    monkeypatch.chdir(inner)
    for name in ("../out.csv", "..\\out.csv", str(faculty.folder / "out.csv"), "C:out.csv", ".out.csv", "NUL.csv", ""):
        for action in ("publish", "rollback"):
            assert web.post(f"/releases/{action}", 400, file=name).startswith("Give a plain file name")
    assert web.post("/releases/publish", 400, file="out.py").startswith("End the file's name with")
    assert list(faculty.folder.rglob("*out*")) == []


def test_a_broken_database_is_explained(web):
    Path("faculty.db").write_text("not a database" * 100)
    assert text(web.get("/mentors", 503, **{"Accept-Language": "zh"}).css(".bad strong")).startswith("数据库已损坏")


def test_a_taken_port_is_named(faculty):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is taken" in faculty("serve", "--port", port, "--no-open", status=1)


def test_a_link_out_of_the_working_folder_is_not_followed(web, faculty, monkeypatch):
    web.approve(crawled(JIANG))
    (inner := faculty.folder / "inner").mkdir()
    monkeypatch.chdir(inner)
    try:
        Path("link.csv").symlink_to(faculty.folder / "out.csv")
    except OSError:
        pytest.skip("this user can't make links")
    assert web.post("/releases/publish", 400, file="link.csv").startswith("Give a plain file name")
    assert not (faculty.folder / "out.csv").exists()


def test_a_missing_name_is_traced_to_the_saved_page(web):
    run = crawled(JIANG)
    with open_store(Path("faculty.db")) as store:
        page = Page(url=SOURCE, body="<p>江知遥</p><p>院长：顾砚</p><script>alert(1)</script>".encode())
        save_fetch(store, run, Fetch(SOURCE, False, page))
    explained = web.get(web.get("/mentors?search=顾砚").css(".empty a::attr(href)").get())
    assert (text(explained.css("blockquote")), text(explained.css("mark"))) == ("院长：顾砚", "顾砚")
    assert web.get(explained.css("main .button::attr(href)").get()).css("[name=name]::attr(value)").get() == "顾砚"


def test_a_flag_is_settled_for_its_group_and_the_ruling_is_taken_back(web, faculty, site):
    site.pages["/x.html"] = list_page(NAMES[:6], "Our community").replace("师资队伍 - 示例大学信息学院", "")
    faculty.crawl(site.url("/x.html"), "-s", "FACULTY_PROFILES=0")
    offered = web.get("/review").css("form.settle")[0].css("input[type=hidden]")
    form = {field.attrib["name"]: field.attrib["value"] for field in offered}
    assert "loses 6 mentors" in web.post("/rulings", **form | {"role": "staff"})
    assert web.names() == []
    listing = web.get("/rulings")
    assert "6 entries" in text(listing.css(".ruling"))
    assert "gains 6 mentors" in web.post(listing.css(".ruling form::attr(action)").get())
    assert web.names() == NAMES[:6]


def test_a_second_email_is_promoted_or_removed_on_its_own(web, faculty):
    crawled(seen("江知遥", "jiang", emails=("jiang@example.edu", "lab@example.edu", "old@example.edu")))
    path, _ = web.person("江知遥")
    web.tab(path, "emails")(promote="lab@example.edu")
    web.tab(path, "emails")(remove="old@example.edu")
    assert [(each["email"], each["other_emails"]) for each in faculty.people()] == [
        ("lab@example.edu", ["jiang@example.edu"])
    ]


def test_each_number_of_a_run_leads_to_its_people(web):
    page = web.get(f"/runs/{crawled(JIANG, SHEN, HELD)}")
    mentors, _, held, *_ = (web.get(link) for link in page.css(".figures dd a::attr(href)").getall()[:4])
    assert [each.css("a.name::text").getall() for each in (mentors, held)] == [["江知遥", "沈望舒"], ["陆清和"]]
