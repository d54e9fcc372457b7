"""One running server: the handshake, its tools, and a call."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from bridge import __version__
from bridge.extensions.errors import Declined
from bridge.extensions.json_rpc import RpcProcess
from bridge.extensions.mcp import errors
from bridge.extensions.mcp.config import Launch
from bridge.job import Job
from bridge.language import Text
from bridge.models.prompt import Json
from bridge.protocol.extensions import ToolSpec

START_SECONDS = 60  # A launcher such as npx may have to fetch the server first.
_MOST_PAGES = 100
_DESKHAND = {"name": "Deskhand", "version": __version__}
_HANDSHAKE = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": _DESKHAND}
# Later versions of the protocol have no handshake, and say this in every request instead.
_STATELESS = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": _DESKHAND,
}


class Client:
    def __init__(self, who: Text, launch: Launch, data_folder: Path) -> None:
        # `which` finds npx.cmd for npx, as Windows alone would not.
        command, folder = map(os.path.expanduser, (launch.command, launch.cwd))
        program = shutil.which(command, path=launch.env.get("PATH")) or command
        (own_folder := data_folder / "mcp").mkdir(exist_ok=True)
        if not (own_folder / folder).is_dir():
            raise errors.NoFolder(who=who, folder=folder)
        self.process = RpcProcess(who, [program, *launch.args], own_folder / folder, launch.env)
        self.process.on_notification = self._on_notification
        self.tools: list[ToolSpec] = []
        self.is_stale, self._declares_tools = True, True
        self._with_each_request: Json = {}

    def initialize(self) -> None:
        try:
            greeting = self._request("initialize", _HANDSHAKE)
        except Declined as refusal:
            greeting = self._discover(refusal)
        else:
            self.process.notify("notifications/initialized")
        self._declares_tools = isinstance(able := greeting.get("capabilities"), dict) and "tools" in able

    def list_tools(self) -> None:
        self.is_stale = False
        named = {tool["name"]: tool for tool in self._listed_tools() if isinstance(tool.get("name"), str)}
        self.tools = list(map(_tool_spec, named.values()))

    def call(self, tool: str, arguments: Json, job: Job, seconds: int) -> object:
        request = {"name": tool, "arguments": arguments, **self._with_each_request}
        result = self.process.request("tools/call", request, job, seconds)
        text = "\n".join(map(_text_of, _listed(result, "content")))
        if result.get("isError"):
            raise Declined(who=self.process.who, reason=text[:2000])
        if result.get("resultType", "complete") != "complete":
            raise errors.NeedsMore(who=self.process.who)
        return text or result.get("structuredContent")

    def _discover(self, refusal: Declined) -> Json:
        """Try the later protocol, which has no handshake. If the server refuses that too, report its first refusal."""
        self._with_each_request = {"_meta": _STATELESS}
        try:
            discovery = self._request("server/discover", {})
        except Declined:
            raise refusal from None
        # These versions tell of new tools only when asked to.
        self.process.subscribe(
            "subscriptions/listen", {"notifications": {"toolsListChanged": True}, "_meta": _STATELESS}
        )
        return discovery

    def _listed_tools(self) -> Iterator[Json]:
        """All pages of tools. An empty cursor is valid, but some servers end with one, and repeat or refuse it."""
        cursors: list[object] = [None]
        for _ in range(_MOST_PAGES):
            try:
                page = self._request("tools/list", {} if cursors[-1] is None else {"cursor": cursors[-1]})
            except Declined:
                if self._declares_tools and cursors[-1] != "":
                    raise
                return
            yield from _listed(page, "tools")
            if (cursor := page.get("nextCursor")) in cursors:
                return
            cursors.append(cursor)

    def _request(self, method: str, parameters: Json) -> Json:
        return self.process.request(method, parameters | self._with_each_request, Job(), START_SECONDS)

    def _on_notification(self, method: str, _parameters: Json) -> None:
        if method == "notifications/tools/list_changed":
            self.is_stale = True


def _listed(result: Json, name: str) -> list[Json]:
    listed = result.get(name)
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _tool_spec(tool: Json) -> ToolSpec:
    title, schema = str(tool.get("title") or tool["name"].replace("_", " ").capitalize()), tool.get("inputSchema")
    parameters = schema if isinstance(schema, dict) else {}
    description = str(tool.get("description") or "")
    return ToolSpec(name=tool["name"], title=Text(title, title), description=description, parameters=parameters)


def _text_of(content: Json) -> str:
    match content:
        case {"text": str(text)} | {"resource": {"text": str(text)}} | {"type": "resource_link", "uri": str(text)}:
            return text
    return f"[{content.get('type')} content, which Deskhand does not pass on]"
