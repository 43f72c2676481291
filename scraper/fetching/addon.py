"""The Scrapy add-on that adds our request policy to a project. docs/settings.md gives users its path."""

from typing import Any

from scrapy.settings import BaseSettings, default_settings
from scrapy.utils.python import global_object_name

from scraper import settings as ours

_ROBOTS = "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware"
_LOOKUPS = ("TWISTED_DNS_RESOLVER", "DNS_TIMEOUT", "REACTOR_THREADPOOL_MAXSIZE")
_POLICY = ("USER_AGENT", "DEFAULT_REQUEST_", "ROBOTSTXT_", "DOWNLOAD_", "CONCURRENT_", "RETRY_", "REDIRECT_", "METAREF")


class RequestPolicy:
    """Sets our pace, name and limits where the project sets none, and adds our components to the project's.

    Scrapy replaces a whole dictionary setting, so a user's `DOWNLOADER_MIDDLEWARES` would otherwise drop ours.
    """

    @classmethod
    def update_pre_crawler_settings(cls, settings: BaseSettings) -> None:
        settings.setdict({name: getattr(ours, name) for name in _LOOKUPS}, "addon")

    def update_settings(self, settings: BaseSettings) -> None:
        settings.setdict({name: value for name, value in vars(ours).items() if name.startswith(_POLICY)}, "addon")
        _replace(settings, "DOWNLOADER_MIDDLEWARES", _with_ours(settings.getdict("DOWNLOADER_MIDDLEWARES")))
        _replace(settings, "DOWNLOAD_HANDLERS", ours.DOWNLOAD_HANDLERS | settings.getdict("DOWNLOAD_HANDLERS"))
        if settings["DOWNLOADER"] == default_settings.DOWNLOADER:
            _replace(settings, "DOWNLOADER", ours.DOWNLOADER)


def _replace(settings: BaseSettings, name: str, value: object) -> None:
    settings.set(name, value, settings.getpriority(name) or 0)


def _with_ours(given: dict[Any, int | None]) -> dict[str, int | None]:
    """Return our middlewares merged with the project's. Moving or disabling one of Scrapy's does the same to ours.

    Two kinds of None are ignored: one for robots.txt, which has ROBOTSTXT_OBEY, and those in a copy of our settings.
    """
    theirs = {key if isinstance(key, str) else global_object_name(key): order for key, order in given.items()}
    is_copy = any(subclass in theirs for subclass in ours.subclassed.values())
    merged = ours.DOWNLOADER_MIDDLEWARES | theirs
    for original, subclass in ours.subclassed.items():
        merged[original] = None
        if original in theirs and original != _ROBOTS and not is_copy:
            merged[subclass] = theirs[original]
    return merged
