"""One streamed request, read on a thread of its own so that Stop returns at once even when the socket is stalled."""

import json
import queue
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress

import httpx2
import openai

from bridge.job import Job
from bridge.models.network import on_connect
from bridge.models.prompt import Json

_BATCH_SECONDS = 0.03
_END: Json = {}


class Rejection(Exception):
    """The provider answered, but not with a reply. A status of 200 means an error inside the stream, or a web page."""

    def __init__(self, status: int, body: object, retry_after: str | None = None) -> None:
        self.status, self.retry_after = status, retry_after
        self.is_web_page = isinstance(body, str) and body.lstrip().startswith("<")
        self.whole = (body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)).lower()
        self.said = "" if self.is_web_page else _message_in(body)

    @classmethod
    def of(cls, error: openai.APIStatusError) -> "Rejection":
        return cls(error.status_code, error.body or "", error.response.headers.get("retry-after"))

    def mentions(self, *phrases: str) -> bool:
        return any(phrase in self.whole for phrase in phrases)


class Dropped(Exception):
    """The stream ended early."""


class Stream:
    def __init__(self, client: openai.OpenAI, body: Json) -> None:
        self.ended_properly = False
        self._arrivals: queue.SimpleQueue[Json | Exception] = queue.SimpleQueue()
        self._all_arrived = threading.Event()
        self._response: httpx2.Response | None = None
        self._socket: socket.socket | None = None
        self._is_cancelled = False
        threading.Thread(target=self._read, args=[client, body], daemon=True, name="model-stream").start()

    def batches(self, job: Job) -> Iterator[list[Json]]:
        """The chunks, a few hundredths of a second at a time, so that a fast model costs no more than a slow one."""
        try:
            while True:
                self._all_arrived.wait(_BATCH_SECONDS)
                job.check()
                arrivals = [self._arrivals.get() for _ in range(self._arrivals.qsize())]
                if chunks := [arrival for arrival in arrivals if isinstance(arrival, dict) and arrival is not _END]:
                    yield chunks
                if arrivals and isinstance(arrivals[-1], Exception):
                    raise arrivals[-1]
                if arrivals and arrivals[-1] is _END:
                    return
        finally:
            self._disconnect()

    def _read(self, client: openai.OpenAI, body: Json) -> None:
        on_connect.set(self._connected)
        try:
            with client.chat.completions.with_streaming_response.create(**body) as raw:
                self._response = raw.http_response
                if connection := self._response.extensions.get("network_stream"):  # It may be one from the pool.
                    self._connected(connection.get_extra_info("socket"))
                if not self._is_cancelled:
                    for chunk in self._chunks(raw.http_response):
                        self._arrivals.put(_checked(chunk))
            self._arrivals.put(_END)
        except openai.APIStatusError as error:
            self._socket = None  # It is back in the pool.
            self._arrivals.put(Rejection.of(error))
        except httpx2.HTTPError:
            self._arrivals.put(Dropped())
        except Exception as error:
            self._arrivals.put(error)
        self._all_arrived.set()

    def _chunks(self, response: httpx2.Response) -> Iterator[object]:
        # The package's own iterator can't tell a finished stream from a dropped one, nor a web page from an empty one.
        if "text/event-stream" not in response.headers.get("content-type", "").lower():
            response.read()
            try:
                whole = response.json()
            except ValueError:
                whole = {}
            if isinstance(whole, dict) and not whole.keys() & {"choices", "error", "message"}:
                raise Rejection(200, "<not an API>")
            yield whole
            self.ended_properly = True
            return
        for event in httpx2.EventSource(response, max_event_size=None):
            if event.data.strip() == "[DONE]":
                self.ended_properly = True
                return
            if event.data.strip():
                try:
                    yield event.json()
                except ValueError:
                    raise Dropped from None

    def _connected(self, connection: socket.socket) -> None:
        self._socket = connection
        if self._is_cancelled:
            self._disconnect()

    def _disconnect(self) -> None:
        self._is_cancelled = True
        if self._response and self._response.is_closed:
            return
        # Closing a socket does not wake the thread that reads it, and the server would go on generating.
        with suppress(OSError):
            if self._socket:
                self._socket.shutdown(socket.SHUT_RDWR)
            elif self._response:
                self._response.close()


def _checked(chunk: object) -> Json:
    match chunk:
        case {"error": error} | {"choices": [{"error": error}, *_]} if error:
            raise Rejection(200, error)
        case {"choices": [{"finish_reason": "error"}, *_]}:
            raise Rejection(200, "")
        case dict() if "choices" in chunk or "message" not in chunk:
            return chunk
    raise Rejection(200, chunk)


def _message_in(body: object) -> str:
    if isinstance(body, list) and body:
        return _message_in(body[0])
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message") or body.get("detail")):
        return _message_in(inner)
    return " ".join(str(body).split())
