"""Slowing down for a provider that says it gets too many calls, and speeding up again when it stops saying so."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

Sleep = Callable[[float], Awaitable[None]]

_GROWTH = 4
_LONGEST_GAP = 128  # times the first: 64 s by default, which outlasts a limit that is counted by the minute


class Throttle:
    """Each refusal halves the calls in flight and widens the gap between calls. Answers undo that by degrees."""

    def __init__(self, concurrency: int, first_gap: float, sleep: Sleep) -> None:
        self.refusals = 0  # in a row; calls that were sent together count as one
        self._most = self._limit = concurrency
        self._first_gap, self._sleep = first_gap, sleep
        self._gap = self._next_call = self._slowed_at = 0.0
        self._in_flight = self._answers = 0
        self._changed = asyncio.Condition()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        async with self._changed:
            await self._changed.wait_for(lambda: self._in_flight < self._limit)
            self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1
            async with self._changed:
                self._changed.notify_all()

    async def wait(self) -> None:
        """Return when the next call may be sent."""
        while (seconds := self._next_call - time.monotonic()) > 0:
            await self._sleep(seconds)
        self._next_call = time.monotonic() + self._gap

    def refused(self, sent_at: float, retry_after: float) -> None:
        if sent_at >= self._slowed_at:
            self._slowed_at = time.monotonic()
            self._limit, self._answers = max(1, self._limit // 2), 0
            self._gap = min(self._gap * _GROWTH or self._first_gap, self._first_gap * _LONGEST_GAP)
            self.refusals += 1
        self._next_call = max(self._next_call, time.monotonic() + max(self._gap, retry_after))

    def answered(self) -> None:
        self.refusals = 0
        self._gap = self._gap / 2 if self._gap > self._first_gap else 0
        self._answers += not self._gap
        if self._answers > self._limit:
            self._limit, self._answers = min(self._most, self._limit + 1), 0
