"""The ledgers that book a crawl's model calls."""

from extraction.llm.ledger import Answer, Budget, CallResult, Finish
from extraction.llm.parsing import reply_of
from scraper.crawl.context import current_work
from storage.db.store import Store
from storage.runs.events import EventKind, Status
from storage.runs.ledger import StoredLedger


class MonitoredLedger(StoredLedger):
    """Books each call to the run that makes it, under that run's pause signal and monitor."""

    def __init__(self, store: Store, invocation: str, budget: Budget) -> None:
        super().__init__(store, invocation, budget, lambda: current_work.get().run.id)

    def recall(self, key: str) -> Answer | None:
        """An unusable answer stands like any other, until the user asks to try the gaps again."""
        answer = super().recall(key)
        return None if answer and current_work.get().retrying and not reply_of(answer).usable else answer

    async def reserve(self, key: str, tokens: int) -> str:
        async with current_work.get().pause_signal.interruptible():
            return await super().reserve(key, tokens)

    def settle(self, attempt: str, outcome: CallResult) -> None:
        work = current_work.get()
        with work.store.transaction():
            super().settle(attempt, outcome)
            key, number = self.attempt_number(attempt)
            details = {"input_hash": key, "attempt": number, "duration": outcome.seconds, "error_code": outcome.error}
            effects = (f"sent request {outcome.request_id or attempt}",)
            work.monitor.record(
                work.run.event(EventKind.CALL, status=_status(outcome), side_effects=effects, **details)
            )


def _status(outcome: CallResult) -> Status:
    if not outcome.answer:
        return Status.REFUSED if outcome.pauses else Status.RETRIED
    return Status.FAILED if outcome.answer.finish is Finish.FAILED else Status.OK


class RecordedLedger(MonitoredLedger):
    """For a replay. A request that was not recorded fails, and is kept so that it can be named."""

    def __init__(self, store: Store, invocation: str, budget: Budget) -> None:
        super().__init__(store, invocation, budget)
        self.unrecorded: set[str] = set()

    def recall(self, key: str) -> Answer:
        if answer := super().recall(key):
            return answer
        self.unrecorded.add(key)
        self._record(failed := Answer(key=key, content="no answer was recorded", finish=Finish.FAILED))
        return failed
