"""A scriptable OpenAI-compatible server on loopback."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    """A reply with more than content. `body` replaces the whole completion, and `usage={}` leaves the usage out."""

    content: str | dict | None = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    finish: str = "stop"
    usage: dict | None = None
    delay: float = 0
    body: str | dict | None = None
    drop: bool = False  # close the connection with no reply
    trickle: bool = False  # send blank lines for ever


@dataclass
class Request:
    body: dict
    headers: dict[str, str]
    path: str

    @property
    def system(self) -> str:
        return self.body["messages"][0]["content"]

    @property
    def user(self) -> str:
        return self.body["messages"][-1]["content"]


def error(status: int, message: str = "", headers: dict[str, str] | None = None, **fields: str) -> Response:
    return Response(status=status, headers=headers or {}, body={"error": {"message": message, **fields}})


def answer(*people: str | dict) -> dict:
    """The content of a faithful answer. A bare name is a member of the faculty."""
    candidates = [{"name": person, "role": "faculty"} if isinstance(person, str) else person for person in people]
    return {"candidate_count": len(candidates), "candidates": candidates}


class ModelServer:
    """`reply(system, user)` gives the content or a `Response`. `vet(request)` may turn a request away before that."""

    def __init__(
        self,
        reply: Callable[[str, str], str | dict | Response],
        vet: Callable[[Request], Response | None] = lambda request: None,
        models: Sequence[str] = (),
    ) -> None:
        self.reply, self.vet, self.models = reply, vet, models
        self.requests: list[Request] = []
        self.most_in_flight = 0
        self.closing = threading.Event()
        self._in_flight = 0
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self) -> "ModelServer":
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_) -> None:
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def respond(self, request: Request) -> Response:
        with self._lock:
            self.requests.append(request)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        reply = self.vet(request) or self.reply(request.system, request.user)
        response = reply if isinstance(reply, Response) else Response(reply)
        self.closing.wait(response.delay)
        with self._lock:
            self._in_flight -= 1
        return response


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self._send(Request({}, {}, self.path), Response(body={"data": [{"id": id} for id in self.server.model.models]}))

    def do_POST(self) -> None:
        if not (sent := self.rfile.read(int(self.headers["Content-Length"]))):
            return  # the client was killed between its headers and its body
        body = json.loads(sent)
        request = Request(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        response = self.server.model.respond(request)
        if not response.drop:
            with suppress(ConnectionError):
                self._send(request, response)

    def _send(self, request: Request, response: Response) -> None:
        body = _as_text(_completion(request, response) if response.body is None else response.body).encode()
        length = {} if response.trickle else {"Content-Length": str(len(body))}
        self.send_response(response.status)
        for name, value in ({"Content-Type": "application/json"} | length | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        while response.trickle and not self.server.model.closing.wait(0.01):
            self.wfile.write(b"\n")
        self.wfile.write(body)

    def log_message(self, *_) -> None:
        pass


def _completion(request: Request, response: Response) -> dict:
    content = None if response.content is None else _as_text(response.content)
    read, written = len((request.system + request.user).encode()) // 2, len(content or "") // 3
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    return {
        "id": "completion-1",
        "choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": response.finish}],
        "usage": usage if response.usage is None else response.usage or None,
    }


def _as_text(value: str | dict) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
