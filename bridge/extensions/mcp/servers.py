"""The servers of mcp.json, kept in step with it."""

import hashlib
import re
import shlex
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from bridge.errors import DeskhandError, explain
from bridge.extensions.external_tool import ExternalTool, ToolOutput
from bridge.extensions.mcp import errors
from bridge.extensions.mcp.client import Client
from bridge.extensions.mcp.config import ServerFile, launch_of
from bridge.job import Job
from bridge.language import Text
from bridge.models.prompt import Json
from bridge.protocol.extensions import ServerStatus, ToolSpec
from bridge.workspace.folder import Workspace

_LONGEST_NAME = 64  # The limit that providers set on a tool's name.
_GRACE_SECONDS = 0.5


class Server:
    """One server: started when it is first wanted, and again after it has died."""

    asks, code_diff = True, None

    def __init__(self, name: str, entry: Json, data_folder: Path, changed: Callable[[], None]) -> None:
        self.name, self.entry, self.who = name, entry, Text(f"The MCP server “{name}”", f"服务器“{name}”")
        self.problem: DeskhandError | None = None  # Remembered, or each turn would wait for the same failure.
        self._data_folder, self._changed = data_folder, changed
        self._client: Client | None = None
        self._is_off = bool(entry.get("disabled"))
        self._lock = threading.Lock()
        self._startup_over = threading.Event()  # Clear only while the server is starting.
        self._startup_over.set()

    @property
    def tools(self) -> list[ToolSpec]:
        return self._client.tools if self._client and not (self.problem or self._is_off) else []

    def start(self) -> None:
        """Start it in the background, unless it is ready, off or has failed."""
        with self._lock:
            is_ready = self._client and not (self._client.process.has_exited or self._client.is_stale)
            if self._startup_over.is_set() and not (self._is_off or self.problem or is_ready):
                self._startup_over.clear()
                threading.Thread(target=self._get_ready, daemon=True, name="mcp-start").start()

    def wait(self, job: Job) -> None:
        while not self._startup_over.wait(0.1):
            job.progress(Text(f"Starting the MCP server {self.name}", f"正在启动 MCP 服务器 {self.name}"), 0, 1)

    def run(self, tool: str, arguments: Json, workspace: Workspace, job: Job, seconds: int) -> ToolOutput:
        # Another window, or a text editor, may have turned it off while the card waited.
        entry = ServerFile(self._data_folder).entries().get(self.name)
        if not entry or entry.get("disabled"):
            raise errors.TurnedOff(name=self.name)
        self.start()
        self.wait(job)
        if self.problem or self._is_off or not self._client:
            raise self.problem or errors.TurnedOff(name=self.name)
        return ToolOutput(self._client.call(tool, arguments, job, seconds))

    def status(self) -> ServerStatus:
        words = [self.entry.get("command", ""), *(args if isinstance(args := self.entry.get("args"), list) else [])]
        status = ServerStatus(name=self.name, command=shlex.join(map(str, filter(None, words))), state="off")
        if self._is_off or not self._startup_over.is_set():
            return status.but(state="off" if self._is_off else "starting")
        if problem := self.problem or (self._client and self._client.process.failure):
            return status.but(state="failed", problem=problem.text)
        return status.but(state="running", tools=self.tools)

    def close(self) -> None:
        with self._lock:
            self._is_off = True
        if self._client:
            self._client.process.close(_GRACE_SECONDS)

    def _get_ready(self) -> None:
        try:
            if not self._client or self._client.process.has_exited:
                self._launch().initialize()
            assert self._client
            self._client.list_tools()
        except Exception as error:
            self.problem = explain(error)
            if self._client:
                self._client.process.close()
        finally:
            self._startup_over.set()
            self._changed()

    def _launch(self) -> Client:
        with self._lock:
            if self._is_off:
                raise errors.TurnedOff(name=self.name)
            self._client = Client(self.who, launch_of(self.name, self.entry), self._data_folder)
            return self._client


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
