"""The Scrapy project and the ways in: the spider, the faculty command and the web page."""

__all__: list[str] = []
