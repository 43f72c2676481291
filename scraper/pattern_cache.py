"""Keeping compiled regular expressions between commands, as Python keeps compiled modules.

Compiling the rules' 600 patterns is a third of a small command's time. `re` has no way to save its work, so this notes
what it hands to its engine, and hands that over again. The file is tied to the exact Python, and may be deleted.
"""

import _sre  # type: ignore[import-not-found]
import marshal
import os
import re
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

_WORD_LIST = 200  # characters; a shorter pattern that a function builds may hold a name from a page, and isn't kept
_MOST_KEPT = 5_000  # past that, most are an older version's

_Compiled = dict[tuple[str, int], tuple[Any, ...]]


@contextmanager
def cached_patterns() -> Iterator[None]:
    """Only the owner of the process may use this, since it replaces `re.compile`."""
    file = user_cache_path("faculty-scraper") / f"patterns-{zlib.crc32(sys.version.encode()):x}"
    known, compile_anew, engine, last = _load(file), re.compile, _sre.compile, threading.local()
    size = len(known)

    def noting_engine(pattern: Any, flags: int, code: list[int], *groups: Any) -> Any:
        last.arguments = (pattern, int(flags), list(map(int, code)), *groups)
        return engine(pattern, flags, code, *groups)

    def compile_once(pattern: Any, flags: int = 0) -> Any:
        if type(pattern) is not str:
            return compile_anew(pattern, flags)
        if arguments := known.get((pattern, int(flags))):
            return engine(*arguments)
        last.arguments = None
        compiled = compile_anew(pattern, flags)
        if last.arguments and (len(pattern) >= _WORD_LIST or sys._getframe(1).f_code.co_name == "<module>"):
            known[pattern, int(flags)] = last.arguments
        return compiled

    re.compile, _sre.compile = compile_once, noting_engine
    try:
        yield
    finally:
        re.compile, _sre.compile = compile_anew, engine
        if len(known) > size:
            _save(file, known if len(known) <= _MOST_KEPT else {})


def _load(file: Path) -> _Compiled:
    try:
        return dict(marshal.loads(zlib.decompress(file.read_bytes())))  # zlib's checksum finds any damage
    except (OSError, zlib.error):
        return {}


def _save(file: Path, known: _Compiled) -> None:
    draft = file.with_suffix(f".{os.getpid()}")
    with suppress(OSError, ValueError):
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(zlib.compress(marshal.dumps(dict(known)), 1))
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
