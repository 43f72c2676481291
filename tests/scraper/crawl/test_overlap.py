"""Fetching and reading side by side gives what one after the other would."""

from tests.model_server import ModelServer
from tests.product import EMAILS, NAMES, department, faithful, list_page, path_of, wait_until
from tests.site_server import SiteServer

EXPECTED = {name: EMAILS[name] for name in NAMES[:12]}


def emails(faculty):
    return {person["name"]: person["email"] for person in faculty.people()}


def test_a_model_reads_the_first_profiles_while_the_last_is_still_to_come(faculty, site):
    site.pages |= department(NAMES[:12])
    last = site.pages[path_of(NAMES[9])]  # in the order of URLs
    with ModelServer(faithful) as model:
        site.pages[path_of(NAMES[9])] = lambda _: wait_until(lambda: len(model.requests) > 1, 20) or last
        faculty.use_model(model)
        faculty.crawl(site.url("/people.html"))
    assert emails(faculty) == EXPECTED


def test_profiles_on_their_own_host_are_begun_before_the_last_list_and_fetched_once(faculty, site):
    with SiteServer(department(NAMES[:12])) as profiles:
        first, second = (
            list_page(names, after=after).replace('"/teacher', f'"{profiles.url("/teacher", "localhost")}')
            for names, after in ((NAMES[:6], '<a href="/2.html">下一页</a>'), (NAMES[6:12], ""))
        )
        site.pages = {"/people.html": first, "/2.html": lambda _: wait_until(lambda: profiles.paths[1:], 20) or second}
        faculty.crawl(site.url("/people.html"))
    assert (emails(faculty), len(profiles.paths)) == (EXPECTED, 13)
