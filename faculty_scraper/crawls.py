"""Crawling into a database."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from extraction.records import Affiliation
from faculty_scraper.records import Flag, Gap, Person, Source
from faculty_scraper.settings import config_of
from scraper.catalogue import words
from scraper.output import phrases
from storage.runs.runs import UNFINISHED

if TYPE_CHECKING:
    from scraper.crawl.outcome import Outcome

Place = str | os.PathLike[str]


@dataclass(frozen=True)
class CrawlResult:
    """What a crawl found. `unfinished` says why a run paused or failed, or why a school wasn't found.

    `status` is the command's exit status.
    """

    mentors: list[Person]
    gaps: list[Gap]
    flags: list[Flag]
    sources: list[Source]
    unfinished: list[str]
    status: int

    @classmethod
    def _of(cls, outcome: "Outcome") -> Self:
        runs, sources = [summary.run for summary in outcome.summaries], list(map(Source._of, outcome.summaries))
        return cls(
            mentors=[Person._of(mentor) for mentor in outcome.mentors],
            gaps=[gap for source in sources for gap in source.gaps],
            flags=[flag for source in sources for flag in source.flags],
            sources=sources,
            unfinished=[
                *map(words, outcome.not_found),
                *(phrases.unfinished(run) for run in runs if run.state in UNFINISHED or run.error),
            ],
            status=outcome.status,
        )


def crawl(
    url: Place | Iterable[Place] = (),
    *,
    db: Place | None = None,
    settings: Mapping[str, Any] | None = None,
    url_list: Place | None = None,
    saved_from: str | None = None,
    university: str | None = None,
    school: str | None = None,
    department: str | None = None,
    retry_gaps: bool = False,
    verbose: bool = False,
) -> CrawlResult:
    """Crawl faculty lists into the database, and return their mentors. The same call resumes an unfinished run.

    `url` is a list's URL, a home page's, a saved page or a folder of them, or several of these. It may also be a
    university's name, followed by any of its schools: `["南开大学", "法学院"]`. `settings` takes ours and Scrapy's.
    `url_list` is `faculty crawl --urls`, and `saved_from` its `--url`. `verbose` prints what the command does.
    Ctrl-C pauses the crawl, and is then raised.
    """
    from scraper.crawl.plan import plan_for_places, plan_for_public_places

    places = [os.fspath(place) for place in ([url] if isinstance(url, str | os.PathLike) else url)]
    given = Affiliation(university=university, school=school, department=department)
    settings = {**(settings or {}), **({"FACULTY_DB": os.fspath(db)} if db else {})}
    config, file = config_of(settings), Path(url_list) if url_list else None
    if config.public_only:
        plan = plan_for_public_places(places, file, given, retry_gaps, config.allow_private)
    else:
        plan = plan_for_places(places, file, saved_from, given, retry_gaps)

    from scraper.launch.runner import run_plan  # Scrapy takes a second to load

    return CrawlResult._of(run_plan(config, plan, settings, verbose))
