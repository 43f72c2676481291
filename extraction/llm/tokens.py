"""Token counts: an upper bound for the budget, a lower bound for noticing unread text, and a count for estimates.

Only the last uses tiktoken, whose vocabulary may not be downloadable. So no result depends on it.
"""

import logging
import os
import re
import threading
from collections.abc import Callable
from functools import cache

from platformdirs import user_cache_dir

from extraction.llm.prompt import Prompt

logger = logging.getLogger(__name__)

_LOAD_SECONDS = 8.0  # tiktoken downloads its vocabulary with no timeout of its own
_TEMPLATE_TOKENS = 256  # role marks, and any preamble that the server's chat template adds
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]")
_WORD = re.compile(r"[^\W\u3040-\u9fff\uac00-\ud7af]+")

_SMALLEST_WINDOW = 256  # a lower count is a server that doesn't count, or leaves out what it had cached
_WINDOWS = (2048, 4096, 8192)
_WINDOW_SLACK = 4  # a server that cuts a prompt to its window reports that size, give or take its own marks


def most_tokens(request: str) -> int:
    """Return an upper bound. No tokenizer makes more tokens than the text has bytes."""
    return len(request.encode(errors="replace")) + _TEMPLATE_TOKENS


def partly_read(prompt: Prompt, read: int) -> bool:
    """Return whether a server that reports `read` input tokens has cut the prompt short without saying so."""
    text = "\n".join(prompt)
    fewest = len(_WORD.findall(text)) + len(_IDEOGRAPH.findall(text)) // 2
    at_a_window = any(abs(read - window) <= _WINDOW_SLACK for window in _WINDOWS)
    return read >= _SMALLEST_WINDOW and read < (_cautious_count(text) * 2 // 3 if at_a_window else fewest)


def count_tokens(text: str) -> int:
    """Return the count: exact for OpenAI's models, and close for others. The first call may take seconds."""
    return _counter()(" ".join(filter(None, text.split(" "))))  # a huge run of spaces makes tiktoken panic


def _cautious_count(text: str) -> int:
    return len(text.encode(errors="replace")) // 2 + 1


@cache
def _counter() -> Callable[[str], int]:
    loaded: list[Callable[[str], int]] = []
    loader = threading.Thread(target=_load, args=(loaded,), daemon=True)
    loader.start()
    loader.join(_LOAD_SECONDS)
    if not loaded:
        logger.warning("tiktoken's vocabulary could not be loaded, so token counts are cautious estimates")
    return loaded[0] if loaded else _cautious_count


def _load(loaded: list[Callable[[str], int]]) -> None:
    import tiktoken

    # Its default is a temporary folder, from which the vocabulary would be lost and downloaded again.
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", user_cache_dir("faculty-scraper"))
    try:
        encoding = tiktoken.get_encoding("o200k_base")
    except (OSError, ValueError):
        return
    loaded.append(lambda text: len(encoding.encode_ordinary(text)))
