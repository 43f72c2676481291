"""The Scrapy add-on that puts our request policy among a project's own components."""

from scrapy.settings import BaseSettings

from scraper import settings as ours


class RequestPolicy:
    """Scrapy replaces a whole dictionary setting, so a user's `DOWNLOADER_MIDDLEWARES` would otherwise drop ours."""

    def update_settings(self, settings: BaseSettings) -> None:
        for name in ("DOWNLOADER_MIDDLEWARES", "DOWNLOAD_HANDLERS"):
            settings.set(name, getattr(ours, name) | settings.getdict(name), settings.getpriority(name) or 0)
