"""Starts a plugin's host process, and sends it one request."""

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


def label_of(name: str) -> Text:
    return Text(f"The plugin “{name}”", f"插件“{name}”")


def manifest_of(code: PluginCode, job: Job) -> Manifest:
    return Manifest.model_validate(_ask(code, "describe", {}, job, LOAD_SECONDS))


def call(code: PluginCode, tool: str, arguments: Json, workspace: Workspace, job: Job, seconds: int) -> ToolOutput:
    folders = {"workspace": str(workspace.root), "data_folder": str(workspace.data_folder)}
    answer = _ask(code, "call", {"tool": tool, "arguments": arguments, **folders}, job, seconds)
    return ToolOutput(answer["output"], answer["summary"] and Text(**answer["summary"]))


def _ask(code: PluginCode, method: str, more: Json, job: Job, seconds: int) -> Json:
    def on_progress(_method: str, parameters: Json) -> None:
        progress = Progress.model_validate(parameters)
        job.on_progress(progress.label, progress.done, progress.total)

    line = worker_command("bridge.extensions.plugins.host")
    with closing(RpcProcess(label_of(code.name), line, PROGRAM_FOLDER, {})) as process:
        process.on_notification = on_progress
        request = {"name": code.name, "path": str(code.path), "entry_points": code.entry_points, **more}
        answer = process.request(method, request, job, seconds)
        process.close(grace=2)  # Files that it left open are flushed as it ends.
    if "problem" in answer:
        raise Problem.model_validate(answer["problem"]).as_error()
    return answer
