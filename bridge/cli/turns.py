"""Following a turn from the terminal."""

import queue
import re
import sys
from collections.abc import Callable
from typing import NoReturn

import click

from bridge.app import App
from bridge.chats.messages import not_computed
from bridge.cli.common import print_json, workspace_of
from bridge.cli.terminal import Terminal
from bridge.errors import DeskhandError
from bridge.language import Text
from bridge.notes import unfolded
from bridge.protocol.entries import FilesChanged, InterviewStage, Notice, Problem, Reply, ToolRun
from bridge.protocol.events import (
    ApprovalRequired,
    Done,
    EntryChanged,
    Event,
    Failed,
    PasswordRequired,
    Progress,
    Status,
    Token,
)

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A reply must not drive the terminal.


def chat_named(app: App, name: str, *, may_move: bool = True) -> str:
    """The chat of this name, or a new one. One from another folder is moved here if `may_move`."""
    store, folder = app.chats.store, workspace_of(app).root
    for title in (chat.title for chat in app.chats.recover()):
        en = f"Deskhand ended unexpectedly during a turn of “{title}”. Everything up to then was saved."
        app.warnings.append(Text(en, f"Deskhand 在“{title}”的一轮对话中意外退出。此前的内容都已保存。"))
    chat = (store.titled(name, None if may_move else folder) if name else None) or store.create(folder, name)
    if chat.workspace != folder:
        store.move(chat.id, folder)
        en = f"This chat worked in {chat.workspace}. From now on it works in {folder}."
        app.warnings.append(Text(en, f"此对话原来在 {chat.workspace} 中工作，现改为 {folder}。"))
    return chat.id


def follow(
    app: App, chat_id: str, start: Callable[[], None], terminal: Terminal, show: Callable[[Event], None]
) -> NoReturn:
    """Start a turn, show it, put its questions, and exit with its outcome."""
    events: queue.SimpleQueue[Event] = queue.SimpleQueue()
    app.chats.listeners.append(lambda _, event: events.put(event))
    terminal.on_interrupt(lambda: app.chats.stop(chat_id))
    start()
    while True:
        try:
            event = events.get(timeout=0.2)  # On Windows an endless wait would not hear Ctrl+C.
        except queue.Empty:
            continue
        show(event)
        if isinstance(event, ApprovalRequired):
            app.chats.answer(chat_id, event.approval_id, terminal.approve(event))
        elif isinstance(event, PasswordRequired):
            app.chats.give_password(chat_id, event.question_id, terminal.password(event.file, event.wrong_tries))
        elif isinstance(event, Done | Failed):
            sys.exit(0 if isinstance(event, Done) and not event.stopped else 1)


def print_event(event: Event) -> None:
    print_json(event.model_dump(mode="json"))


def print_error(error: DeskhandError) -> None:
    print_event(Failed(message=error.text.en, problem=Problem.of(error)))


class Transcript:
    """The model's words on standard output, and everything else on standard error."""

    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self._line_open = False

    def show(self, event: Event) -> None:
        match event:
            case Token(text=text, parent="") if text:
                self.terminal.end_progress()
                click.echo(_CONTROL.sub("", text), nl=False)
                self._line_open = not text.endswith("\n")
            case Progress():
                self.terminal.progress(event)
            case Status(text=status):
                self.terminal.say(status)
            case EntryChanged(entry=entry):
                if self._line_open:
                    click.echo()
                self._line_open = False
                if isinstance(entry, ToolRun) and entry.state != "running":
                    self.terminal.say(entry.summary)
                    for note in unfolded(entry.notes):
                        self.terminal.say(note.text, "yellow" if note.level == "warning" else "green")
                elif isinstance(entry, Reply) and not entry.parent and (warning := not_computed(entry)):
                    self.terminal.say(warning, "yellow")
                elif isinstance(entry, FilesChanged):
                    en, zh = entry.summary.en, entry.summary.zh
                    self.terminal.say(
                        Text(f"{en} · `deskhand undo` takes it back", f"{zh} · 可用 `deskhand undo` 撤销")
                    )
                elif isinstance(entry, InterviewStage):
                    self.terminal.say(entry.text)
                elif isinstance(entry, Notice):
                    self.terminal.say(entry.text, "red" if entry.level == "error" else "dim")
