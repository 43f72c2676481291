"""The gaps and flags that only a whole run can show."""

from collections.abc import Iterator, Sequence

from extraction.gaps import Gap, GapKind
from extraction.messages import message
from extraction.people.audit import nobody, shortfall
from extraction.records import Action, PageKind
from scraper import phrases
from scraper.crawl.unseen import empty_list_gaps, pager_gaps, unseen_flags
from scraper.fetching.notes import insecure_hosts
from storage.pages import distinct_headers, failed_fetches, served_urls
from storage.people import people_of_run
from storage.runs import Flag, FlagKind, Run, previous_run
from storage.store import Store
from storage.tasks import Origin, Task, decisions_of, tasks_of

_FORBIDDING = (GapKind.BLOCKED, GapKind.ROBOTS)
_FEWEST_LOST = 3  # one retirement in a department of four is no sharp fall


def gaps_of(store: Store, run: Run) -> list[Gap]:
    tasks = tasks_of(store, run.id, PageKind.LIST)
    gaps = [*(gap for task in tasks for gap in task.gaps), *_shortfalls(tasks), *empty_list_gaps(tasks)]
    if not gaps and not any(task.records for task in tasks):
        gaps.append(nobody(run.source))
    caps = {gap.reason: gap for gap in gaps if gap.kind is GapKind.CAP}
    return list(dict.fromkeys([*(gap for gap in gaps if gap.kind is not GapKind.CAP), *caps.values()]))


def _shortfalls(tasks: Sequence[Task]) -> Iterator[Gap]:
    """A list's total is compared with all the pages that its pager joins, whichever way the crawl came to them."""
    by_url = {task.url: task for task in tasks}
    joined: dict[str, list[str]] = {url: [] for url in by_url}
    given_totals: dict[int, str] = {}
    for task in tasks:
        neighbours = [task.pager, *task.next_pages]
        total = task.stated_total or task.stated_pages
        if task.origin is Origin.GIVEN and total:  # saved files, whose pagers lead nowhere
            neighbours.append(given_totals.setdefault(total, task.url))
        for url in filter(by_url.__contains__, neighbours):
            joined[task.url].append(url)
            joined[url].append(task.url)
    for task in tasks:
        pages = [by_url[url] for url in _take_connected(task.url, joined)]
        records = sum({page.fingerprint: page.records for page in pages}.values())
        stated = max((page.stated_total or 0 for page in pages), default=0)
        if records and (gap := shortfall(task.url, stated, records)):
            yield gap
        if records and not 0 < stated <= records:
            yield from pager_gaps(pages, is_short=bool(stated))


def _take_connected(first: str, joined: dict[str, list[str]]) -> Iterator[str]:
    waiting = [first]
    while waiting:
        if (url := waiting.pop()) in joined:
            waiting += joined.pop(url)
            yield url


def flags_of(store: Store, run: Run, shrink_limit: float) -> list[Flag]:
    flags = [*_fell_back(store, run), *_insecure(store, run)]
    flags += unseen_flags(tasks_of(store, run.id, PageKind.LIST), failed_fetches(store, run.id))
    if baseline := previous_run(store, run, lambda earlier: _is_unflagged(earlier, FlagKind.SHRANK)):
        flags += _shrank(store, run, baseline, shrink_limit)
    if previous := previous_run(store, run):
        flags += _newly_forbidden(store, run, previous)
    return flags


def _is_unflagged(run: Run, kind: FlagKind) -> bool:
    """Only an approval makes a shrunken list the new measure; crawling again doesn't."""
    return run.approval is not None or all(flag.kind is not kind for flag in run.flags)


def _fell_back(store: Store, run: Run) -> Iterator[Flag]:
    for task, decisions in decisions_of(store, run.id):
        if why := next((decision.reason for decision in decisions if decision.action is Action.FALL_BACK), None):
            yield Flag(kind=FlagKind.FELL_BACK, url=task.url, reason=phrases.fell_back(why))


def _insecure(store: Store, run: Run) -> Iterator[Flag]:
    by_host: dict[str, Flag] = {}
    for url, headers in distinct_headers(store, run.id):
        for host, fault in insecure_hosts(headers).items():
            reason = message("insecure.flag", fault=fault)
            by_host.setdefault(host, Flag(kind=FlagKind.INSECURE, url=url, reason=reason))
    yield from by_host.values()


def _shrank(store: Store, run: Run, previous: Run, limit: float) -> Iterator[Flag]:
    before, now = (len(people_of_run(store, each)) for each in (previous, run))
    if before - now > before * limit and before - now >= min(_FEWEST_LOST, before):
        yield Flag(kind=FlagKind.SHRANK, url=run.source, reason=message("crawl.shrank", before=before, now=now))


def _newly_forbidden(store: Store, run: Run, previous: Run) -> Iterator[Flag]:
    were_open = served_urls(store, previous.id)
    shut = [gap for url, gap in failed_fetches(store, run.id).items() if gap.kind in _FORBIDDING and url in were_open]
    if shut:
        reason = message("crawl.newly_forbidden", n=len(shut), why=shut[0].reason)
        yield Flag(kind=FlagKind.NEWLY_FORBIDDEN, url=shut[0].url, reason=reason)
