"""Starting Scrapy for a crawl, from a command or from the library."""
