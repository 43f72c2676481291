"""The models that an endpoint serves. Names go stale within months, so we ask."""

import re

from extraction.llm.endpoint import Endpoint
from extraction.llm.failures import Failure, pause_for
from extraction.llm.settings import ModelSettings
from extraction.records import Paused

_NO_CHAT = re.compile(r"embed|rerank|whisper|tts|transcribe|audio|realtime|image|dall-e|moderation|sora", re.I)


async def served_models(settings: ModelSettings) -> list[str]:
    """Return the names of the chat models, in order. Raises `Paused`, with the cause, if the endpoint gives none."""
    endpoint = Endpoint(settings)
    try:
        names = await endpoint.models()
    finally:
        await endpoint.close()
    if isinstance(names, Failure):
        raise Paused(pause_for(settings, names))
    return sorted({name.removeprefix("models/") for name in names if not _NO_CHAT.search(name)})
