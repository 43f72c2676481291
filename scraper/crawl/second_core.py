"""Reading a large run's pages in a second process, while the first goes on fetching.

`multiprocessing` would run the caller's script again, which a user of the library doesn't expect.
"""

import asyncio
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import IO, Any, Self, TypeVar, cast

from scraper.process import prepare_process, without_data_frames

Result = TypeVar("Result")

logger = logging.getLogger(__name__)

_FEWEST_PEOPLE = 1_000  # fewer are read before another process would have paid for its start


class SecondCore:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._one_job = asyncio.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start_for(self, people: int) -> None:
        """Start the process if so many are worth it. One that has gone, as when memory ran out, stays gone."""
        if not self._process and people >= _FEWEST_PEOPLE and (os.cpu_count() or 1) > 1:
            with suppress(OSError):
                command, pipes = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
                self._process = subprocess.Popen(command, stdin=pipes, stdout=pipes, stderr=subprocess.DEVNULL)

    async def result_of(self, job: Callable[[], Coroutine[Any, Any, Result]]) -> Result | None:
        """Return None where the job failed or the process has gone. The caller then does the work itself."""
        async with self._one_job:
            if self._process and self.is_running:
                try:
                    return cast(Result | None, await asyncio.to_thread(_exchange, self._process, pickle.dumps(job)))
                except (OSError, EOFError, pickle.UnpicklingError):
                    logger.info("The second process has gone", exc_info=True)
                    self._process.kill()
        return None


def _exchange(process: subprocess.Popen[bytes], job: bytes) -> object:
    jobs, results = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    jobs.write(job)
    jobs.flush()
    return pickle.load(results)


def _serve(jobs: IO[bytes], results: IO[bytes]) -> None:
    """Answer until the crawl closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the crawl's to handle
    prepare_process()
    with suppress(EOFError), without_data_frames(), asyncio.Runner() as runner:
        while True:
            job, result = pickle.load(jobs), None
            with suppress(Exception):  # the crawl meets the same error, and records it
                result = runner.run(job())
            results.write(pickle.dumps(result))
            results.flush()


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
