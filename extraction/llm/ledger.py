"""The interface to what the model reader stores: a cache of answers, and a budget."""

from enum import StrEnum
from typing import Literal, Protocol

from pydantic import NonNegativeFloat, NonNegativeInt

from extraction.messages import message
from extraction.records import Frozen, Pause, Paused, PauseKind

_UNITS = {"calls": message("unit.calls"), "tokens": message("unit.tokens"), "seconds": message("unit.seconds")}


class Finish(StrEnum):
    STOP = "stop"
    LENGTH = "length"
    UNREAD = "unread"  # the model read only part of the question
    REFUSED = "refused"
    FAILED = "failed"  # retries were spent: a recording for replay, and never a cached answer


class Usage(Frozen):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # the part of the input that the provider served from its own cache


class Answer(Frozen):
    """The model's own words. `key` is a hash of the model's name, the whole request and the ask number."""

    key: str
    content: str
    finish: Finish
    usage: Usage = Usage()


class CallResult(Frozen):
    """How one attempt ended. With no `usage` its cost is unknown, and it stays reserved."""

    seconds: float
    usage: Usage | None = None
    request_id: str | None = None
    error: str | None = None  # a short code, such as "timeout" or "http_429"
    answer: Answer | None = None  # on the last attempt of an ask, so that both are stored together
    pauses: bool = False  # no retry can mend it


class Budget(Frozen):
    """Caps for one invocation. The defaults pay for some 10,000 mentors, and keep a mistake from costing more."""

    calls: NonNegativeInt = 5_000
    tokens: NonNegativeInt = 5_000_000
    seconds: NonNegativeFloat = 86_400

    def spent(self, unit: Literal["calls", "tokens", "seconds"]) -> Paused:
        reason = message("provider.budget", cap=getattr(self, unit), unit=_UNITS[unit], setting=unit.upper())
        return Paused(Pause(kind=PauseKind.BUDGET, reason=reason))


class Ledger(Protocol):
    def recall(self, key: str) -> Answer | None:
        """Return the stored answer to this request, if it need not be sent."""

    async def reserve(self, key: str, tokens: int) -> str:
        """Book one call and its most tokens, and return the attempt's id. Raises `Paused` if no call may be made.

        Where only calls in flight stand in the way, it waits for them to settle.
        """

    def settle(self, attempt: str, outcome: CallResult) -> None:
        """Replace a reservation with what the attempt really cost."""

    def dialect(self, endpoint: str) -> str | None:
        """Return the form of request that this endpoint and model were found to take."""

    def remember_dialect(self, endpoint: str, dialect: str) -> None: ...
