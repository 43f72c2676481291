"""One request through the `openai` client. That takes a second to import, so this module waits for the first call."""

import asyncio
import json
from dataclasses import dataclass
from typing import Annotated, Any

import openai
from pydantic import BaseModel, Field

from extraction import limits
from extraction.model.client.failures import Cause, Failure, failure_of
from extraction.model.client.ledger import Finish, Usage
from extraction.model.client.settings import ModelSettings
from extraction.model.client.tokens import count_tokens, partly_read
from extraction.model.question import Prompt

_MOST_BYTES = 12 * limits.ANSWER_CHARACTERS  # JSON spells an ideograph in six bytes, and thinking comes along
_CONNECT_SECONDS = 10
_SHORTEST_SECRET = 8  # a shorter key is a stand-in such as "none", and a word that answers may hold
_CUT_OFF = ("length", "max_tokens")
_REFUSED = ("content_filter", "sensitive", "safety", "refusal")
_BROKEN_OFF = ("error", "network_error", "insufficient_system_resource")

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
        """Some providers count thinking in the total only."""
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


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value()
        self._client = openai.AsyncOpenAI(
            base_url=settings.url,
            api_key=self._key or "none",  # the client insists on a key, though a local server wants none
            max_retries=0,  # its own retries would be calls that the ledger never saw
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            # A proxy can't reach this machine's loopback.
            http_client=openai.DefaultAsyncHttpxClient(trust_env=not settings.is_local),
        )

    async def send(self, prompt: Prompt, fields: dict[str, Any]) -> Completion | Failure:
        try:
            # The client's timeout is for each read, so a trickling server would never meet it.
            async with asyncio.timeout(self._settings.timeout):
                return await self._exchange(prompt, fields)
        except TimeoutError:
            return Failure(Cause.PASSING, "timeout")
        except openai.APIStatusError as error:
            headers = error.response.headers
            body = json.dumps(error.body, ensure_ascii=False)
            request_id = self._shown(error.request_id or "") or None
            return failure_of(self._settings, error.status_code, body, headers.get("retry-after", ""), request_id)
        except openai.APIConnectionError as error:
            never_sent = type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout")
            return Failure(Cause.PASSING, "unreachable" if never_sent else "dropped", free=never_sent)

    async def close(self) -> None:
        await self._client.close()

    async def _exchange(self, prompt: Prompt, fields: dict[str, Any]) -> Completion | Failure:
        async with self._client.chat.completions.with_streaming_response.create(
            model=self._settings.model,
            messages=[{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}],
            extra_body=fields,
        ) as response:
            raw = bytearray()
            try:
                async for part in response.iter_bytes():
                    raw += part
                    if len(raw) > _MOST_BYTES:
                        return Failure(Cause.OVERSIZE, "too_long")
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
        content = self._shown(message.text)[: limits.ANSWER_CHARACTERS + 1]
        reported = body.usage or _Usage()
        usage = reported.billed() or await asyncio.to_thread(_counted, prompt, content)
        if message.refusal or reason in _REFUSED:
            finish = Finish.REFUSED
        elif partly_read(prompt, reported.prompt_tokens or 0):
            finish = Finish.UNREAD
        else:
            finish = Finish.LENGTH if reason in _CUT_OFF else Finish.STOP
        request_id = self._shown(request_id or str(body.id or "")) or None
        return Completion(content, finish, usage, request_id, _thought(message, reported))

    def _shown(self, text: str) -> str:
        """Text of the provider's that is fit to store: valid Unicode, and without the key."""
        text = text.encode(errors="replace").decode()
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _counted(prompt: Prompt, content: str) -> Usage:
    return Usage(input_tokens=count_tokens("\n".join(prompt)), output_tokens=count_tokens(content))


def _thought(message: _Message, usage: _Usage) -> bool:
    unexplained = (usage.total_tokens or 0) > (usage.prompt_tokens or 0) + (usage.completion_tokens or 0)
    shown = message.reasoning or message.reasoning_content or "<think" in message.text or not message.text.strip()
    return bool(shown or unexplained or (usage.completion_tokens_details or usage).reasoning_tokens)
