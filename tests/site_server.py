"""A scriptable web site on loopback."""

import asyncio
import socket
import ssl
import struct
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Served:
    """One response. A header set to None is left out."""

    body: str | bytes = ""
    status: int = 200
    headers: dict[str, str | None] = field(default_factory=dict)
    delay: float = 0


@dataclass
class Raw:
    """Bytes that are sent as they are. The connection is then closed, or reset."""

    sent: bytes
    reset: bool = False


@dataclass
class Visit:
    """One request. `path` includes the query, header names are in lower case, and `time` is monotonic."""

    path: str
    method: str
    headers: dict[str, str]
    body: bytes
    time: float


def redirect(location: str, status: int = 302) -> Served:
    return Served(status=status, headers={"Location": location})


def in_turn(*answers) -> Callable[[Visit], str | bytes | Served]:
    """Give the answers one after another. A deep copy has its own turn."""
    return partial(lambda waiting, _: waiting.pop(0), list(answers))


class SiteServer:
    """Serves `pages`, by path with its query and then without. A callable is given the `Visit`; the rest is 404."""

    def __init__(
        self,
        pages: dict[str, str | bytes | Served | Callable[[Visit], str | bytes | Served]] | None = None,
        tls: ssl.SSLContext | None = None,
    ):
        self.pages = {} if pages is None else pages
        self.requests: list[Visit] = []
        self._scheme = "https" if tls else "http"
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True, do_handshake_on_connect=False)
        self.port = self._server.server_address[1]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def url(self, path: str = "/", host: str = "127.0.0.1") -> str:
        return f"{self._scheme}://{host}:{self.port}{path}"

    @property
    def paths(self) -> list[str]:
        return [visit.path for visit in self.requests]

    def answer(self, visit: Visit) -> Served | Raw:
        self.requests.append(visit)
        page = self.pages.get(visit.path, self.pages.get(visit.path.partition("?")[0], Served("Not found", 404)))
        page = page(visit) if callable(page) else page
        return page if isinstance(page, Served | Raw) else Served(page)


@contextmanager
def keep_alive_sites(count: int, page: str) -> Iterator[list[str]]:
    """Yield the URLs of sites that answer everything with the page, and never close a connection."""
    body = page.encode()

    async def serve(reader, writer):
        with suppress(asyncio.IncompleteReadError, OSError), closing(writer):
            while await reader.readuntil(b"\r\n\r\n"):
                writer.write(
                    b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n" % len(body) + body
                )

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop = runner.get_loop()
        servers = [runner.run(asyncio.start_server(serve, "127.0.0.1", 0)) for _ in range(count)]
        (thread := threading.Thread(target=loop.run_forever)).start()
        try:
            yield [f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers]
        finally:
            loop.call_soon_threadsafe(loop.stop)
            thread.join()
            for server in servers:
                server.close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Clients that hang up or fail a handshake are part of the tests; a fault in a test's callable is not."""
        with suppress(OSError):
            raise


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        headers = {name.lower(): value for name, value in self.headers.items()}
        served = self.server.site.answer(Visit(self.path, self.command, headers, sent, time.monotonic()))
        if isinstance(served, Raw):
            return self._send_raw(served)
        time.sleep(served.delay)
        is_text = isinstance(served.body, str)
        body = served.body.encode() if is_text else served.body
        usual = {"Content-Type": "text/html; charset=utf-8" if is_text else "text/html", "Content-Length": len(body)}
        self.send_response_only(served.status)
        for name, value in (usual | served.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        return self.wfile.write(body)

    do_POST = do_CONNECT = do_GET

    def _send_raw(self, raw: Raw):
        self.wfile.write(raw.sent)
        if raw.reset:
            time.sleep(0.1)  # a reset discards what the client hasn't read
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()

    def log_message(self, *_):
        pass
