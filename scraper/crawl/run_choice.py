"""Choosing the run for each start URL: a new one, or an unfinished one to resume."""

import json
from collections.abc import Sequence

from extraction.audit.source import AUDIT_GAPS
from extraction.discovery.leads import Promise
from extraction.discovery.tasks import Origin, Task, TaskState
from extraction.document.url_keys import url_key
from extraction.gaps import GapKind
from extraction.people.person import digest
from extraction.people.rulings import RulingKind
from extraction.records import Affiliation, Empty, PageKind, filled
from extraction.versions import code_versions
from scraper.config import Config
from scraper.crawl.plan import Start
from storage.db.store import Store
from storage.people.rulings import rulings_of
from storage.review.sources import join_spellings
from storage.runs import pages, runs, tasks
from storage.runs.runs import UNFINISHED, Listing, Run, State


def assign(store: Store, invocation: str, starts: Sequence[Start], config: Config, asked: str) -> list[Run]:
    """Return a run for each start. It uses one transaction, so two processes with the same job get the same run."""
    with store.transaction():
        join_spellings(store, [start.url for start in starts])
        lasts = [_last_run(store, start.url) for start in starts]
        given_for = {} if all(lasts) else _given_by_list(store)
        wanted = [
            _new_run(start, last.given if last else given_for.get(url_key(start.url), Affiliation()), config)
            for start, last in zip(starts, lasts, strict=True)
        ]
        same = [last if last and last.job == run.job else None for run, last in zip(wanted, lasts, strict=True)]
        # If this command was interrupted, don't crawl again the departments that it finished.
        siblings = runs.siblings(store, [run.id for run in same if run and run.state in UNFINISHED])
        assigned = []
        for start, new, last, run in zip(starts, wanted, lasts, same, strict=True):
            done = run and run.finished and (run.finished > asked or run.id in siblings) and not start.from_last_run
            if not run or not (run.state in UNFINISHED or (done and not start.fetches)):
                public_only = last.public_only if last else config.public_only
                run = _begin(store, new.model_copy(update={"public_only": public_only}), start, last)
            runs.join_invocation(store, invocation, run)
            assigned.append(run)
    return assigned


def _given_by_list(store: Store) -> dict[str, Affiliation]:
    """Return the names that the user gave each source, by the key of each of its lists."""
    named = (run for run in runs.newest_runs(store) if run.given != Affiliation())
    return {url_key(task.url): run.given for run in named for task in tasks.tasks_of(store, run.id, PageKind.LIST)}


def _new_run(start: Start, given_before: Affiliation, config: Config) -> Run:
    """Return a new run. It keeps the names that the user gave earlier, unless an empty name clears one."""
    given = filled(given_before.model_copy(update=start.given.model_dump(exclude_none=True)))
    settings = config.result_settings
    versions = code_versions() | ({"model": config.model.model} if config.model else {})
    job = digest(start.url, json.dumps([settings, versions], sort_keys=True), given.model_dump_json())
    return Run(source=start.url, job=job, settings=settings, versions=versions, given=given, affiliation=given)


def _last_run(store: Store, source: str) -> Run | None:
    return next((run for run in reversed(runs.runs_of(store, source)) if run.state is not State.REJECTED), None)


def _begin(store: Store, run: Run, start: Start, last: Run | None) -> Run:
    lists = [start.url, *start.lists]
    if last and start.from_last_run:
        pages.inherit_fetches(store, run.id, last.id, _useless_pages(store, last), _wrong_pages(last))
        given = (task.url for task in tasks.tasks_of(store, last.id, PageKind.LIST) if task.origin is Origin.GIVEN)
        lists += [url for url in given if url != last.began_at]
    tasks.add_tasks(store, run.id, (Task(kind=PageKind.LIST, url=url, origin=Origin.GIVEN, pager=url) for url in lists))
    return runs.add_run(store, run.model_copy(update={"listing": _listing(start, last)}))


def _listing(start: Start, last: Run | None) -> Listing | None:
    """Return where the school was found. A crawl of one school doesn't undo an earlier wish for all of them."""
    before = last.listing if last else None
    return before if before and (before.is_whole or not start.listing) else start.listing


def _useless_pages(store: Store, run: Run) -> set[str]:
    seen = tasks.observations_of(store, run.id)
    wrong = {each.profile_url for each in seen if each.profile_url and Empty.PROFILE_WRONG in each.empty.values()}
    return wrong | {gap.url for gap in run.gaps if gap.kind not in AUDIT_GAPS}


def _wrong_pages(run: Run) -> set[str]:
    return {gap.url for gap in run.gaps if gap.kind is GapKind.WRONG_PAGE}


def prepare(store: Store, run: Run, start: Start) -> None:
    """Queue the pages that deserve another try. The caller must hold the run's lock."""
    with store.transaction():
        failed = pages.failed_fetches(store, run.id)
        again = {url for url, gap in failed.items() if start.from_last_run or gap.kind is GapKind.UNREACHABLE}
        pages.forget_failed_fetches(store, run.id, again)
        for fetch in start.fetches:
            pages.save_fetch(store, run.id, fetch, supplied=True)
        again |= {fetch.url for fetch in start.fetches}
        added = (ruling.url for ruling in rulings_of(store, run.source) if ruling.kind is RulingKind.READ)
        lists = (Task(kind=PageKind.LIST, url=u, origin=Origin.ADDED, pager=u, promise=Promise.LIST) for u in added)
        tasks.add_tasks(store, run.id, lists)
        due = (task for task in tasks.tasks_of(store, run.id, PageKind.LIST) if task.url in again)
        tasks.save_tasks(store, run.id, (task.model_copy(update={"state": TaskState.PENDING}) for task in due))
