"""Which model to ask, and how. Only `model` is needed; importing this does not import the client library."""

import ipaddress
import json
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from extraction.messages import message

OPENAI_URL = "https://api.openai.com/v1"
MAX_CANDIDATES = 40  # longer answers begin to skip people
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
AZURE_VERSION = "api-version"
_AZURE_HOSTS = (".azure.com", ".azure.cn")
_OUR_FIELDS = ("model", "messages", "stream", "n")


class ModelSettings(BaseModel):
    # A validation error quotes its input by default, and the input may be the key.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    model: str = Field(min_length=1)
    base_url: str | None = None
    api_key: SecretStr = SecretStr("")
    max_candidates: int = Field(default=MAX_CANDIDATES, ge=1)
    max_output_tokens: int = Field(default=4096, ge=16)  # 40 people with details take about 2,500
    concurrency: int = Field(default=8, ge=1)
    timeout: float = Field(default=180, gt=0)  # seconds for a whole call; a small model on a laptop needs 90
    attempts: int = Field(default=6, ge=1)  # of one ask, while the service fails
    backoff: float = Field(default=0.5, ge=0)  # seconds before the first retry; it doubles each time
    extra_body: dict[str, Any] = {}  # added to every request; a null takes one of our own fields out

    @property
    def url(self) -> str:
        return self.base_url or OPENAI_URL

    @property
    def public_url(self) -> str | None:
        """The base URL, unless it holds a password or a key."""
        parts = urlsplit(self.url)
        has_secret = "@" in parts.netloc or any(name != AZURE_VERSION for name, _ in parse_qsl(parts.query))
        return None if has_secret else self.url

    @property
    def is_azure(self) -> bool:
        return self.host.endswith(_AZURE_HOSTS) or AZURE_VERSION in dict(parse_qsl(urlsplit(self.url).query))

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def endpoint(self) -> str:
        """The model and where it is served, without any password that the URL holds."""
        parts = urlsplit(self.url)
        return f"{self.model} at {parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"

    @property
    def shown(self) -> str:
        """`endpoint`, for a sentence in any language."""
        model, _, place = self.endpoint.rpartition(" at ")
        return f"{model} ({place})"

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @field_validator("base_url")
    @classmethod
    def _web_url(cls, value: str | None) -> str | None:
        url, mark, query = (value or "").strip().partition("?")
        url = url.rstrip("/").removesuffix("/chat/completions")
        parts = urlsplit(url)
        if url and not (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
            raise ValueError(message("setting.not_url"))
        is_bare_azure = not parts.path and (parts.hostname or "").endswith(_AZURE_HOSTS)
        return f"{url}{'/openai/v1' * is_bare_azure}{mark}{query}" or None

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, value: SecretStr) -> SecretStr:
        key = value.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError(message("setting.stray_character"))
        return SecretStr(key)

    @field_validator("extra_body", mode="before")
    @classmethod
    def _from_json(cls, value: object) -> object:
        try:
            return json.loads(value or "{}") if isinstance(value, str) else value
        except ValueError:
            raise ValueError(message("setting.not_json")) from None

    @field_validator("extra_body")
    @classmethod
    def _keeps_the_budget_true(cls, value: dict[str, Any]) -> dict[str, Any]:
        for name, given in value.items():
            if name in _OUR_FIELDS:
                raise ValueError(message("setting.our_field", field=name))
            if name in LIMIT_NAMES and not (isinstance(given, int) and given > 0):
                raise ValueError(message("setting.bad_limit", field=name))
        return value
