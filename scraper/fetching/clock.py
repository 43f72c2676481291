"""A clock for timing fetches."""

import time
from contextvars import ContextVar

_waited: ContextVar[float] = ContextVar("waited", default=0)


def working_clock() -> float:
    """Return seconds on a clock that stops while this task waits for its turn, so polite waits don't count as slow."""
    return time.monotonic() - _waited.get()


def stop_clock_for(seconds: float) -> None:
    """Subtract a finished wait from this task's `working_clock`."""
    _waited.set(_waited.get() + seconds)
