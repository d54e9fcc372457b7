"""A model hub on loopback that answers as Hugging Face does, and misbehaves on request."""

import hashlib
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from bridge.models.local.releases import RELEASES, PinnedFile
from tests.support.loopback import LoopbackServer


class HubServer(LoopbackServer):
    def __init__(self):
        self.files = {}  # By path. Any other path gets `refusal`.
        self.refusal = 403
        # One for each download: "drop", "stall", "corrupt", "ignore range", "sign-in", a status.
        self.mishaps = deque()
        self.starts = []  # The byte that each download asked to start from.
        self.closing = threading.Event()
        self._real_releases = dict(RELEASES)
        super().__init__(_Handler)

    def __exit__(self, *_):
        self.closing.set()
        RELEASES.update(self._real_releases)
        super().__exit__()

    def offer(self, model, files, revision=None):
        """While this hub runs, these are also the files that Deskhand expects."""
        pins = [PinnedFile(name, len(data), hashlib.sha256(data).hexdigest()) for name, data in files.items()]
        RELEASES[model.repository] = model.release._replace(files=tuple(pins))
        self.serve(model, files, revision)

    def serve(self, model, files, revision=None):
        folder = f"/{model.repository}/resolve/{revision or model.release.commit}"
        self.files |= {f"{folder}/{name}": data for name, data in files.items()}


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub, stored = self.server.owner, self.path.startswith("/storage")
        data = hub.files.get(self.path.removeprefix("/storage"))
        if data is None:
            self._start(hub.refusal, {})
        elif stored:
            self._start(200, {"etag": f'"{"0" * 64}"', "content-length": len(data)})
        elif self.path.endswith(".json"):
            blob_id = hashlib.sha1(b"blob %d\0%s" % (len(data), data)).hexdigest()
            self._start(200, {"etag": f'W/"{blob_id}"', "content-length": len(data)})
        else:
            linked = {"x-linked-etag": f'"{hashlib.sha256(data).hexdigest()}"', "x-linked-size": len(data)}
            self._start(302, {"location": f"/storage{self.path}", **linked})

    def do_GET(self):
        if not self.path.startswith("/storage"):
            return self._start(302, {"location": f"/storage{self.path}"})
        with suppress(ConnectionError):
            return self._send(self.server.owner, self.server.owner.files[self.path.removeprefix("/storage")])

    def log_message(self, *_):
        pass

    def _send(self, hub, data):
        mishap = hub.mishaps.popleft() if hub.mishaps else None
        hub.starts.append(start := int(self.headers.get("range", "bytes=0-")[6:-1]))
        if isinstance(mishap, int):
            self._start(mishap, {})
            return
        start = 0 if mishap in ("ignore range", "sign-in") else start
        body = {"corrupt": data[start:-1] + b"?", "sign-in": b"<html>Sign in</html>"}.get(mishap, data[start:])
        kind = "text/html" if mishap == "sign-in" else "application/octet-stream"
        self._start(206 if start else 200, {"content-length": len(body), "content-type": kind})
        self.wfile.write(body[: len(body) // 2] if mishap in ("drop", "stall") else body)
        if mishap == "stall":
            hub.closing.wait()

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
