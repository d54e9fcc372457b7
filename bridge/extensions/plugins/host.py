"""The process in which a plugin answers one request, so that Stop can end it and a crash spares Deskhand."""

import dataclasses
import inspect
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PydanticUserError
from pydantic_core import to_jsonable_python

from bridge.agent.tool import Result, Tool
from bridge.errors import DeskhandError
from bridge.extensions.errors import ExtensionsForbidden
from bridge.extensions.plugins import errors
from bridge.extensions.plugins.bot_part import BotPart
from bridge.extensions.plugins.code import PluginCode
from bridge.job import Job
from bridge.language import Text
from bridge.models.prompt import Json
from bridge.protocol.entries import Problem
from bridge.protocol.extensions import Manifest, ToolSpec
from bridge.protocol.progress import progress_events
from bridge.settings.policy import Policy
from bridge.workers import open_pipe_to_parent
from bridge.workspace.folder import Workspace


def main() -> None:
    # What the plugin prints or reads must not touch the conversation with Deskhand.
    requests, to_parent = os.fdopen(os.dup(0), "rb"), open_pipe_to_parent()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.dont_write_bytecode = True

    def send(**message: object) -> None:
        to_parent(to_jsonable_python({"jsonrpc": "2.0", **message}, fallback=str))

    request = json.loads(requests.readline())
    given = request["params"]
    code = PluginCode(given["name"], Path(given["path"]), tuple(given["entry_points"]))
    job = Job(progress_events(lambda progress: send(method="progress", params=progress)))
    try:
        if not Policy().allows_extensions:  # Or the portable program would run any Python that it was handed.
            raise ExtensionsForbidden
        send(id=request["id"], result=_call(code, given, job) if request["method"] == "call" else _manifest(code))
    except DeskhandError as error:
        send(id=request["id"], result={"problem": Problem.of(error)})


def _manifest(code: PluginCode) -> Manifest:
    def describe() -> Manifest:
        defined = list(code.load())
        tools = {one.name: one for one in defined if isinstance(one, Tool)}.values()
        parts = [one for one in defined if isinstance(one, BotPart)]
        declared: list[Tool | BotPart] = [*tools, *parts]
        for one in declared:
            if inspect.iscoroutinefunction(getattr(one, "function", None)):
                raise errors.IsAsync(name=code.name, function=one.name)
        return Manifest(
            tools=[_tool_spec(tool, code) for tool in tools],
            commands=[part.name for part in parts if part.kind == "command"],
            channels=[part.name for part in parts if part.kind == "channel"],
        )

    manifest: Manifest = _guarded(describe, code, errors.NotLoaded)
    return manifest


def _call(code: PluginCode, given: Json, job: Job) -> Json:
    tools = _guarded(lambda: {one.name: one for one in code.load() if isinstance(one, Tool)}, code, errors.NotLoaded)
    if (tool := tools.get(given["tool"])) is None:
        raise errors.PluginFailed(
            name=code.name, reason=Text(f"it has no {given['tool']}", f"其中没有 {given['tool']}")
        )
    workspace = Workspace(Path(given["workspace"]), Path(given["data_folder"]))
    arguments = _with_checked_paths(tool.parse(json.dumps(given["arguments"])), workspace)
    os.chdir(workspace.root)

    def answer() -> Json:
        returned: object = tool.run(arguments, workspace, job)
        summary: Text | str | None = None
        if isinstance(returned, Result):
            summary, returned = returned.summary, returned.facts
        summary = Text(summary, summary) if isinstance(summary, str) else summary
        return {"output": to_jsonable_python(returned, fallback=str), "summary": summary}

    result: Json = _guarded(answer, code, errors.PluginFailed)
    return result


def _tool_spec(tool: Tool, code: PluginCode) -> ToolSpec:
    try:
        return ToolSpec(name=tool.name, title=tool.title, description=tool.description, parameters=tool.schema)
    except PydanticUserError:
        raise errors.BadParameters(name=code.name, tool=tool.name) from None


def _guarded(work: Callable[[], Any], code: PluginCode, failure: type[DeskhandError]) -> Any:
    try:
        return work()
    except DeskhandError:
        raise
    except (Exception, SystemExit) as error:
        raise failure(name=code.name, reason=code.reason_for(error)) from None


def _with_checked_paths(value: Any, workspace: Workspace) -> Any:
    """Each Path is checked as a built-in tool's would be. It stays relative, so that results and errors are short."""
    match value:
        case Path():
            return Path(workspace.target(str(value)).name)
        case list() | tuple() | set():
            return type(value)(_with_checked_paths(each, workspace) for each in value)
        case dict():
            return {name: _with_checked_paths(each, workspace) for name, each in value.items()}
        case BaseModel():
            return value.model_copy(update=_with_checked_paths(dict(value), workspace))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        held = {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
        return dataclasses.replace(value, **_with_checked_paths(held, workspace))
    return value


if __name__ == "__main__":
    main()
