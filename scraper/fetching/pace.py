"""Taking turns: a few requests to a host at a time, a pause between them, and a bound on all hosts together."""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from scrapy.settings import BaseSettings

_waited: ContextVar[float] = ContextVar("waited", default=0)


def working_clock() -> float:
    """Seconds on a clock that stands still while this task waits for its turn, so that politeness isn't slowness."""
    return time.monotonic() - _waited.get()


@dataclass(slots=True)
class _Host:
    places: asyncio.Semaphore
    delay: float
    door: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_request: float = float("-inf")
    resting_until: float = float("-inf")

    def wait(self) -> float:
        return max(self.last_request + self.delay, self.resting_until) - time.monotonic()


class Pace:
    def __init__(self, settings: BaseSettings) -> None:
        overall = settings.getint("CONCURRENT_REQUESTS")
        each = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
        if overall:
            each = min(each, max(overall // 2, 1))  # so that one slow host can't take every place
        delay = settings.getfloat("DOWNLOAD_DELAY")
        self._places = asyncio.Semaphore(overall or 2**31)  # to Scrapy, 0 means no bound
        self._hosts: dict[str, _Host] = defaultdict(lambda: _Host(asyncio.Semaphore(each), delay))

    def slow_down(self, host: str, delay: float) -> None:
        self._hosts[host].delay = max(self._hosts[host].delay, delay)

    def rest(self, host: str, seconds: float) -> None:
        """Leave the host alone for a while."""
        self._hosts[host].resting_until = max(self._hosts[host].resting_until, time.monotonic() + seconds)

    @asynccontextmanager
    async def turn(self, name: str) -> AsyncIterator[None]:
        """A request takes one of the shared places only once its host is ready for it."""
        host, asked = self._hosts[name], time.monotonic()
        async with host.places:
            async with host.door:
                while (seconds := host.wait()) > 0:
                    await asyncio.sleep(seconds)
                await self._places.acquire()
                host.last_request = time.monotonic()
            _waited.set(_waited.get() + host.last_request - asked)
            try:
                yield
            finally:
                self._places.release()
