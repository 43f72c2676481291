"""Connections: name lookups, TLS, proxies and the pace of requests.

All code that uses private parts of Scrapy, Twisted, aiohttp or scrapy-playwright is in this folder, and each file says
why. pyproject.toml bounds their versions. tests/scraper/transport/test_private_code.py fails when such a part moves.
"""
