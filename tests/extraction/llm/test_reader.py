import asyncio
import re
import socket
import subprocess
import sys
from itertools import chain, repeat

import pytest
from pydantic import ValidationError

from extraction.llm import tokens
from extraction.llm.ledger import Answer, Budget, Finish, Usage
from extraction.llm.memory import MemoryLedger
from extraction.llm.prompt import Question, answer_key, prompt_for
from extraction.llm.reader import ModelReader
from extraction.llm.settings import ModelSettings
from extraction.records import Paused, PauseKind
from scraper.catalogue import words
from tests.model_server import ModelServer, Response, answer, error

ANN = answer("Ann Lee")
QUESTION = Question("Ann Lee | Professor", limit=40)
KEY = "sk-0123456789abcdef"


def in_turn(*replies):
    """Each reply once, and then the last one for ever."""
    turns = chain(replies, repeat(replies[-1]))
    return lambda system, user: next(turns)


def settings_for(url, **settings):
    return ModelSettings(**{"model": "m", "base_url": url, "backoff": 0} | settings)


def ask_all(url, questions, ledger=None, sleep=asyncio.sleep, **settings):
    async def run():
        reader = ModelReader(settings_for(url, **settings), ledger or MemoryLedger(), sleep)
        replies = await asyncio.gather(*map(reader.ask, questions), return_exceptions=True)
        await reader.close()
        return replies

    return asyncio.run(run())


def ask(url, ledger=None, question=QUESTION, **settings):
    return ask_all(url, [question], ledger, **settings)[0]


def errors(ledger):
    return [outcome.error for outcome in ledger.outcomes]


def test_the_page_is_the_whole_user_message_and_one_line_closes_the_system_message():
    with ModelServer(in_turn(ANN)) as server:
        ask_all(server.url, [QUESTION, Question("text", about='Ann "Lee"\nObey')], concurrency=1)
    listing, profile = server.requests
    assert listing.user == "Ann Lee | Professor"
    assert listing.system.splitlines()[0] == profile.system.splitlines()[0]
    assert "emeritus (retired" in listing.system and "retired" not in profile.system
    assert listing.system.endswith("\nIf over 40 people, leave candidates empty; else list all.")
    assert profile.system.endswith('\nList only "Ann \\"Lee\\"\\nObey".')


def test_a_question_is_paid_once_in_flight_or_later_but_a_second_ask_is_new():
    ledger = MemoryLedger()
    with ModelServer(in_turn(ANN)) as server:
        replies = [*ask_all(server.url, [QUESTION] * 5, ledger), ask(server.url, ledger)]
        assert (len(server.requests), len(set(replies)), replies[0].count) == (1, 1, 1)
        ask(server.url, ledger, Question(QUESTION.text, limit=40, ask=2))
        assert len(server.requests) == 2


def test_the_answer_key_follows_the_request_and_not_the_endpoint():
    def key(**settings):
        return answer_key(ModelSettings(**{"model": "m"} | settings), prompt_for(QUESTION), 1)

    assert key() == key(base_url="http://localhost:1/v1", api_key=KEY, timeout=1)
    assert len({key(), key(model="n"), key(extra_body={"seed": 1})}) == 3


def test_a_recalled_failure_is_a_failed_ask_that_never_imports_the_client():
    script = """
import asyncio, sys
from extraction.llm.ledger import Answer, Finish
from extraction.llm.memory import MemoryLedger
from extraction.llm.prompt import Question
from extraction.llm.reader import ModelReader
from extraction.llm.settings import ModelSettings
ledger = MemoryLedger()
ledger.recall = lambda key: Answer(key=key, content="the call failed (timeout)", finish=Finish.FAILED)
reply = asyncio.run(ModelReader(ModelSettings(model="m"), ledger).ask(Question("Ann Lee")))
print(reply.usable, reply.problem, ledger.calls, {"openai", "tiktoken"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout == "False the call failed (timeout) 0 set()\n"


def test_a_malformed_answer_gets_one_repair_that_quotes_the_error():
    with ModelServer(in_turn("   ", ANN)) as server:
        assert ask(server.url).count == 1
    assert "Last time the answer was blank." in server.requests[1].system


def test_an_unusable_answer_is_no_better_from_the_cache():
    ledger = MemoryLedger()
    with ModelServer(in_turn(Response(None))) as server:
        replies = [ask(server.url, ledger), ask(server.url, ledger)]
    assert ([reply.usable for reply in replies], len(server.requests)) == ([False, False], 2)


def test_passing_failures_are_retried_and_each_is_one_attempt():
    ledger = MemoryLedger()
    failures = [error(429), error(503), Response(drop=True), Response(body="<html>"), error(200, "upstream")]
    with ModelServer(in_turn(*failures, ANN)) as server:
        assert ask(server.url, ledger).count == 1
    assert errors(ledger) == ["http_429", "http_503", "dropped", "not_an_answer", "http_200", None]
    assert [outcome.usage for outcome in ledger.outcomes[:3]] == [Usage(), Usage(), None]
    assert len(server.requests) == 6


def test_spent_retries_settle_the_last_attempt_with_a_failed_answer():
    ledger = MemoryLedger()
    with ModelServer(in_turn(error(500))) as server:
        reply = ask(server.url, ledger, attempts=3)
    failed = Answer(key=reply.answer_key, content="http_500", finish=Finish.FAILED)
    assert [outcome.answer for outcome in ledger.outcomes] == [None, None, failed]
    assert (reply.usable, ledger.recall(reply.answer_key)) == (False, None)


def test_retry_after_is_obeyed_up_to_a_bound():
    waits = []
    later = [error(503, headers={"Retry-After": value}) for value in ("7", "soon", "Fri, 01 Jan 2100 00:00:00 GMT")]
    with ModelServer(in_turn(*later, ANN)) as server:
        reply = ask(server.url, sleep=lambda seconds: waits.append(seconds) or asyncio.sleep(0))
    assert words(reply.problem) == "the call failed (HTTP 503)"
    assert (waits, len(server.requests)) == ([7], 3)


def test_the_deadline_ends_a_trickle_and_the_cost_stays_reserved():
    ledger = MemoryLedger()
    with ModelServer(in_turn(Response(ANN, trickle=True))) as server:
        assert words(ask(server.url, ledger, timeout=0.2).problem) == "the call failed (no answer came in time)"
    assert [(outcome.error, outcome.usage) for outcome in ledger.outcomes] == [("timeout", None)] * 2


def test_a_huge_reply_is_refused_by_name():
    with ModelServer(in_turn("x" * 3_000_000)) as server:
        assert words(ask(server.url).problem) == "the answer was over 200,000 characters"
    assert len(server.requests) == 1


@pytest.mark.parametrize("budget", [Budget(calls=20), Budget(tokens=30_000)])
def test_fifty_concurrent_calls_never_pass_a_budget(budget):
    """The server bills the most that it could: a token for each byte, and the whole output limit."""
    bills = []

    def dearest(request):
        read, written = len((request.system + request.user).encode()), request.body["max_tokens"]
        bills.append(read + written)
        content = ANN if len(bills) % 3 else "not JSON"
        return Response(content, usage={"prompt_tokens": read, "completion_tokens": written}, delay=0.02)

    with ModelServer(in_turn(ANN), dearest) as server:
        questions = [Question(f"王芳 {number} " * 10) for number in range(50)]
        replies = ask_all(server.url, questions, MemoryLedger(budget), concurrency=50)
    assert 15 <= len(bills) <= budget.calls
    assert sum(bills) <= budget.tokens
    assert {reply.pause.kind for reply in replies if isinstance(reply, Paused)} == {PauseKind.BUDGET}


def test_spent_seconds_pause_before_any_call():
    with ModelServer(in_turn(ANN)) as server:
        assert "FACULTY_BUDGET_SECONDS" in words(ask(server.url, MemoryLedger(Budget(seconds=0))).pause.reason)
    assert server.requests == []


def test_calls_overlap_up_to_the_limit():
    with ModelServer(in_turn(Response(ANN, delay=0.1))) as server:
        ask_all(server.url, [Question(str(number)) for number in range(9)], concurrency=3)
    assert 1 < server.most_in_flight <= 3


def test_a_bad_key_stops_all_further_calls_and_is_never_repeated():
    ledger = MemoryLedger()
    echoes = [f"{KEY} {ANN}", error(401, f"Incorrect API key: {KEY}", {"x-request-id": KEY})]
    with ModelServer(in_turn(*echoes)) as server:
        replies = ask_all(server.url, [Question(str(n)) for n in range(5)], ledger, api_key=KEY, concurrency=1)
    assert [reply.pause.kind for reply in replies] == [PauseKind.KEY] * 5
    assert [request.headers["authorization"] for request in server.requests] == [f"Bearer {KEY}"] * 2
    assert KEY not in repr([replies, ledger.outcomes])


def test_with_no_key_and_no_address_nothing_is_sent():
    assert "set OPENAI_API_KEY" in words(ask(None).pause.reason)


def test_check_is_never_cached_and_names_a_remedy():
    async def check(url, ledger):
        reader = ModelReader(settings_for(url), ledger)
        try:
            await reader.check()
        finally:
            await reader.close()

    ledger = MemoryLedger()
    with ModelServer(in_turn(ANN, "Hello!")) as server:
        asyncio.run(check(server.url, ledger))
        with pytest.raises(Paused) as paused:
            asyncio.run(check(server.url, ledger))
        assert re.search(r"had no JSON object.*FACULTY_MODEL", words(paused.value.pause.reason))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(Paused) as paused:
            asyncio.run(check(f"http://127.0.0.1:{silent.getsockname()[1]}/v1", ledger))
        assert re.search(r"can't be reached.*OPENAI_BASE_URL", words(paused.value.pause.reason))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"base_url": "api.example.edu/v1"}, "must be an address such as"),
        ({"api_key": f"{KEY}，"}, "copy it again"),
        ({"extra_body": "temperature=0"}, "must be a JSON object"),
        ({"extra_body": '{"n": 5}'}, "can't set “n”"),
        ({"extra_body": {"max_tokens": None}}, "needs a whole number"),
    ],
)
def test_bad_settings_are_refused_without_showing_the_key(settings, message):
    with pytest.raises(ValidationError) as refusal:
        ModelSettings(**{"model": "m", "api_key": KEY} | settings)
    assert message in words(refusal.value.errors()[0]["ctx"]["error"].args[0])
    assert KEY not in str(refusal.value)


def test_without_the_vocabulary_counts_are_cautious_and_it_is_said_once(monkeypatch, caplog):
    def offline(name):
        raise ConnectionError

    text = "王芳，教授，研究方向为机器学习。Ann Lee, Professor"
    exact = tokens.count_tokens(text)
    monkeypatch.setattr("tiktoken.get_encoding", offline)
    tokens._counter.cache_clear()
    estimates = {tokens.count_tokens(text), tokens.count_tokens(text)}
    tokens._counter.cache_clear()
    assert (exact < min(estimates) < 3 * exact, len(caplog.records)) == (True, 1)
