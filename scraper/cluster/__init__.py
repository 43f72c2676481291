"""Crawling on several machines, through Scrapyd."""
