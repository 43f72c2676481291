"""Turn a department's faculty list into mentors. docs/python.md is the manual.

The names in `__all__` are the whole interface. Every other module and package may change between versions.
"""

from faculty_scraper.crawl_history import Change, Progress
from faculty_scraper.crawls import CrawlResult, crawl
from faculty_scraper.database import Database, open_database
from faculty_scraper.pages import ListPage, extract_list, extract_profile
from faculty_scraper.records import Explained, Flag, Gap, Match, Person, Quote, Rejected, Source
from faculty_scraper.searches import SearchResult
from faculty_scraper.trackers import TrackResult
from faculty_scraper.universities import School, SchoolList, find_schools
from storage.errors import UserError

__all__ = [
    "Change",
    "CrawlResult",
    "Database",
    "Explained",
    "Flag",
    "Gap",
    "ListPage",
    "Match",
    "Person",
    "Progress",
    "Quote",
    "Rejected",
    "School",
    "SchoolList",
    "SearchResult",
    "Source",
    "TrackResult",
    "UserError",
    "crawl",
    "extract_list",
    "extract_profile",
    "find_schools",
    "open_database",
]
