"""The gaps and flags of a run that has read its pages. `storage.reports.audit` then looks at the sheet."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from extraction.discovery.tasks import Task, lists_in
from extraction.document.urls import without_fragment
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap, GapKind
from extraction.messages import Message, message
from extraction.people.audit import nobody, shortfall
from extraction.records import Action, PageKind
from scraper.crawl.empty_lists import empty_list_gaps, pager_gaps, unseen_flags
from scraper.fetching.page_notes import insecure_hosts, saved_from
from scraper.output import phrases
from storage.db.store import Store
from storage.people.people import people_of_run
from storage.people.rulings import rulings_over
from storage.runs.pages import distinct_headers, failed_fetches, served_urls
from storage.runs.runs import Run, previous_run
from storage.runs.tasks import decisions_of, homepages_in, tasks_of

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
    for pages in lists_in(tasks):
        records = sum({page.fingerprint: page.records for page in pages}.values())
        stated = max(page.stated_total or 0 for page in pages)
        if records and (gap := shortfall(pages[0].url, stated, records)):
            yield gap
        if records and not 0 < stated <= records:
            yield from pager_gaps(pages, is_short=bool(stated))


def flags_of(store: Store, run: Run, shrink_limit: float) -> list[Flag]:
    """People's own sites are in every state of repair, and a flag for each would drown the others."""
    tasks, homepages = tasks_of(store, run.id, PageKind.LIST), set(map(without_fragment, homepages_in(store, run.id)))
    flags = [*_page_flags(tasks), *unseen_flags(tasks)]
    flags += [*_fell_back(store, run), *_insecure(store, run, homepages), *_saved_elsewhere(store, run)]
    baseline = previous_run(store, run, lambda each: not each.is_partial and _is_unflagged(each, FlagKind.SHRANK))
    if baseline and not run.is_partial:
        flags += _shrank(store, run, baseline, shrink_limit, is_whole=not any(task.gaps for task in tasks))
    if previous := previous_run(store, run):
        flags += _newly_forbidden(store, run, previous, homepages)
    return flags


def _page_flags(tasks: Sequence[Task]) -> Iterator[Flag]:
    """A doubt that a list raises on each of its pages is one flag, with their counts added up."""
    for pages in lists_in(tasks):
        doubts: dict[tuple[object, ...], list[tuple[Task, Message]]] = defaultdict(list)
        for page in pages:
            for reason in page.flags:
                doubts[reason.code, reason.params.get("heading")].append((page, reason))
        for raised in doubts.values():
            page, reason = raised[0]
            counts = [name for name in ("count", "n", "mentors") if isinstance(reason.params.get(name), int)]
            totals = {name: sum(int(str(each.params[name])) for _, each in raised) for name in counts}
            kind = FlagKind.ROLES if reason.code.startswith("flag.role_") else FlagKind.PAGE
            yield Flag(kind=kind, url=page.url, reason=Message(code=reason.code, params=reason.params | totals))


def _is_unflagged(run: Run, kind: FlagKind) -> bool:
    """Only an approval makes a shrunken list the new measure; crawling again doesn't."""
    return run.approval is not None or all(flag.kind is not kind for flag in run.flags)


def _fell_back(store: Store, run: Run) -> Iterator[Flag]:
    for task, decisions in decisions_of(store, run.id):
        if why := next((decision.reason for decision in decisions if decision.action is Action.FALL_BACK), None):
            yield Flag(kind=FlagKind.FELL_BACK, url=task.url, reason=phrases.fell_back(why))


def _insecure(store: Store, run: Run, homepages: Collection[str]) -> Iterator[Flag]:
    by_host: dict[str, Flag] = {}
    for url, headers in distinct_headers(store, run.id):
        for host, fault in insecure_hosts(headers).items() if url not in homepages else ():
            reason = message("insecure.flag", fault=fault)
            by_host.setdefault(host, Flag(kind=FlagKind.INSECURE, url=url, reason=reason))
    yield from by_host.values()


def _saved_elsewhere(store: Store, run: Run) -> Iterator[Flag]:
    """It may be the right page all the same, as when it was opened through a library's proxy."""
    for url, headers in distinct_headers(store, run.id):
        if origin := saved_from(headers):
            yield Flag(kind=FlagKind.PAGE, url=url, reason=message("crawl.saved_elsewhere", url=origin))


def _shrank(store: Store, run: Run, previous: Run, limit: float, is_whole: bool) -> Iterator[Flag]:
    before, now = (_wanted_people(store, each) for each in (previous, run))
    if before - now > before * limit and before - now >= min(_FEWEST_LOST, before):
        counts = {"before": before, "now": now}
        reason = message("crawl.shrank", **counts) if is_whole else message("crawl.fewer_seen", **counts)
        yield Flag(kind=FlagKind.SHRANK, url=run.source, reason=reason)


def _wanted_people(store: Store, run: Run) -> int:
    """Return how many people the run found on the lists that the user has not skipped."""
    rulings = rulings_over(store, run)
    return sum(not all(map(rulings.skips, person.seen_on)) for person in people_of_run(store, run))


def _newly_forbidden(store: Store, run: Run, previous: Run, homepages: Collection[str]) -> Iterator[Flag]:
    rulings = rulings_over(store, previous)
    were_open = {url for url in served_urls(store, previous.id) if not (rulings.skips(url) or url in homepages)}
    shut = [gap for url, gap in failed_fetches(store, run.id).items() if gap.kind in _FORBIDDING and url in were_open]
    if shut:
        reason = message("crawl.newly_forbidden", n=len(shut), why=shut[0].reason)
        yield Flag(kind=FlagKind.NEWLY_FORBIDDEN, url=shut[0].url, reason=reason)
