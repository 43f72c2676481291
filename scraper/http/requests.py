"""Making a request, and the keys that we put into its `meta`."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from extraction.document.urls import web_url
from scraper.http.failures import not_a_web_url

CRAWL_DELAY = "faculty_crawl_delay"  # the seconds that robots.txt asks for
DONT_REFRESH = "faculty_dont_refresh"  # follow only HTTP redirects
LOOKUP_ERROR = "faculty_lookup_error"  # the host is unknown, so only the cache may answer


def request_for(url: str) -> Request:
    """Return a request for the URL. The guard checks the host as Scrapy normalises it, and not as it is given."""
    try:
        request = Request(web_url(url) or "", callback=NO_CALLBACK)
        if urlsplit(request.url).hostname:
            return request
    except ValueError:
        pass
    raise not_a_web_url()
