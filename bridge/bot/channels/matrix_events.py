"""Matrix's messages, read and written."""

import html
import re
from urllib.parse import quote, unquote

from pydantic import BaseModel, Field

from bridge.bot.channels.channel import Incoming
from bridge.bot.mentions import MENTION, mention
from bridge.models.prompt import Json
from bridge.render.markdown import render_blocks

# A user is linked to by either of the specification's two kinds of URI, among any other attributes.
_PILL = re.compile(
    r"""<a\s[^<>]{0,200}?href=["'](?:https://matrix\.to/#/(?:@|%40)|matrix:u/)([^"'?]{1,300})[^<>]{0,500}>"""
    r"([^<]{1,200})</a>"
)
_QUOTED_LINES, _QUOTED_HTML = re.compile(r"\A(?:> .*\n)+\n?"), re.compile(r"\A<mx-reply>.*</mx-reply>", re.DOTALL)
_SENDER_QUOTED = ("> <@", "> * <@")
_COLOURS = re.compile("</?span[^>]*>")
_MOST_HTML_BYTES = 32_000  # An event holds 64 kB, and has the plain text too.
_MARK = "\ue000"  # A private-use character, which carries a mention through the Markdown renderer.
_TAG_OR_MARK = re.compile(f"<[^>]*>|{_MARK}(\\d+){_MARK}")


class _Mentions(BaseModel):
    user_ids: list[str] = []


class _Relation(BaseModel):
    rel_type: str = ""
    in_reply_to: object = Field(default=None, alias="m.in_reply_to")


class _Content(BaseModel):
    msgtype: str = ""
    body: str = ""
    formatted_body: str | None = None
    membership: str = ""
    mentions: _Mentions = Field(default=_Mentions(), alias="m.mentions")
    relation: _Relation | None = Field(default=None, alias="m.relates_to")


class _Unsigned(BaseModel):
    age: float = 0  # By the server's own clock, in milliseconds.
    prev_content: _Content = _Content()


class Event(BaseModel):
    type: str
    event_id: str
    sender: str
    state_key: str | None = None
    content: _Content
    unsigned: _Unsigned = _Unsigned()

    def is_arrival_of(self, user_id: str) -> bool:
        """Whether the user joined here. A change of display name is also sent as a join, but follows another join."""
        return self.state_key == user_id and self.content.membership == "join" != self.unsigned.prev_content.membership


def incoming(event: Event, room_id: str, own_id: str) -> Incoming | None:
    """The message in an event. None for the bot's own, for an edit, and for a notice, which other bots send."""
    content = event.content
    if event.sender == own_id or content.msgtype != "m.text":
        return None
    if content.relation and content.relation.rel_type == "m.replace":
        return None
    # Older clients quote the message that is replied to, beginning with its sender. Any other quotation is the user's.
    is_reply = content.relation is not None and content.relation.in_reply_to is not None
    text = _QUOTED_LINES.sub("", content.body) if is_reply and content.body.startswith(_SENDER_QUOTED) else content.body
    text = _with_pills(text, _QUOTED_HTML.sub("", content.formatted_body or ""))
    own = rf'<at user_id="{re.escape(own_id)}">[^<]*</at>|{re.escape(own_id)}(?![.-]?[a-z0-9])'
    text, calls = re.subn(f"(?:{own})[:：,，]? ?", "", text)
    is_addressed = bool(calls) or own_id in content.mentions.user_ids
    return Incoming(event.event_id, room_id, event.sender, text, is_addressed, event.unsigned.age / 1000)


def _with_pills(text: str, page: str) -> str:
    """Turn the HTML's user links ("pills") into mentions in the plain text, where a name may also be a plain word."""
    for pill in reversed(list(_PILL.finditer(page))):
        name, before = html.unescape(pill[2]), html.unescape(re.sub("<[^>]*>", "", page[: pill.start()]))
        for place in list(re.finditer(f"@?{re.escape(name)}", text))[before.count(name) :][:1]:
            text = text[: place.start()] + mention(f"@{unquote(pill[1])}", name) + text[place.end() :]
    return text


def content_for(text: str) -> Json:
    """With `m.mentions` present, only those in it are notified, whatever the text says."""
    users = list(dict.fromkeys(MENTION.findall(text := text.replace(_MARK, ""))))
    marked = MENTION.sub(lambda found: f"{_MARK}{users.index(found[1])}{_MARK}", text)
    page = _COLOURS.sub("", "".join(block.html for block in render_blocks(marked)))
    page = _TAG_OR_MARK.sub(lambda found: _pill(users[int(found[1])]) if found[1] else found[0], page)
    formatted = {"format": "org.matrix.custom.html", "formatted_body": page}
    return {
        "msgtype": "m.text",
        "body": MENTION.sub(lambda found: _name_of(found[1]), text),
        "m.mentions": {"user_ids": users},
        **(formatted if len(page.encode()) <= _MOST_HTML_BYTES else {}),
    }


def _pill(user_id: str) -> str:
    return f'<a href="https://matrix.to/#/{quote(user_id, safe="@:")}">{html.escape(_name_of(user_id))}</a>'


def _name_of(user_id: str) -> str:
    return user_id.removeprefix("@").partition(":")[0]
