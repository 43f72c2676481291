"""Runs, their states, and the invocations that they belong to."""

import json
from collections.abc import Callable, Collection
from enum import StrEnum
from typing import Any

from filelock import BaseFileLock, Timeout
from pydantic import Field

from extraction.document.url_keys import url_key
from extraction.flags import Flag
from extraction.gaps import Gap
from extraction.messages import Message, keyword, message
from extraction.records import Affiliation, Frozen, Pause
from storage.db.store import Store, new_id, now
from storage.errors import UserError, WrongUsage
from storage.runs.events import Event, EventKind, write_event


class State(StrEnum):
    QUEUED = "QUEUED"
    RUNNING = "RUNNING"
    PAUSED = "PAUSED"
    FAILED = "FAILED"
    WAITING_APPROVAL = "WAITING_APPROVAL"
    APPROVED = "APPROVED"
    REJECTED = "REJECTED"
    PUBLISHED = "PUBLISHED"
    ROLLED_BACK = "ROLLED_BACK"


# RUNNING follows itself after a killed process, and APPROVED comes again after the content has changed.
MOVES = {
    State.QUEUED: {State.RUNNING, State.PAUSED, State.REJECTED},
    State.RUNNING: {State.RUNNING, State.PAUSED, State.FAILED, State.WAITING_APPROVAL, State.REJECTED},
    State.PAUSED: {State.RUNNING, State.REJECTED},
    State.FAILED: {State.REJECTED},
    State.WAITING_APPROVAL: {State.APPROVED, State.REJECTED},
    State.APPROVED: {State.APPROVED, State.PUBLISHED, State.REJECTED},
    State.PUBLISHED: {State.APPROVED, State.ROLLED_BACK},
    State.ROLLED_BACK: {State.APPROVED, State.PUBLISHED, State.REJECTED},
    State.REJECTED: set(),
}
UNFINISHED = (State.QUEUED, State.RUNNING, State.PAUSED)


class Alert(Frozen):
    """A warning during a run. If it pauses the run, the user must acknowledge it by resuming before it is `due`."""

    time: str = Field(default_factory=now)
    message: Message
    due: str | None = None
    acknowledged: str | None = None
    acknowledged_by: str | None = None

    @property
    def overdue(self) -> bool:
        return self.due is not None and not self.acknowledged and self.due < now()


class Approval(Frozen):
    by: str
    time: str
    content_hash: str


class Listing(Frozen):
    """The university's page from which a school was found. `is_whole` means that the user asked for every school."""

    url: str
    is_whole: bool = False

    def is_at(self, url: str) -> bool:
        return url_key(self.url) == url_key(url)


class Run(Frozen):
    id: str = Field(default_factory=lambda: new_id()[:12])
    source: str
    began_at: str | None = None  # the source's URL at the time, if it was replaced since
    job: str
    settings: dict[str, str] = {}  # those that affect the result; never a key
    versions: dict[str, str] = {}
    base_url: str | None = None  # the model's, when it last worked; never a URL with a password
    token_cap: int | None = None
    given: Affiliation = Affiliation()  # by the user; it overrides the pages
    affiliation: Affiliation = Affiliation()
    listing: Listing | None = None
    public_only: bool = False  # its source was first given with FACULTY_PUBLIC_ONLY, and perhaps not by the user
    state: State = State.QUEUED
    started: str = Field(default_factory=now)
    finished: str | None = None
    seconds: float = 0
    pause: Pause | None = None
    error: str | None = None
    gaps: tuple[Gap, ...] = ()
    flags: tuple[Flag, ...] = ()
    settled_gaps: tuple[Gap, ...] = ()  # by rulings; kept, since a ruling can be undone
    settled_flags: tuple[Flag, ...] = ()
    is_partial: bool = False  # it left out lists that its source is known to have
    alerts: tuple[Alert, ...] = ()
    approval: Approval | None = None

    @property
    def given_url(self) -> str:
        """The URL that the user gave, if any. Only it can allow private IPs: a school's URL comes from a page."""
        if self.public_only:
            return ""
        return self.listing.url if self.listing else self.source

    @property
    def counts(self) -> bool:
        """Whether later runs are compared with it: it has finished, and was not rejected."""
        return self.finished is not None and self.state is not State.REJECTED

    @property
    def complete(self) -> bool:
        return self.finished is not None and not self.gaps

    @property
    def is_whole(self) -> bool:
        """Whether it read the whole source, and so can show that someone is gone."""
        return self.complete and not self.is_partial

    @property
    def reads_profiles(self) -> bool:
        return self.settings.get("FACULTY_PROFILES") != "false"

    def event(self, step: EventKind, **details: Any) -> Event:
        key = f"{self.id}:{step}:{details.get('input_hash') or details.get('subject', '')}"
        return Event(run=self.id, job=self.job, idempotency_key=key, step=step, **details)


def add_run(store: Store, run: Run) -> Run:
    with store.transaction():
        store.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?)", run.id, run.source, run.started, now(), _json(run))
        write_event(store, run.event(EventKind.STATE, subject=run.state, state_change=(None, run.state)))
    return run


def update_run(store: Store, run: Run, **changes: object) -> Run:
    with store.transaction():
        changed = find_run(store, run.id).model_copy(update=changes)
        store.execute("UPDATE runs SET updated = ?, data = ? WHERE id = ?", now(), _json(changed), run.id)
    return changed


def _json(run: Run) -> str:
    return run.model_dump_json(exclude_none=True)


def move(store: Store, run: Run, state: State, by: str | None = None, why: str | None = None, **changes: object) -> Run:
    with store.transaction():
        before = find_run(store, run.id).state
        if state not in MOVES[before]:
            legal = tuple(map(keyword, sorted(MOVES[before]))) or message("run.nothing_else")
            raise UserError(
                message("run.cannot_move", run=run.id, before=keyword(before), after=keyword(state), legal=legal)
            )
        event = run.event(EventKind.STATE, subject=state, state_change=(before, state), approver=by, gate_reason=why)
        write_event(store, event)
        return update_run(store, run, state=state, **changes)


def find_run(store: Store, prefix: str) -> Run:
    found = list(store.records(Run, "SELECT data FROM runs WHERE id >= ? AND id < ? LIMIT 2", prefix, f"{prefix}~"))
    if len(found) != 1:
        raise UserError(message("run.ambiguous" if found else "run.unknown", prefix=prefix))
    return found[0]


def all_runs(store: Store) -> list[Run]:
    return list(store.records(Run, "SELECT data FROM runs ORDER BY started, id"))


def runs_of(store: Store, source: str) -> list[Run]:
    """Return a source's runs, oldest first."""
    return list(store.records(Run, "SELECT data FROM runs WHERE source = ? ORDER BY started, id", source))


def newest_runs(store: Store) -> list[Run]:
    """Return each source's newest run that wasn't rejected. Skip removed sources."""
    removed = removed_sources(store)
    runs = (run for run in all_runs(store) if run.state is not State.REJECTED and run.source not in removed)
    return list({run.source: run for run in runs}.values())


def all_sources(store: Store) -> list[str]:
    return [source for (source,) in store.rows("SELECT source FROM runs GROUP BY source ORDER BY min(started)")]


def removed_sources(store: Store) -> set[str]:
    """Return the sources that the user has removed, and not crawled or restored since."""
    sql = """SELECT source FROM source_changes c WHERE replacement IS NULL
             AND time > (SELECT max(started) FROM runs WHERE runs.source = c.source)
             AND NOT EXISTS (SELECT 1 FROM source_changes
                             WHERE source = c.source AND replacement = c.source AND time > c.time)"""
    return {source for (source,) in store.rows(sql)}


def previous_run(store: Store, run: Run, suits: Callable[[Run], bool] = lambda _: True) -> Run | None:
    """Return the source's last finished run before this one, skipping rejected runs."""
    earlier = [each for each in runs_of(store, run.source) if each.started < run.started and suits(each)]
    return next((each for each in reversed(earlier) if each.counts), None)


def later_runs(store: Store, run: Run) -> list[Run]:
    """Return the source's runs after this one, oldest first, skipping rejected runs."""
    later = (each for each in runs_of(store, run.source) if each.started > run.started)
    return [each for each in later if each.state is not State.REJECTED]


def job_lock(store: Store, job: str) -> BaseFileLock:
    return store.lock(f"job {job}")


def is_working(store: Store, run: Run) -> bool:
    """Return whether a live process is crawling this run. A killed process leaves its run RUNNING."""
    if run.state is not State.RUNNING:
        return False
    try:
        with job_lock(store, run.job).acquire(blocking=False):
            return False
    except Timeout:
        return True


def start_invocation(store: Store) -> str:
    invocation = new_id()
    store.execute("INSERT INTO invocations (id, started) VALUES (?, ?)", invocation, now())
    return invocation


def join_invocation(store: Store, invocation: str, run: Run) -> None:
    store.execute("INSERT OR IGNORE INTO invocation_runs VALUES (?, ?)", invocation, run.id)


def latest_invocation(store: Store) -> str | None:
    sql = (
        "SELECT id FROM invocations WHERE id IN (SELECT invocation FROM invocation_runs) ORDER BY started DESC LIMIT 1"
    )
    invocation: str | None = store.value(sql)
    return invocation


def runs_in(store: Store, invocation: str | None) -> list[Run]:
    sql = "SELECT data FROM invocation_runs i JOIN runs ON runs.id = i.run WHERE invocation = ? ORDER BY i.rowid"
    return list(store.records(Run, sql, invocation))


def chosen_runs(store: Store, prefix: str | None) -> list[Run]:
    """Return the run with this id prefix, or else all the runs of the latest invocation."""
    if prefix == "":
        raise WrongUsage(message("run.empty_id"))
    runs = [find_run(store, prefix)] if prefix else runs_in(store, latest_invocation(store))
    if not runs:
        raise UserError(message("run.none", file=store.path))
    return runs


def request_stop(store: Store) -> None:
    """Ask every crawl that is working on this database to pause."""
    store.execute("UPDATE invocations SET stop_requested = 1")


def stop_requested(store: Store, invocation: str) -> bool:
    return bool(store.value("SELECT stop_requested FROM invocations WHERE id = ?", invocation))


def siblings(store: Store, runs: Collection[str]) -> set[str]:
    """Return the runs that share an invocation with any of these."""
    sql = """SELECT run FROM invocation_runs WHERE invocation IN (
                 SELECT invocation FROM invocation_runs WHERE run IN (SELECT value FROM json_each(?)))"""
    return {run for (run,) in store.rows(sql, json.dumps(list(runs)))}
