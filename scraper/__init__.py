"""The Scrapy project, the `faculty` command and the web page."""

__all__: list[str] = []
