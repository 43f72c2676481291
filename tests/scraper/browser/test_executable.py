import sys

import pytest

from scraper.browser.executable import find_browser, why_no_rendering
from scraper.catalogue import words
from tests.product import NAMES, list_page


def test_the_setting_names_the_program_or_turns_rendering_off(tmp_path):
    assert find_browser(sys.executable) == sys.executable
    assert find_browser("OFF") is None and words(why_no_rendering("OFF")).startswith("FACULTY_BROWSER is off")
    assert find_browser(str(tmp_path / "none")) is None


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)
    assert words(why_no_rendering(sys.executable)) == "the browser extra is not installed"


@pytest.mark.parametrize(
    ("setting", "is_installed", "steps"),
    [
        ("off", True, ["Turn the browser on"]),
        ("off", False, ["Install Chrome", "Turn the browser on"]),
        ("", False, ["Install Chrome"]),
        ("no-such-program", True, ["Set FACULTY_BROWSER"]),
    ],
)
def test_the_remedy_names_only_what_is_lacking(faculty, site, monkeypatch, setting, is_installed, steps):
    monkeypatch.setattr("scraper.browser.executable._COMMANDS", [sys.executable] * is_installed)
    monkeypatch.setattr("scraper.browser.executable._usual_places", list)
    faculty.environment["FACULTY_BROWSER"] = setting
    site.pages["/people.html"] = list_page(NAMES[:6], after='<button onclick="more()">加载更多</button>')
    said = faculty.crawl(site.url("/people.html"), status=3)
    possible = ("Add the browser extra", "Install Chrome", "Set FACULTY_BROWSER", "Turn the browser on")
    assert [step for step in possible if step in said] == steps
