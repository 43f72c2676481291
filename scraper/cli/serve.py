"""`faculty serve`."""

import errno
import logging
import signal
import socket
import sys
import threading
import webbrowser

import click

from extraction.messages import message
from scraper.cli import options
from scraper.config import Config
from scraper.output.terminal import say
from storage.database import open_store
from storage.errors import UserError
from storage.paths import resolved

_THREADS = 6  # as many connections as a browser opens to one host


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="The port. 0 picks a free one."
)
@click.option("--no-open", is_flag=True, help="Don't open the page in a browser.")
@options.with_settings
def serve(config: Config, port: int, no_open: bool) -> None:
    """Open the web page to crawl, search, review and publish.

    The page runs on this computer.
    """
    from waitress.server import create_server  # here, so that `faculty --help` loads no web framework

    from scraper.web.app import create_app
    from scraper.web.crawls import Crawls

    if resolved(config.db).exists():
        open_store(config.db).close()  # refuse an unusable file now, and not on every page
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with _listen(port) as listener, Crawls(config) as crawls:
        app = create_app(config, crawls)
        threading.Thread(target=app.extensions["faculty"].roster.prepare, daemon=True).start()
        server = create_server(app, sockets=[listener], threads=_THREADS)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        say(message("serve.database", file=resolved(config.db)))
        say(message("serve.open", url=url), "bold")
        if not no_open:
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.run()


def _listen(port: int) -> socket.socket:
    """Return a listening socket. On Windows, one that waitress made would share a port that is in use."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        raise UserError(message("serve.port_taken" if taken else "serve.port_closed", port=port)) from None
