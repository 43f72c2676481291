"""The demo: an invented college, served on loopback."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from scraper.demo.college import START, college_pages
from storage.database import open_store
from storage.db.store import Store
from storage.files import bytes_of
from storage.sheets.exports import is_known

DATABASE = Path("faculty-demo.db")
_PORT = 8126  # fixed, so that a second demo is a second run of the same source


def is_left_over(file: Path, store: Store) -> bool:
    """Return whether the file is an unchanged export of the demo, which any other export may replace."""
    if not DATABASE.exists() or DATABASE.samefile(store.path):
        return False
    with open_store(DATABASE) as demos:
        return is_known(demos, bytes_of(file))


@contextmanager
def served() -> Iterator[str]:
    """Serve the college, and yield the URL of its list."""
    handler = _handler(college_pages())
    try:
        server = _Server(("127.0.0.1", _PORT), handler)
    except OSError:
        server = _Server(("127.0.0.1", 0), handler)
    _keep_loopback_from_proxy()
    with server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{START}"
        finally:
            server.shutdown()


def _keep_loopback_from_proxy() -> None:
    hosts = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ["no_proxy"] = f"{hosts},127.0.0.1" if hosts else "127.0.0.1"


class _Server(ThreadingHTTPServer):
    request_queue_size = 64
    allow_reuse_address = os.name != "nt"  # on Windows it would share a port that is in use


def _handler(pages: Mapping[str, bytes]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = pages.get(self.path, b"Not found")
            self.send_response(200 if self.path in pages else 404)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing, since the crawl has its own display."""

    return Handler
