"""A strict stand-in for a provider: on loopback, but reached under the provider's own address."""

import json
import socket
import ssl
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urlsplit

import trustme

from bridge.chats.model_check import try_model
from bridge.job import Job
from tests.support.model_server import Handler, ModelServer, Plain, Stream, chunk, fragment, refuses

KEY, MODEL = "sk-stand-in", "the-model"


@dataclass
class Step:
    """What the model does next, in no provider's dialect."""

    text: str = ""
    calls: list = field(default_factory=list)  # Each a name and its arguments.
    thought: str = ""


class StandIn(ModelServer):
    """As OpenAI. A subclass has another provider's address, rules and dialect."""

    address = "https://api.openai.com/v1"
    rules = ()
    reasoning_field = None

    def __init__(self, tls=None):
        super().__init__(tls, _Handler)
        self.refusals, self._numbers = [], count()

    def answer(self, method, path, headers, body):
        own = urlsplit(self.address)
        if headers["host"] != own.netloc:
            return refuses(421, "Misdirected request")
        if (method, path) == ("GET", f"{own.path}/models"):
            return self.unauthorized(headers, is_listing=True) or Plain(200, {"data": [self.listed()]})
        if (method, path) == ("POST", f"{own.path}/chat/completions"):
            self.requests.append(body)
            return self.unauthorized(headers, is_listing=False) or self.refusal_of(body) or self.reply_to(body)
        return self.elsewhere(method, path, body)

    def unauthorized(self, headers, *, is_listing):
        return None if headers["authorization"] == f"Bearer {KEY}" else refuses(401, "Incorrect API key provided")

    def listed(self):
        return {"id": MODEL}

    def elsewhere(self, method, path, body):
        self.refusals.append(f"{method} {path}")
        return Plain(404, "Not found")

    def refusal_of(self, body):
        if message := next(filter(None, (rule(body) for rule in self.rules)), None):
            self.refusals.append(message)
            return refuses(400, message, type="invalid_request_error")
        return None

    def reply_to(self, body):
        step = self.script.popleft()
        return Stream(list(self.chunks(step))) if isinstance(step, Step) else step

    def chunks(self, step):
        if self.reasoning_field:
            yield chunk(role="assistant", content=None, **{self.reasoning_field: step.thought})
        yield chunk(content=step.text)
        for index, (name, arguments) in enumerate(step.calls):
            yield from self.call(index, name, json.dumps(arguments))
        yield chunk("tool_calls" if step.calls else "stop")

    def call(self, index, name, arguments):
        yield fragment(index, self.call_id(index, name), name, arguments[:5])
        yield fragment(index, arguments=arguments[5:])

    def call_id(self, index, name):
        return f"call_{next(self._numbers)}"


class _Handler(Handler):
    def do_GET(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"] or 0)) or "null")
        self.server.owner.paths.append(self.path)
        response = self.server.owner.answer(self.command, self.path, self.headers, body)
        return self._plain(response) if isinstance(response, Plain) else self._stream(response)

    do_POST = do_GET


@contextmanager
def standing_in(kind, desk, monkeypatch, address=None):
    """Every connection, to whichever host, leads to the stand-in, so none can leave this PC."""
    own, tls, settings = urlsplit(kind.address), None, {"base_url": address or kind.address, "model": MODEL}
    if own.scheme == "https":
        authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(own.hostname).configure_cert(tls)
        authority.cert_pem.write_to_path(pem := desk.root.parent / f"{kind.__name__}.pem")
        settings["ca_file"] = str(pem)
    connect = socket.create_connection
    with kind(tls) as server, monkeypatch.context() as patch:
        here = ("127.0.0.1", urlsplit(server.root).port)
        patch.setattr(socket, "create_connection", lambda _, *rest, **named: connect(here, *rest, **named))
        desk.app.settings.save(settings)
        desk.app.settings.keys.set(settings["base_url"], KEY)
        yield server


def try_connection(desk):
    return try_model(desk.app.models.current(), desk.app.settings.current, desk.app.extensions, Job())
