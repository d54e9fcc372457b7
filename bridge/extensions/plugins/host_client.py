"""Asking a plugin's own process."""

from contextlib import closing

from bridge.extensions.external_tool import ToolOutput
from bridge.extensions.json_rpc import RpcProcess
from bridge.extensions.plugins.code import PluginCode
from bridge.job import Job
from bridge.language import Text
from bridge.models.prompt import Json
from bridge.program import PROGRAM_FOLDER
from bridge.protocol.entries import Problem
from bridge.protocol.events import Progress
from bridge.protocol.extensions import Manifest
from bridge.workers import worker_command
from bridge.workspace.folder import Workspace

LOAD_SECONDS = 60


def who_is(name: str) -> Text:
    return Text(f"The plugin “{name}”", f"插件“{name}”")


def manifest_of(code: PluginCode, job: Job) -> Manifest:
    return Manifest.model_validate(_ask(code, "describe", {}, job, LOAD_SECONDS))


def call(code: PluginCode, tool: str, arguments: Json, workspace: Workspace, job: Job, seconds: int) -> ToolOutput:
    folders = {"workspace": str(workspace.root), "data_folder": str(workspace.data_folder)}
    answer = _ask(code, "call", {"tool": tool, "arguments": arguments, **folders}, job, seconds)
    return ToolOutput(answer["output"], answer["summary"] and Text(**answer["summary"]))


def _ask(code: PluginCode, method: str, more: Json, job: Job, seconds: int) -> Json:
    def hear(_method: str, parameters: Json) -> None:
        progress = Progress.model_validate(parameters)
        job.on_progress(progress.label, progress.done, progress.total)

    line = worker_command("bridge.extensions.plugins.host")
    with closing(RpcProcess(who_is(code.name), line, PROGRAM_FOLDER, {})) as peer:
        peer.on_notification = hear
        request = {"name": code.name, "path": str(code.path), "entry_points": code.entry_points, **more}
        answer = peer.ask(method, request, job, seconds)
        peer.close(grace=2)  # Files that it left open are flushed as it ends.
    if "problem" in answer:
        raise Problem.model_validate(answer["problem"]).as_error()
    return answer
