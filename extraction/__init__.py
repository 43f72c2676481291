"""Reads people from pages. It keeps no state, and knows nothing of Scrapy or SQLite."""

__all__: list[str] = []
