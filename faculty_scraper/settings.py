"""Settings that are given as Python values."""

import json
from collections.abc import Mapping
from typing import Any

from scraper.config import Config, is_ours


def config_of(settings: Mapping[str, Any] | None) -> Config:
    """Return our settings: these, then the environment's, then those in `.env`. None unsets one."""
    return Config.load({name: _as_text(value) for name, value in (settings or {}).items() if is_ours(name)})


def _as_text(value: object) -> str:
    if value is None:
        return ""
    return json.dumps(value) if isinstance(value, dict) else str(value)
