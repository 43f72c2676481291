"""Reading a large run's profiles in a second process, while the first goes on fetching.

`multiprocessing` would run the caller's script again, which a user of the library doesn't expect.
"""

import asyncio
import logging
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, cast

from extraction.profiles.knowledge import Colleagues, SiteKnowledge
from extraction.profiles.screening import Profile, Screen, Screened, screen_here, screened
from scraper.process import prepare_process

logger = logging.getLogger(__name__)

_FEWEST_PROFILES = 1_000  # fewer are read before another process would have paid for its start


@contextmanager
def screen_for(profiles: int, colleagues: Collection[str]) -> Iterator[Screen]:
    process = None
    if profiles >= _FEWEST_PROFILES and (os.cpu_count() or 1) > 1:
        with suppress(OSError):
            pipes = subprocess.PIPE
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(command, stdin=pipes, stdout=pipes, stderr=subprocess.DEVNULL)
    if not process:
        yield screen_here
        return
    with suppress(BrokenPipeError), process:
        try:
            yield _Helper(process, colleagues).screen
        finally:
            process.kill()


class _Helper:
    def __init__(self, process: subprocess.Popen[bytes], colleagues: Collection[str]) -> None:
        self._process = process
        self._unsent = [pickle.dumps(colleagues)]

    async def screen(self, profiles: Sequence[Profile], site: SiteKnowledge, for_model: bool) -> list[Screened]:
        """If the other process has gone, as when memory ran out, the profiles are read here."""
        if self._process.poll() is None:
            loaded = [replace(profile, load=partial(list, profile.load())) for profile in profiles]
            self._unsent.append(pickle.dumps((loaded, replace(site, colleagues=Colleagues()), for_model)))
            try:
                return await asyncio.to_thread(self._exchange)
            except (OSError, EOFError, pickle.UnpicklingError):
                logger.info("The second process has gone", exc_info=True)
                self._process.kill()
        return await screen_here(profiles, site, for_model)

    def _exchange(self) -> list[Screened]:
        requests, answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        requests.writelines(self._unsent)
        requests.flush()
        self._unsent = []
        return cast(list[Screened], pickle.load(answers))


def _serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    """Answer until the crawl closes the pipe, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the crawl's to handle
    prepare_process()
    colleagues = Colleagues(pickle.load(requests))
    with suppress(EOFError):
        while True:
            profiles, site, for_model = pickle.load(requests)
            site = replace(site, colleagues=colleagues)
            pickle.dump([screened(profile, site, for_model) for profile in profiles], answers)
            answers.flush()


if __name__ == "__main__":
    _serve(sys.stdin.buffer, sys.stdout.buffer)
