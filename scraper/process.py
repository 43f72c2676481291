"""What every way in does first."""

import gc
import io
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at the usual 700, collecting takes half the time of loading 20,000 people


def prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has a code page that can't write every name
            stream.reconfigure(errors="backslashreplace")
