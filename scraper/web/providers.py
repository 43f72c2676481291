"""The model providers that the form offers, and the settings for each."""

from collections.abc import Mapping
from typing import NamedTuple

from extraction.llm.settings import OPENAI_URL
from scraper.config import Config, outside_settings
from scraper.web.language import Refused

NONE, OTHER = "none", "other"


class Provider(NamedTuple):
    """The form's default values. Providers often rename their models, so the user can edit both."""

    url: str
    model: str


PROVIDERS = {
    "deepseek": Provider("https://api.deepseek.com", "deepseek-flash"),
    "qwen": Provider("https://dashscope.aliyuncs.com/compatible-mode/v1", "qwen-plus"),
    "kimi": Provider("https://api.moonshot.cn/v1", "kimi-k3"),
    "glm": Provider("https://open.bigmodel.cn/api/paas/v4", "glm-4.7"),
    "openai": Provider(OPENAI_URL, "gpt-6-luna"),
    "ollama": Provider("http://localhost:11434/v1", "qwen3:8b"),
    OTHER: Provider("", ""),
}


def configured_reader(config: Config) -> dict[str, str]:
    """Return the form's first values. A URL with a password is a secret, so only `reader_settings` uses it."""
    if not config.model:
        return {"provider": NONE}
    url = config.model.public_url or ""
    return {"provider": provider_at(url), "base_url": url, "model": config.model.model}


def provider_at(url: str) -> str:
    return next((name for name, each in PROVIDERS.items() if each.url == url), OTHER)


def reader_settings(config: Config, form: Mapping[str, str]) -> dict[str, str]:
    """Return the form's model as settings. A configured key or extra body goes only to its own endpoint."""
    if form.get("provider", NONE) == NONE:
        return {"FACULTY_MODEL": "", "OPENAI_API_KEY": ""}
    outside = outside_settings() | config.overrides
    usual = PROVIDERS.get(form["provider"], PROVIDERS[OTHER])
    configured = outside.get("OPENAI_BASE_URL", "")
    url = form.get("base_url", "").strip() or usual.url or (configured if "@" in configured else "")
    model = form.get("model", "").strip() or usual.model
    if not url or not model:
        raise Refused("error.no_model")
    inherited = outside if _endpoint(url) == _endpoint(configured) else {}
    key = form.get("key", "").strip() or inherited.get("OPENAI_API_KEY", "")
    if not key and url == usual.url and url.startswith("https:"):
        raise Refused("error.no_key")
    extra = inherited.get("FACULTY_EXTRA_BODY", "")
    return {"FACULTY_MODEL": model, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": key, "FACULTY_EXTRA_BODY": extra}


def _endpoint(url: str) -> str:
    return url.strip().rstrip("/") or OPENAI_URL
