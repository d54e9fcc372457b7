"""The label that tells the model who said a thing, where and when. Only Deskhand can write one."""

import re
from datetime import datetime

from bridge.language import Language, Text
from bridge.protocol.bot import GroupMessage

BOT_ID = "bot"
ID = r"[^\s\[\]<>\"\x00-\x1f\x7f-\x9f]{1,255}"

_GROUP, _USER = Text("Group", "群聊"), Text("User", "用户")
_TIME = r"\[\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?\] ?"
_IN_GROUP = rf"\[((?:Group|Chat|群聊) ?#{ID})\] ?"
_BY_USER = rf"\[(?:User|用户) ?#(?P<user>{ID})\]"
_WHOLE = re.compile(rf"(?:{_TIME})?(?:{_IN_GROUP}{_BY_USER}[:：]? ?)", re.IGNORECASE)
_BY_THE_BOT = rf"\[(?:\w* ?#)?(?:{BOT_ID}|Assistant|助手)\](?!\()|#{BOT_ID}\b"
_WRITER = rf"(?:{_BY_THE_BOT})[:：]?|{_BY_USER}[:：]"
_LEADING = re.compile(rf"\A\s*(?:(?:{_TIME})?(?:{_IN_GROUP})?(?:{_WRITER})|{_TIME}{_IN_GROUP}[:：]?)?", re.IGNORECASE)
_LOOK_ALIKE = re.compile(r"[\[【［〔]\s*(group|chat|user|群\s*[聊组]?|用\s*[户戶])\s*[#＃]", re.IGNORECASE)
_UNSEEN = re.compile("[\xad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|(?<=[\\w\\[])\u200d")
# A local model's tokenizer takes these for the start of another's message.
_TEMPLATE_MARK = re.compile(r"<(?=[|｜])")


def labelled(message: GroupMessage, language: Language) -> str:
    time = datetime.fromtimestamp(message.timestamp)
    label = f"[{time:%Y-%m-%d %H:%M:%S}] [{_GROUP[language]}#{message.chat_id}] [{_USER[language]}#{message.user_id}]"
    content = _LOOK_ALIKE.sub(r"[quoted: \1 ", _UNSEEN.sub("", message.content))
    return _TEMPLATE_MARK.sub("< ", f"{label}: {content}")


def unlabelled(reply: str) -> str:
    """Drop a label at the start, which is an echo. A later one is a quotation, and keeps its group and user."""

    def attribution(label: re.Match[str]) -> str:
        return "" if label["user"] == BOT_ID else f"{label[1]} User#{label['user']}: "

    while (rest := _LEADING.sub("", _WHOLE.sub("", reply, 1) if _WHOLE.match(reply) else reply)) != reply:
        reply = rest
    return _WHOLE.sub(attribution, reply)
