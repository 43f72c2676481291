"""The tools. Each docstring is the description that an assistant reads."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

import faculty_scraper as fs
from scraper.mcp.background import BackgroundCrawl
from scraper.mcp.results import (
    Changes,
    CrawlStatus,
    Matched,
    Matches,
    Profile,
    Schools,
    Shortlist,
    SourceReport,
    Starred,
    paged,
)

_POLL_SECONDS = 0.5
_EVERYONE = 1_000_000
_NO_CRAWL = "Nothing has been crawled yet. Call `crawl` with a university and its schools."
_NEXT_STEPS = {
    "running": "The crawl goes on. It is slow, to be polite to the site. Call `crawl_status` to wait for it.",
    "finished": "Call `match`. Tell the user about any problem, and any source whose verdict is not good.",
    "unfinished": "The crawl stopped early. Call `crawl` with no university and no URLs to continue it.",
}

Offset = Annotated[int, Field(ge=0, description="How many results to skip.")]
Limit = Annotated[int, Field(ge=1, le=100, description="How many results to return.")]
Wait = Annotated[float, Field(ge=0, le=50, description="How many seconds to wait for the crawl to end.")]


class Tools:
    def __init__(self, database: fs.Database, settings: Mapping[str, str]) -> None:
        self._database, self._settings = database, settings
        self._crawl: BackgroundCrawl | None = None
        self._starting = asyncio.Lock()

    def list_schools(self, university: str, offset: Offset = 0, limit: Limit = 100) -> Schools:
        """List a university's schools or departments, as its own site gives them. Nobody is crawled.

        `university` is a name, a usual short form (南开, MIT) or the URL of its home page. An ambiguous name is an
        error that lists the choices.
        """
        found = fs.find_schools(university, settings=self._settings)
        schools = found.schools[offset : offset + limit]
        return Schools(
            university=found.university, url=found.url, schools=schools, **paged(found.schools, offset, limit)
        )

    async def crawl(
        self,
        context: Context[Any, Any],
        university: str | None = None,
        schools: Sequence[str] = (),
        urls: Sequence[str] = (),
        retry_gaps: Annotated[bool, Field(description="Fetch only the pages that failed last time.")] = False,
        wait: Wait = 20,
    ) -> CrawlStatus:
        """Crawl the mentors of some schools into the database. Do this before `match`, or again to find changes.

        Give a `university` and its `schools`, or the `urls` of faculty lists or departments' home pages. With no
        schools, all of the university's are crawled. One school takes a few minutes, and a university ten or more. The
        crawl goes on after this call returns. Give nothing to continue a crawl that stopped.
        """
        if schools and not university:
            raise ToolError("Give the university that these schools belong to.")
        async with self._starting:
            progress = await asyncio.to_thread(self._database.progress)
            places = [*urls, *filter(None, [university]), *schools]
            if self._crawl and not self._crawl.ended.is_set():
                if places and places != self._crawl.places:
                    raise ToolError("Another crawl is running. Call `crawl_status` until it ends, and then try again.")
            elif places := places or (progress.unfinished if progress else []):
                self._crawl = BackgroundCrawl(places, retry_gaps, progress.id if progress else None)
                self._crawl.start(self._settings)
            else:
                raise ToolError("No crawl is unfinished. Give a university or URLs.")
        return await self.crawl_status(context, wait)

    async def crawl_status(
        self, context: Context[Any, Any], wait: Wait = 20, offset: Offset = 0, limit: Limit = 30
    ) -> CrawlStatus:
        """Wait for the latest crawl, and say how far it is. Once it has ended, give each source's verdict."""
        deadline, reported = time.monotonic() + wait, -1
        while True:
            is_running, progress = await asyncio.to_thread(self._state)
            if progress and progress.pages_read > reported:
                reported = progress.pages_read
                await context.report_progress(reported, progress.pages_known, "pages read")
            if not is_running or time.monotonic() >= deadline:
                return await asyncio.to_thread(self._status, is_running, progress, offset, limit)
            await asyncio.sleep(_POLL_SECONDS)

    def _state(self) -> tuple[bool, fs.Progress | None]:
        """Return whether a crawl is running, and its progress. It has none while it looks for the schools."""
        ours = self._crawl
        is_running = bool(ours and not ours.ended.is_set())
        if ours and not is_running and ours.error:
            self._crawl = None
            raise ours.error
        progress = self._database.progress()
        if ours and is_running and progress and progress.id == ours.earlier:
            return True, None
        return is_running or bool(progress and progress.is_running), progress

    def _status(self, is_running: bool, progress: fs.Progress | None, offset: int, limit: int) -> CrawlStatus:
        if not (is_running or progress):
            raise ToolError(_NO_CRAWL)
        state: Literal["running", "finished", "unfinished"] = "running"
        if progress and not is_running:
            state = "unfinished" if progress.unfinished else "finished"
        sources = [] if is_running else self._database.sources(latest_crawl=True)
        return CrawlStatus(
            state=state,
            next_step=_NEXT_STEPS[state],
            pages_read=progress.pages_read if progress else 0,
            pages_known=progress.pages_known if progress else 0,
            problems=list(self._crawl.problems if self._crawl else ()),
            sources=list(map(SourceReport.of, sources[offset : offset + limit])),
            **paged(sources, offset, limit),
        )

    def match(
        self,
        query: Annotated[str, Field(description="A topic or a paragraph, in Chinese or English.")] = "",
        university: str | None = None,
        school: Annotated[str | None, Field(description="Part of a school's or department's name.")] = None,
        title: Annotated[str | None, Field(description="A rank, such as 教授 or associate professor.")] = None,
        supervises: Literal["doctoral", "master"] | None = None,
        recruiting: Annotated[bool, Field(description="They say that they take students.")] = False,
        early_career: bool = False,
        has_email: bool = False,
        offset: Offset = 0,
        limit: Limit = 15,
    ) -> Matches:
        """Find the crawled mentors whose research fits a query, best first.

        With no query, it lists all who pass the filters. Only schools that were crawled are searched.
        """
        sources = self._database.sources()
        if not sources:
            raise ToolError(_NO_CRAWL)
        filters: dict[str, Any] = {"university": university, "department": school, "title": title}
        filters |= {"supervises": supervises, "recruiting": recruiting, "early_career": early_career}
        found = self._database.search(query, top=_EVERYONE, settings=self._settings, has_email=has_email, **filters)
        verdicts = self._database.verdicts()
        return Matches(
            mentors=[Matched.of(each, verdicts) for each in found.people[offset : offset + limit]],
            topics=found.topics,
            ignored=found.ignored,
            not_found=found.not_found,
            unmatched=found.unmatched,
            incomplete=[each.school or each.url for each in sources if each.verdict in ("poor", None)],
            **paged(found.people, offset, limit),
        )

    def get_mentor(self, who: Annotated[str, Field(description="Their id, or their name.")]) -> Profile:
        """Give all that is known of one person, with the quote and the page for each value.

        Use it to check an email before you give it to the user.
        """
        person = self._database.explain(who)
        return Profile(person=person, verdict=self._database.verdicts().get(person.id))

    def shortlist(self, offset: Offset = 0, limit: Limit = 30) -> Shortlist:
        """List the mentors whom the user has starred, with the user's status and notes."""
        starred, verdicts = self._database.mentors(starred=True), self._database.verdicts()
        mentors = [Starred.of(each, verdicts) for each in starred[offset : offset + limit]]
        return Shortlist(mentors=mentors, **paged(starred, offset, limit))

    def add_to_shortlist(self, who: Annotated[Sequence[str], Field(description="Ids or names.")]) -> Shortlist:
        """Star mentors, if the user asks for it, and return the shortlist. The user's notes are not changed."""
        self._database.star(who)
        return self.shortlist()

    def changes(
        self, since: date | None = None, starred: bool = False, offset: Offset = 0, limit: Limit = 50
    ) -> Changes:
        """List what later crawls found to have changed, newest first: who is new or gone, and each changed value.

        It fetches nothing. Call `crawl` again first, to see today's pages. `starred` keeps to the shortlist.
        """
        found = self._database.changes(since=since, starred=starred)
        return Changes(changes=found[offset : offset + limit], **paged(found, offset, limit))
