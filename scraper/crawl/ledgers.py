"""The ledgers that book a crawl's model calls."""

from extraction.llm.ledger import Answer, Budget, CallResult, Finish
from extraction.llm.parsing import reply_of
from scraper.crawl.context import current_context
from storage.db.store import Store
from storage.runs.events import EventKind, Status
from storage.runs.ledger import StoredLedger


class MonitoredLedger(StoredLedger):
    """Books each call to the run that makes it, under that run's pause signal and monitor."""

    def __init__(self, store: Store, invocation: str, budget: Budget) -> None:
        super().__init__(store, invocation, budget, lambda: current_context.get().run.id)

    def recall(self, key: str) -> Answer | None:
        """Return the stored answer. An unusable one is reused too, unless the user retries the gaps."""
        answer = super().recall(key)
        return None if answer and current_context.get().retrying and not reply_of(answer).usable else answer

    async def reserve(self, key: str, tokens: int) -> str:
        async with current_context.get().pause_signal.interruptible():
            return await super().reserve(key, tokens)

    def settle(self, attempt: str, outcome: CallResult) -> None:
        context = current_context.get()
        with context.store.transaction():
            super().settle(attempt, outcome)
            key, number = self.attempt_number(attempt)
            details = {"input_hash": key, "attempt": number, "duration": outcome.seconds, "error_code": outcome.error}
            effects = (f"sent request {outcome.request_id or attempt}",)
            context.monitor.record(
                context.run.event(EventKind.CALL, status=_status(outcome), side_effects=effects, **details)
            )


def _status(outcome: CallResult) -> Status:
    if not outcome.answer:
        return Status.REFUSED if outcome.pauses else Status.RETRIED
    return Status.FAILED if outcome.answer.finish is Finish.FAILED else Status.OK


class RecordedLedger(MonitoredLedger):
    """The ledger of a replay. A request that was not recorded fails, and its key is kept for the report."""

    def __init__(self, store: Store, invocation: str, budget: Budget) -> None:
        super().__init__(store, invocation, budget)
        self.unrecorded: set[str] = set()

    def recall(self, key: str) -> Answer:
        if answer := super().recall(key):
            return answer
        self.unrecorded.add(key)
        self._record(failed := Answer(key=key, content="no answer was recorded", finish=Finish.FAILED))
        return failed
