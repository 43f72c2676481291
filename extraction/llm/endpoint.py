"""One request through the `openai` client. That takes a second to import, so this module waits for the first call."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

import httpx2
import openai
from pydantic import BaseModel, Field
from socksio import SOCKSError

from extraction import limits
from extraction.llm.failures import TOO_LONG, Cause, Failure, failure_of
from extraction.llm.ledger import Finish, Usage
from extraction.llm.prompt import Prompt
from extraction.llm.proxies import proxy_for
from extraction.llm.redaction import without_key
from extraction.llm.settings import ModelSettings
from extraction.llm.tokens import count_tokens, partly_read

_MOST_BYTES = 12 * limits.ANSWER_CHARACTERS  # JSON spells an ideograph in six bytes, and thinking comes along
_CONNECT_SECONDS = 10
_LISTING_SECONDS = 20
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, SOCKSError)
_THINKING = re.compile(r"<think\w*>\s*[^<\s]")
_CUT_OFF = ("length", "max_tokens")
_REFUSED = ("content_filter", "sensitive", "safety", "refusal")
_BROKEN_OFF = ("error", "network_error", "insufficient_system_resource")

Result = TypeVar("Result")
_Count = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Completion:
    """`thought` is true where the model spent output on reasoning."""

    content: str
    finish: Finish
    usage: Usage
    request_id: str | None
    thought: bool


class _Details(BaseModel):
    cached_tokens: _Count | None = None
    reasoning_tokens: _Count | None = None


class _Usage(_Details):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None
    total_tokens: _Count | None = None
    prompt_cache_hit_tokens: _Count | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None

    def billed(self) -> Usage | None:
        """Return the billed usage. Some providers count reasoning only in the total."""
        if not self.prompt_tokens:
            return None
        cached = self.prompt_cache_hit_tokens or (self.prompt_tokens_details or self).cached_tokens
        output = max(self.completion_tokens or 0, (self.total_tokens or 0) - self.prompt_tokens)
        return Usage(input_tokens=self.prompt_tokens, output_tokens=output, cached_tokens=cached or 0)


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.content) if isinstance(self.content, list) else self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Body(BaseModel):
    """The client doesn't validate a reply with status 200."""

    id: str | int | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _Model(BaseModel):
    id: str


class _Models(BaseModel):
    data: list[_Model]


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._proxy = None if settings.is_local else proxy_for(settings.url)  # none could reach our loopback
        try:
            self._client: openai.AsyncOpenAI | None = _client(settings, self._proxy)
        except (ValueError, OSError, httpx2.InvalidURL):
            self._client = None

    async def send(self, prompt: Prompt, fields: dict[str, Any]) -> Completion | Failure:
        return await self._call(lambda client: self._exchange(client, prompt, fields), self._settings.timeout)

    async def models(self) -> list[str] | Failure:
        return await self._call(self._listed, _LISTING_SECONDS)

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def _call(self, call: Callable[[openai.AsyncOpenAI], Awaitable[Result]], seconds: float) -> Result | Failure:
        if not self._client:
            return Failure(Cause.PROXY, "not_sent", free=True)
        try:
            # The client's timeout is for each read, so a trickling server would never meet it.
            async with asyncio.timeout(seconds):
                return await call(self._client)
        except TimeoutError:
            return Failure(Cause.PASSING, "timeout")
        except openai.APIStatusError as error:
            retry_after = error.response.headers.get("retry-after", "")
            body = json.dumps(error.body, ensure_ascii=False)
            request_id = without_key(self._settings, error.request_id or "") or None
            return failure_of(self._settings, error.status_code, body, retry_after, request_id)
        except (openai.APIConnectionError, SOCKSError) as error:
            if isinstance(error, _NEVER_SENT) or isinstance(error.__cause__, _NEVER_SENT):
                return Failure(Cause.PASSING, "proxy_unreachable" if self._proxy else "unreachable", free=True)
            return Failure(Cause.PASSING, "dropped")

    async def _listed(self, client: openai.AsyncOpenAI) -> list[str] | Failure:
        response = await client.models.with_raw_response.list()
        try:
            return [without_key(self._settings, each.id) for each in _Models.model_validate_json(response.content).data]
        except ValueError:
            return Failure(Cause.PASSING, "not_an_answer")

    async def _exchange(
        self, client: openai.AsyncOpenAI, prompt: Prompt, fields: dict[str, Any]
    ) -> Completion | Failure:
        async with client.chat.completions.with_streaming_response.create(
            model=self._settings.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            extra_body=fields,
        ) as response:
            raw = bytearray()
            try:
                async for part in response.iter_bytes():
                    raw += part
                    if len(raw) > _MOST_BYTES:
                        return Failure(Cause.OVERSIZE, TOO_LONG)
            except Exception:  # the client passes its HTTP library's own errors on here, unwrapped
                return Failure(Cause.PASSING, "dropped")
        text = raw.decode(errors="replace")
        try:
            body = _Body.model_validate(json.loads(text))
        except (ValueError, RecursionError):
            is_error = text.lstrip().startswith("{") and '"error"' in text
            return failure_of(self._settings, 200, text) if is_error else Failure(Cause.PASSING, "not_an_answer")
        return await self._completion(prompt, body, response.request_id)

    async def _completion(self, prompt: Prompt, body: _Body, request_id: str | None) -> Completion | Failure:
        message, reason = body.choices[0].message, (body.choices[0].finish_reason or "").lower()
        if reason in _BROKEN_OFF:
            return Failure(Cause.PASSING, "broken_off")
        content = without_key(self._settings, message.text)[: limits.ANSWER_CHARACTERS + 1]
        reported = body.usage or _Usage()
        usage = reported.billed() or await asyncio.to_thread(_counted, prompt, content)
        if message.refusal or reason.startswith(_REFUSED):
            finish = Finish.REFUSED
        elif partly_read(prompt, reported.prompt_tokens or 0):
            finish = Finish.UNREAD
        else:
            finish = Finish.LENGTH if reason in _CUT_OFF else Finish.STOP
        request_id = without_key(self._settings, request_id or str(body.id or "")) or None
        thought = _thought(message, reported) or (finish is Finish.LENGTH and not content.strip())
        return Completion(content, finish, usage, request_id, thought)


def _client(settings: ModelSettings, proxy: str | None) -> openai.AsyncOpenAI:
    url, _, query = settings.url.partition("?")
    key = settings.api_key.get_secret_value()
    return openai.AsyncOpenAI(
        base_url=url,
        api_key=key or "none",  # the client insists on a key, though a local server wants none
        default_query=dict(parse_qsl(query)),
        default_headers={"api-key": key} if settings.is_azure else None,
        max_retries=0,  # its own retries would be calls that the ledger never saw
        timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
        # Left to itself, the library sets up every proxy that the environment names, and fails on any odd one.
        http_client=openai.DefaultAsyncHttpxClient(
            transport=httpx2.AsyncHTTPTransport(proxy=proxy, trust_env=not settings.is_local)
        ),
    )


def _counted(prompt: Prompt, content: str) -> Usage:
    return Usage(input_tokens=count_tokens("\n".join(prompt)), output_tokens=count_tokens(content))


def _thought(message: _Message, usage: _Usage) -> bool:
    unexplained = (usage.total_tokens or 0) > (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
    shown = message.reasoning or message.reasoning_content or _THINKING.search(message.text)
    return bool(shown or unexplained or (usage.completion_tokens_details or usage).reasoning_tokens)
