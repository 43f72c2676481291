"""A clock for timing fetches."""

import time
from contextvars import ContextVar

_waited: ContextVar[float] = ContextVar("waited", default=0)


def working_clock() -> float:
    """Seconds on a clock that stands still while this task waits for its turn, so that politeness isn't slowness."""
    return time.monotonic() - _waited.get()


def stop_clock_for(seconds: float) -> None:
    """Take a wait that has just ended off this task's `working_clock`."""
    _waited.set(_waited.get() + seconds)
