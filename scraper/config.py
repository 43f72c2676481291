"""Our settings, from `-s`, the environment and a `.env` file, in that order of precedence."""

import difflib
import getpass
import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Self, TypeVar

from dotenv import dotenv_values
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator
from pydantic_core import ErrorDetails

from extraction.document.decode import decode_text
from extraction.llm.ledger import Budget, Usage
from extraction.llm.settings import ModelSettings
from extraction.messages import Message, message, verbatim
from scraper.catalogue.language import language_of
from storage.errors import WrongUsage

Settings = TypeVar("Settings", bound=BaseModel)

_PREFIXES = ("FACULTY_", "OPENAI_")
_MODEL_NAMES = {
    "model": "FACULTY_MODEL",
    "base_url": "OPENAI_BASE_URL",
    "api_key": "OPENAI_API_KEY",
    "max_candidates": "FACULTY_MAX_CANDIDATES",
    "max_output_tokens": "FACULTY_MAX_OUTPUT_TOKENS",
    "extra_body": "FACULTY_EXTRA_BODY",
    **{name: f"FACULTY_MODEL_{name.upper()}" for name in ("concurrency", "timeout", "attempts", "backoff")},
}
_BUDGET_NAMES = {name: f"FACULTY_BUDGET_{name.upper()}" for name in Budget.model_fields}
# The fields that change what a run finds.
_CRAWL_FIELDS = ("profiles", "find_lists", "max_depth", "max_list_pages", "max_profiles")
_ANSWER_FIELDS = ("model", "max_candidates", "max_output_tokens", "extra_body")
_MILLION = 1_000_000


class Config(BaseModel):
    """Each plain field is the setting FACULTY_<NAME>."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    db: Path = Path("faculty.db")
    lang: str | None = None
    reviewer: str | None = None
    profiles: bool = True
    find_lists: bool = True
    browser: str | None = None
    sentence_model: str | None = None
    allow_private: bool = False
    public_only: bool = False
    max_depth: int = Field(default=4, ge=0)  # home page, faculty, institute, rank, and one to spare
    max_list_pages: int = Field(default=2_000, ge=1)
    max_profiles: int = Field(default=50_000, ge=0)
    max_presses: int = Field(default=300, ge=0)  # 3,000 people at ten a page
    parallel_runs: int = Field(default=32, ge=1)
    price_input: float | None = Field(default=None, ge=0)
    price_output: float | None = Field(default=None, ge=0)
    price_cached: float | None = Field(default=None, ge=0)
    currency: str = ""
    shrink_limit: float = Field(default=0.2, ge=0, le=1)  # a department loses a few in a hundred each year
    alert_window: int = Field(default=20, ge=1)
    alert_failure_rate: float = Field(default=0.5, gt=0)
    alert_p95_seconds: float = Field(default=60, gt=0)
    alert_ack_hours: float = Field(default=24, ge=0, le=24 * 365)
    webhook: SecretStr | None = None  # the URL is a secret

    model: ModelSettings | None = None
    budget: Budget = Budget()
    overrides: dict[str, str] = Field(default={}, repr=False)  # everything given with -s, Scrapy's settings too

    @field_validator("lang")
    @classmethod
    def _known_language(cls, value: str) -> str:
        if language := language_of(value):
            return language
        raise ValueError(message("setting.not_language"))

    @classmethod
    def load(cls, overrides: Mapping[str, str] | None = None) -> Self:
        overrides = dict(overrides or {})
        _refuse_unknown(overrides)
        return cls.from_values(outside_settings() | overrides).model_copy(update={"overrides": overrides})

    @classmethod
    def from_values(cls, given: Mapping[str, str]) -> Self:
        values = {name: value for name, value in given.items() if value.strip()}
        model = _parse(ModelSettings, _MODEL_NAMES, values) if "FACULTY_MODEL" in values else None
        parts = {"model": model, "budget": _parse(Budget, _BUDGET_NAMES, values)}
        return _parse(cls, _OWN_NAMES, values).model_copy(update=parts)

    @property
    def result_settings(self) -> dict[str, str]:
        """The settings that affect what a run finds. They are part of its job key, and are stored with it."""
        values = {_OWN_NAMES[name]: getattr(self, name) for name in _CRAWL_FIELDS}
        if self.model:
            values |= {_MODEL_NAMES[name]: getattr(self.model, name) for name in _ANSWER_FIELDS}
        return {name: v if isinstance(v, str) else json.dumps(v, sort_keys=True) for name, v in values.items()}

    @property
    def user(self) -> str:
        """The name that is recorded with the user's decisions."""
        try:
            return self.reviewer or getpass.getuser()
        except (OSError, KeyError, ImportError):
            return "unknown"

    def money(self, usage: Usage) -> str | None:
        if self.price_input is None or self.price_output is None:
            return None
        cached_price = self.price_input if self.price_cached is None else self.price_cached
        fresh = (usage.input_tokens - usage.cached_tokens) * self.price_input
        cost = (fresh + usage.cached_tokens * cached_price + usage.output_tokens * self.price_output) / _MILLION
        return f"{cost:.4f} {self.currency}".strip()


_OWN_NAMES = {
    name: f"FACULTY_{name.upper()}" for name in Config.model_fields if name not in ("model", "budget", "overrides")
}
SETTING_NAMES = (*_MODEL_NAMES.values(), *_BUDGET_NAMES.values(), *_OWN_NAMES.values())
CRAWL_SETTING_NAMES = tuple(map(_OWN_NAMES.__getitem__, _CRAWL_FIELDS))
RESULT_SETTING_NAMES = (*CRAWL_SETTING_NAMES, *map(_MODEL_NAMES.__getitem__, _ANSWER_FIELDS))


def is_ours(name: str) -> bool:
    return name.startswith(_PREFIXES)


def outside_settings() -> dict[str, str]:
    """Return our settings from `.env` and the environment. Windows may save that file with a BOM, or as UTF-16."""
    file = Path(".env")
    try:
        text = decode_text(file.read_bytes()) if file.is_file() else ""
    except OSError as error:
        raise WrongUsage(message("setting.unreadable", file=file.resolve(), error=str(error.strerror))) from None
    values = {**dotenv_values(stream=io.StringIO(text), interpolate=False), **os.environ}
    return {name: value for name, value in values.items() if name in SETTING_NAMES and value is not None}


def _refuse_unknown(overrides: Mapping[str, str]) -> None:
    for name in overrides:
        if is_ours(name) and name not in SETTING_NAMES:
            nearest = difflib.get_close_matches(name, SETTING_NAMES, n=1, cutoff=0)[0]
            raise WrongUsage(message("setting.unknown", name=name, nearest=nearest))


def _parse(kind: type[Settings], names: Mapping[str, str], values: Mapping[str, str]) -> Settings:
    try:
        return kind.model_validate({field: values[name] for field, name in names.items() if name in values})
    except ValidationError as error:
        problem = error.errors()[0]
        name = names[str(problem["loc"][0])]
        raise WrongUsage(message("setting.invalid", name=name, label=_label(name), fault=_fault(problem))) from None


def _label(name: str) -> Message:
    """Return the web page's label for the setting, or a general label if the page has no box for it."""
    labels = {
        "OPENAI_API_KEY": message("setting.key"),
        "OPENAI_BASE_URL": message("setting.base_url"),
        "FACULTY_BUDGET_TOKENS": message("setting.token_cap"),
    }
    return labels.get(name, message("setting.named"))


def _fault(problem: ErrorDetails) -> Message:
    """Return what is wrong with a value. Our validators raise a message, and pydantic's give a type and a limit."""
    context = problem.get("ctx", {})
    match problem["type"]:
        case "value_error" if isinstance(said := context["error"].args[0], Message):
            return said
        case "int_parsing":
            return message("setting.not_whole")
        case "float_parsing":
            return message("setting.not_number")
        case "bool_parsing":
            return message("setting.not_boolean")
        case "greater_than":
            return message("setting.too_low", limit=context["gt"])
        case "greater_than_equal":
            return message("setting.below_least", limit=context["ge"])
        case "less_than_equal":
            return message("setting.above_most", limit=context["le"])
    return verbatim(problem["msg"].removeprefix("Value error, ").removeprefix("Input "))
