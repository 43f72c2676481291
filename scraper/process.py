"""What every way in does first."""

import gc
import io
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at the usual 700, collecting takes half the time of loading 20,000 people


def prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has a code page that can't write every name
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def without_data_frames() -> Iterator[None]:
    """Import our modules in here. sqlite-utils would load pandas and NumPy, which takes a third of a second."""
    hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def ending_signals_as_ctrl_c() -> Iterator[None]:
    """Make every request to end raise KeyboardInterrupt, so that a crawl pauses and keeps what it has paid for."""
    may_handle = threading.current_thread() is threading.main_thread()
    names = [name for name in ("SIGINT", "SIGTERM", "SIGBREAK") if may_handle and hasattr(signal, name)]
    before = {name: signal.signal(getattr(signal, name), signal.default_int_handler) for name in names}
    try:
        yield
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler)
