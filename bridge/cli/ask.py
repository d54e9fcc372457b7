"""`deskhand ask`: one turn in the terminal."""

from contextlib import suppress

import click

from bridge.app import App
from bridge.cli.common import Approval, common_options, running
from bridge.cli.terminal import Terminal
from bridge.cli.turns import Transcript, chat_named, follow, print_error, print_event
from bridge.errors import DeskhandError
from bridge.job import Job
from bridge.language import well_formed
from bridge.protocol.page import Draft
from bridge.protocol.progress import progress_events


@click.command()
@click.argument("text")
@click.option("--chat", metavar="NAME", help="Continue the chat of this name, or start it.")
@click.option("--role", metavar="NAME", help="Give the chat this role, or none if NAME is empty.")
@click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
@common_options
def ask(text: str, chat: str | None, role: str | None, as_json: bool, workspace: str | None, approve: Approval) -> None:
    """Ask for something in plain words, without the window."""
    if not text.strip():
        raise click.UsageError("TEXT is empty. Say what you would like done.")
    with running(workspace, print_error if as_json else None) as app:
        terminal = Terminal(app.settings.language, approve)
        show = print_event if as_json else Transcript(terminal).show
        role = role and app.extensions.roles.named(role).name
        chat_id = _chat_for(app, well_formed(chat or ""))
        if role is not None:
            app.chats.store.set_role(chat_id, role)
        if app.models.needs_download():
            app.models.download(app.settings.current.model, Job(progress_events(show)), terminal.say)
        follow(app, chat_id, lambda: app.chats.send(chat_id, Draft(text=well_formed(text))), terminal, show)


def _chat_for(app: App, name: str) -> str:
    """The chat to use. In the assistant's folder, unfinished onboarding continues with this message."""
    if not (workspace := app.workspace()).is_assistant_home:
        return chat_named(app, name)
    from bridge.assistant.home import Home
    from bridge.chats.interview_schedule import InterviewSchedule

    home, schedule = Home(workspace), InterviewSchedule(app.chats, app.settings)
    with suppress(DeskhandError):  # The turn tells of a damaged state, and a read-only folder can't be onboarded.
        if home.is_set_up and not home.state().is_onboarded:
            home.check_writable()
            chat_id = (None if name else schedule.onboarding_chat(home)) or chat_named(app, name)
            schedule.onboard_with_the_next_message(home, chat_id)
            return chat_id
    return chat_named(app, name)
