"""What the bot asks of a chat platform, and what it offers one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from bridge.errors import DeskhandError
from bridge.extensions.plugins.bot_part import BotPart
from bridge.job import Job


@dataclass(frozen=True)
class Incoming:
    id: str
    chat_id: str
    user_id: str
    text: str
    is_addressed: bool  # It mentions the bot, or is written to it alone.
    age_seconds: float


class Inbox(Protocol):
    def connected(self) -> None: ...

    def admits(self, chat_id: str) -> bool: ...

    def receive(self, message: Incoming) -> None:
        """Queue the message, and return at once."""

    def report(self, problem: DeskhandError) -> None:
        """Show a problem to the bot's owner."""


class Channel(Protocol):
    """Both calls are retried after a `TransientError`."""

    name: str
    longest: int  # The most characters that one message may have.

    def listen(self, inbox: Inbox, job: Job) -> None:
        """Connect, and pass on others' messages until the connection is lost or the job is stopped."""

    def send(self, chat_id: str, text: str, key: str, job: Job) -> None:
        """Markdown, with mentions in Deskhand's form. `key` stays the same when it is sent again."""


@dataclass(frozen=True)
class PluginChannel(BotPart):
    kind = "channel"
    make: Callable[[], Channel]


def channel(name: str) -> Callable[[Callable[[], Channel]], PluginChannel]:
    """Declare a plugin's channel: a class that is made with no arguments when the bot starts."""
    return partial(PluginChannel, name)
