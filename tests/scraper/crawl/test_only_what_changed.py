"""A second visit fetches and pays for no more than has changed."""

from hashlib import sha256

import pytest

from tests.model_server import ModelServer
from tests.product import EMAILS, NAMES, faithful, list_page, path_of, profile_page
from tests.site_server import Served, redirect

MONDAY, FRIDAY = "Mon, 07 Dec 2026 08:00:00 GMT", "Fri, 11 Dec 2026 08:00:00 GMT"


def versioned(page, sent, date=None):
    """Answers as a file server does, with an ETag or else a date. It notes each page that it sends whole."""
    version = date or f'"{sha256(page.encode()).hexdigest()[:8]}"'
    asked, stated = ("if-modified-since", "Last-Modified") if date else ("if-none-match", "ETag")

    def answer(visit):
        if visit.headers.get(asked) in (version, FRIDAY):
            return Served(status=304, headers={stated: version})
        sent.append(visit.path)
        return Served(page, headers={stated: version})

    return answer


def emails(faculty):
    return {person["name"]: person["email"] for person in faculty.people()}


@pytest.mark.parametrize("date", [None, MONDAY])
def test_a_refresh_gets_only_the_changed_page_whole(faculty, site, date):
    sent = []
    site.pages |= {path: versioned(page, sent, date) for path, page in site.pages.items()}
    faculty.crawl(site.url("/people.html"))
    site.pages[path_of(NAMES[0])] = versioned(profile_page(NAMES[0], "new@example.edu"), sent, date and FRIDAY)
    sent.clear()
    for _ in range(2):
        faculty("refresh", "-s", "DOWNLOAD_DELAY=0")
    assert sent == [path_of(NAMES[0])]
    assert emails(faculty) == {name: EMAILS[name] for name in NAMES[:6]} | {NAMES[0]: "new@example.edu"}
    assert not any(person["kept"] for person in faculty.people())


@pytest.mark.parametrize("is_moved", [False, True])
def test_not_modified_is_not_believed_of_an_older_file_or_another_page(faculty, site, is_moved):
    path = path_of(NAMES[0])
    site.pages[path] = versioned(profile_page(NAMES[0]), [], FRIDAY)
    faculty.crawl(site.url("/people.html"))
    site.pages["/new"] = versioned(profile_page(NAMES[0], "new@example.edu"), [], FRIDAY if is_moved else MONDAY)
    site.pages[path] = redirect("/new") if is_moved else site.pages["/new"]
    faculty.crawl(site.url("/people.html"))
    assert emails(faculty)[NAMES[0]] == "new@example.edu"


def test_one_new_name_at_the_top_pays_for_the_first_part_only(faculty, site):
    names, calls = NAMES[1:150], []
    with ModelServer(faithful) as model:
        faculty.use_model(model)
        for listed in (names, [NAMES[0], *names]):
            site.pages["/people.html"] = list_page(listed)
            model.requests.clear()
            faculty.crawl(site.url("/people.html"), "-s", "FACULTY_PROFILES=0")
            calls.append(len(model.requests))
    assert (calls[0] >= 5, calls[1], len(faculty.names())) == (True, 1, 150)
