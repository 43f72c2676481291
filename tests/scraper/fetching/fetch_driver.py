"""Runs the fetcher in this process, with a resolver of its own and every connection kept on loopback."""

import asyncio
import logging
import socket
from logging.handlers import BufferingHandler

import pytest

from scraper.fetching.clock import working_clock
from scraper.fetching.fetcher import Fetcher
from scraper.launch import reactor
from scraper.transport import ips
from tests.idle_crawler import open_crawler

# Reserved for documentation, and never connected to: see `_keep_on_loopback`.
PUBLIC, PUBLIC_6 = "203.0.113.7", "2001:db8::7"


def fetch_all(*waves: dict[str, str | dict], hosts=None, environment=None, **settings) -> dict:
    """A wave is fetched at once. A job is a URL, or has `url` and `start`, `render`, `brief` or `cancel_after`.

    `hosts` is all that the resolver knows: IPs with spaces between, a list of such answers to give in turn,
    or None for no answer.
    Beside the jobs' results stand `stats`, `worked` (seconds by job) and `meant_for` (the IPs connected to).
    """
    results = {"worked": {}, "meant_for": set()}
    settings = {"DOWNLOAD_DELAY": 0, "FACULTY_MAX_PRESSES": 300, "SPIDER_MODULES": [], **settings}
    errors = BufferingHandler(capacity=10**6)
    errors.setLevel(logging.ERROR)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(logging.root, "handlers", [*logging.root.handlers, errors])
        for name, value in ({"no_proxy": "127.0.0.1"} | (environment or {})).items():
            patch.setenv(name, value)
        _inject_resolver(patch, hosts or {})
        _keep_on_loopback(patch, results["meant_for"])
        reactor.run(_fetch_waves(waves, settings, results))
    assert [record.getMessage() for record in errors.buffer] == []
    return results


def _inject_resolver(patch, hosts: dict) -> None:
    """Beneath the product's resolver, so that its cache is the real one. No name leaves the process."""

    def look_up(name, port, *_, **__):
        known = name if name in ("127.0.0.1", PUBLIC, PUBLIC_6) or ":" in name else hosts.get(name)
        if not known:
            raise socket.gaierror(socket.EAI_AGAIN if name in hosts else socket.EAI_NONAME, name)
        found = (known.pop(0) if isinstance(known, list) else known).split()
        peers = [(socket.AF_INET6, (ip, port, 0, 0)) if ":" in ip else (socket.AF_INET, (ip, port)) for ip in found]
        return [(family, socket.SOCK_STREAM, 0, "", peer) for family, peer in peers]

    patch.setattr(socket, "getaddrinfo", look_up)


def _keep_on_loopback(patch, meant_for: set):
    """Whatever IP a connection is meant for, it goes to 127.0.0.1, so even a failing guard reaches only a test."""
    for name in ("connect", "connect_ex"):

        def on_loopback(self, peer, real=getattr(socket.socket, name)):  # noqa: B008
            meant_for.add(peer[0])
            return real(self, ("127.0.0.1" if self.family == socket.AF_INET else "::ffff:127.0.0.1", peer[1]))

        patch.setattr(socket.socket, name, on_loopback)
    is_private = ips.is_private
    patch.setattr(ips, "is_private", lambda ip: str(ip) not in (PUBLIC, PUBLIC_6) and is_private(ip))


async def _fetch_waves(waves, settings, results):
    async def fetch(name, job):
        job, began = {"url": job} if isinstance(job, str) else job, working_clock()
        try:
            async with asyncio.timeout(job.get("cancel_after")):
                options = {option: job.get(option, False) for option in ("render", "brief")}
                results[name] = await fetcher.fetch(job["url"], job.get("start", job["url"]), **options)
        except TimeoutError:
            results[name] = "cancelled"
        results["worked"][name] = working_clock() - began

    async with asyncio.timeout(150), open_crawler(reactor.project_settings(settings)) as crawler:
        fetcher = Fetcher(crawler)
        try:
            for wave in waves:
                await asyncio.gather(*(fetch(name, job) for name, job in wave.items()))
        finally:
            await fetcher.close()
        results["stats"] = crawler.stats.get_stats()
