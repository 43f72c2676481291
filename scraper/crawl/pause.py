"""Pausing a run: no new request is started, fetches are dropped, and calls in flight finish."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import asynccontextmanager
from typing import TypeVar

from extraction.records import Pause, Paused

Result = TypeVar("Result")


class PauseSignal:
    def __init__(self) -> None:
        self.pause: Pause | None = None
        self._one_slow_step = asyncio.Lock()  # each may need most of a gigabyte
        self._waits: list[asyncio.Timeout] = []

    def set(self, pause: Pause) -> None:
        if not self.pause:
            self.pause = pause
            for wait in self._waits:
                wait.reschedule(0)

    def check(self) -> None:
        if self.pause:
            raise Paused(self.pause)

    async def run_in_thread(self, slow: Callable[[], Result]) -> Result:
        """Run the function in a thread, and return its result. If the signal is set first, raise Paused at once."""
        result: Future[Result] = Future()
        result.set_running_or_notify_cancel()

        def run() -> None:
            try:
                result.set_result(slow())
            except Exception as error:
                result.set_exception(error)

        async with self.interruptible(), self._one_slow_step:
            threading.Thread(target=run, daemon=True).start()
            return await asyncio.wrap_future(result)

    @asynccontextmanager
    async def interruptible(self) -> AsyncIterator[None]:
        """Raise Paused inside the block as soon as the signal is set."""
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
