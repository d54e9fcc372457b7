"""A scripted OpenAI-compatible server on loopback. Tests queue its responses and assert on the requests."""

import json
import select
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from itertools import count

from tests.support.loopback import LoopbackServer

_call_ids = count(1)


@dataclass
class Stream:
    """Each step is a chunk, raw bytes, a number of seconds to pause, or an Event to wait for."""

    steps: list
    finished: bool = True  # Whether [DONE] follows.
    hung_up: threading.Event = field(default_factory=threading.Event)
    sends_headers: bool = True
    reached: threading.Event = field(default_factory=threading.Event)  # Its request has arrived.


@dataclass
class Plain:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def fragment(index=None, id=None, name=None, arguments=None, **extra):
    function = {key: value for key, value in {"name": name, "arguments": arguments}.items() if value is not None}
    fields = {key: value for key, value in {"index": index, "id": id}.items() if value is not None}
    return chunk(tool_calls=[{**fields, "function": function, **extra}])


def says(*steps):
    return Stream([*(chunk(content=step) if isinstance(step, str) else step for step in steps), chunk("stop")])


def calls(name, /, saying="", **arguments):
    call = fragment(0, f"call_{next(_call_ids)}", name, json.dumps(arguments))
    return Stream([chunk(content=saying), call, chunk("tool_calls")])


def stalls(*pieces):
    return says(*pieces, threading.Event())


def stays_silent():
    """Not even headers, as from a server that is still loading its model."""
    return Stream([threading.Event()], sends_headers=False)


def dead_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{unused.getsockname()[1]}"


def refuses(status, message, headers=None, **fields):
    return Plain(status, {"error": {"message": message, **fields}}, headers or {})


class ModelServer(LoopbackServer):
    def __init__(self, tls=None, handler=None):
        self.script = deque()
        self.requests, self.headers = [], []
        self.models = ["scripted"]
        self.otherwise = lambda request: refuses(500, "The script has run out.")
        self.listing = None  # A response to give instead of the list of models.
        self.paths = []  # Of every request, whether or not it was found.
        super().__init__(handler or Handler)
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.root = f"{'https://localhost' if tls else 'http://127.0.0.1'}:{self._http.server_port}"
        self.url = f"{self.root}/v1"

    def will(self, *responses):
        self.script.extend(responses)

    def last_tool_result(self):
        return json.loads(next(m for m in reversed(self.requests[-1]["messages"]) if m["role"] == "tool")["content"])


class Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        self._plain(Plain(407, "This proxy opens no tunnels."))

    def do_GET(self):
        self.server.owner.paths.append(self.path)
        if self.server.owner.listing:
            return self._plain(self.server.owner.listing)
        listing = {"data": [{"id": name} for name in self.server.owner.models]}
        return self._plain(Plain(200, listing) if self.path.endswith("/v1/models") else Plain(404, "Not found"))

    def do_POST(self):
        owner, body = self.server.owner, json.loads(self.rfile.read(int(self.headers["content-length"])))
        owner.paths.append(self.path)
        if not self.path.partition("?")[0].endswith("/v1/chat/completions"):
            return self._plain(Plain(404, "Not found"))
        owner.requests.append(body)
        owner.headers.append(self.headers)
        response = owner.script.popleft() if owner.script else owner.otherwise(body)
        return self._plain(response) if isinstance(response, Plain) else self._stream(response)

    def log_message(self, *_):
        pass

    def _plain(self, response):
        is_text = isinstance(response.body, str)
        self._start(response.status, "text/html" if is_text else "application/json", response.headers)
        self.wfile.write((response.body if is_text else json.dumps(response.body)).encode())

    def _stream(self, stream):
        stream.reached.set()
        if stream.sends_headers:
            self._start(200, "text/event-stream", {})
        with suppress(ConnectionError):
            for step in stream.steps:
                self._take(step)
            self.wfile.write(b"data: [DONE]\n\n" * stream.finished)
            return
        stream.hung_up.set()

    def _take(self, step):
        if isinstance(step, threading.Event):
            while not step.wait(0.01):
                if select.select([self.connection], [], [], 0)[0]:
                    raise ConnectionResetError
        elif isinstance(step, float):
            time.sleep(step)
        else:
            self.wfile.write(step if isinstance(step, bytes) else f"data: {json.dumps(step)}\n\n".encode())

    def _start(self, status, kind, headers):
        self.send_response(status)
        for name, value in {"content-type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
