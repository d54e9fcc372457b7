"""`deskhand recipe`: a finished job, run again with no model."""

import csv
import json
import sys
from functools import partial

import click

from bridge.chats.errors import NoChatNamed
from bridge.cli.common import Approval, common_options, running
from bridge.cli.terminal import Terminal
from bridge.cli.turns import Transcript, chat_named, follow, print_error, print_event
from bridge.language import Language, Text, some, visible, well_formed
from bridge.notes import routine
from bridge.protocol.entries import ToolRun
from bridge.protocol.events import EntryChanged, Event
from bridge.protocol.recipes import RecipeSummary, RunChoices
from bridge.protocol.views import TableView
from bridge.tools.registry import traits_of
from bridge.traits import Fact

_NONE = Text(
    "There is no recipe yet. `deskhand recipe save NAME --chat CHAT` makes one of a finished job.",
    "还没有流程。可用 `deskhand recipe save 名称 --chat 对话` 把做完的工作存为流程。",
)


@click.group()
def recipe() -> None:
    """Save a finished job, and run it again with no model."""


@recipe.command("list")
@common_options
def list_recipes(workspace: str | None, approve: Approval) -> None:
    """Show each recipe with its file, its inputs and its period."""
    with running(workspace) as app:
        for each in (summaries := app.recipes.summaries()):
            inputs = [f"{name}={file}" for name, file in each.inputs.items()]
            details = [
                each.path,
                each.problem[app.settings.language] if each.problem else each.request.partition("\n")[0],
                *inputs,
                *_parameters(each, app.settings.language),
            ]
            click.echo(visible("\n    ".join([each.name, *filter(None, details)])))
        if not summaries:
            app.warnings.append(_NONE)


@recipe.command()
@click.argument("name")
@click.option("--chat", metavar="CHAT", required=True, help="The name of the chat that did the job.")
@common_options
def save(name: str, chat: str, workspace: str | None, approve: Approval) -> None:
    """Turn a chat's tool calls into a recipe, and print its path."""
    with running(workspace) as app:
        if (found := app.chats.store.titled(well_formed(chat))) is None:
            raise NoChatNamed(name=chat)
        terminal, steps = Terminal(app.settings.language, approve), app.recipes.candidates(found.id)
        path = app.recipes.save(well_formed(name), found.id, [step.entry_id for step in steps if step.is_chosen])
        for step in (step for step in steps if step.is_chosen or not step.is_repeatable):
            terminal.say(step.summary)
            if step.caution:
                terminal.say(Text(f"    {step.caution.en}", f"    {step.caution.zh}"), "yellow")
        for summary in (each for each in app.recipes.summaries() if each.path == str(path)):
            for line in _parameters(summary, app.settings.language):
                terminal.say(Text(line, line))
        click.echo(path)


def _parameters(recipe: RecipeSummary, language: Language) -> list[str]:
    period, names = recipe.period, some(recipe.names)
    lines = []
    if period:
        lines.append(
            Text(
                f"Period: {period}, or that of the new input (--period)",
                f"期间：{period}，或随新的输入而定（--period）",
            )
        )
    if recipe.names:
        lines.append(Text(f"From an input's name: {names.en} (--name)", f"取自输入文件名：{names.zh}（--name）"))
    return [line[language] for line in lines]


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [well_formed(each).partition("=") for each in given]
    if not all(name and file for name, _, file in pairs):
        raise click.BadParameter(f"write it as {option.metavar}.")
    return {name: file for name, _, file in pairs}


@recipe.command()
@click.argument("name")
@click.option("--input", "inputs", metavar="NAME=FILE", multiple=True, callback=_pairs, help="Use another file.")
@click.option("--period", default="", metavar="PERIOD", help="Such as 2025-05, if the inputs don't tell it.")
@click.option("--name", "names", metavar="OLD=NEW", multiple=True, callback=_pairs, help="Use another word in names.")
@click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
@common_options
def run(
    name: str,
    inputs: dict[str, str],
    period: str,
    names: dict[str, str],
    as_json: bool,
    workspace: str | None,
    approve: Approval,
) -> None:
    """Run a recipe. The run is kept in a chat of its name, and `deskhand undo` takes it back."""
    from bridge.recipes.filling import check_choices

    with running(workspace, print_error if as_json else None) as app:
        terminal, name = Terminal(app.settings.language, approve), well_formed(name)
        # So that a mistake leaves no empty chat.
        check_choices(app.recipes.open(name), RunChoices(inputs=inputs, period=period, names=names))
        chat_id = chat_named(app, app.recipes.title(name), may_move=False)
        show = print_event if as_json else partial(_show, Transcript(terminal))
        follow(app, chat_id, lambda: app.recipes.run(name, inputs, chat_id, period, names), terminal, show)


def _show(transcript: Transcript, event: Event) -> None:
    """Also print a result that was not saved, since no model is there to report it."""
    transcript.show(event)
    match event:
        case EntryChanged(entry=ToolRun(state="done", name=name, view=TableView() as view, result=result, notes=notes)):
            if not traits_of(name).keys(json.loads(result), Fact.FILE, Fact.SAVED):
                lines = ([visible(cell) for cell in row] for row in (view.columns, *view.rows))
                csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows(lines)
            for note in routine(notes):
                transcript.terminal.say(Text(f"    {note.en}", f"    {note.zh}"))
