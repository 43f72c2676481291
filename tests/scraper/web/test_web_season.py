"""A whole season in a real browser, with a real workbook: star, write, colour, refresh, and come back."""

from datetime import date, datetime

from openpyxl import load_workbook
from openpyxl.styles import PatternFill
from playwright.sync_api import expect

from tests.browsing import opened, served
from tests.product import EMAILS, NAMES, list_page, path_of, profile_page
from tests.visitor import HELD, NO_CONTACT, crawled, seen

WAITING = "已联系，等回复"
expect.set_options(timeout=60_000)


def test_a_season(faculty, site):
    moved, recruits, left = starred = NAMES[:3]
    faculty.crawl(site.url("/people.html"))
    with served(faculty) as address, opened("en-GB") as page:
        complaints = []
        page.on("pageerror", lambda error: complaints.append(error.message))

        def download(button):
            with page.expect_download() as started:
                page.get_by_role("button", name=button).click()
            started.value.save_as(started.value.suggested_filename)
            return load_workbook(started.value.suggested_filename)

        page.goto(f"{address}mentors")
        for name in starred:
            star = page.get_by_role("button", name=f"Shortlist {name}")
            star.press("Enter")
            expect(star).to_have_attribute("aria-pressed", "true")
            expect(star).to_be_focused()
        page.get_by_role("link", name=moved).click()
        page.get_by_label("Status").fill(WAITING)
        page.get_by_label("Follow up on").fill("2026-01-15")
        page.get_by_role("button", name="Save the note").click()
        expect(page.get_by_role("status")).to_have_text(f"Saved {moved}.")

        page.get_by_role("link", name="Mentors").click()
        page.get_by_label("Status").select_option(WAITING)
        expect(page.locator("a.name")).to_have_text([moved])

        page.get_by_role("link", name="Shortlist", exact=True).click()
        book = download("Download a new tracker")
        book.active["B3"], book.active["D3"] = "Written", datetime(2026, 1, 2)
        book.active["A3"].fill = PatternFill("solid", fgColor="FFFF00")
        book.save("我的申请.xlsx")
        faculty("shortlist", "set", moved, "--note", "newer than the workbook")

        site.pages |= {
            "/people.html": list_page([name for name in NAMES[:6] if name != left]),
            path_of(moved): profile_page(moved, "new@example.edu"),
            path_of(recruits): profile_page(recruits, after="<p>2027年招生2名。</p>"),
        }
        page.get_by_role("button", name="Refresh all").click()
        expect(page.locator("#progress > :first-child strong")).to_have_text(
            [
                f"★ {moved} has a new email: new@example.edu (was {EMAILS[moved]}).",
                f"★ {recruits} is now recruiting, for 2027.",
                f"★ {left} has left the list.",
            ]
        )

        page.get_by_role("link", name="See the shortlist").click()
        expect(page.locator("tbody tr").first).to_contain_text("Due")
        expect(page.locator(".news")).to_contain_text(["a new email", "now recruiting", "has left"])
        page.get_by_label("Your edited tracker").set_input_files("我的申请.xlsx")
        page.get_by_role("button", name="Upload").click()
        expect(page.locator("tbody tr").nth(1)).to_contain_text("2026-01-02")
        sheet = download("Download 我的申请.xlsx").active
        assert [row[:3] + row[6:7] for row in sheet.values][1:] == [
            (moved, WAITING, "newer than the workbook", "new@example.edu"),
            (recruits, "Written", None, EMAILS[recruits]),
            (left, None, None, EMAILS[left]),
        ]
        assert sheet["A3"].fill.fgColor.rgb == "00FFFF00" and sheet["F4"].value.startswith("Gone")

        page.get_by_role("link", name="Mentors").click()
        page.get_by_role("searchbox").fill(recruits)
        page.get_by_role("searchbox").press("Enter")
        expect(page.locator(".news")).to_have_text([f"{date.today()}: is now recruiting, for 2027"])
        expect(page.get_by_role("searchbox")).to_have_value(recruits)
        assert download("XLSX")["verdicts"]["C2"].value == "good"
        page.get_by_role("link", name=recruits).click()
        expect(page.locator("#news p")).to_have_text([f"{date.today()}: is now recruiting, for 2027"])
        assert complaints == []
    assert "Took in" not in faculty("track", "我的申请.xlsx")


def test_the_queue_keeps_a_refused_edit_and_takes_no_keys_from_the_menu(faculty):
    crawled(HELD, seen("顾予安", "gu", holds=(NO_CONTACT,)))
    with served(faculty) as address, opened("en-GB") as page:
        page.goto(f"{address}review")
        page.get_by_role("link", name="Runs").press("r")
        page.locator("article").last.press("e")
        email = page.locator("article").last.get_by_label("Email")
        email.fill("two..dots@example.edu")
        email.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Give one email address")
        expect(page.locator("article")).to_have_count(2)
        expect(email).to_have_value("two..dots@example.edu")
        expect(email).to_be_focused()
    assert faculty.events("review") == []
