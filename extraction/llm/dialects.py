"""The forms of request that providers accept. No form suits all, so a refused form is replaced by a simpler one."""

import re
from enum import StrEnum
from typing import Any, Self

from pydantic import ValidationError

from extraction.llm.prompt import Prompt
from extraction.llm.settings import LIMIT_NAMES, ModelSettings
from extraction.records import Frozen, Role

_THINKING_TOKENS = 12_000  # room for a model that thinks whatever it is told
_LEAST_CEILING = 512
_ANSWER_FRAME = 400  # tokens for an answer about one person
_TOKENS_PER_CHARACTER = 10  # a bare name of three characters becomes a JSON object of thirty tokens


class JsonMode(StrEnum):
    """In the order of trying: the first is the most widely taken, and costs no tokens."""

    OBJECT = "json_object"
    SCHEMA = "json_schema"
    TEXT = "text"


_TEXT = {"type": "string"}
_CANDIDATE = {
    "type": "object",
    "properties": {
        "name": _TEXT,
        "role": {"enum": list(Role)},
        "title": _TEXT,
        "heading": _TEXT,
        "email": _TEXT,
        "research": {"type": "array", "items": _TEXT},
    },
    "required": ["name", "role"],
}
_ANSWER = {
    "type": "object",
    "properties": {"candidate_count": {"type": "integer"}, "candidates": {"type": "array", "items": _CANDIDATE}},
    "required": ["candidate_count", "candidates"],
}
_RESPONSE_FORMATS = {
    JsonMode.OBJECT: {"type": "json_object"},
    JsonMode.SCHEMA: {"type": "json_schema", "json_schema": {"name": "candidates", "schema": _ANSWER}},
    JsonMode.TEXT: None,
}

# The switch that turns thinking off belongs to the server, whichever maker's model it serves.
_ALIBABA = ("qwen", "qwq", "dashscope", "aliyuncs")
_COMMON_SWITCH: dict[str, Any] = {"reasoning_effort": "none"}  # Ollama's too
_SERVERS_SWITCHES: tuple[tuple[dict[str, Any], tuple[str, ...]], ...] = (
    ({"thinking": {"type": "disabled"}}, ("deepseek", "moonshot", "kimi", "glm", "bigmodel", "api.z.ai", "volces")),
    ({"enable_thinking": False}, (*_ALIBABA, "siliconflow")),
    (_COMMON_SWITCH, ("api.openai.com", ".azure.", "googleapis", "openrouter")),
)
_MAKERS_SWITCHES = {"thinking", "enable_thinking"}
_TEMPLATE_SWITCH = {"chat_template_kwargs": {"enable_thinking": False}}  # llama.cpp and vLLM
_LEAST_EFFORT = {"reasoning_effort": "low"}
_ALWAYS_THINKS = re.compile(r"kimi-k3|glm-5\.3", re.I)  # later ones are known by what they do, at the cost of a call
_MUST_THINK = re.compile(
    r"always.{0,20}think|can(?:no|')t be (?:disabled|turned off)|reasoning is mandatory|restricted to true"
    r"|始终思考|不支持关闭思考"
)
_OLDER_LIMIT, _NEWER_LIMIT = LIMIT_NAMES
# The others get `max_tokens`, since some of them ignore the newer name without a word.
_TAKE_NEWER_LIMIT = ("api.openai.com", ".azure.", "kimi", "moonshot")


class Dialect(Frozen):
    json_modes: tuple[JsonMode, ...] = tuple(JsonMode)  # the one in use, and those left to try
    limit_name: str = _OLDER_LIMIT
    limit_renamed: bool = False
    switches: dict[str, Any]
    thinks: bool = False
    ceiling: int | None = None  # set once the endpoint has called an output limit too high

    def request(self, settings: ModelSettings, prompt: Prompt) -> dict[str, Any]:
        """Return every field but the model and messages. Temperature is left out, since several providers fix it."""
        ours = {"response_format": _RESPONSE_FORMATS[self.json_modes[0]], **self.switches}
        if not any(name in settings.extra_body for name in LIMIT_NAMES):
            ours[self.limit_name] = self._output_limit(settings, prompt)
        return {name: value for name, value in (ours | settings.extra_body).items() if value is not None}

    def mended(self, complaint: str, limit: int) -> Self | None:
        """Return the next form to try, if the provider's complaint names a field that can change."""
        if not self.thinks and _MUST_THINK.search(complaint):
            return self._with(switches={}).thinking_least()
        if named := [name for name in self.switches if name in complaint]:
            return self._without(named)
        if "response_format" in complaint or "json" in complaint:
            return self._plainer_json()
        if self.switches and ("think" in complaint or "reasoning" in complaint):
            return self._without(list(self.switches))
        if self.limit_name not in complaint:
            return None
        if any(word in complaint for word in ("support", "unknown", "unrecognized", "not permitted", "instead")):
            return self._limit_renamed()
        return self._with(ceiling=limit // 2) if _LEAST_CEILING <= limit // 2 < (self.ceiling or limit) else None

    def plainer(self) -> Self | None:
        """Return the next form to try when the provider doesn't say what it dislikes."""
        if self.switches.keys() & _MAKERS_SWITCHES:  # the model would think without it, at a price, so it goes last
            return self._plainer_json() or self._with(switches={}, json_modes=tuple(JsonMode))
        return self._with(switches={}) if self.switches else self._plainer_json() or self._limit_renamed()

    def after(self, content: str) -> Self:
        """Return the form for later calls.

        llama.cpp takes `json_object` without enforcing it, but enforces a schema.
        """
        ignored = (
            self.json_modes == tuple(JsonMode) and content.strip() and "{" not in content and "<think" not in content
        )
        return self._with(json_modes=(JsonMode.SCHEMA, JsonMode.OBJECT, JsonMode.TEXT)) if ignored else self

    def thinking_least(self) -> Self:
        """Return the form that asks for the least reasoning, for a model that can't turn it off."""
        return self if self.thinks else self._with(thinks=True, switches=self.switches | _LEAST_EFFORT)

    def _output_limit(self, settings: ModelSettings, prompt: Prompt) -> int:
        """Return a limit that grows with the text, so that a small question reserves little."""
        limit = min(settings.max_output_tokens, _ANSWER_FRAME + _TOKENS_PER_CHARACTER * len(prompt.user))
        limit += _THINKING_TOKENS if self.thinks else 0
        return min(limit, self.ceiling or limit)

    def _without(self, names: list[str]) -> Self:
        kept = {name: value for name, value in self.switches.items() if name not in names}
        none_refused = names == list(_COMMON_SWITCH) and _COMMON_SWITCH.items() <= self.switches.items()
        return self._with(switches=kept | _LEAST_EFFORT if none_refused else kept)

    def _plainer_json(self) -> Self | None:
        return self._with(json_modes=self.json_modes[1:]) if len(self.json_modes) > 1 else None

    def _limit_renamed(self) -> Self | None:
        other = next(name for name in LIMIT_NAMES if name != self.limit_name)
        return None if self.limit_renamed else self._with(limit_name=other, limit_renamed=True)

    def _with(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


def first_dialect(settings: ModelSettings, remembered: str | None) -> Dialect:
    """Return the form that worked last time, or else a guess from the names of the model and its host."""
    try:
        return Dialect.model_validate_json(remembered or "")
    except ValidationError:
        limit_name = _NEWER_LIMIT if _named(settings, _TAKE_NEWER_LIMIT) else _OLDER_LIMIT
        if _ALWAYS_THINKS.search(settings.model):
            return Dialect(switches=_LEAST_EFFORT, limit_name=limit_name, thinks=True)
        return Dialect(switches=_switches(settings), limit_name=limit_name)


def _switches(settings: ModelSettings) -> dict[str, Any]:
    """Return the switches to try. An unknown server may run any software, or pass the request to the model's maker."""

    def named_in(name: str) -> dict[str, Any]:
        return next((switch for switch, words in _SERVERS_SWITCHES if any(word in name for word in words)), {})

    return named_in(settings.host) or named_in(settings.model.lower()) | _COMMON_SWITCH | _TEMPLATE_SWITCH


def output_limit(request: dict[str, Any]) -> int:
    return max(int(request.get(name, 0)) for name in LIMIT_NAMES)


def quota_is_a_rate(settings: ModelSettings) -> bool:
    """Return whether `insufficient_quota` may be only a rate limit, as at Alibaba. Elsewhere it means no money."""
    return _named(settings, _ALIBABA)


def _named(settings: ModelSettings, words: tuple[str, ...]) -> bool:
    return any(word in f"{settings.model} {settings.host}".lower() for word in words)
