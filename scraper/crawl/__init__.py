"""The crawl itself: it reads each run's lists, and then its profiles, until it ends or pauses."""
