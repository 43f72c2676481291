"""The versions that a run records. Each is a hash of the files behind it, so nobody has to remember to raise one."""

import re
from functools import cache
from pathlib import Path
from zlib import crc32

from extraction.people.person import digest

_FILES = {
    "outline": ("document/decode.py", "document/outline.py", "fields/text.py"),
    "cutting": ("model/chunks.py",),
    "rules": ("**/*.py", "data/*"),
}

# Every command that reads people needs these hashes, and `ast` or `tokenize` is too slow for that.
_LONG_STRING = r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"""'
_STRING = "|".join(
    pattern.replace('"', quote) for pattern in (_LONG_STRING, r'"(?:[^"\\\n]++|\\[\s\S])*+"') for quote in "\"'"
)
_LINE_END = r"(?:[ \t]*+(?:#.*+)?\n)"
_DOCSTRING = rf"(?P<opening>\A|:(?={_LINE_END})){_LINE_END}*+[ \t]*+r?{_LONG_STRING}{_LINE_END}++"
_CODE = rf"""(?:[^:"'#\n ]++|{_STRING}|(?:[:\n]| ++)(?!{_LINE_END}))++"""
_PIECE = re.compile(rf"{_DOCSTRING}|(?P<code>{_CODE})|{_LINE_END}++")


@cache
def code_versions() -> dict[str, str]:
    from extraction.model.question import PROMPT_VERSION, SCHEMA_VERSION

    return file_versions(Path(__file__).parent) | {"prompt": PROMPT_VERSION, "answer_schema": SCHEMA_VERSION}


def file_versions(package: Path) -> dict[str, str]:
    """Return a hash for each group of files. Comments, docstrings and blank lines don't change it."""
    groups = {
        name: [file for pattern in patterns for file in package.glob(pattern)] for name, patterns in _FILES.items()
    }
    texts = {file: _without_remarks(file) for files in groups.values() for file in files}
    return {name: digest(*sorted(texts[file] for file in files))[:8] for name, files in groups.items()}


def code_of(source: str) -> str:
    r"""Return Python source without its comments, docstrings and blank lines.

    >>> code_of("tag = '#a'  # why\n\nlimit = 3\n")
    "tag = '#a'\nlimit = 3"
    """
    return _PIECE.sub(lambda piece: piece["code"] or f"{piece['opening'] or ''}\n", f"{source}\n").strip()


def _without_remarks(file: Path) -> str:
    if file.suffix == ".gz":
        return str(crc32(file.read_bytes()))
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".py":
        return code_of(text)
    return "\n".join(line for line in text.splitlines() if line.strip() and not line.startswith("#"))
