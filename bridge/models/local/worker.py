"""The process that runs llama.cpp, so that a native crash spares the app.

It reads {"id", "body"} and {"id", "cancel"} lines, and writes {"id", "chunk"} lines, a null chunk last.
It ends when its input does, which is also when its parent dies.
"""

import json
import os
import secrets
import socket
import sys
import tempfile
import threading
from contextlib import chdir
from pathlib import Path
from typing import Any, NoReturn

from bridge.workers import open_pipe_to_parent

_SOCKET = "s.sock"  # Relative, because a socket's path may have only about 100 bytes.
_LONGEST_REPLY_TOKENS = 2048


class Worker:
    def __init__(self) -> None:
        self._send = open_pipe_to_parent()
        self._wanted: set[int] = set()
        self._loaded = threading.Event()
        self._server: Any = None

    def serve(self) -> NoReturn:
        for message in map(json.loads, sys.stdin.buffer):
            if "cancel" in message:
                self._wanted.discard(message["id"])
            else:
                self._wanted.add(message["id"])
                threading.Thread(target=self._answer, args=[message["id"], message["body"]]).start()
        os._exit(0)

    def load(self, model: str, context_tokens: int, template: str, socket_parent: str) -> None:
        try:
            import xllamacpp
        except ImportError as error:
            self._fail("runtime", error)
        params = xllamacpp.CommonParams()
        params.model.path, params.n_ctx, params.chat_template = model, context_tokens, template
        params.n_parallel, params.n_predict, params.cache_ram_mib = 1, _LONGEST_REPLY_TOKENS, 0
        params.n_batch = params.n_ubatch = 64  # Small, since a cancel takes effect only between two batches.
        params.sampling.temp = 0.1
        params.default_template_kwargs = {"enable_thinking": "false"}
        # llama.cpp insists on listening, by default on a TCP port. It gets a socket file that is gone once it is up.
        params.hostnames, params.api_keys, params.ui = [_SOCKET], [secrets.token_hex(16)], False
        try:
            private = tempfile.TemporaryDirectory(prefix="deskhand-", dir=socket_parent, ignore_cleanup_errors=True)
        except OSError as error:
            self._fail("socket", error)
        with private as folder, chdir(folder):
            try:
                self._server = xllamacpp.Server(params)
            except Exception as error:
                failure, reason = "model" if _can_bind() else "socket", str(error)
        if self._server is None:
            self._fail(failure, reason)
        self._loaded.set()

    def _answer(self, request_id: int, body: dict[str, Any]) -> None:
        def relay(chunks: Any) -> bool:
            for chunk in chunks if isinstance(chunks, list) else [chunks]:
                self._send({"id": request_id, "chunk": chunk})
            return request_id not in self._wanted

        self._loaded.wait()
        try:
            if request_id in self._wanted:
                self._server.handle_chat_completions(body | {"return_progress": True}, relay)
        except Exception as error:
            relay({"error": str(error)})
        self._wanted.discard(request_id)
        self._send({"id": request_id, "chunk": None})

    def _fail(self, failure: str, reason: object) -> NoReturn:
        self._send({"failure": failure, "reason": str(reason)})
        os._exit(1)


def _can_bind() -> bool:
    if sys.platform == "win32":  # Python has no such sockets there, so the file that llama.cpp made must tell.
        return os.path.lexists(_SOCKET)
    Path(_SOCKET).unlink(missing_ok=True)
    try:
        with socket.socket(socket.AF_UNIX) as probe:
            probe.bind(_SOCKET)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    worker = Worker()
    threading.Thread(target=worker.load, kwargs=json.loads(sys.argv[1])).start()
    worker.serve()
