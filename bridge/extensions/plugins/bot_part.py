"""The commands and channels that a plugin adds to the bot, defined here because extensions can't import the bot."""

from dataclasses import dataclass
from typing import ClassVar, Literal

# The bot's own commands and channels, whose names no plugin may take.
AI_CHAT, AI_CHAT_CLEAR, MATRIX, WPS = BUILT_IN_PARTS = "ai_chat", "ai_chat_clear", "matrix", "wps"


@dataclass(frozen=True)
class BotPart:
    kind: ClassVar[Literal["command", "channel"]]
    name: str
