"""A person's own site fills what their profile lacks, and its failures are none of the department's."""

from tests.product import EMAILS, NAMES, department, path_of, profile_page
from tests.site_server import Served, SiteServer


def own_site(name, says):
    return f"<html><title>{name}</title><body><h1>{name}</h1><p>邮箱：{EMAILS[name]}</p><p>{says}</p></body></html>"


def test_a_home_page_is_read_for_what_the_profile_lacks_and_outlasts_its_failure(faculty, site):
    lacking, complete, misled = NAMES[:3]
    pages = {"/a": own_site(lacking, "2027年招收博士生1名。"), "/c": own_site(NAMES[9], "暂不招生。")}
    with SiteServer(pages) as elsewhere:
        for name, path, more in ((lacking, "/a", ""), (complete, "/b", "<p>欢迎报考。</p>"), (misled, "/c", "")):
            site.pages[path_of(name)] = profile_page(name, after=f"<p>个人主页：{elsewhere.url(path)}</p>{more}")
        site.pages[path_of(lacking)] = site.pages[path_of(lacking)].replace(f"<p>邮箱：{EMAILS[lacking]}</p>", "")
        for _ in range(2):
            assert "Verdict: good" in faculty.crawl(site.url("/people.html"))
            found = [(p["email"], p["recruiting"], p["recruiting_year"]) for p in faculty.people()[:3]]
            assert found == [
                (EMAILS[lacking], "yes", 2027),
                (EMAILS[complete], "yes", None),
                (EMAILS[misled], None, None),
            ]
            elsewhere.pages["/a"] = Served("", 500)
        assert "/b" not in elsewhere.paths and "email" in faculty.people()[0]["kept"]
        assert f"“2027年招收博士生1名。” (built-in, {elsewhere.url('/a')})" in faculty("explain", lacking)


def test_home_pages_that_all_fail_are_tried_once_and_pause_nothing(faculty, site):
    site.pages |= department(NAMES[:24])
    with SiteServer({f"/{n}": Served("", 503) for n in range(24)}) as elsewhere:
        for n, name in enumerate(NAMES[:24]):
            site.pages[path_of(name)] = profile_page(name, after=f"<p>个人主页：{elsewhere.url(f'/{n}')}</p>")
        assert "Verdict: good" in faculty("crawl", site.url("/people.html"), "-s", "DOWNLOAD_DELAY=0")
    assert sorted(elsewhere.paths) == sorted([*elsewhere.pages, "/robots.txt"])
