"""A hosted model behind Clash's usual settings. The proxy is on loopback, and it alone knows the model's host."""

import socket
import socketserver
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from scraper.catalogue import words
from tests.extraction.llm.test_reader import ANN, ask, in_turn
from tests.model_server import ModelServer

HOSTED = "http://llm.example.edu/v1"


class MixedPort(socketserver.BaseRequestHandler):
    """Speaks SOCKS 5 and HTTP on one port, as Clash does, and leads only to the test's model."""

    def handle(self):
        client, first = self.request, self.request.recv(65536)
        self.server.spoken.append("socks" if first[:1] == b"\x05" else "http")
        if first[:1] == b"\x05":
            client.sendall(b"\x05\x00")
            assert b"llm.example.edu" in client.recv(300)
            client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            first = b""
        with socket.create_connection(("127.0.0.1", self.server.target)) as model:
            model.sendall(first)
            threading.Thread(target=carry, args=(client, model), daemon=True).start()
            carry(model, client)


def carry(source, sink):
    try:
        while data := source.recv(65536):
            sink.sendall(data)
    except OSError:
        return


@contextmanager
def clash(monkeypatch, environment):
    with ModelServer(in_turn(ANN)) as model, socketserver.ThreadingTCPServer(("127.0.0.1", 0), MixedPort) as proxy:
        proxy.target, proxy.spoken, proxy.model = urlsplit(model.url).port, [], model
        for name, value in environment.items():
            monkeypatch.setenv(name, value.format(f"127.0.0.1:{proxy.server_address[1]}"))
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.parametrize(
    ("environment", "spoken"),
    [
        ({"http_proxy": "http://{}", "https_proxy": "http://{}", "all_proxy": "socks5://{}"}, "http"),
        (
            {"http_proxy": "http://{}/", "all_proxy": "socks://{}/", "no_proxy": "localhost,10.0.0.0/8,::1,[::1]"},
            "http",
        ),
        ({"http_proxy": "{}"}, "http"),
        ({"all_proxy": "socks://{}"}, "socks"),
        ({"HTTP_PROXY": "socks5h://{}"}, "socks"),
    ],
)
def test_a_hosted_model_is_reached_through_the_proxy_and_a_local_one_without(monkeypatch, environment, spoken):
    with clash(monkeypatch, environment) as proxy:
        assert [ask(url).count for url in (HOSTED, proxy.model.url)] == [1, 1]
    assert proxy.spoken == [spoken]


def test_a_proxy_that_cannot_be_used_or_is_not_running_is_named(monkeypatch):
    with clash(monkeypatch, {"all_proxy": "socks4://user:secret@{}"}):
        said = words(ask(HOSTED).pause.in_full)
        assert "ALL_PROXY must be" in said and "secret" not in said
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{silent.getsockname()[1]}")
        assert "is the proxy running?" in words(ask(HOSTED, attempts=1).problem)
