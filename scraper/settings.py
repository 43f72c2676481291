"""Scrapy's settings. Any of them can be changed with `-s NAME=VALUE`."""

from importlib.metadata import version

from extraction import limits

BOT_NAME = "faculty-scraper"
SPIDER_MODULES = ["scraper.spider"]
COMMANDS_MODULE = "scraper.scrapy_commands"
ITEM_PIPELINES = {"scraper.pipeline.MentorFeed": 1000}
FEED_EXPORT_ENCODING = "utf-8"
# What Scrapy would warn of (a certificate, a size, a timeout) is reported as a gap where it matters.
LOG_LEVEL = "ERROR"

USER_AGENT = f"{BOT_NAME}/{version('faculty-scraper')} (reads public faculty lists; obeys robots.txt)"
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    # Where a Chinese site has an English copy, it is the shorter and older one.
    "Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8,*;q=0.5",
}

ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 0.5
DOWNLOAD_DELAY_JITTER = 0
CONCURRENT_REQUESTS = 64
CONCURRENT_REQUESTS_PER_DOMAIN = 4  # keeps to two requests a second on a host that takes two seconds to answer
DOWNLOAD_TIMEOUT = 30
DNS_TIMEOUT = 20
REACTOR_THREADPOOL_MAXSIZE = 32  # names are looked up in these threads, and a dead one holds its thread
RETRY_TIMES = 2
REDIRECT_MAX_TIMES = 10
DOWNLOAD_MAXSIZE = limits.PAGE_BYTES

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ADDONS = {"scraper.fetching.addon.RequestPolicy": 0}
DOWNLOAD_HANDLERS = {
    "https": "scraper.fetching.tls.HttpsHandler",
    "data": None,
    "file": None,
    "ftp": None,
    "s3": None,
}
DOWNLOADER_MIDDLEWARES = {
    # The client does the work of these four, so that each hop and each retry is guarded and paced.
    # Scrapy's robots middleware also lets through the requests that arrive while robots.txt is loading.
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": None,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": None,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "scraper.fetching.cookies.HostCookies": 700,
}
