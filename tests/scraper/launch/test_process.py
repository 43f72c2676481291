import pytest

from tests.product import FAST, finish


@pytest.mark.parametrize("module", ["scraper", "scrapy"])
def test_a_crawl_loads_no_pandas(faculty, site, module):
    url = site.url("/people.html")
    faculty.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    words = [url] if module == "scraper" else ["faculty", "-a", f"url={url}"]
    done = finish(faculty.start("crawl", *words, *FAST, module=module))
    assert (done.status, "sqlite_utils.db" in done.output, "pandas.core" in done.output) == (0, True, False)
