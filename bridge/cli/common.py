"""The options that every command takes, and its way of starting and failing."""

import json
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NoReturn, TypeVar

import click

from bridge.app import App
from bridge.errors import DeskhandError, explain
from bridge.job import Stopped
from bridge.language import Text, system_language, visible
from bridge.workspace.folder import Workspace

if TYPE_CHECKING:
    from bridge.changes.history import History

Approval = Literal["ask", "all", "none"]
Command = TypeVar("Command", bound=Callable[..., None])


class Interrupted(DeskhandError):
    en = "Stopped."
    zh = "已停止。"


def common_options(command: Command) -> Command:
    workspace = click.option(
        "--workspace",
        metavar="DIR",
        default=lambda: click.get_current_context().obj,
        help="The folder to work in. [default: the current one]",
    )
    approve = click.option(
        "--approve",
        type=click.Choice(["ask", "all", "none"]),
        default=lambda: "ask" if sys.stdin and sys.stdin.isatty() else "none",
        help="How to answer approvals. [default: ask on a terminal, else none]",
    )
    return workspace(approve(command))


@contextmanager
def running(workspace: str | None, report: Callable[[DeskhandError], None] | None = None) -> Iterator[App]:
    """Start the app. A failure is printed on standard error, or passed to `report`, and exits with 1."""
    if workspace is not None and not workspace.strip():  # As from a variable that was never set.
        raise click.UsageError("--workspace is empty. Name a folder.")
    language = system_language()
    try:
        with App({"workspace": workspace} if workspace else {}) as app:
            language = app.settings.language
            try:
                yield app
            finally:
                for warning in app.warnings:
                    click.echo(warning[language], err=True)
    except BrokenPipeError:
        raise  # Click ends quietly when the reader has gone, as after `| head`.
    except (Exception, Stopped) as exception:
        error = Interrupted() if isinstance(exception, Stopped) else explain(exception)
        if report:
            report(error)
        else:
            click.echo(error.text[language], err=True)
        sys.exit(1)


def workspace_of(app: App) -> Workspace:
    workspace = app.workspace()
    if "workspace" not in app.settings.sources and workspace.root != Path.cwd().resolve():
        en = f"The current folder can't be a workspace, so Deskhand worked in {workspace.root}."
        app.warnings.append(Text(en, f"当前文件夹不能作为工作文件夹，因此 Deskhand 使用了 {workspace.root}。"))
    return workspace


@contextmanager
def history_of(app: App) -> Iterator["History"]:
    with app.workspaces.history(workspace_of(app).root) as history:
        try:
            yield history
        finally:
            app.warnings += history.journal.warnings


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def print_row(*cells: tuple[str, int]) -> None:
    """Each cell comes with its column's width, of which a Chinese character takes two."""
    padded = (text.ljust(width - sum(unicodedata.east_asian_width(c) in "WF" for c in text)) for text, width in cells)
    click.echo(visible(" ".join(padded).rstrip()))


def exit_without_waiting(status: int) -> NoReturn:
    """pywebview's threads wait for ever on a window that has closed, and Python would wait for them."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)
