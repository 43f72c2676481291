"""Runs the fetcher in a process of its own, since Twisted's reactor starts only once."""

import asyncio
import json
import os
import pickle
import socket
import subprocess
import sys

from scrapy import Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from scraper.fetching import guard
from scraper.fetching.fetcher import Fetcher

PUBLIC = "203.0.113.7"  # reserved for documentation, and never connected to: see `_keep_on_loopback`
_CONNECTIONS = set()


def fetch_all(*waves: dict[str, str | dict], hosts=None, environment=None, **settings) -> dict:
    """Each wave's fetches run at once. A job is a URL, or has `url` and any of `start`, `render` and `cancel_after`.

    `hosts` is all that the resolver knows: an address, a list of them to give in turn, or None for no answer.
    """
    order = {
        "waves": waves,
        "hosts": hosts or {},
        "settings": {"DOWNLOAD_DELAY": 0, "FACULTY_MAX_PRESSES": 300, **settings},
    }
    clean = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    done = subprocess.run(
        [sys.executable, __file__],
        input=json.dumps(order).encode(),
        capture_output=True,
        timeout=150,
        env=clean | {"no_proxy": "127.0.0.1"} | (environment or {}),
    )
    assert (done.returncode, done.stderr.decode()) == (0, "")
    return pickle.loads(done.stdout)


def _inject_resolver(hosts: dict) -> None:
    """Beneath Scrapy's resolver, so that its cache is the real one. No name leaves the process."""

    def look_up(name):
        known = name if name == "127.0.0.1" else hosts.get(name)
        if not known:
            raise socket.gaierror(socket.EAI_AGAIN if name in hosts else socket.EAI_NONAME, name)
        return known.pop(0) if isinstance(known, list) else known

    socket.gethostbyname = look_up


def _keep_on_loopback():
    """Whatever address a connection is meant for, it goes to 127.0.0.1, so even a failing guard reaches only a test."""
    for name in ("connect", "connect_ex"):

        def on_loopback(self, address, real=getattr(socket.socket, name)):  # noqa: B008
            _CONNECTIONS.add(address[0])
            return real(
                self, ("127.0.0.1", address[1]) if self.family == socket.AF_INET else ("::ffff:127.0.0.1", address[1])
            )

        setattr(socket.socket, name, on_loopback)
    is_private = guard.is_private
    guard.is_private = lambda address: str(address) != PUBLIC and is_private(address)


class Driver(Spider):
    name = "driver"

    async def start(self):
        fetcher = Fetcher(self.crawler)
        for wave in self.waves:
            self.results.update(
                zip(wave, await asyncio.gather(*(_fetch(fetcher, job) for job in wave.values())), strict=True)
            )
        self.results.update(can_render=fetcher.can_render, loaded_playwright="playwright" in sys.modules)
        await fetcher.close()
        return
        yield


async def _fetch(fetcher, job):
    job = {"url": job} if isinstance(job, str) else job
    try:
        async with asyncio.timeout(job.get("cancel_after")):
            return await fetcher.fetch(job["url"], job.get("start", job["url"]), job.get("render", False))
    except TimeoutError:
        return "cancelled"


def _main():
    order, results = json.load(sys.stdin), {}
    _inject_resolver(order["hosts"])
    _keep_on_loopback()
    settings = Settings()
    settings.setmodule("scraper.settings")
    settings.update({"SPIDER_MODULES": [], **order["settings"]}, priority="cmdline")
    process = AsyncCrawlerProcess(settings)
    process.crawl(Driver, waves=order["waves"], results=results)
    process.start()
    sys.stdout.buffer.write(pickle.dumps(results | {"meant_for": _CONNECTIONS}))


if __name__ == "__main__":
    _main()
