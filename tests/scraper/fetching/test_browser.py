import sys

from scraper.catalogue import words
from scraper.fetching.browser import find_browser, why_no_rendering


def test_the_setting_names_the_program_or_turns_rendering_off(tmp_path):
    assert find_browser(sys.executable) == sys.executable
    assert (find_browser("OFF"), words(why_no_rendering("OFF"))) == (None, "FACULTY_BROWSER is off")
    assert find_browser(str(tmp_path / "none")) is None


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "scrapy_playwright", None)
    assert words(why_no_rendering(sys.executable)) == "the browser extra is not installed"
