"""`deskhand sent`: what left for the provider in private mode."""

import click

from bridge.chats.errors import NoChatNamed
from bridge.cli.common import Approval, common_options, print_json, running
from bridge.errors import DeskhandError
from bridge.language import Text, well_formed

_NOTHING = Text("This chat has sent nothing in private mode.", "此对话没有在隐私模式下发送过请求。")


class NoChatYet(DeskhandError):
    en = "There is no chat yet, so nothing has been sent."
    zh = "还没有对话，因此没有发送过任何内容。"


@click.command()
@click.option("--chat", metavar="NAME", help="The chat of this name. [default: the latest]")
@common_options
def sent(chat: str | None, workspace: str | None, approve: Approval) -> None:
    """Print what a chat sent in private mode, one request a line."""
    with running(workspace) as app:
        store = app.chats.store
        found = store.titled(well_formed(chat)) if chat else next(iter(store.summaries()), None)
        if found is None:
            raise NoChatNamed(name=chat) if chat else NoChatYet
        ledger = store.privacy_store(found.id)
        requests = ledger.requests()
        for request in requests:
            print_json({"sent": request.sent, "host": request.host, "body": ledger.body(request.id)})
        if not requests:
            app.warnings.append(_NOTHING)
