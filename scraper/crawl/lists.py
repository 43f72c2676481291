"""Reading a run's list pages in waves, so that the order in which pages arrive changes nothing."""

import asyncio
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from extraction.discovery.guesses import worth_visiting
from extraction.discovery.leads import FEW_PEOPLE, ListLink, Promise
from extraction.discovery.tasks import Origin, SkipReason, Task, TaskState
from extraction.document.outline import Outline, outline_of
from extraction.document.url_keys import url_key
from extraction.document.urls import without_fragment
from extraction.gaps import Gap, GapKind
from extraction.lists.needs_browser import FILTER_SIGN, shows_fewer, wants_browser
from extraction.lists.rule_result import RuleResult
from extraction.messages import message
from extraction.people.person import digest
from extraction.pipeline import find_entries, read_list
from extraction.records import Affiliation, ListReading, Page, PageKind, Paused, Role, filled
from scraper.crawl.context import RunContext
from scraper.crawl.list_visit import ListVisit, visit_of
from scraper.crawl.wrong_pages import refuse_wrong_pages
from scraper.fetching.page_notes import render_gaps
from storage.errors import UserError
from storage.people.rulings import rulings_of
from storage.runs.events import EventKind, Status
from storage.runs.runs import find_run, update_run
from storage.runs.tasks import add_tasks, observations_of, save_reading, save_tasks, tasks_of

_NO_SUCH_PAGE = (GapKind.DEAD_LINK, GapKind.NOT_RECORDED)
_SLOW_BYTES = 500_000  # a larger page may take seconds, so it is read in a thread and a stop still works
_PAGES_AT_ONCE = 8  # enough to keep the model busy; each holds a parsed page in memory


class Lists:
    def __init__(self, context: RunContext) -> None:
        self._context, self._store, self._run = context, context.store, context.run.id
        self._tasks = {task.url: task for task in tasks_of(self._store, self._run, PageKind.LIST)}
        self._contents = {
            (t.pager, t.fingerprint): t.url for t in self._tasks.values() if t.fingerprint and not t.skip_reason
        }
        self._keys = {url_key(url) for url in self._tasks}
        self._left = {link.url for task in self._tasks.values() for link in task.left_links}
        self._guessed_from: set[str] = set()
        self._earlier = context.earlier
        self._slots = asyncio.Semaphore(_PAGES_AT_ONCE)
        self._profile_links: deque[str] = deque()
        # A ruling may say that some of the listed people are no mentors.
        may_prefetch = context.fetcher and context.config.profiles and not rulings_of(context.store, context.run.source)
        self._prefetches_left = context.config.max_profiles if may_prefetch else 0

    async def read(self) -> None:
        while wave := self._pending() or await self._guesses():
            self._context.pause_signal.check()
            reading = asyncio.gather(*map(self._visit, wave))
            visits, _ = await asyncio.gather(reading, self._prefetch_profiles(until=reading))
            with self._store.transaction():
                for task, visit in zip(wave, visits, strict=True):
                    self._keep(task, visit)
            listed = (seen for visit in visits for seen in visit.reading.observations if seen.role is Role.FACULTY)
            self._profile_links += (without_fragment(seen.profile_url) for seen in listed if seen.profile_url)
        refuse_wrong_pages(self._store, self._context.run, self._earlier)

    async def _prefetch_profiles(self, until: asyncio.Future[list[ListVisit]]) -> None:
        """Fetch profiles while a wave is read, since a polite crawl spends most of its time on them.

        The lists come first, so this skips their hosts, asks for one page at a time, and ends at any failure.
        """
        list_hosts = {urlsplit(url).hostname for url in self._tasks}
        with suppress(Paused):
            while self._profile_links and self._prefetches_left and not until.done():
                url = self._profile_links.popleft()
                self._prefetches_left -= 1
                if urlsplit(url).hostname not in list_hosts and isinstance(await self._context.page(url), Gap):
                    self._prefetches_left = 0

    def _pending(self) -> list[Task]:
        return [task for task in self._tasks.values() if task.state is TaskState.PENDING]

    async def _guesses(self) -> list[Task]:
        """If no link has led to mentors, add the less likely links as tasks, and return them."""
        sources = [task for task in self._tasks.values() if task.guesses and task.url not in self._guessed_from]
        if not sources or self._has_found_lists():
            return []
        self._guessed_from.update(task.url for task in sources)
        for task in sources:
            try:
                links = await worth_visiting(task.guesses, self._context.model if task.position == 1 else None)
            except Paused as paused:
                self._context.pause_signal.set(paused.pause)
                self._context.pause_signal.check()
                raise
            with self._store.transaction():
                self._add(_found(task, links))
        return self._pending()

    def _has_found_lists(self) -> bool:
        """Return whether the run has found a list. An unreadable list counts, since it is already a gap."""
        if any(task.gaps and task.promise is Promise.LIST for task in self._tasks.values()):
            return True
        starts = {task.url for task in self._tasks.values() if task.guesses}
        seen = observations_of(self._store, self._run)
        return sum(each.role is Role.FACULTY and each.url not in starts for each in seen) >= FEW_PEOPLE

    async def _visit(self, task: Task) -> ListVisit:
        async with self._slots:
            try:
                return await self._read(task)
            except Paused as paused:
                return ListVisit(ListReading(pause=paused.pause))
            except UserError:
                raise
            except Exception as error:  # a bug on one page gives a gap, and the run goes on
                self._context.record_crash(error, task.url)
                reason = message("crawl.reading_failed", error=type(error).__name__, run=self._run)
                return ListVisit(ListReading(gaps=(Gap(kind=GapKind.UNREADABLE, url=task.url, reason=reason),)))

    async def _read(self, task: Task) -> ListVisit:
        page = await self._context.page(task.url)
        if isinstance(page, Gap):
            return ListVisit(ListReading(gaps=(page,)))
        began = time.monotonic()
        outline, reading = await self._read_page(page, task)
        if task.origin is Origin.NEXT_PAGE:  # the list's first page reports its filters
            reading = reading.model_copy(update={"gaps": tuple(g for g in reading.gaps if g.reason != FILTER_SIGN)})
        if not reading.pause and not page.rendered and wants_browser(reading):
            outline, reading = await self._rendered(task, outline, reading)
        visit = visit_of(task, outline, reading, self._context.run.source, self._context.config.find_lists)
        return replace(visit, url=page.url, seconds=time.monotonic() - began)

    async def _read_page(self, page: Page, task: Task) -> tuple[Outline, ListReading]:
        def read() -> RuleResult:
            return find_entries(outline_of(page), task.label)

        ruled = await self._context.pause_signal.run_in_thread(read) if len(page.body) > _SLOW_BYTES else read()
        return ruled.outline, await read_list(ruled, self._context.model)

    async def _rendered(self, task: Task, outline: Outline, plain: ListReading) -> tuple[Outline, ListReading]:
        page = await self._context.page(task.url, render=True)
        if isinstance(page, Page):
            rendered, reading = await self._read_page(page, task)
            if reading.pause or not shows_fewer(reading, plain):
                return rendered, reading.model_copy(update={"gaps": (*reading.gaps, *render_gaps(page))})
        cause = page.reason if isinstance(page, Gap) else message("browser.showed_fewer")
        gaps = [
            g.model_copy(update={"reason": message("phrase.and", first=g.reason, second=cause)})
            if g.kind is GapKind.NEEDS_BROWSER
            else g
            for g in plain.gaps
        ]
        return outline, plain.model_copy(update={"gaps": tuple(gaps)})

    def _keep(self, task: Task, visit: ListVisit) -> None:
        reading = visit.reading
        if reading.pause:
            self._context.pause_signal.set(reading.pause)
            if reading.decisions:
                save_reading(self._store, self._run, task, reading.observations, reading.decisions)
            return
        task = self._read_task(task, visit)
        if not task.skip_reason:
            known = len(self._tasks)
            gaps = (*(reading.gaps or self._emptied(task)), *self._add(_onward(task, visit)))
            task = task.model_copy(update={"gaps": gaps, "flags": reading.flags, "leads": len(self._tasks) - known})
            save_reading(self._store, self._run, task, reading.observations, reading.decisions)
            self._note_affiliation(task, visit.affiliation)
        self._tasks[task.url] = task.model_copy(update={"state": TaskState.GAP if task.gaps else TaskState.DONE})
        save_tasks(self._store, self._run, [self._tasks[task.url]])
        if visit.url:
            status, code = (Status.REFUSED, task.gaps[0].kind) if task.gaps else (Status.OK, None)
            details = {"subject": task.url, "input_hash": task.fingerprint, "duration": visit.seconds}
            self._context.monitor.record(
                self._context.run.event(EventKind.READ, status=status, error_code=code, **details)
            )

    def _read_task(self, task: Task, visit: ListVisit) -> Task:
        reading, skip_reason, fingerprint = visit.reading, None, ""
        if visit.url:
            fingerprint = digest(*sorted(f"{seen.name} {seen.profile_url}" for seen in reading.observations))
            is_first = self._contents.setdefault((task.pager, fingerprint), task.url) == task.url
            skip_reason = None if is_first or (reading.gaps and not reading.observations) else SkipReason.REPEAT
        elif (
            task.origin is Origin.FOUND
            and reading.gaps[0].kind in _NO_SUCH_PAGE
            and not self._earlier.had_list(task.url)
        ):
            skip_reason = SkipReason.DEAD_GUESS
        # If a page lists nobody, its pager belongs to something else, such as news.
        turns = reading.next_pages if reading.observations or task.origin is Origin.NEXT_PAGE else ()
        found: dict[str, object] = {
            "records": len(reading.observations),
            "stated_total": reading.stated_total,
            "next_pages": turns,
        }
        left = tuple(link for link in visit.found.rejected if link.url not in self._left)
        self._left.update(link.url for link in left)
        found |= visit.noted | {"left_links": left}
        return task.model_copy(update=found | {"fingerprint": fingerprint, "skip_reason": skip_reason, "gaps": ()})

    def _emptied(self, task: Task) -> list[Gap]:
        """Return a gap if the page once listed or led to people and now shows nobody.

        Never assume that they all left.
        """
        was_list = self._earlier.had_list(task.url) if task.emptiness else self._earlier.had_people(task.url)
        if task.records or not was_list:
            return []
        return [Gap(kind=GapKind.UNREAD, url=task.url, reason=message("crawl.emptied"))]

    def _add(self, onward: Iterable[Task]) -> list[Gap]:
        """Add the pages that are new, and return a gap for each cap that stops one."""
        config, stopped = self._context.config, {}
        for new in onward:
            if new.url in self._tasks or (new.origin is Origin.FOUND and url_key(new.url) in self._keys):
                continue
            if new.depth > config.max_depth:
                stopped[f"FACULTY_MAX_DEPTH={config.max_depth}"] = new.url
            elif len(self._tasks) >= config.max_list_pages:
                stopped[f"FACULTY_MAX_LIST_PAGES={config.max_list_pages}"] = new.url
            else:
                self._tasks[new.url] = add_tasks(self._store, self._run, [new])[0]
                self._keys.add(url_key(new.url))
        reasons = {url: message("crawl.not_followed", setting=cap) for cap, url in stopped.items()}
        return [Gap(kind=GapKind.CAP, url=url, reason=reason) for url, reason in reasons.items()]

    def _note_affiliation(self, task: Task, stated: Affiliation) -> None:
        """Fill in the run's affiliation.

        Only a start page may name the department, since other pages may be institutes.
        """
        run = find_run(self._store, self._run)
        if task.origin is not Origin.GIVEN:
            stated = stated.model_copy(update={"department": None})
        if (known := filled(run.affiliation, stated)) != run.affiliation:
            update_run(self._store, run, affiliation=known)


def _onward(task: Task, visit: ListVisit) -> Iterator[Task]:
    for url in (url for url in map(without_fragment, task.next_pages) if url != visit.url):
        yield Task(
            kind=PageKind.LIST, url=url, origin=Origin.NEXT_PAGE, label=task.label, depth=task.depth, pager=task.pager
        )
    yield from _found(task, visit.found.links)


def _found(task: Task, links: Iterable[ListLink]) -> Iterator[Task]:
    for link in links:
        url = without_fragment(link.url)
        yield Task(kind=PageKind.LIST, url=url, label=link.label, promise=link.promise, depth=task.depth + 1, pager=url)
