"""Loading a run for the checks in `extraction.audit`, and storing what they find."""

from collections.abc import Collection, Iterator

from extraction.audit.changes import newly_forbidden_flags, shrank_flags
from extraction.audit.lists import fall_back_flags, list_flags, list_gaps
from extraction.audit.role_counts import recounted
from extraction.audit.source import AUDIT_GAPS, Audit, Crawled, audit_source
from extraction.flags import Flag, FlagKind
from extraction.gaps import Gap
from extraction.people.rulings import Rulings
from extraction.records import Affiliation, PageKind, filled
from storage.db.store import Store
from storage.people.people import people_as_of, people_of_run
from storage.people.rulings import rulings_of, rulings_over
from storage.reports.summaries import is_profile_unread, listed_by
from storage.runs.lists import first_pages, list_records
from storage.runs.pages import failed_fetches, served_urls
from storage.runs.runs import Run, newest_runs, previous_run, update_run
from storage.runs.tasks import decisions_of, tasks_of


def list_gaps_of(store: Store, run: Run) -> list[Gap]:
    return list_gaps(run.source, tasks_of(store, run.id, PageKind.LIST))


def page_flags_of(store: Store, run: Run) -> Iterator[Flag]:
    yield from list_flags(tasks_of(store, run.id, PageKind.LIST))
    for task, decisions in decisions_of(store, run.id):
        yield from fall_back_flags(task.url, decisions)


def change_flags_of(store: Store, run: Run, shrink_limit: float, homepages: Collection[str]) -> Iterator[Flag]:
    """Yield the flags for what has become worse since earlier runs."""
    if not run.is_partial and (baseline := previous_run(store, run, _is_baseline)):
        is_whole = not any(task.gaps for task in tasks_of(store, run.id, PageKind.LIST))
        before, now = _wanted_people(store, baseline), _wanted_people(store, run)
        yield from shrank_flags(run.source, before, now, shrink_limit, is_whole)
    if previous := previous_run(store, run):
        rulings = rulings_over(store, previous)
        were_open = {url for url in served_urls(store, previous.id) if not (rulings.skips(url) or url in homepages)}
        yield from newly_forbidden_flags(failed_fetches(store, run.id), were_open)


def _is_baseline(run: Run) -> bool:
    """Return whether later runs are measured against this one. A run that shrank counts only once it is approved."""
    has_shrunk = any(flag.kind is FlagKind.SHRANK for flag in run.flags)
    return not run.is_partial and (run.approval is not None or not has_shrunk)


def _wanted_people(store: Store, run: Run) -> int:
    """Return how many people the run found on the lists that the user has not skipped."""
    rulings = rulings_over(store, run)
    return sum(not all(map(rulings.skips, person.seen_on)) for person in people_of_run(store, run))


def store_audit(store: Store, run: Run) -> None:
    """Audit the run, or else the last finished one before it, and store what has changed."""
    if finished := (run if run.finished else previous_run(store, run)):
        audit = _audit(store, finished)
        _store(store, finished, **audit._asdict(), affiliation=_names(store, finished, bool(audit.gaps)))


def recount_flags(store: Store, sources: Collection[str]) -> None:
    """Bring these sources' flags about roles up to date, after decisions about single people."""
    for newest in (run for run in newest_runs(store) if run.source in sources) if sources else ():
        run = newest if newest.finished else previous_run(store, newest)
        if run and any(flag.kind is FlagKind.ROLES for flag in (*run.flags, *run.settled_flags)):
            audit = _audit(store, run)
            _store(store, run, flags=audit.flags, settled_flags=audit.settled_flags)


def _store(store: Store, run: Run, **found: object) -> None:
    if changes := {name: value for name, value in found.items() if value != getattr(run, name)}:
        update_run(store, run, **changes)


def _names(store: Store, run: Run, has_gaps: bool) -> Affiliation:
    """Return the run's names. If it could not read its pages, it keeps the names that the last run read."""
    if not (has_gaps and (previous := previous_run(store, run))):
        return run.affiliation
    stated = {name: value for name, value in previous.affiliation if not getattr(previous.given, name)}
    return filled(run.affiliation, Affiliation(**stated))


def _audit(store: Store, run: Run) -> Audit:
    tasks = tasks_of(store, run.id, PageKind.LIST)
    rulings = Rulings(rulings_of(store, run.source), first_pages(store, run.id))
    needs_records = rulings.all or any(task.is_home or task.flags for task in tasks)
    records = list_records(store, run.id) if needs_records else []
    people = listed_by(run, people_as_of(store, run, rematch=False))  # all sources are matched once, at the end
    unread = [person for person in people if is_profile_unread(person, run)]
    crawled = Crawled(run.source, tasks, failed_fetches(store, run.id), records, people, unread)
    raised = (*run.flags, *run.settled_flags)
    audit = audit_source(crawled, rulings, (*run.gaps, *run.settled_gaps), raised)
    counted = [(flag, recounted(flag, raised, rulings, records, people)) for flag in audit.flags]
    settled = (*audit.settled_flags, *(flag for flag, now in counted if not now))
    return audit._replace(flags=tuple(now for _, now in counted if now), settled_flags=settled)


def crawls_gaps(run: Run) -> list[Gap]:
    """Return the gaps that the crawl found, before the audit and the rulings."""
    return [gap for gap in (*run.gaps, *run.settled_gaps) if gap.kind not in AUDIT_GAPS]
