"""Running a crawl in a thread, since it takes longer than a client waits for one answer."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import faculty_scraper as fs


@dataclass
class BackgroundCrawl:
    """`earlier` is the id of the crawl before it. If the process ends, the same crawl can be continued later."""

    places: Sequence[str]
    retry_gaps: bool
    earlier: str | None
    ended: threading.Event = field(default_factory=threading.Event)
    problems: Sequence[str] = ()
    error: Exception | None = None

    def start(self, settings: Mapping[str, str]) -> None:
        threading.Thread(target=self._crawl, args=(settings,), daemon=True).start()

    def _crawl(self, settings: Mapping[str, str]) -> None:
        try:
            self.problems = fs.crawl(self.places, settings=settings, retry_gaps=self.retry_gaps).unfinished
        except Exception as error:  # the next question about the crawl raises it
            self.error = error
        finally:
            self.ended.set()
