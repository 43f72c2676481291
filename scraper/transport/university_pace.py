"""One limit on the requests to all the hosts of a university, since they may be one server."""

import asyncio
import math
import time
from collections import Counter, deque
from collections.abc import Callable

from scrapy.core.downloader import Slot

HOSTS_AT_FULL_PACE = 4  # a university gets as many requests as this many hosts would
_BIG_SHARE = 1 / (HOSTS_AT_FULL_PACE + 2)  # a host can take a quarter of the turns at most, so it is helped before that
_IN_WINDOW = 2 * HOSTS_AT_FULL_PACE  # the requests of one second, at the default delay


class UniversityPace:
    """Spaces requests evenly. After a late one the next may come early, but a second never has too many."""

    def __init__(self, host_delay: float) -> None:
        self._gap = host_delay / HOSTS_AT_FULL_PACE
        self._due = -math.inf
        self._sent = deque([-math.inf] * _IN_WINDOW, _IN_WINDOW)

    @property
    def free_at(self) -> float:
        return max(self._due, self._sent[0] + _IN_WINDOW * self._gap)

    def note_request(self, now: float, unanswered: int = 0) -> None:
        if now - self.free_at > self._gap:  # the process may have been busy, so unanswered requests may leave only now
            for back in range(1, min(unanswered, _IN_WINDOW - 1) + 1):
                self._sent[-back] = now
        self._due = max(self._due, now - self._gap) + self._gap
        self._sent.append(now)


class UniversityLine:
    """The hosts that are ready to send wait in this line, and `wake` is called for each in its turn."""

    def __init__(self, host_delay: float, wake: Callable[[Slot], None]) -> None:
        self.expected: Counter[str] = Counter()  # the requests still to come, by host
        self._pace, self._wake = UniversityPace(host_delay), wake
        self._waiting: dict[Slot, str] = {}
        self._unanswered = 0
        self._turn: Slot | None = None
        self._timer: asyncio.TimerHandle | None = None

    def lets_send(self, slot: Slot, host: str) -> bool:
        """Return whether the host may send now. If not, it joins the line."""
        if time.monotonic() >= self._pace.free_at and (slot is self._turn or not self._waiting):
            return True
        self._waiting[slot] = host
        self._set_timer()
        return False

    def note_request(self, host: str) -> None:
        self._pace.note_request(time.monotonic(), self._unanswered)
        self._unanswered += 1
        self.expected[host] = max(self.expected[host] - 1, 0)

    def note_answer(self) -> None:
        self._unanswered -= 1

    def _set_timer(self) -> None:
        if self._waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(self._pace.free_at - time.monotonic(), self._call_next)

    def _call_next(self) -> None:
        while self._waiting and time.monotonic() >= self._pace.free_at:
            self._turn = self._next()
            del self._waiting[self._turn]
            self._wake(self._turn)
        self._turn = self._timer = None
        self._set_timer()

    def _next(self) -> Slot:
        """Return the first in line. A host with much of the work goes before it, or it would finish alone and late."""
        busiest = max(self._waiting, key=lambda slot: self.expected[self._waiting[slot]])
        is_behind = self.expected[self._waiting[busiest]] > _BIG_SHARE * self.expected.total()
        return busiest if is_behind else next(iter(self._waiting))
