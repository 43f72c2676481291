"""The model reader: recall an answer or pay for one, retry what may pass, and repair a malformed answer once."""

import asyncio
import json
import random
import time
import uuid
from dataclasses import dataclass
from typing import TYPE_CHECKING

from extraction.llm.dialects import Dialect, first_dialect, output_limit
from extraction.llm.failures import Cause, Failure, pause_for
from extraction.llm.ledger import Answer, CallResult, Finish, Ledger, Usage
from extraction.llm.parsing import REPAIRS, reply_of
from extraction.llm.prompt import Prompt, Question, Reply, answer_key, prompt_for
from extraction.llm.settings import ModelSettings
from extraction.llm.throttle import Sleep, Throttle
from extraction.llm.tokens import most_tokens
from extraction.messages import message
from extraction.records import Pause, Paused, PauseKind

if TYPE_CHECKING:
    from extraction.llm.endpoint import Completion, Endpoint

_LONGEST_WAIT = 120  # seconds; a provider that asks for more is down, as far as this ask goes
_TIMEOUT_WEIGHT = 3  # a timeout is slow and may be billed, so it uses up this many attempts
_TRIAL = Question("Ann Example, Professor")


@dataclass
class _Ask:
    """One ask on its way through its attempts. It ends with an `answer` or a `pause`."""

    key: str
    prompt: Prompt
    dialect: Dialect
    attempts: int
    failures: int = 0  # by their weight
    retries: int = 0
    wait: float = 0
    answer: Answer | None = None
    pause: Pause | None = None
    failure: Failure | None = None  # the last one
    sent_at: float = 0


class ModelReader:
    def __init__(self, settings: ModelSettings, ledger: Ledger, sleep: Sleep = asyncio.sleep) -> None:
        """`sleep` may raise `Paused`, to end a wait."""
        self.settings = settings
        self._ledger = ledger
        self._sleep = sleep
        self._throttle = Throttle(settings.concurrency, settings.backoff, sleep)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._in_flight: dict[str, asyncio.Task[Answer]] = {}
        self._endpoint: Endpoint | None = None
        self._dialect: Dialect | None = None  # the form to try first
        self._proven: Dialect | None = None  # the last form that got an answer
        self._pause: Pause | None = None

    async def ask(self, question: Question) -> Reply:
        """Return the model's reply. Raise `Paused` if a call is needed and none may be made."""
        answer = await self._answer(prompt_for(question), question.ask)
        reply = reply_of(answer)
        if not reply.problem or answer.finish is not Finish.STOP:
            return reply
        return reply_of(await self._answer(prompt_for(question, REPAIRS[reply.problem]), question.ask))

    async def check(self) -> None:
        """Make one tiny call. Raises `Paused`, with the cause and its remedy, unless the model answers."""
        ask = self._new_ask(f"check-{uuid.uuid4().hex}", prompt_for(_TRIAL), attempts=1)
        answer = await self._pay(ask)
        if not (problem := reply_of(answer).problem):
            return
        if answer.finish is Finish.FAILED and ask.failure:
            raise Paused(pause_for(self.settings, ask.failure))
        reason = message("provider.weak", endpoint=self.settings.shown, why=problem)
        raise Paused(Pause(kind=PauseKind.MODEL, reason=reason))

    async def close(self) -> None:
        for call in self._in_flight.values():
            call.cancel()
        await asyncio.gather(*self._in_flight.values(), return_exceptions=True)
        if self._endpoint:
            await self._endpoint.close()
            self._endpoint = None

    async def _answer(self, prompt: Prompt, ask: int) -> Answer:
        key = answer_key(self.settings, prompt, ask)
        if key not in self._in_flight:
            if answer := self._ledger.recall(key):
                return answer
            self._in_flight[key] = asyncio.create_task(self._pay(self._new_ask(key, prompt, self.settings.attempts)))
            self._in_flight[key].add_done_callback(lambda _: self._in_flight.pop(key))
        # Others may be waiting for the same answer, so one caller's cancellation must not end the call.
        return await asyncio.shield(self._in_flight[key])

    def _new_ask(self, key: str, prompt: Prompt, attempts: int) -> _Ask:
        self._dialect = self._dialect or first_dialect(self.settings, self._ledger.dialect(self.settings.endpoint))
        return _Ask(key, prompt, self._dialect, attempts)

    async def _pay(self, ask: _Ask) -> Answer:
        # The slot is kept while backing off, so that a struggling provider gets fewer calls and not more.
        async with self._slots:
            ask.dialect = self._dialect or ask.dialect
            while not ask.answer:
                async with self._throttle.slot():
                    if self._pause:
                        raise Paused(self._pause)
                    await self._throttle.wait()
                    await self._attempt(ask)
                    self._pause = self._pause or ask.pause
                if ask.wait:
                    await self._sleep(ask.wait)
            return ask.answer

    async def _attempt(self, ask: _Ask) -> None:
        fields = ask.dialect.request(self.settings, ask.prompt)
        limit = output_limit(fields)
        most = most_tokens("".join(ask.prompt) + json.dumps(fields)) + limit
        attempt = await self._ledger.reserve(ask.key, most)
        ask.sent_at, ask.wait = time.monotonic(), 0
        outcome = CallResult(seconds=0, error="cancelled")
        try:
            result = await self._send(ask.prompt, fields)
            outcome = self._failed(ask, result, limit) if isinstance(result, Failure) else self._answered(ask, result)
        finally:
            self._ledger.settle(attempt, outcome.model_copy(update={"seconds": time.monotonic() - ask.sent_at}))

    async def _send(self, prompt: Prompt, fields: dict[str, object]) -> "Completion | Failure":
        if not self.settings.base_url and not self.settings.api_key.get_secret_value():
            return Failure(Cause.KEY, "not_sent", free=True)
        from extraction.llm.endpoint import Endpoint

        self._endpoint = self._endpoint or Endpoint(self.settings)
        return await self._endpoint.send(prompt, fields)

    def _answered(self, ask: _Ask, result: "Completion") -> CallResult:
        self._throttle.answered()
        following = ask.dialect.thinking_least() if result.thought else ask.dialect
        if result.finish is Finish.LENGTH and following != ask.dialect:
            ask.dialect = following
            return CallResult(seconds=0, usage=result.usage, request_id=result.request_id, error="thinking")
        self._learn(ask.dialect, following.after(result.content))
        ask.answer = Answer(key=ask.key, content=result.content, finish=result.finish, usage=result.usage)
        return CallResult(seconds=0, usage=result.usage, request_id=result.request_id, answer=ask.answer)

    def _learn(self, answered: Dialect, following: Dialect) -> None:
        if answered != self._proven or following != answered:
            self._proven, self._dialect = answered, following
            self._ledger.remember_dialect(self.settings.endpoint, following.model_dump_json())

    def _failed(self, ask: _Ask, failure: Failure, limit: int) -> CallResult:
        ask.failure = failure
        match failure.cause:
            case Cause.RATE:
                self._slow_down(ask, failure)
            case Cause.PASSING:
                self._back_off(ask, failure)
            case Cause.FORM:
                self._step_down(ask, failure, limit)
            case Cause.FILTERED:
                ask.answer = Answer(key=ask.key, content="", finish=Finish.REFUSED)
            case Cause.OVERFLOW:
                ask.answer = Answer(key=ask.key, content="", finish=Finish.UNREAD)
            case Cause.OVERSIZE:
                ask.answer = _given_up(ask, failure)
            case _:
                ask.pause = pause_for(self.settings, failure)
        usage = Usage() if failure.free else None
        ending = {"error": failure.code, "answer": ask.answer, "pauses": ask.pause is not None}
        return CallResult(seconds=0, usage=usage, request_id=failure.request_id, **ending)

    def _back_off(self, ask: _Ask, failure: Failure) -> None:
        ask.failures += _TIMEOUT_WEIGHT if failure.code == "timeout" else 1
        if ask.failures >= ask.attempts or failure.retry_after > _LONGEST_WAIT:
            ask.answer = _given_up(ask, failure)
            return
        doubled = self.settings.backoff * 2**ask.retries * random.uniform(0.75, 1)
        ask.wait = max(failure.retry_after, min(doubled, _LONGEST_WAIT))
        ask.retries += 1

    def _slow_down(self, ask: _Ask, failure: Failure) -> None:
        """Wait after a rate limit. The question is never given up: if waiting doesn't help, the run pauses."""
        self._throttle.refused(ask.sent_at, failure.retry_after)
        if self._throttle.refusals >= ask.attempts or failure.retry_after > _LONGEST_WAIT:
            ask.pause = pause_for(self.settings, failure)

    def _step_down(self, ask: _Ask, failure: Failure, limit: int) -> None:
        """Try a simpler form.

        A form that has worked is kept if the error names no field, since the text is the cause.
        """
        dialect = ask.dialect.mended(failure.complaint, limit)
        if not dialect and ask.dialect != self._proven:
            dialect = ask.dialect.plainer()
        if dialect:
            ask.dialect = dialect
        elif self._proven:
            ask.answer = _given_up(ask, failure)
        else:
            ask.pause = pause_for(self.settings, failure)


def _given_up(ask: _Ask, failure: Failure) -> Answer:
    return Answer(key=ask.key, content=failure.code, finish=Finish.FAILED)
