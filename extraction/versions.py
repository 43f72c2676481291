"""The versions that a run records. Each is a hash of the files behind it, so nobody has to remember to raise one."""

from functools import cache
from pathlib import Path

from extraction.people.person import digest

_FILES = {
    "outline": ("document/decode.py", "document/outline.py", "fields/text.py"),
    "cutting": ("model/chunks.py",),
    "rules": ("**/*.py", "data/*"),
}


@cache
def code_versions() -> dict[str, str]:
    from extraction.model.question import PROMPT_VERSION, SCHEMA_VERSION

    return {name: _hash(patterns) for name, patterns in _FILES.items()} | {
        "prompt": PROMPT_VERSION,
        "answer_schema": SCHEMA_VERSION,
    }


def _hash(patterns: tuple[str, ...]) -> str:
    files = (file for pattern in patterns for file in Path(__file__).parent.glob(pattern))
    return digest(*sorted(file.read_text(encoding="utf-8") for file in files))[:8]
