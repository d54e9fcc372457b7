"""A command is one function: `callback(message, chat_id, user_id)`, and by keyword whatever it depends on."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from bridge.extensions.plugins.bot_part import BotPart
from bridge.language import Text

Response = Text | str | None
Callback = Callable[[str, str, str], Response]

_END_OF_WORD = "(?![A-Za-z0-9_])"


@dataclass(frozen=True)
class Command(BotPart):
    kind = "command"
    function: Callable[..., Response]

    @property
    def needs(self) -> list[str]:
        parameters = inspect.signature(self.function).parameters.values()
        return [parameter.name for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY]

    def callback(self, services: Mapping[str, object]) -> Callback:
        return partial(self.function, **{name: services[name] for name in self.needs})


def command(name: str) -> Callable[[Callable[..., Response]], Command]:
    return partial(Command, name.lower())


def called_in(text: str, commands: Mapping[str, Command]) -> tuple[Command, str] | None:
    """The command that a message begins with, and the rest of it. Chinese may follow with no space."""
    for name in sorted(commands, key=len, reverse=True):
        boundary = _END_OF_WORD if name[-1:].isascii() else ""
        if found := re.match(rf"/?{re.escape(name)}{boundary}[:：,，]?", text, re.IGNORECASE):
            return commands[name], text[found.end() :].strip()
    return None
