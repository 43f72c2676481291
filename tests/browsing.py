"""A real browser, and the page as the real command serves it."""

import re
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import sync_playwright

from scraper.browser.executable import find_browser
from tests.product import FAST

ONLY_LOOPBACK = [
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def served(faculty):
    with faculty.start("serve", "--port", 0, "--no-open", *FAST) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+/", line)))
        finally:
            server.terminate()
        assert "Traceback" not in server.stdout.read()


@contextmanager
def opened(locale):
    if not (program := find_browser(None)):
        pytest.skip("no Chrome, Edge or Chromium is installed")
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=program, args=ONLY_LOOPBACK)) as browser,
    ):
        yield browser.new_page(locale=locale)
