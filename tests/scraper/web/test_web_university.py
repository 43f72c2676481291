"""From a university to a workbook, in a real browser."""

from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.browsing import opened, served
from tests.product import NAMES
from tests.universities import HOME, chinese, proxied


def test_type_a_university_tick_its_schools_and_download_one_workbook(faculty):
    with proxied(faculty, chinese()), served(faculty) as address, opened("en-GB") as page:
        page.goto(address)
        page.locator("[name=place]").fill("交大")
        page.get_by_role("button", name="Find its schools").click(timeout=120_000)
        expect(page.locator("main")).to_contain_text("may mean several universities", timeout=120_000)
        page.locator("[name=place]").fill(HOME)
        page.get_by_role("button", name="Find its schools").click(timeout=120_000)
        page.get_by_role("button", name="Crawl the ticked schools").click()
        expect(page.locator("main")).to_contain_text("Tick at least one school.")
        page.get_by_label("计算机科学与技术学院").check()
        page.get_by_label("软件学院").check()
        page.get_by_role("button", name="Crawl the ticked schools").click()
        with page.expect_download(timeout=120_000) as download:
            page.get_by_role("button", name="Download the workbook").click(timeout=120_000)
        download.value.save_as("mentors.xlsx")
    assert {row[0].value for row in load_workbook("mentors.xlsx").worksheets[0]} == {"name", *NAMES[:11]}
