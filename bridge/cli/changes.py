"""`deskhand changes`, `undo` and `redo`: the workspace's history."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import click

from bridge.changes.history import History
from bridge.cli.common import Approval, common_options, history_of, print_json, running
from bridge.cli.terminal import Terminal
from bridge.job import Job
from bridge.language import Language, Text, size, visible
from bridge.protocol.changes import ChangedFile, ChangeSummary
from bridge.protocol.progress import progress_events
from bridge.workspace.journal import errors

_FILES_LISTED = 10
_WORDS = {
    "created": Text("created", "新建"),
    "changed": Text("changed", "修改"),
    "moved": Text("moved", "移动"),
    "deleted": Text("deleted", "删除"),
    "done": Text("", ""),
    "undone": Text(" (undone)", "（已撤销）"),
    "partly_undone": Text(" (partly undone)", "（已部分撤销）"),
}
_NONE = Text("Deskhand has changed nothing in this folder.", "此文件夹还没有改动记录。")
_TRY_ANOTHER = Text(
    "For another change, give its ID. `deskhand changes` lists them.",
    "要处理其他改动，请给出其编号。可用 `deskhand changes` 查看。",
)
_change_id = click.argument("change_id", metavar="[ID]", type=click.IntRange(1, 2**62), required=False)
_one_file = click.option("--file", metavar="PATH", help="Only this file of the change.")


@click.command()
@_change_id
@click.option("--json", "as_json", is_flag=True, help="Print one change a line.")
@click.option("--forget", is_flag=True, help="Drop change ID and its saved files, to free space. This is final.")
@common_options
def changes(change_id: int | None, as_json: bool, forget: bool, workspace: str | None, approve: Approval) -> None:
    """List the workspace's changes, newest first. With an ID, show that one with its diffs."""
    if forget and not change_id:
        raise click.UsageError("--forget needs the ID of a change.")
    with _history(workspace, approve) as (history, terminal, job):
        if change_id and forget:
            return history.forget(change_id, job)
        page = history.page(0 if change_id else sys.maxsize - 1, sys.maxsize if as_json else _FILES_LISTED)
        listed = [history.summary(change_id)] if change_id else page.changes
        for change in listed:
            if as_json:
                print_json(change.model_dump(mode="json"))
            else:
                _print(change, terminal.language, history if change_id else None)
        if not (change_id or page.changes):
            return terminal.say(_NONE)
        used, quota = size(page.used_bytes), size(page.quota_bytes)
        return terminal.say(Text(f"The undo store holds {used} of {quota}.", f"撤销空间已用 {used}，共 {quota}。"))


@click.command()
@_change_id
@_one_file
@click.option("--all", "everything", is_flag=True, help="Also later changes in the way, and files that may be yours.")
@common_options
def undo(change_id: int | None, file: str | None, everything: bool, workspace: str | None, approve: Approval) -> None:
    """Take back the latest change, or change ID."""
    with _history(workspace, approve) as (history, terminal, job):
        _reverse(history, change_id or history.next_to_undo(), file, terminal, job, undo=True, everything=everything)


@click.command()
@_change_id
@_one_file
@common_options
def redo(change_id: int | None, file: str | None, workspace: str | None, approve: Approval) -> None:
    """Repeat the change that was last undone, or change ID."""
    with _history(workspace, approve) as (history, terminal, job):
        _reverse(history, change_id or history.next_to_redo(), file, terminal, job, undo=False)


@contextmanager
def _history(workspace: str | None, approve: Approval) -> Iterator[tuple[History, Terminal, Job]]:
    with running(workspace) as app, history_of(app) as history:
        terminal = Terminal(app.settings.language, approve)
        job = Job(progress_events(terminal.progress))
        terminal.on_interrupt(job.stop.set)
        try:
            yield history, terminal, job
        finally:
            terminal.end_progress()


def _reverse(
    history: History,
    change_id: int,
    path: str | None,
    terminal: Terminal,
    job: Job,
    *,
    undo: bool,
    everything: bool = False,
) -> None:
    files = history.summary(change_id).files
    if path:
        wanted = path.replace("\\", "/").removeprefix("./").rstrip("/")
        if not (files := [file for file in files if wanted in (file.path.rstrip("/"), file.moved_from)]):
            raise errors.NotInChange(path=path, id=change_id)
    if not (files := [file for file in files if file.is_undone != undo]):
        raise errors.NothingToUndo if undo else errors.NothingToRedo
    notes = history.reverse(
        change_id, {file.id for file in files} if path else None, undo=undo, job=job, everything=everything
    )
    terminal.end_progress()
    change = history.summary(change_id)
    _print(change.but(files=change.files[:_FILES_LISTED]), terminal.language)
    for note in notes:
        click.echo(visible(note[terminal.language]))
    if all(file.is_lost for file in files):
        terminal.say(_TRY_ANOTHER)
    tried = {file.id for file in files}
    left = [file for file in change.files if file.id in tried and file.is_undone != undo]
    if undo and left and (change.undo_first or any(file.may_be_yours for file in left)):
        terminal.say(
            Text(
                f"To undo the rest: deskhand undo {change_id} --all", f"要撤销其余部分：deskhand undo {change_id} --all"
            )
        )
    sys.exit(1 if left and (change.undo_first or not all(_was_rightly_kept(file, undo=undo) for file in left)) else 0)


def _was_rightly_kept(file: ChangedFile, *, undo: bool) -> bool:
    """Whether undo left the file because it may be the user's work, which does not count as a failure."""
    return undo and not file.is_lost and (file.may_be_yours or file.action == "created")


def _print(change: ChangeSummary, language: Language, with_diffs_from: History | None = None) -> None:
    when, state = datetime.fromtimestamp(change.made), _WORDS[change.state][language]
    click.echo(visible(f"{change.id}  {when:%Y-%m-%d %H:%M}  {change.title} · {change.summary[language]}{state}"))
    differences = with_diffs_from.differences(change.id, {file.id for file in change.files}) if with_diffs_from else {}
    for file in change.files:
        click.echo(visible(f"    {_line(file, language, is_marked=change.state == 'partly_undone')}"))
        if found := differences.get(file.id):
            for line in [*found.lines.splitlines(), *([found.note[language]] if found.note else [])]:
                click.echo(visible(f"        {line}"))
    if rest := change.total_files - len(change.files):
        click.echo(f"    … +{rest:,}")
    if change.problem:
        click.echo(visible(f"    {change.problem[language]}"))


def _line(file: ChangedFile, language: Language, *, is_marked: bool) -> str:
    route = f"{file.moved_from} → {file.path}" if file.moved_from else file.path
    mark = _WORDS["undone"][language] if is_marked and file.is_undone else ""
    return f"{_WORDS[file.action][language]} {route}{mark}"
