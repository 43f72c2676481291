"""The downloader middlewares: the guard, robots.txt, retries, redirects, compression and the cache."""
