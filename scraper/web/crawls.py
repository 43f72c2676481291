"""Running `faculty crawl` for the page. Twisted's reactor runs once in a process, so each crawl gets its own."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

from extraction.messages import message
from extraction.people.person import digest
from scraper import terminal
from scraper.catalogue import words
from scraper.config import Config, is_ours, outside_settings
from scraper.inputs.saved import saved_pages
from scraper.inputs.sources import Source, read_sources, sources_csv
from scraper.web.language import Refused

_ERROR_CHARACTERS = 2_000
_GRACE_SECONDS = 5  # Ctrl-C reaches the crawl too, and a second signal would cut its pause short


class Order(NamedTuple):
    """What to crawl: `saved` is an uploaded page that stands in for the URL of the one source."""

    sources: Sequence[Source]
    settings: Mapping[str, str]
    retry_gaps: bool = False
    saved: bytes | None = None


def _name_of(order: Order) -> str:
    """A hash, since the order itself may hold a key."""
    return digest(repr(order))


def pasted_sources(text: str) -> list[Source]:
    """The sources in pasted text, which is read as a file of URLs is."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "urls.txt")
        file.write_bytes(text.encode(errors="replace"))
        return read_sources(file)


class Crawls:
    """The one crawl that the page has started. `after` is the invocation that was the latest before it."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._lock = threading.Lock()
        self._crawl: tuple[subprocess.Popen[bytes], threading.Thread] | None = None
        self._order = ""
        self.after: str | None = None
        self.error: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing goes on spending once the page is closed."""
        if self._crawl:
            process, watcher = self._crawl
            for end in (process.terminate, process.kill):
                watcher.join(_GRACE_SECONDS)
                end()
            watcher.join(_GRACE_SECONDS)

    @property
    def busy(self) -> bool:
        return self._crawl is not None and self._crawl[1].is_alive()

    def start(self, order: Order, after: str | None) -> None:
        environment = self._environment(order.settings)
        with self._lock:
            if self.busy and self._order == _name_of(order):  # a second click
                return
            if self.busy:
                raise Refused("error.busy")
            folder = TemporaryDirectory(prefix="faculty-", ignore_cleanup_errors=True)
            command, nowhere = self._command(order, Path(folder.name)), subprocess.DEVNULL
            process = subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=subprocess.PIPE)
            watcher = threading.Thread(target=self._watch, args=(process, folder), daemon=True)
            self.after, self.error, self._order = after, None, _name_of(order)
            watcher.start()
            self._crawl = process, watcher

    def _environment(self, settings: Mapping[str, str]) -> dict[str, str]:
        """Our settings travel here, since any user of the computer can read a command line."""
        ours = {name: value for name, value in self._config.overrides.items() if is_ours(name)} | dict(settings)
        if any("\0" in value for value in ours.values()):
            raise Refused("error.bad_form")
        Config.from_values(outside_settings() | ours)  # raises on a bad value while the form is still there
        # A blank unsets what `.env` says, and unlike an empty value it survives on Windows.
        return os.environ | {name: value or " " for name, value in ours.items()} | {"PYTHONIOENCODING": "utf-8"}

    def _command(self, order: Order, folder: Path) -> list[str]:
        # -P keeps a folder called `scraper` in the working directory from being run in place of ours.
        command = [sys.executable, "-P", "-m", "scraper", "crawl", "--no-export", f"--db={self._config.db}"]
        command += [f"--set={name}={value}" for name, value in self._config.overrides.items() if not is_ours(name)]
        if order.saved is not None:
            (page := folder / "page.html").write_bytes(order.saved)
            saved_pages(page)  # a file that is no page is refused while the form is still there
            url, given = order.sources[0]
            return [*command, str(page), f"--url={url}", *(f"--{name}={value}" for name, value in given if value)]
        (urls := folder / "urls.csv").write_bytes(sources_csv(order.sources))
        return [*command, f"--urls={urls}", *(["--retry-gaps"] if order.retry_gaps else [])]

    def _watch(self, process: subprocess.Popen[bytes], folder: TemporaryDirectory[str]) -> None:
        with folder:
            _, said = process.communicate()
        if process.returncode not in (terminal.COMPLETE, terminal.INCOMPLETE):
            text = said.decode(errors="replace").replace(folder.name + os.sep, "").strip()
            self.error = text[-_ERROR_CHARACTERS:] or words(message("page.error.status", status=process.returncode))
