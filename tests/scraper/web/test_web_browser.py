"""The page in a real browser, served by the real command."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import opened, served
from tests.product import EMAILS, NAMES, path_of, profile_page


@pytest.fixture
def address(faculty):
    with served(faculty) as url:
        yield url


@pytest.fixture
def page():
    with opened("en-GB") as page:
        yield page


def test_from_a_pasted_address_through_review_by_keyboard_to_a_downloaded_sheet(faculty, site, address, page):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    corrected, rejected, accepted, *in_bulk = NAMES[1:6]
    for name in NAMES[1:6]:
        site.pages[path_of(name)] = profile_page(name, after=f"<p>{name}今年不招生，请勿发邮件联系。</p>")

    def press(*keys, notice):
        for key in keys:
            page.keyboard.press(key)
        expect(page.get_by_role("status")).to_have_text(notice, timeout=30_000)
        page.wait_for_load_state()

    page.goto(address)
    page.get_by_label("DeepSeek").check()
    page.get_by_label("API key").fill("sk-for-one-provider")
    page.get_by_label("Kimi").check()
    expect(page.get_by_label("API key")).to_have_value("")
    expect(page.get_by_label("Base URL")).to_have_value(re.compile("moonshot"))
    page.get_by_label("None", exact=True).check()
    page.get_by_label("Faculty list URLs").fill(site.url("/people.html"))
    page.get_by_role("button", name="Start a crawl").click()
    page.get_by_role("link", name="Review 5 held").click(timeout=120_000)

    expect(page.locator(".current .doubted mark")).to_have_text(EMAILS[corrected])
    press("j", "r", notice=f"Rejected {rejected}.")
    press("a", notice=f"Accepted {accepted}.")
    press("k", "e", *"jar@example.edu", "Enter", notice=f"Saved {corrected}.")
    press("e", "Escape", "x", "j", "x", "Shift+A", notice=re.compile(f"Not accepted.*{in_bulk[0]}, {in_bulk[1]}"))
    for name in in_bulk:
        page.locator("article.hold").first.focus()
        press("a", notice=f"Accepted {name}.")

    page.get_by_role("link", name="See the mentors").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    download.value.save_as(faculty.folder / download.value.suggested_filename)
    assert {row["name"]: row["email"] for row in faculty.sheet()} == {
        corrected: "jar@example.edu",
        **{name: EMAILS[name] for name in (NAMES[0], accepted, *in_bulk)},
    }

    page.get_by_role("searchbox").fill("jar@")
    expect(page.locator("a.name")).to_have_text([corrected], timeout=30_000)
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".total")).to_have_text("1 位导师", timeout=30_000)
    assert complaints == []
