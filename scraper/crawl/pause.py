"""Pausing a run: no new request is started, fetches are dropped, and calls in flight finish."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from extraction.records import Pause, Paused


class PauseSignal:
    def __init__(self) -> None:
        self.pause: Pause | None = None
        self._waits: list[asyncio.Timeout] = []

    def set(self, pause: Pause) -> None:
        if not self.pause:
            self.pause = pause
            for wait in self._waits:
                wait.reschedule(0)

    def check(self) -> None:
        if self.pause:
            raise Paused(self.pause)

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """Raises Paused as soon as the signal is set."""
        self.check()
        try:
            async with asyncio.timeout(None) as wait:
                self._waits.append(wait)
                try:
                    yield
                finally:
                    self._waits.remove(wait)
        except TimeoutError:
            self.check()
            raise
