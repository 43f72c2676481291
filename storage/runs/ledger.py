"""The model's ledger in SQLite: it caches answers, and counts each paid attempt against the budget."""

import asyncio
import json
from collections.abc import Callable, Iterable, Sequence

from extraction.llm.ledger import Answer, Budget, CallResult, Finish, Usage
from extraction.records import Frozen
from storage.db.store import Store, new_id, now

_SETTLE_POLL_SECONDS = 0.02


class Spend(Frozen):
    """`unsettled_tokens` were reserved for calls whose cost is unknown."""

    calls: int = 0
    usage: Usage = Usage()
    unsettled_tokens: int = 0


class StoredLedger:
    """The ledger of one invocation. `run` returns the id of the run that makes the current call."""

    def __init__(self, store: Store, invocation: str, budget: Budget, run: Callable[[], str]) -> None:
        self._store, self._invocation, self._budget, self._run = store, invocation, budget, run
        self._in_flight: set[str] = set()

    def recall(self, key: str) -> Answer | None:
        answer = next(self._store.records(Answer, "SELECT data FROM answers WHERE key = ?", key), None)
        if answer:
            self._record(answer)
        return answer

    async def reserve(self, key: str, tokens: int) -> str:
        while not (attempt := self._book(key, tokens)):
            if self.booked()[0] >= self._budget.calls:
                raise self._budget.spent("calls")
            if not self._in_flight:
                raise self._budget.spent("tokens")
            await asyncio.sleep(_SETTLE_POLL_SECONDS)
        self._in_flight.add(attempt)
        return attempt

    def booked(self) -> tuple[int, int]:
        """Return the calls and tokens that count against the budget, reserved ones included."""
        calls, tokens = self._store.rows("SELECT calls, tokens FROM invocations WHERE id = ?", self._invocation)[0]
        return calls, tokens

    def _book(self, key: str, tokens: int) -> str | None:
        claim = """UPDATE invocations SET calls = calls + 1, tokens = tokens + ?1
                   WHERE id = ?2 AND calls < ?3 AND tokens + ?1 <= ?4"""
        with self._store.transaction():
            if not self._store.execute(claim, tokens, self._invocation, self._budget.calls, self._budget.tokens):
                return None
            attempt = new_id()
            sql = "INSERT INTO attempts (id, invocation, run, key, time, reserved) VALUES (?, ?, ?, ?, ?, ?)"
            self._store.execute(sql, attempt, self._invocation, self._run(), key, now(), tokens)
        return attempt

    def settle(self, attempt: str, outcome: CallResult) -> None:
        self._in_flight.discard(attempt)
        with self._store.transaction():
            sql = "UPDATE attempts SET request_id = ?, error = ? WHERE id = ?"
            self._store.execute(sql, outcome.request_id, outcome.error, attempt)
            if usage := outcome.usage:
                sql = "UPDATE attempts SET input_tokens = ?, output_tokens = ?, cached_tokens = ? WHERE id = ?"
                self._store.execute(sql, usage.input_tokens, usage.output_tokens, usage.cached_tokens, attempt)
                sql = """UPDATE invocations SET tokens = tokens + ? - (SELECT reserved FROM attempts WHERE id = ?)
                         WHERE id = ?"""
                self._store.execute(sql, usage.input_tokens + usage.output_tokens, attempt, self._invocation)
            if answer := outcome.answer:
                self._record(answer)
                if answer.finish is not Finish.FAILED:
                    cache_answers(self._store, [answer])

    def _record(self, answer: Answer) -> None:
        """Store the answer for this run, even a failed one, so that a snapshot can replay it."""
        self._store.execute(
            "REPLACE INTO run_answers VALUES (?, ?, ?)", self._run(), answer.key, answer.model_dump_json()
        )

    def attempt_number(self, attempt: str) -> tuple[str, int]:
        """Return the key of an attempt's request, and how many times its run has sent that request."""
        sql = "SELECT a.key, count(*) FROM attempts a JOIN attempts b USING (run, key) WHERE a.id = ?"
        key, number = self._store.rows(sql, attempt)[0]
        return key, number

    def dialect(self, endpoint: str) -> str | None:
        dialect: str | None = self._store.value("SELECT dialect FROM dialects WHERE endpoint = ?", endpoint)
        return dialect

    def remember_dialect(self, endpoint: str, dialect: str) -> None:
        self._store.execute("REPLACE INTO dialects VALUES (?, ?)", endpoint, dialect)


def cache_answers(store: Store, answers: Iterable[Answer]) -> None:
    rows = ((answer.key, answer.finish, answer.model_dump_json()) for answer in answers)
    store.execute_many("REPLACE INTO answers VALUES (?, ?, ?)", rows)


def answers_of(store: Store, run: str) -> list[Answer]:
    """Return the answers that a run got, and any from other runs that its decisions cite."""
    sql = """SELECT data FROM (
                 SELECT key, data FROM run_answers WHERE run = ?1
                 UNION SELECT key, data FROM answers WHERE key NOT IN (SELECT key FROM run_answers WHERE run = ?1)
                     AND key IN (SELECT json_extract(data, '$.answer_key') FROM decisions WHERE run = ?1)
             ) ORDER BY key"""
    return list(store.records(Answer, sql, run))


def run_spend(store: Store, *runs: str) -> Spend:
    return _spend(store, "run", runs)


def invocation_spend(store: Store, invocation: str) -> Spend:
    return _spend(store, "invocation", [invocation])


def _spend(store: Store, column: str, values: Sequence[str]) -> Spend:
    sql = f"""SELECT count(*), total(input_tokens), total(output_tokens), total(cached_tokens),
                     total(CASE WHEN input_tokens IS NULL THEN reserved END) FROM attempts
              WHERE {column} IN (SELECT value FROM json_each(?))"""
    calls, sent, received, cached, unsettled = map(int, store.rows(sql, json.dumps(values))[0])
    usage = Usage(input_tokens=sent, output_tokens=received, cached_tokens=cached)
    return Spend(calls=calls, usage=usage, unsettled_tokens=unsettled)
