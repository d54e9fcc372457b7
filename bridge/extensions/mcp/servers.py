"""The servers that are running, kept in step with mcp.json."""

import hashlib
import re
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from bridge.errors import DeskhandError, explain
from bridge.extensions.external_tool import ExternalTool
from bridge.extensions.mcp.config import ServerFile
from bridge.extensions.mcp.server import Server
from bridge.job import Job

_LONGEST_NAME = 64  # The limit that providers set on a tool's name.


class Servers:
    def __init__(self, data_folder: Path, changed: Callable[[], None]) -> None:
        self.file = ServerFile(data_folder)
        self._data_folder, self._changed = data_folder, changed
        self._known: dict[str, Server] = {}
        self._lock = threading.Lock()

    def started(self) -> list[Server]:
        """All servers, some perhaps still starting. One whose entry has changed is restarted."""
        with self._lock:
            entries, before = self.file.entries(), self._known
            kept = {name: server for name, server in before.items() if entries.get(name) == server.entry}
            for name in before.keys() - kept.keys():
                before[name].close()
            self._known = {
                name: kept.get(name) or Server(name, entry, self._data_folder, self._changed)
                for name, entry in entries.items()
            }
            for server in self._known.values():
                server.start()
            return list(self._known.values())

    def tools(self, job: Job, report: Callable[[DeskhandError], None]) -> Iterator[ExternalTool]:
        try:
            servers = self.started()
        except (DeskhandError, OSError) as error:
            report(explain(error))
            return
        for server in servers:
            server.wait(job)
            if server.problem:
                report(server.problem)
            yield from _tools_of(server)

    def forget(self, name: str) -> None:
        """End a server, so that it starts afresh when it is next wanted."""
        with self._lock:
            if server := self._known.pop(name, None):
                server.close()

    def close(self) -> None:
        for name in list(self._known):
            self.forget(name)


def _tools_of(server: Server) -> list[ExternalTool]:
    return [ExternalTool(_name_of(server.name, spec.name), spec, lambda: server) for spec in server.tools]


def _name_of(server: str, tool: str) -> str:
    """No built-in tool has two underscores together, so no server can take the place of one."""
    name = f"{server}__{tool}"
    if len(name) <= _LONGEST_NAME and re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
        return name
    plain, mark = re.sub(r"[^\w-]", "", name, flags=re.ASCII), hashlib.sha256(ascii(name).encode()).hexdigest()[:6]
    return f"mcp{mark}__{plain.strip('_')[-50:]}"
