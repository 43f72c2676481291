"""The event log. Events are only added, never changed."""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from importlib.metadata import version

from pydantic import Field

from extraction.records import Frozen
from storage.db.store import Store, new_id, now

VERSION = version("faculty-scraper")


class EventKind(StrEnum):
    STATE = "state"
    FETCH = "fetch"
    CALL = "call"
    READ = "read"
    CRASH = "crash"
    ALERT = "alert"
    ACKNOWLEDGE = "acknowledge"
    REVIEW = "review"
    APPROVE = "approve"
    EXPORT = "export"
    PUBLISH = "publish"
    ROLLBACK = "rollback"


class Status(StrEnum):
    OK = "ok"
    RETRIED = "retried"  # a failed attempt that another follows
    FAILED = "failed"  # after retries
    REFUSED = "refused"  # a dead link, a block, or a refused approval
    SKIPPED = "skipped"  # it had been done already


class Event(Frozen):
    time: str = Field(default_factory=now)
    run: str | None = None
    job: str | None = None
    idempotency_key: str = ""
    state_change: tuple[str | None, str] | None = None
    step: EventKind
    subject: str = ""
    attempt: int = 1
    status: Status = Status.OK
    duration: float | None = None
    input_hash: str | None = None
    version: str = VERSION
    error_code: str | None = None
    gate_reason: str | None = None
    approver: str | None = None
    side_effects: tuple[str, ...] = ()
    traceback: str | None = None  # of a crash

    @property
    def is_outside_step(self) -> bool:
        """Whether this is the last attempt of a request to a site or a model. Only these count towards health."""
        return self.step in (EventKind.FETCH, EventKind.CALL) and self.status is not Status.RETRIED


class Health(Frozen):
    steps: int
    failure_rate: float
    p95_seconds: float

    @classmethod
    def of(cls, steps: Sequence[Event]) -> "Health":
        durations = sorted(step.duration or 0 for step in steps) or [0]
        failed = sum(step.status is Status.FAILED for step in steps)
        p95 = durations[math.ceil(0.95 * len(durations)) - 1]
        return cls(steps=len(steps), failure_rate=failed / max(len(steps), 1), p95_seconds=p95)


def write_event(store: Store, event: Event) -> None:
    store.execute("INSERT INTO events VALUES (?, ?, ?, ?)", new_id(), event.run, event.time, event.model_dump_json())


def events_of(store: Store, run: str) -> Iterator[Event]:
    return store.records(Event, "SELECT data FROM events WHERE run = ? ORDER BY time, rowid", run)


def all_events(store: Store) -> Iterator[Event]:
    return store.records(Event, "SELECT data FROM events ORDER BY time, rowid")
