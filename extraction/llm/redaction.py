"""Taking the key out of what a provider says."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

from extraction.llm.settings import AZURE_VERSION, ModelSettings

HIDDEN = "[key]"

_SHORTEST_SECRET = 8  # a shorter key is a stand-in such as "none", and a word that answers may hold
_TELLING_PART = 6  # characters of a key that no other word has by chance
_WORD = re.compile(r"[\w*%+/=~-]+(?:(?:\.+|…)[\w*%+/=~-]+)*", re.ASCII)


def without_key(settings: ModelSettings, text: str) -> str:
    """Return an answer that is fit to store: valid Unicode, and without the key."""
    text = text.encode(errors="replace").decode()
    for secret in _secrets(settings):
        text = text.replace(secret, HIDDEN) if len(secret) >= _SHORTEST_SECRET else text
    return text


def without_traces(settings: ModelSettings, text: str) -> str:
    """Return a complaint without any word that holds a part of the key, as in `sk-abc***wxyz`."""
    secrets = _secrets(settings)
    parts = {each[at : at + _TELLING_PART] for each in secrets for at in range(max(1, len(each) - _TELLING_PART + 1))}

    def shown(word: re.Match[str]) -> str:
        return HIDDEN if "***" in word[0] or any(part in unquote(word[0]) for part in parts) else word[0]

    return _WORD.sub(shown, without_key(settings, text))


def _secrets(settings: ModelSettings) -> list[str]:
    parts = urlsplit(settings.url)
    in_query = (value for name, value in parse_qsl(parts.query) if name != AZURE_VERSION)
    return list(filter(None, (settings.api_key.get_secret_value(), unquote(parts.password or ""), *in_query)))
