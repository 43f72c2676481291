"""Running cases through the real spider and extraction code, with no network unless the model is live."""

import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from itertools import zip_longest
from pathlib import Path

from extraction.document.url_keys import url_key
from extraction.document.urls import web_url
from extraction.gaps import Gap, GapKind
from extraction.llm.ledger import Answer, Budget
from extraction.llm.memory import MemoryLedger
from extraction.llm.reader import ModelReader
from extraction.messages import Message, message, verbatim
from extraction.people.changes import changes_between
from extraction.people.rulings import Ruling
from extraction.records import CAREER_FIELDS, FIELDS_SINCE_FIRST_RELEASE, Page
from extraction.saved_page import extract
from extraction.versions import code_versions
from scraper.config import Config, outside_settings
from scraper.crawl.invocation import Invocation
from scraper.crawl.ledgers import RecordedLedger
from scraper.crawl.plan import Plan, Start
from scraper.output import phrases
from scraper.output.terminal import header, say, say_table, worded
from scraper.replay.folders import LABELLED_PAGE, SNAPSHOT, damaged, read_bytes, read_json
from scraper.replay.labels import LabelledPage, LabelledSite, Score, wrong
from scraper.replay.snapshots import PageDecision, Result, Snapshot, read_snapshot, result_of, write_snapshot
from storage.database import open_store
from storage.errors import UserError, WrongUsage
from storage.people.people import people_of_run
from storage.people.rulings import add_ruling
from storage.runs.ledger import answers_of, cache_answers
from storage.runs.pages import Fetch, failed_fetches
from storage.runs.runs import Run, find_run
from storage.runs.tasks import decisions_of


class Player:
    """Plays cases under one budget, and keeps the `score` of the labelled ones."""

    def __init__(self, config: Config, live: bool, update: bool) -> None:
        if live and not config.model:
            raise WrongUsage(message("replay.live_needs_model"))
        self._config, self._live, self._update = config, live, update
        self._budget = _SharedBudget(config.budget)
        self.score = Score()

    async def play(self, case_file: Path) -> list[Message]:
        """Return the case's differences."""
        if case_file.name == SNAPSHOT:
            return await self._snapshot(case_file.parent)
        return await (self._page(case_file) if case_file.name == LABELLED_PAGE else self._site(case_file))

    async def _page(self, case_file: Path) -> list[Message]:
        case, config = read_json(case_file.parent, case_file.name, LabelledPage), self._config_for({})
        if case.kind == "profile" and not case.people:
            raise damaged(case_file.parent, message("case.no_person"))
        page = Page(
            url=case.url, body=read_bytes(case_file.parent, "page.html"), headers={"content-type": case.content_type}
        )
        ledger = MemoryLedger(config.budget)
        model = ModelReader(config.model, ledger) if config.model else None
        try:
            found = await extract(page, model, case.people[0].name if case.kind == "profile" else None)
        finally:
            if model:
                await model.close()
        self._budget.spend(ledger.calls, ledger.tokens)
        differences = self.score.add(case, case.url, found.people, found.gaps)
        wanted = case.next_page and url_key(web_url(case.next_page, case.url) or "")
        is_right = wanted in map(url_key, found.next_pages) if wanted else not found.next_pages
        if "next_page" in case.model_fields_set and not is_right:
            differences.append(wrong("next_page", case.next_page, found.next_pages))
        return differences

    async def _site(self, case_file: Path) -> list[Message]:
        case = read_json(case_file.parent, case_file.name, LabelledSite)
        pages = (Page(url=url, body=read_bytes(case_file.parent, saved.file)) for url, saved in case.pages.items())
        start = Start(case.start, fetches=[Fetch(page.url, False, page) for page in pages])
        async with self._replayed(start, self._config_for({}), ()) as (invocation, run):
            return self.score.add(case, case.start, people_of_run(invocation.store, run), run.gaps)

    async def _snapshot(self, folder: Path) -> list[Message]:
        snapshot = read_snapshot(folder)
        try:
            config = self._config_for(snapshot.manifest.settings)
        except WrongUsage as error:
            raise damaged(folder, str(error).partition(". ")[0]) from None
        replayed = self._replayed(snapshot.start, config, snapshot.answers, snapshot.manifest.rulings)
        async with replayed as (invocation, run):
            result = result_of(invocation.store, run)
            differences = [*_differences(snapshot, result), *_unrecorded_pages(invocation, run, snapshot)]
            if not self._live and _questions_changed(snapshot):
                for outdated in _outdated_answers(snapshot.expected, result):
                    say(outdated, "yellow")
            else:
                differences += _unrecorded_answers(invocation, run)
            if differences:
                differences += _first_other_decision(snapshot.expected, result)
            if self._live:
                _say_side_by_side(snapshot, result, answers_of(invocation.store, run.id))
            if not self._update:
                return differences
            write_snapshot(invocation.store, run, folder)
        for line in differences:
            say(f"  {worded(line)}")
        say(message("replay.updated", folder=folder))
        return []

    def _config_for(self, recorded: Mapping[str, str]) -> Config:
        """Return the case's settings, overridden by `-s`. Only a live replay reads the environment, for its model."""
        values = {name: value for name, value in recorded.items() if not self._live or name != "FACULTY_EXTRA_BODY"}
        values |= (outside_settings() if self._live else {}) | self._config.overrides
        config = Config.from_values(values)
        model = config.model if self._live or recorded else None
        return config.model_copy(update={"budget": self._budget.left(), "model": model})

    @asynccontextmanager
    async def _replayed(
        self, start: Start, config: Config, answers: Sequence[Answer], rulings: Sequence[Ruling] = ()
    ) -> AsyncIterator[tuple[Invocation, Run]]:
        with tempfile.TemporaryDirectory() as folder, open_store(Path(folder, "replay.db"), create=True) as store:
            with store.transaction():
                cache_answers(store, () if self._live else answers)
                for ruling in rulings:
                    add_ruling(store, ruling)
            invocation = Invocation(store, config, Plan([start], recorded_answers=not self._live))
            await invocation.crawl(None)
            self._budget.spend(*invocation.ledger.booked())
            if not (run := find_run(store, invocation.runs[0].id)).finished:
                why = run.pause.in_full if run.pause else str(run.error)
                raise UserError(message("replay.unfinished", source=start.url, why=why))
            yield invocation, run


class _SharedBudget:
    """One budget for all the cases of a replay."""

    def __init__(self, budget: Budget) -> None:
        self._calls, self._tokens, self._deadline = budget.calls, budget.tokens, time.monotonic() + budget.seconds

    def spend(self, calls: int, tokens: int) -> None:
        self._calls, self._tokens = self._calls - calls, max(0, self._tokens - tokens)

    def left(self) -> Budget:
        return Budget(calls=self._calls, tokens=self._tokens, seconds=max(0, self._deadline - time.monotonic()))


def _say_side_by_side(snapshot: Snapshot, live: Result, answers: Sequence[Answer]) -> None:
    rows = (
        _comparison_row(message("replay.recorded"), snapshot.expected, snapshot.answers),
        _comparison_row(message("replay.live"), live, answers),
    )
    say_table(["", *header(message("replay.columns"))], rows)


def _comparison_row(name: Message, result: Result, answers: Sequence[Answer]) -> tuple[object, ...]:
    usages = [answer.usage for answer in answers]
    tokens = sum(usage.input_tokens for usage in usages), sum(usage.output_tokens for usage in usages)
    return name, len(result.people), len(result.gaps), len(answers), *tokens


def _differences(snapshot: Snapshot, result: Result) -> Iterator[Message]:
    expected = snapshot.expected
    changes = changes_between(expected.people, result.people)
    later = {1: FIELDS_SINCE_FIRST_RELEASE, 2: CAREER_FIELDS}.get(snapshot.manifest.format, ())
    changes = changes.model_copy(update={"changed": tuple(each for each in changes.changed if each.field not in later)})
    yield from map(verbatim, phrases.changes(changes, new=message("replay.gained"), gone=message("replay.lost")))
    yield from (message("replay.new_gap", what=gap.url, why=gap.reason) for gap in _only_in(result, expected))
    yield from (message("replay.no_gap", what=gap.url, why=gap.reason) for gap in _only_in(expected, result))


def _only_in(this: Result, other: Result) -> list[Gap]:
    known = {(gap.kind, gap.url) for gap in other.gaps}
    return [gap for gap in this.gaps if (gap.kind, gap.url) not in known]


def _unrecorded_pages(invocation: Invocation, run: Run, snapshot: Snapshot) -> Iterator[Message]:
    recorded = {fetch.url for fetch in snapshot.start.fetches if not isinstance(fetch.result, Page)}
    for url, gap in failed_fetches(invocation.store, run.id).items():
        if gap.kind is GapKind.NOT_RECORDED and url not in recorded:
            yield message("replay.no_page", url=url)


def _questions_changed(snapshot: Snapshot) -> bool:
    recorded, current = snapshot.manifest.versions, code_versions()
    return any(recorded.get(name, current[name]) != current[name] for name in ("prompt", "cutting"))


def _outdated_answers(expected: Result, result: Result) -> Iterator[Message]:
    """Yield a note for each recorded answer that is no longer asked for. This doesn't count as a difference."""
    asked = {each.decision.answer_key for each in result.decisions}
    for each in expected.decisions:
        if each.decision.answer_key and each.decision.answer_key not in asked:
            yield message("replay.outdated", question=message("replay.chunk", chunk=each.decision.chunk, url=each.url))


def _unrecorded_answers(invocation: Invocation, run: Run) -> Iterator[Message]:
    if isinstance(invocation.ledger, RecordedLedger):
        asked = {
            d.answer_key: message("replay.chunk", chunk=d.chunk, url=task.url)
            for task, made in decisions_of(invocation.store, run.id)
            for d in made
        }
        for key in sorted(invocation.ledger.unrecorded):
            yield message("replay.no_answer", question=asked.get(key) or message("replay.request", key=key[:12]))


def _first_other_decision(expected: Result, result: Result) -> Iterator[Message]:
    for old, new in zip_longest(expected.decisions, result.decisions):
        if _compared(old) != _compared(new):
            yield message("replay.other_decision", old=_shown(old), new=_shown(new))
            return


def _shown(made: PageDecision | None) -> Message:
    return verbatim(f"{made.url} {phrases.decision(made.decision)}") if made else message("replay.no_decision")


def _compared(made: PageDecision | None) -> tuple[object, ...]:
    """Return the parts of a decision to compare. Leave out its reason, whose wording may change between versions."""
    return (made.url, made.decision.chunk, made.decision.action, made.decision.kept) if made else ()
