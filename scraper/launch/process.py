"""Setting up the process of a command: garbage collection, output streams, imports and signals."""

import gc
import io
import os
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at the usual 700, collecting takes half the time of loading 20,000 people


def prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has a code page that can't write every name
            stream.reconfigure(errors="backslashreplace")
    _import_database_without_pandas()


def _import_database_without_pandas() -> None:
    """sqlite-utils imports pandas and NumPy if they are installed, and has no switch. We don't need their 45 MB."""
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("storage.db.store")
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def ending_signals_as_ctrl_c() -> Iterator[None]:
    """Make every signal to end raise KeyboardInterrupt, so that a crawl pauses and keeps its paid answers."""
    may_handle = threading.current_thread() is threading.main_thread()
    names = [name for name in ("SIGINT", "SIGTERM", "SIGBREAK") if may_handle and hasattr(signal, name)]
    before = {name: signal.signal(getattr(signal, name), signal.default_int_handler) for name in names}
    try:
        with hang_up_as_ctrl_c():
            yield
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler)


@contextmanager
def hang_up_as_ctrl_c() -> Iterator[None]:
    """Treat a closed terminal as one Ctrl-C. Under `nohup` the signal stays ignored."""
    may_handle = threading.current_thread() is threading.main_thread() and hasattr(signal, "SIGHUP")
    if not may_handle or signal.getsignal(signal.SIGHUP) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGHUP, _on_hang_up)
    try:
        yield
    finally:
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


def _on_hang_up(*_: object) -> None:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # both the shell and the system send it
    with Path(os.devnull).open("wb") as nowhere:  # writing to the closed terminal would fail
        for stream in (1, 2):
            if stat.S_ISCHR(os.fstat(stream).st_mode):
                os.dup2(nowhere.fileno(), stream)
    signal.raise_signal(signal.SIGINT)
