"""Running `faculty crawl` for the page. Twisted's reactor runs once in a process, so each crawl gets its own."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self

from extraction.document.url_keys import url_key
from extraction.messages import Message, message
from extraction.people.person import digest
from scraper.config import Config, is_ours, outside_settings
from scraper.inputs.saved import saved_pages
from scraper.inputs.sources import GivenSource, read_sources, sources_csv, unread_lines
from scraper.output import terminal
from scraper.web.language import Refused
from storage.db.store import now
from storage.errors import UserError

_GRACE_SECONDS = 5  # Ctrl-C reaches the crawl too, and a second signal would cut its pause short


class Upload(NamedTuple):
    name: str
    body: bytes


class Order(NamedTuple):
    """What to crawl. `saved` pages replace the one source's URL, or with no source, any of the `wanted` URLs."""

    sources: Sequence[GivenSource]
    settings: Mapping[str, str]
    retry_gaps: bool = False
    saved: Sequence[Upload] = ()
    wanted: Sequence[str] = ()
    names: Sequence[str] = ()  # a university and its schools, in place of `sources`
    is_refresh: bool = False  # of the `sources`, or of all if there are none


def _order_id(order: Order) -> str:
    """Return a hash, since the order itself may hold a key."""
    return digest(repr(order))


def pasted_sources(text: str) -> tuple[list[GivenSource], list[str]]:
    """Return the sources in pasted text, and the lines that have none. The text is read like a file of URLs."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "urls.txt")
        file.write_bytes(text.encode(errors="replace"))
        return read_sources(file), unread_lines(file)


class Crawls:
    """The one crawl that the page has started. `after` is the latest invocation before it.

    A refresh may make several invocations, so `refreshed` has the times when it began and ended.
    """

    def __init__(self, config: Config) -> None:
        self._config = config
        self._lock = threading.Lock()
        self._crawl: tuple[subprocess.Popen[bytes], threading.Thread] | None = None
        self._order = ""
        self.after: str | None = None
        self.error: Message | None = None
        self.refreshed: tuple[str, str | None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """End the crawl, so that it spends nothing after the page is closed."""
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
            if self.busy and self._order == _order_id(order):  # a second click
                return
            if self.busy:
                raise Refused("error.busy")
            folder = TemporaryDirectory(prefix="faculty-", ignore_cleanup_errors=True)
            command, nowhere = self._command(order, Path(folder.name)), subprocess.DEVNULL
            began = now()
            process = subprocess.Popen(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=subprocess.PIPE)
            watcher = threading.Thread(target=self._watch, args=(process, folder), daemon=True)
            self.after, self.error, self._order = after, None, _order_id(order)
            self.refreshed = (began, None) if order.is_refresh else None
            watcher.start()
            self._crawl = process, watcher

    def _environment(self, settings: Mapping[str, str]) -> dict[str, str]:
        """Return the crawl's environment. Our settings go there, since any user can read a command line."""
        ours = {name: value for name, value in self._config.overrides.items() if is_ours(name)} | dict(settings)
        if any("\0" in value for value in ours.values()):
            raise Refused("error.bad_form")
        Config.from_values(outside_settings() | ours)  # raises on a bad value while the form is still there
        # A blank unsets what `.env` says, and unlike an empty value it survives on Windows.
        return (
            os.environ
            | {name: value or " " for name, value in ours.items()}
            | {"PYTHONIOENCODING": "utf-8", terminal.FOR_THE_PAGE: "1"}
        )

    def schools_of(self, university: str) -> dict[str, Any]:
        """Return what `faculty schools --json` prints, or raise its error."""
        if "\0" in university:
            raise Refused("error.bad_form")
        command = [*self._faculty("schools", "--json"), "--", university]
        done = subprocess.run(command, env=self._environment({}), stdin=subprocess.DEVNULL, capture_output=True)
        if done.returncode != terminal.COMPLETE:
            raise UserError(_error_in(done.stderr, done.returncode))
        return dict(json.loads(done.stdout))

    def _faculty(self, *words: str) -> list[str]:
        # -P keeps a folder called `scraper` in the working directory from being run in place of ours.
        settings = (f"--set={name}={value}" for name, value in self._config.overrides.items() if not is_ours(name))
        return [sys.executable, "-P", "-m", "scraper", *words, f"--db={self._config.db}", *settings]

    def _command(self, order: Order, folder: Path) -> list[str]:
        if order.is_refresh:
            return [*self._faculty("refresh"), "--", *(source.url for source in order.sources)]
        command = self._faculty("crawl", "--no-export")
        if order.names:
            return [*command, "--", *order.names]
        if files := [_saved(upload, folder / f"{n}.html", order) for n, upload in enumerate(order.saved)]:
            places = (
                f"--{name}={text}" for url, given in order.sources for name, text in (("url", url), *given) if text
            )
            return [*command, *files, *places]
        (urls := folder / "urls.csv").write_bytes(sources_csv(order.sources))
        return [*command, f"--urls={urls}", *(["--retry-gaps"] if order.retry_gaps else [])]

    def _watch(self, process: subprocess.Popen[bytes], folder: TemporaryDirectory[str]) -> None:
        with folder:
            _, said = process.communicate()
        self.refreshed = self.refreshed and (self.refreshed[0], now())
        if process.returncode not in (terminal.COMPLETE, terminal.INCOMPLETE):
            self.error = _error_in(said, process.returncode)


def _error_in(said: bytes, status: int) -> Message:
    try:
        return Message.model_validate_json(said.strip().rpartition(b"\n")[2])
    except ValueError:  # not one of our errors: it was killed, or it crashed
        sys.stderr.write(said.decode(errors="replace"))
        return message("page.error.status", status=status)


def _saved(upload: Upload, file: Path, order: Order) -> str:
    """Write the upload, and return its path. Refuse an unusable file now, while the form is still shown."""
    file.write_bytes(upload.body)
    page = saved_pages(file)[0]
    if not order.sources and url_key(page.url) not in map(url_key, order.wanted):
        raise Refused("error.not_a_profile", file=upload.name)
    return str(file)
