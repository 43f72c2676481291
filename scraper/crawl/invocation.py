"""One invocation of a crawl: it has a run for each source, and they run in parallel under one budget."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from filelock import Timeout

from extraction.discovery.tasks import Origin
from extraction.llm.reader import ModelReader
from extraction.messages import Message, message
from extraction.records import Pause, Paused, PauseKind
from scraper.config import Config
from scraper.crawl.context import RunContext, current_context, sleep_unless_paused
from scraper.crawl.flags import flags_of
from scraper.crawl.insecure_values import doubt_insecure_values
from scraper.crawl.ledgers import MonitoredLedger, RecordedLedger
from scraper.crawl.lists import Lists
from scraper.crawl.monitor import Monitor
from scraper.crawl.moved_sources import SourceJoiner
from scraper.crawl.pause import PauseSignal
from scraper.crawl.pictures import read_pictures
from scraper.crawl.plan import Plan, Start, starts_of, without_known_schools
from scraper.crawl.profiles import Profiles
from scraper.crawl.run_choice import assign, prepare
from scraper.crawl.school_starts import SchoolStarts
from scraper.output import terminal
from storage.db.store import Store, now
from storage.errors import StorageError, UserError
from storage.people.rulings import rulings_over
from storage.reports.audit import list_gaps_of, store_audit
from storage.runs import runs
from storage.runs.runs import UNFINISHED, Run, State

if TYPE_CHECKING:  # a replay doesn't load Scrapy
    from scraper.fetching.fetcher import Fetcher

logger = logging.getLogger(__name__)

STOPPED = Pause(kind=PauseKind.STOPPED, reason=message("crawl.stopped"))
_POLL_SECONDS = 0.25


class Invocation:
    def __init__(self, store: Store, config: Config, plan: Plan) -> None:
        self.store, self.config = store, config
        self.id = runs.start_invocation(store)
        self._plan = without_known_schools(plan, store)
        self._starts: list[Start] = []
        self.runs: list[Run] = []  # empty until the schools of the plan's universities are found
        self.ledger = (RecordedLedger if plan.recorded_answers else MonitoredLedger)(store, self.id, config.budget)
        self._pause_signals = dict[str, PauseSignal]()
        self._stopped = PauseSignal()
        self.not_found: list[Message] = []  # the universities and schools that have no run
        self.tell: Callable[[Message], None] = logger.info
        self.joined: list[Message] = []  # notes on sources that are new, have moved or were joined to these
        self._slots = asyncio.Semaphore(config.parallel_runs)
        if not self._plan.universities:
            self._assign(self._plan)

    def _assign(self, plan: Plan) -> None:
        self._starts = starts_of(plan, self.store)
        self.runs = assign(self.store, self.id, self._starts, self.config, plan.asked)
        self._pause_signals = {run.id: PauseSignal() for run in self.runs}

    def tell_resumed(self) -> None:
        for run in self.runs:
            if run.state in (State.RUNNING, State.PAUSED):
                self.tell(message("crawl.resuming", run=run.id, source=run.source))

    async def _find_schools(self, fetcher: "Fetcher") -> None:
        """Add a run for each school. Raise UserError if there is nothing to crawl."""
        schools = SchoolStarts(self.store, fetcher, self.config.user, self.tell)
        with suppress(Paused):
            async with self._stopped.interruptible():
                plan = await schools.plan_with_schools(self._plan)
            self._stopped.check()
            self._assign(plan)
            self.not_found, self.joined = schools.problems, schools.changes
            if not self.runs:
                raise UserError(message("campus.problems", problems=tuple(schools.problems)))
            self.tell_resumed()

    def stop(self, pause: Pause = STOPPED) -> None:
        for pause_signal in (self._stopped, *self._pause_signals.values()):
            pause_signal.set(pause)

    async def crawl(self, fetcher: "Fetcher | None") -> None:
        """Crawl all the runs. If the database fails, stop them all and then raise StorageError."""
        model = ModelReader(self.config.model, self.ledger, sleep_unless_paused) if self.config.model else None
        watching = asyncio.create_task(self._watch_for_stop())
        try:
            if self._plan.universities and fetcher:
                await self._find_schools(fetcher)
            running = (
                self._run_when_free(run, start, fetcher, model)
                for run, start in zip(self.runs, self._starts, strict=True)
            )
            for failure in await asyncio.gather(*running, return_exceptions=True):
                if failure:
                    raise failure
            if fetcher:
                self.joined += await SourceJoiner(
                    self.store, runs.runs_in(self.store, self.id), fetcher, self.config.user
                ).join()
        finally:
            watching.cancel()
            if fetcher:
                await fetcher.close()
            if model:
                await model.close()

    async def _watch_for_stop(self) -> None:
        seconds = self.config.budget.seconds
        deadline = time.monotonic() + seconds
        while not runs.stop_requested(self.store, self.id):
            if time.monotonic() >= deadline:
                return self.stop(self.config.budget.spent("seconds").pause)
            await asyncio.sleep(min(_POLL_SECONDS, seconds))
        return self.stop()

    async def _run_when_free(
        self, run: Run, start: Start, fetcher: "Fetcher | None", model: ModelReader | None
    ) -> None:
        pause_signal = self._pause_signals[run.id]
        try:
            async with self._slots, self._locked(run, pause_signal):
                if (run := runs.find_run(self.store, run.id)).state in UNFINISHED:
                    prepare(self.store, run, start)
                    monitor = Monitor(self.store, run, self.config, pause_signal)
                    retry = start.from_last_run
                    await _run(RunContext(self.store, run, self.config, fetcher, model, pause_signal, monitor, retry))
        except Paused:
            logger.info("Stopped while another process was on run %s", run.id)
        except StorageError:
            self.stop()
            raise

    @asynccontextmanager
    async def _locked(self, run: Run, pause_signal: PauseSignal) -> AsyncIterator[None]:
        lock, waits = runs.job_lock(self.store, run.job), 0
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                pause_signal.check()
                if (waits := waits + 1) == 2:
                    terminal.warn(message("crawl.waiting", source=run.source))
                await asyncio.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()


async def _run(context: RunContext) -> None:
    current_context.set(context)
    store, run, began = context.store, context.run, time.monotonic()
    if not context.pause_signal.pause:
        context.monitor.acknowledge()
    model = context.config.model
    reader = {"base_url": model.public_url, "token_cap": context.config.budget.tokens} if model else {}
    runs.move(store, run, State.RUNNING, None, None, pause=None, **reader)
    try:
        state, why, outcome = State.WAITING_APPROVAL, None, await _read_pages(context)
    except Paused as paused:
        state, why, outcome = State.PAUSED, paused.pause.kind, {"pause": paused.pause}
    except StorageError:
        raise
    except Exception as error:  # one department's failure stops no other
        context.record_crash(error, run.source)
        state, why, outcome = State.FAILED, None, {"error": type(error).__name__}
    finally:
        await context.monitor.close()
    with store.transaction():
        run = runs.move(store, run, state, None, why, seconds=run.seconds + time.monotonic() - began, **outcome)
        if run.finished:
            store_audit(store, run)


async def _read_pages(context: RunContext) -> dict[str, object]:
    await Lists(context).read()
    profiles = Profiles(context)
    if context.config.profiles:
        await profiles.read()
    await read_pictures(context)
    doubt_insecure_values(context.store, context.run.id)
    run = context.run.model_copy(update={"is_partial": _left_out_lists(context)})
    return {
        "is_partial": run.is_partial,
        "gaps": (*list_gaps_of(context.store, context.run), *profiles.gaps),
        "flags": tuple(flags_of(context.store, run, context.config.shrink_limit)),
        "finished": now(),
    }


def _left_out_lists(context: RunContext) -> bool:
    """Return whether FACULTY_FIND_LISTS is off, though earlier runs found lists that the user wants."""
    if context.config.find_lists:
        return False
    rulings = rulings_over(context.store, context.run)
    return any(task.origin is Origin.FOUND and not rulings.skips(task.url) for task in context.earlier.lists())
