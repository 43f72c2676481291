"""Every form in a real browser: a refusal or a lost connection is in view, and what was typed is still there."""

import re
import threading
from pathlib import Path

import pytest
from flask import request
from playwright.sync_api import expect
from werkzeug.serving import make_server

from extraction.messages import verbatim
from extraction.records import Field, Hold, HoldKind
from storage.database import open_store
from storage.errors import UserError
from storage.runs.runs import Run, State, add_run, job_lock, move
from tests.browsing import opened
from tests.visitor import JIANG, SHEN, crawled, seen

UNSURE = Hold(kind=HoldKind.CONFLICT, field=Field.EMAIL, reason="two emails")
OTHER = "https://law.example.edu/people"
TEXTS = "textarea, input:not([type]), input[type=url], input[type=search]"
# Fills the nth form as a user would, with its button at the window's lower edge. Returns the button.
FILL = f"""(n) => {{
  const form = document.forms[n];
  form.closest("details")?.setAttribute("open", "");
  form.hidden = false;
  for (const field of form.querySelectorAll("{TEXTS}")) field.value = "https://example.edu/typed";
  const button = form.querySelector("button:not([type=button])");
  button.scrollIntoView({{ block: "end" }});
  return button;
}}"""
# Forms with the same last word in their action, the same class and the same fields are one kind.
KINDS = """() => [...document.forms].map((form) => [
  form.getAttribute("action")?.split("?")[0].split("/").pop(), form.className,
  [...form.elements].map(({ name }) => name),
].join())"""
TYPED = f"""() => [...document.querySelectorAll("{TEXTS}")]
  .filter((field) => field.value.endsWith("/typed"))
  .map((field) => [[...document.forms].indexOf(field.form), field.name])"""


@pytest.fixture(scope="module")
def browser_page():
    with opened("en-GB") as page:
        page.set_viewport_size({"width": 1100, "height": 500})
        yield page


@pytest.fixture
def page(browser_page):
    browser_page.unroute_all()
    return browser_page


@pytest.fixture
def app(web):
    """The page's application. While `only` is set, it refuses every request but a GET of that path."""
    application = web.client.application

    @application.before_request
    def refuse():
        only = application.config.get("only")
        if only and request.endpoint != "static" and (request.method, request.full_path.rstrip("?")) != ("GET", only):
            raise UserError(verbatim("Not today."))

    return application


@pytest.fixture
def address(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


def expect_problem(page, words):
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


@pytest.fixture
def paths(faculty, web, app):
    """Pages that have every form between them."""
    for people in ([JIANG], [JIANG, SHEN]):
        crawled(*people)
        faculty("approve", "--all")
        faculty("publish", "out.csv")
    held = [seen(name, login, holds=(UNSURE,)) for name, login in (("陆清和", "lu"), ("顾砚", "gu"), ("苏澄", "su"))]
    two_emails = seen("秦景行", "qin", emails=("qin@example.edu", "jx@example.edu"), headings=("教授",))
    pages = ({"url": f"{OTHER}/{n}", "profile_url": f"{OTHER}/qin{n}"} for n in range(2))
    run = crawled(*(two_emails.model_copy(update=each) for each in pages), seen("陆岚", "lan"), *held, source=OTHER)
    crawled(seen("叶予安", "ye"), source=f"{OTHER}/old")
    faculty("sources", "remove", f"{OTHER}/old")
    faculty("review", "edit", "秦景行", "title=讲师")
    faculty("review", "no-name", "陆岚")
    web.post("/review?at=0", verdict="reject", person=[web.person(name)[1] for name in ("顾砚", "苏澄")])
    with open_store(Path("faculty.db")) as store:
        running = move(store, add_run(store, Run(source=f"{OTHER}/new", job="other")), State.RUNNING)
        lock = job_lock(store, "other")
    with lock:
        yield [
            *("/", "/mentors", web.person("秦景行")[0], "/add", "/review", "/rulings", "/sources", "/releases"),
            *("/runs", f"/runs/{run}", f"/runs/{run}/again", f"/runs/{running.id}", "/shortlist"),
        ]


@pytest.mark.parametrize("fault", ["refused", "lost"])
def test_every_form_shows_its_failure_and_keeps_what_was_typed(page, app, address, paths, fault):
    routes, kinds, tried = app.url_map.bind("localhost"), set(), set()
    for path in paths:
        page.goto(address + path)
        for chooser in page.locator("[type=file][required]").all():
            chooser.set_input_files("out.csv")
        app.config["only"] = path if fault == "refused" else None
        if fault == "lost":
            page.route("**/*", lambda route: route.abort())
        for number, kind in enumerate(page.evaluate(KINDS)):
            if kind in kinds:
                continue
            kinds.add(kind)
            page.evaluate("document.querySelector('#problem')?.remove()")
            button = page.evaluate_handle(FILL, number)
            typed = page.evaluate(TYPED)
            with page.expect_request(lambda sent: "/progress" not in sent.url) as sent:
                button.click()
            expect_problem(page, "Not today." if fault == "refused" else "did not answer")
            assert (page.evaluate(TYPED), page.url.partition("?")[0]) == (typed, address + path)
            tried.add(routes.match(re.sub(r"^.*?:\d+|\?.*", "", sent.value.url), sent.value.method)[0])
        app.config["only"] = None
        page.unroute_all()
    posts = {rule.endpoint for rule in app.url_map.iter_rules() if "POST" in rule.methods}
    assert posts - tried == {"crawling.models", "crawling.start_schools"}  # test_web_university.py fails the second


def test_a_note_that_another_tab_has_changed_is_kept_beside_that_one(page, faculty, web, address):
    crawled(JIANG)
    page.goto(address + web.person("江知遥")[0])
    page.get_by_label("Your note").fill("Write on Monday")
    web.tab(web.person("江知遥")[0], "/note")(status="", note="Has replied")
    page.locator(".notes button").click()
    expect_problem(page, "This changed after you opened the page")
    expect(page.locator("[name=note]")).to_have_value("Write on Monday")
    expect(page.locator(".notes")).to_contain_text("Saved in the meantime: Has replied")
    page.locator(".notes button").click()
    expect(page.get_by_role("status")).to_have_text("Saved 江知遥.")
    assert faculty.people()[0]["own_columns"]["note"] == "Write on Monday"


def test_a_refused_correction_stays_in_the_queue_even_if_its_card_has_gone(page, faculty, address):
    crawled(seen("陆清和", "lu", holds=(UNSURE,)))
    page.goto(f"{address}/review")
    page.keyboard.press("e")
    email = page.locator("#queue [name=email]")
    email.fill("no email")
    email.press("Enter")
    expect_problem(page, "Give one email address")
    expect(email).to_have_value("no email")
    expect(email).to_be_focused()
    faculty("review", "reject", "陆清和")
    email.fill("mine@example.edu")
    email.press("Enter")
    expect_problem(page, "This changed after you opened the page")
    expect(email).to_have_value("mine@example.edu")


def test_a_lost_connection_is_shown_while_filtering_listing_models_and_confirming(page, address):
    crawled(seen("陆清和", "lu", holds=(UNSURE,)), JIANG)

    def ask_to_reject():
        page.locator("#tick-all").check()
        page.locator("#bulk .danger").click()
        page.locator("[data-question]").wait_for()

    for path, prepare, act in (
        ("/mentors", None, lambda: page.get_by_role("searchbox").fill("江")),
        ("/", lambda: page.get_by_label("DeepSeek").check(), lambda: page.locator("[data-models]").click()),
        ("/review", ask_to_reject, lambda: page.get_by_role("link", name="Cancel").click()),
        ("/review", ask_to_reject, lambda: page.get_by_role("button", name="Reject").click()),
    ):
        page.goto(address + path)
        if prepare:
            prepare()
        page.route("**/*", lambda route: route.abort())
        act()
        expect_problem(page, "did not answer")
        page.unroute_all()


def test_a_doubt_is_a_mark_and_a_filter_that_downloads_follow(page, faculty, address):
    crawled(JIANG, seen("顾砚", "gu", doubts={Field.EMAIL: verbatim("The <b>email</b> may be old.")}))
    page.goto(f"{address}/mentors")
    page.get_by_label("Needs a check").check()
    expect(page.locator("a.name")).to_have_text(["顾砚"])
    expect(page.locator("tbody")).to_contain_text("The <b>email</b> may be old.")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    download.value.save_as(faculty.folder / download.value.suggested_filename)
    assert [row["name"] for row in faculty.sheet()] == faculty.names("--has-doubt") == ["顾砚"]
    page.get_by_role("link", name="顾砚").click()
    expect(page.locator(".doubted")).to_contain_text("The <b>email</b> may be old.")
