"""Each provider's quirks, as its documents and users report them, played by a loopback server to the real client."""

import json
import time

import pytest

from extraction.llm.dialects import first_dialect
from extraction.llm.ledger import Usage
from extraction.llm.memory import MemoryLedger
from extraction.llm.prompt import Prompt, Question
from extraction.llm.settings import ModelSettings
from extraction.records import PauseKind
from scraper.catalogue import words
from tests.extraction.llm.test_reader import ANN, KEY, ask, ask_all, errors, in_turn
from tests.model_server import ModelServer, Response, error

THINKING_OFF = {"type": "disabled"}
TEMPLATE_OFF = {"chat_template_kwargs": {"enable_thinking": False}}
STARVED = Response("", finish="length")


def json_mode(body):
    return body.get("response_format", {}).get("type")


def openai_reasoning(body):
    if "max_tokens" in body:
        return error(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if body.get("reasoning_effort") == "none":
        return error(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
    return openai_plain({name: body[name] for name in body if name != "reasoning_effort"})


def openai_plain(body):
    unknown = sorted(body.keys() - {"model", "messages", "response_format", "max_tokens", "max_completion_tokens"})
    return error(400, f"Unrecognized request argument supplied: {unknown[0]}") if unknown else None


def deepseek(body):
    if json_mode(body) == "json_schema" or "json" not in str(body["messages"]).lower():
        return error(400, "This response_format type is unavailable now")
    return None if body.get("thinking") == THINKING_OFF and "max_tokens" in body else STARVED


def qwen(body):
    if body.get("enable_thinking") is not False:
        return error(400, "parameter.enable_thinking must be set to false for non-streaming calls")
    return error(400, "Range of max_tokens should be [1, 2000]") if body["max_tokens"] > 2000 else None


def kimi(body):
    if "temperature" in body:
        return error(400, "invalid temperature: only 0.6 is allowed for this model")
    return None if body.get("thinking") == THINKING_OFF and "max_completion_tokens" in body else STARVED


def glm_that_always_thinks(body):
    if "thinking" in body:
        return error(400, "This model always engages in thinking, which cannot be disabled", code="1210")
    return STARVED if body["max_tokens"] < 8000 or body.get("reasoning_effort") != "low" else None


def kimi_that_always_thinks(body):
    return STARVED if body.get("reasoning_effort") != "low" else None


def gemini(body):
    if "chat_template_kwargs" in body:
        return error(400, 'Invalid JSON payload received. Unknown name "chat_template_kwargs": Cannot find field.')
    return error(400, "Thinking can't be disabled for this model.") if body["reasoning_effort"] == "none" else None


def ollama(body):
    return None if body.get("reasoning_effort") == "none" else STARVED


def llama_cpp_or_vllm(body):
    return None if body.get("chat_template_kwargs") == {"enable_thinking": False} else STARVED


def schema_only(body):
    if json_mode(body) == "json_object":
        return error(400, "'response_format.type' must be 'json_schema' or 'text'")
    return None if body["response_format"]["json_schema"]["schema"]["type"] == "object" else error(400)


def terse_and_plain(body):
    return error(422, "Bad request") if body.keys() - {"model", "messages", "max_tokens"} else None


@pytest.mark.parametrize(
    ("model", "quirks", "calls", "mode"),
    [
        ("o3", openai_reasoning, 4, "json_object"),
        ("gpt-4o-mini", openai_plain, 4, "json_object"),
        ("deepseek-flash", deepseek, 1, "json_object"),
        ("qwen-plus", qwen, 3, "json_object"),
        ("kimi-k2.6", kimi, 1, "json_object"),
        ("glm-5.3", glm_that_always_thinks, 1, "json_object"),
        ("glm-9", glm_that_always_thinks, 2, "json_object"),
        ("kimi-k3", kimi_that_always_thinks, 1, "json_object"),
        ("kimi-k9", kimi_that_always_thinks, 2, "json_object"),
        ("gemini-3-flash", gemini, 3, "json_object"),
        ("qwen3:8b", ollama, 1, "json_object"),
        ("local", llama_cpp_or_vllm, 1, "json_object"),
        ("local", schema_only, 2, "json_schema"),
        ("local", terse_and_plain, 4, None),
    ],
)
def test_the_form_of_request_is_found_once_and_remembered(model, quirks, calls, mode):
    ledger, text = MemoryLedger(), "Ann Lee | Professor\n" * 30
    with ModelServer(in_turn(ANN), lambda request: quirks(request.body)) as server:
        assert (ask(server.url, ledger, Question(text), model=model).count, len(server.requests)) == (1, calls)
        assert ask(server.url, ledger, Question(text, ask=2), model=model).count == 1
    assert (len(server.requests), json_mode(server.requests[-1].body)) == (calls + 1, mode)


@pytest.mark.parametrize(
    ("model", "url", "fields"),
    [
        ("gpt-5", None, {"reasoning_effort": "none", "max_completion_tokens": 400}),
        ("deepseek-flash", "https://deepseek.example.edu", {"thinking": THINKING_OFF, "max_tokens": 400}),
        ("deepseek-flash", "https://siliconflow.example.edu", {"enable_thinking": False, "max_tokens": 400}),
        ("qwen-plus", "https://openrouter.example.edu", {"reasoning_effort": "none", "max_tokens": 400}),
        ("m", "https://llm.example.edu", {"reasoning_effort": "none", **TEMPLATE_OFF, "max_tokens": 400}),
        ("m", "https://moonshot.example.edu", {"thinking": THINKING_OFF, "max_completion_tokens": 400}),
    ],
)
def test_the_switch_for_thinking_is_the_servers(model, url, fields):
    settings = ModelSettings(model=model, base_url=url)
    request = first_dialect(settings, "a damaged record").request(settings, Prompt("", ""))
    assert request == {"response_format": {"type": "json_object"}, **fields}


@pytest.mark.parametrize(
    ("on_schema", "modes"),
    [
        (Response(ANN), ["json_object", "json_schema", "json_schema"]),
        (error(400), ["json_object", "json_schema", "json_schema", "json_object", "json_object"]),
    ],
)
def test_where_json_mode_is_ignored_the_repair_and_later_calls_try_a_schema(on_schema, modes):
    def vet(request):
        return on_schema if json_mode(request.body) == "json_schema" else None

    ledger = MemoryLedger()
    with ModelServer(in_turn("Ann Lee is a professor.", ANN), vet) as server:
        assert [ask(server.url, ledger, Question(text)).count for text in "ab"] == [1, 1]
    assert [json_mode(request.body) for request in server.requests] == modes


def test_a_bad_parameter_at_zhipu_does_not_turn_thinking_on():
    def vet(request):
        return error(400, "API 调用参数有误，请检查文档。", code="1210") if json_mode(request.body) else None

    ledger = MemoryLedger()
    with ModelServer(in_turn(ANN), vet) as server:
        assert [ask(server.url, ledger, Question(text), model="glm-4.7").count for text in "ab"] == [1, 1]
    assert [request.body.get("thinking") for request in server.requests] == [THINKING_OFF] * 4


def test_extra_fields_add_to_replace_and_remove_ours():
    extra = '{"top_p": 0.5, "max_completion_tokens": 99, "response_format": null, "reasoning_effort": "high"}'
    with ModelServer(in_turn(ANN)) as server:
        ask(server.url, extra_body=extra)
    body = server.requests[0].body
    assert (body["top_p"], body["max_completion_tokens"], body["reasoning_effort"]) == (0.5, 99, "high")
    assert not {"response_format", "max_tokens"} & body.keys()


@pytest.mark.parametrize(
    ("response", "kind"),
    [
        (error(429, "You exceeded your current quota", type="insufficient_quota"), PauseKind.CREDIT),
        (error(402, "Insufficient Balance"), PauseKind.CREDIT),
        (error(400, "Access denied", code="Arrearage"), PauseKind.CREDIT),
        (error(429, "suspended", type="exceeded_current_quota_error"), PauseKind.CREDIT),
        (error(403, "insufficient account balance"), PauseKind.CREDIT),
        (error(429, "请充值", code="1113"), PauseKind.CREDIT),
        (error(400, "API key not valid. Please pass a valid API key."), PauseKind.KEY),
        (error(404, "model 'm' not found, try pulling it first"), PauseKind.MODEL),
        (error(400, "Model Not Exist"), PauseKind.MODEL),
    ],
)
def test_a_lasting_failure_pauses_at_once(response, kind):
    with ModelServer(in_turn(response)) as server:
        assert (ask(server.url).pause.kind, len(server.requests)) == (kind, 1)


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(403, "The free tier is exhausted.", code="AllocationQuota.FreeTierOnly"), "free quota"),
        (error(403, "Country not supported", code="unsupported_country_region_territory"), "your country or region"),
        (error(400, "User location is not supported for the API use."), "your country or region"),
        (error(400, "The supported API model names are a and b, but you passed m."), "there is no model"),
        (error(429, "Your prepayment credits are depleted."), "no credit left"),
        (error(429, "Quota exceeded for metric: free_tier_requests, limit: 0, model: m"), "has no quota"),
        (error(429, "Quota exceeded for metric: free_tier_requests, limit: 10, model: m"), "rate limit"),
        (error(429, "请联系客服", code="1112"), "is locked"),
        (error(429, "套餐已到期", code="1309"), "has expired"),
        (error(403, "Key limit exceeded (total limit)."), "spending limit"),
        (error(404, "No endpoints found matching your data policy."), "privacy settings"),
        (error(200, "Provider returned error", code=429), "rate limit"),
        (error(200, "Payment required", code=402), "no credit left"),
    ],
)
def test_a_pause_names_the_true_cause_and_quotes_the_provider(response, remedy):
    with ModelServer(in_turn(response)) as server:
        said = words(ask(server.url, api_key=KEY).pause.in_full)
    assert remedy in said and response.body["error"]["message"] in said


@pytest.mark.parametrize("echo", [KEY, f"Bearer {KEY}", f"{KEY[:5]}****{KEY[-4:]}", f"{KEY[:9]}...{KEY[-3:]}"])
def test_no_part_of_the_key_is_quoted(echo):
    with ModelServer(in_turn(error(401, f"Wrong key: {echo}. Get another."))) as server:
        assert ask(server.url, api_key=KEY).pause.said.replace("Bearer ", "") == "Wrong key: [key]. Get another."


def test_a_model_that_thinks_anyway_is_asked_to_think_little():
    thought = Response(ANN, usage={"prompt_tokens": 99, "completion_tokens": 300, "reasoning_tokens": 280})
    with ModelServer(in_turn(Response(""), f"<think>\n</think>{json.dumps(ANN)}", thought)) as server:
        ask_all(server.url, [Question(text) for text in "abc"], concurrency=1)
    assert [request.body["reasoning_effort"] for request in server.requests] == ["none", "none", "none", "low"]


def test_a_tier_of_one_call_at_once_and_three_a_minute_gets_every_answer():
    """Time runs 200 times as fast. A refused call counts against the limit too."""
    times = []

    def tier(request):
        times.append(time.monotonic())
        return error(429, "max RPM: 3") if sum(each > times[-1] - 60 / 200 for each in times) > 3 else None

    with ModelServer(in_turn(ANN), tier) as server:
        replies = ask_all(server.url, [Question(str(number)) for number in range(12)], backoff=0.5 / 200)
    assert [reply.count for reply in replies] == [1] * 12 and len(times) < 40


def test_a_rate_limit_that_never_lifts_pauses_and_gives_nothing_up():
    ledger = MemoryLedger()
    with ModelServer(in_turn(error(429))) as server:
        replies = ask_all(server.url, [Question(str(number)) for number in range(12)], ledger)
    assert all("rate limit" in words(reply.pause.reason) for reply in replies)
    assert not any(outcome.answer for outcome in ledger.outcomes)


def test_a_budget_that_is_only_in_flight_is_waited_for():
    with ModelServer(in_turn(error(402, code="in_flight_budget_exhausted"), ANN)) as server:
        assert ask(server.url).count == 1


def test_an_address_of_azures_keeps_its_version_and_sends_the_key_its_way():
    with ModelServer(in_turn(ANN)) as server:
        url = server.url.replace("/v1", "/openai/deployments/m/chat/completions?api-version=2026-01-01")
        assert ask(url, api_key=KEY).count == 1
    [request] = server.requests
    assert (url.endswith(request.path), request.headers["api-key"]) == (True, KEY)


def test_doctor_suggests_from_the_endpoints_own_models(faculty):
    with ModelServer(in_turn(error(404, "No such model.")), models=["other", "test-2", "test-embed"]) as server:
        faculty.use_model(server)
        assert "“No such model.”). It serves: test-2, other" in faculty("doctor", status=1)


def test_at_qwen_a_spent_quota_may_be_a_rate_limit():
    with ModelServer(in_turn(error(429, code="insufficient_quota"), ANN)) as server:
        assert ask(server.url, model="qwen-plus").count == 1


def test_an_endpoint_that_takes_no_form_pauses():
    with ModelServer(in_turn(error(400))) as server:
        assert (ask(server.url).pause.kind, len(server.requests)) == (PauseKind.MODEL, 5)


def test_one_bad_text_neither_pauses_nor_changes_a_form_that_works():
    with ModelServer(in_turn(ANN, error(400), ANN)) as server:
        replies = ask_all(server.url, [Question(text) for text in "abc"], concurrency=1)
    assert [reply.usable for reply in replies] == [True, False, True]
    assert [json_mode(request.body) for request in server.requests] == ["json_object"] * 3


@pytest.mark.parametrize(
    "response",
    [
        Response("", finish="content_filter"),
        error(400, "Content Exists Risk"),
        error(400, code="data_inspection_failed"),
        error(400, type="content_filter"),
        error(400, code="1301"),
        error(403, 'm requires moderation. Your input was flagged for "violence".'),
        Response("", finish="content_filter: PROHIBITED_CONTENT"),
    ],
)
def test_a_filtered_text_fails_once_and_pauses_nothing(response):
    with ModelServer(in_turn(response)) as server:
        reply = ask(server.url)
    assert (reply.usable, words(reply.problem), len(server.requests)) == (False, "the provider refused this text", 1)


@pytest.mark.parametrize(
    ("response", "cut_off"),
    [
        (Response(ANN, usage={"prompt_tokens": 2050}), True),
        (Response(ANN, usage={"prompt_tokens": 700}), True),
        (error(400, "the request exceeds the available context size"), True),
        (Response(ANN, usage={"prompt_tokens": 2300}), False),
        (Response(ANN, usage={"prompt_tokens": 1}), False),
    ],
)
def test_text_that_the_model_did_not_read_is_noticed(response, cut_off):
    with ModelServer(in_turn(response)) as server:
        assert ask(server.url, question=Question("王芳 | 教授\n" * 500)).cut_off is cut_off


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 50, "prompt_cache_hit_tokens": 64},
        {"completion_tokens": 20, "total_tokens": 150, "prompt_tokens_details": {"cached_tokens": 64}},
    ],
)
def test_hidden_thinking_and_cached_input_are_counted(usage):
    ledger = MemoryLedger()
    with ModelServer(in_turn(Response(ANN, usage={"prompt_tokens": 100} | usage))) as server:
        ask(server.url, ledger)
    assert ledger.outcomes[0].usage == Usage(input_tokens=100, output_tokens=50, cached_tokens=64)
    assert ledger.outcomes[0].request_id == "completion-1"


def test_an_answer_with_no_usage_is_counted_here():
    ledger = MemoryLedger()
    with ModelServer(in_turn(Response(ANN, usage={}))) as server:
        ask(server.url, ledger)
    assert errors(ledger) == [None]
    assert 150 < ledger.tokens < 220
