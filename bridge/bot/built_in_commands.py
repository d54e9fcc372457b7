"""The built-in commands."""

from bridge.bot.command import Response, command
from bridge.bot.conversation import Conversation
from bridge.bot.history import GroupHistory
from bridge.extensions.plugins.bot_part import AI_CHAT, AI_CHAT_CLEAR
from bridge.language import Language, Text

_USAGE = Text("Write your question after ai_chat.", "请在 ai_chat 后面写上你的问题。")
_NO_ANSWER = Text("I am listening. What would you like to know?", "我在。有什么想问的？")


@command(AI_CHAT)
def ai_chat(message: str, chat_id: str, user_id: str, *, conversation: Conversation, language: Language) -> Response:
    return (conversation.reply_to(message, chat_id, user_id, language) or _NO_ANSWER) if message else _USAGE


@command(AI_CHAT_CLEAR)
def ai_chat_clear(message: str, chat_id: str, user_id: str, *, history: GroupHistory) -> Response:
    history.clear(chat_id)
    return Text("The history is cleared.", "对话记录已清空。")


COMMANDS = {one.name: one for one in (ai_chat, ai_chat_clear)}
