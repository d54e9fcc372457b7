"""`deskhand tool`: one tool call, through the same gate as the model's."""

import sys
from functools import cache, partial
from typing import TYPE_CHECKING

import click

from bridge.agent.errors import CallMalformed
from bridge.agent.gate import Gate
from bridge.agent.tool import Tool
from bridge.app import App
from bridge.changes.history import History
from bridge.cli.common import Approval, common_options, history_of, print_json, running
from bridge.cli.terminal import Terminal, can_type
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import Text, visible, well_formed
from bridge.protocol.entries import Notice, ToolCall, new_id
from bridge.protocol.progress import progress_events
from bridge.tools.discovery import built_in_tools, find_tool

if TYPE_CHECKING:
    from bridge.models.chat_model import ChatModel

_RECORD = Text(
    "A tool was run from the terminal in private mode. This chat keeps what it sent.",
    "曾在终端以隐私模式运行工具。此对话保存了它发送的内容。",
)


@click.command()
@click.argument("name", required=False)
@click.argument("arguments", metavar="[JSON]", required=False)
@common_options
def tool(name: str | None, arguments: str | None, workspace: str | None, approve: Approval) -> None:
    """Run one tool as the model would, or list the tools. Without JSON, reads it from standard input."""
    if name is None:
        with running(workspace) as app:
            for listed in _tools(app, Job(), with_servers=True).values():
                click.echo(visible(f"{listed.name}({listed.signature})\n    {listed.description}"))
        return
    with running(workspace, _print_error) as app, history_of(app) as history:
        terminal = Terminal(app.settings.language, approve)
        job = Job(progress_events(terminal.progress))
        change = history.begin(new_id(), name)
        settings, model = app.settings.current, cache(partial(_model, app, history, name, terminal, job))
        built_in = find_tool(name)
        tools = {name: built_in} if built_in else _tools(app, job, with_servers="__" in name)
        gate = Gate(tools, change, history.audit, settings, job, lambda _: None, terminal.approve, model=model)
        given = _standard_input() if arguments is None else well_formed(arguments)
        terminal.on_interrupt(job.stop.set)
        try:
            with app.passwords.offered(
                history.journal.workspace.name_of, terminal.ask_password if can_type() else None
            ):
                run = gate.run(ToolCall(id=f"call_{new_id()}", name=well_formed(name), arguments=given.strip() or "{}"))
        finally:
            terminal.end_progress()
        click.echo(run.result)
        sys.exit(0 if run.state == "done" else 1)


def _tools(app: App, job: Job, *, with_servers: bool) -> dict[str, Tool]:
    added = app.extensions.tools(job, lambda error: app.warnings.append(error.text), with_servers=with_servers)
    return {one.name: one for one in built_in_tools()} | added


def _model(app: App, history: History, title: str, terminal: Terminal, job: Job) -> "ChatModel":
    """Private mode keeps its tokens and what it sent in a chat, so one is made, under the tool's name."""
    from bridge.chats.turn_work import masking_for

    model = app.models.current()
    model.measure_context(job)
    if not model.needs_masking:
        return model
    store = app.chats.store
    chat = store.create(history.journal.workspace.root, title)
    store.save(chat.id, Notice(text=_RECORD))
    return model.masked_by(
        masking_for(store.privacy_store(chat.id), [], history, app.settings.current, terminal.approve, job)
    )


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CallMalformed from None


def _print_error(error: DeskhandError) -> None:
    print_json({"ok": False, "error": {"code": error.code, "message": error.text.en}})
