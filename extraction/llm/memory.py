"""A ledger that lasts as long as the process, for reading one page without a database."""

import asyncio
import time

from extraction.llm.ledger import Answer, Budget, CallResult, Finish


class MemoryLedger:
    """`tokens` counts settled attempts only. One of unknown cost counts as all that it had reserved."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        self.calls = 0
        self.tokens = 0
        self.outcomes: list[CallResult] = []
        self._began = time.monotonic()
        self._answers: dict[str, Answer] = {}
        self._dialects: dict[str, str] = {}
        self._reserved: dict[str, int] = {}
        self._settled = asyncio.Event()

    def recall(self, key: str) -> Answer | None:
        return self._answers.get(key)

    async def reserve(self, key: str, tokens: int) -> str:
        while True:
            self._refuse_if_spent(tokens)
            if self.tokens + sum(self._reserved.values()) + tokens <= self.budget.tokens:
                self.calls += 1
                self._reserved[str(self.calls)] = tokens
                return str(self.calls)
            self._settled.clear()
            await self._settled.wait()

    def settle(self, attempt: str, outcome: CallResult) -> None:
        reserved = self._reserved.pop(attempt)
        self.tokens += outcome.usage.input_tokens + outcome.usage.output_tokens if outcome.usage else reserved
        self.outcomes.append(outcome)
        if outcome.answer and outcome.answer.finish is not Finish.FAILED:
            self._answers[outcome.answer.key] = outcome.answer
        self._settled.set()

    def dialect(self, endpoint: str) -> str | None:
        return self._dialects.get(endpoint)

    def remember_dialect(self, endpoint: str, dialect: str) -> None:
        self._dialects[endpoint] = dialect

    def _refuse_if_spent(self, tokens: int) -> None:
        if self.calls >= self.budget.calls:
            raise self.budget.spent("calls")
        if self.tokens + tokens > self.budget.tokens:
            raise self.budget.spent("tokens")
        if time.monotonic() - self._began >= self.budget.seconds:
            raise self.budget.spent("seconds")
