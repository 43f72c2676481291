"""Scrapy's settings. Any of them can be changed with `-s NAME=VALUE`."""

from importlib.metadata import version

from scrapy.settings import default_settings

from extraction import limits

BOT_NAME = "faculty-scraper"
SPIDER_MODULES = ["scraper.spider"]
COMMANDS_MODULE = "scraper.scrapy_commands"
ITEM_PIPELINES: dict[str, int] = {}
FEED_EXPORT_ENCODING = "utf-8"
# We report Scrapy's warnings (a certificate, a size, a timeout) as gaps where they matter.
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
TWISTED_DNS_RESOLVER = "scraper.transport.resolver.Resolver"
DNS_TIMEOUT = 20
REACTOR_THREADPOOL_MAXSIZE = 32  # DNS lookups run in these threads, and a dead host blocks one
RETRY_TIMES = 2
RETRY_HTTP_CODES = [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524]
# The resolver has already asked several times, and many profile links are to hosts that are gone.
RETRY_EXCEPTIONS = [each for each in default_settings.RETRY_EXCEPTIONS if "CannotResolveHostError" not in str(each)]
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
REDIRECT_MAX_TIMES = 10
METAREFRESH_MAXDELAY = 10  # a longer wait is a session's time-out, not a redirect
DOWNLOAD_MAXSIZE = limits.PAGE_BYTES

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

ADDONS = {"scraper.fetching.addon.RequestPolicy": 0}
DOWNLOAD_HANDLERS = {
    "http": "scraper.transport.handler.TolerantHandler",
    "https": "scraper.transport.handler.TolerantHandler",
    "data": None,
    "file": None,
    "ftp": None,
    "s3": None,
}
DOWNLOADER = "scraper.transport.pace.FairDownloader"

_stock = "scrapy.downloadermiddlewares"
subclassed = {  # in lower case, so that Scrapy doesn't read it as a setting
    f"{_stock}.robotstxt.RobotsTxtMiddleware": "scraper.middlewares.robots.Robots",
    f"{_stock}.retry.RetryMiddleware": "scraper.middlewares.retries.PatientRetry",
    f"{_stock}.redirect.MetaRefreshMiddleware": "scraper.middlewares.redirects.PageRedirects",
    f"{_stock}.redirect.RedirectMiddleware": "scraper.middlewares.redirects.HttpRedirects",
    f"{_stock}.cookies.CookiesMiddleware": "scraper.transport.cookies.OfflineCookies",
    f"{_stock}.httpcompression.HttpCompressionMiddleware": "scraper.middlewares.compression.Decompression",
    f"{_stock}.httpproxy.HttpProxyMiddleware": "scraper.transport.proxies.Proxies",
    f"{_stock}.httpcache.HttpCacheMiddleware": "scraper.middlewares.cache.Cache",
}
DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {
    "scraper.middlewares.guard.Guard": 50,
    f"{_stock}.offsite.OffsiteMiddleware": None,  # a profile may be on any host
    f"{_stock}.httpauth.HttpAuthMiddleware": None,
    **dict.fromkeys(subclassed),
    **{ours: default_settings.DOWNLOADER_MIDDLEWARES_BASE[scrapys] for scrapys, ours in subclassed.items()},
}
