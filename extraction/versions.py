"""The versions that a run records. Each is a hash of the files behind it, so nobody has to remember to raise one."""

from functools import cache
from pathlib import Path
from zlib import crc32

from extraction.people.person import digest

_FILES = {
    "outline": ("document/decode.py", "document/outline.py", "text/normalising.py"),
    "cutting": ("splitter/chunks.py",),
    "rules": ("**/*.py", "data/*"),
}


@cache
def code_versions() -> dict[str, str]:
    from extraction.llm.prompt import PROMPT_VERSION, SCHEMA_VERSION

    return file_versions(Path(__file__).parent) | {"prompt": PROMPT_VERSION, "answer_schema": SCHEMA_VERSION}


def file_versions(package: Path) -> dict[str, str]:
    """Return a hash for each group of files. Any edit changes it, but a checkout with Windows line ends doesn't."""
    return {name: _version(package, patterns) for name, patterns in _FILES.items()}


def _version(package: Path, patterns: tuple[str, ...]) -> str:
    contents = (file.read_bytes().replace(b"\r\n", b"\n") for pattern in patterns for file in package.glob(pattern))
    return digest(*sorted(str(crc32(content)) for content in contents))[:8]
