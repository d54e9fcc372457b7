"""`deskhand model`: the local models."""

import click

from bridge.cli.common import Approval, common_options, print_row, running
from bridge.cli.terminal import Terminal
from bridge.job import Job
from bridge.language import Text, size
from bridge.models.local.catalogue import CATALOGUE
from bridge.models.speech.catalogue import SPEECH_MODELS
from bridge.protocol.progress import progress_events

_INSTALLED = Text("installed", "已安装")
_FOR_SPEECH = Text("Speech to text. ", "语音识别。")


@click.group()
def model() -> None:
    """List and download the local chat and speech models."""


@model.command("list")
@common_options
def list_models(workspace: str | None, approve: Approval) -> None:
    """Show the catalogue, and what is on this PC."""
    with running(workspace) as app:
        language, installed = app.settings.language, app.models.library.installed()
        rows = {known.name: (size(known.download_bytes), known.note[language]) for known in CATALOGUE}
        rows |= {name: (_INSTALLED[language], rows.get(name, ("", ""))[1]) for name in installed}
        for known in SPEECH_MODELS:
            state = _INSTALLED[language] if app.models.speech.find(known.name) else size(known.download_bytes)
            rows[known.name] = state, _FOR_SPEECH[language] + known.note[language]
        for name, (state, note) in rows.items():
            print_row((name, 14), (state, 10), (note, 0))


@model.command()
@click.argument("name", default="")
@common_options
def get(name: str, workspace: str | None, approve: Approval) -> None:
    """Download a model, and print its path. With no NAME, the first chat model that the hub serves."""
    with running(workspace) as app:
        terminal = Terminal(app.settings.language, approve)
        try:
            path = app.models.download(name, Job(progress_events(terminal.progress)), terminal.say)
        finally:
            terminal.end_progress()
        click.echo(path)
