"""WPS 365's event frames: signed, encrypted, and holding a chat message."""

import base64
import hashlib
import hmac
import re
import time
from email.utils import formatdate

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.padding import PKCS7
from pydantic import BaseModel, ConfigDict

from bridge.bot.channels.channel import Incoming
from bridge.bot.mentions import mention

_AT = re.compile(r'<at id="?(\w*)"?>([^<]{0,200})</at>')
_CALL_BY_NAME = re.compile(r"\A@\S+\s+")


class _Wire(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Frame(_Wire):
    type: str = ""  # Of a control frame.
    reason: str = ""
    reconnect_ms: float = 0
    topic: str = ""
    operation: str = ""
    time: str = ""
    nonce: str = ""
    signature: str = ""
    encrypted_data: str = ""

    @property
    def is_chat_message(self) -> bool:
        return (self.topic, self.operation) == ("kso.app_chat.message", "create")


class _Party(_Wire):
    id: str
    type: str = ""


class _Mention(_Wire):
    id: str = ""
    type: str = ""
    identity: _Party | None = None


class _Text(_Wire):
    content: str = ""


class _Content(_Wire):
    text: _Text = _Text()


class _Message(_Wire):
    id: str
    content: _Content = _Content()
    mentions: list[_Mention] | None = None


class _ChatEvent(_Wire):
    chat: _Party
    sender: _Party
    send_time: float
    message: _Message


class Credentials:
    def __init__(self, app_id: str, secret: str) -> None:
        self.app_id, self.secret = app_id, secret

    def handshake(self, path: str) -> dict[str, bytes]:
        date = formatdate(usegmt=True)
        authorization = f"KSO-1 {self.app_id}:{self._signed(f'KSO-1GET{path}{date}').hex()}"
        return {"X-Kso-Date": date.encode(), "X-Kso-Authorization": authorization.encode(), "X-Ack-Mode": b"required"}

    def have_signed(self, frame: Frame) -> bool:
        digest = self._signed(":".join([self.app_id, frame.topic, frame.nonce, frame.time, frame.encrypted_data]))
        return hmac.compare_digest(base64.urlsafe_b64encode(digest).rstrip(b"="), frame.signature.encode())

    def decrypted(self, frame: Frame) -> bytes:
        key = hashlib.md5(self.secret.encode(), usedforsecurity=False).hexdigest().encode()
        decryptor = Cipher(algorithms.AES(key), modes.CBC(frame.nonce.encode()[:16].ljust(16, b"\0"))).decryptor()
        padded = decryptor.update(base64.b64decode(frame.encrypted_data)) + decryptor.finalize()
        unpadder = PKCS7(128).unpadder()
        return unpadder.update(padded) + unpadder.finalize()

    def _signed(self, text: str) -> bytes:
        return hmac.digest(self.secret.encode(), text.encode(), "sha256")


def incoming(plain: bytes) -> Incoming | None:
    """The message in a decrypted event, or None unless a person wrote it."""
    event = _ChatEvent.model_validate_json(plain)
    if event.sender.type not in ("user", "") or not (text := event.message.content.text.content.strip()):
        return None
    mentions = [one for one in event.message.mentions or [] if one.type != "all"]
    people = {one.id: one.identity.id for one in mentions if one.identity and one.identity.type == "user"}
    # The events don't say which app a mention means, but they come only for messages to this one.
    calls_an_app = len(people) < len(mentions)
    if calls_an_app and not _AT.search(text):
        text = _CALL_BY_NAME.sub("", text)
    text = _AT.sub(lambda tag: mention(people[tag[1]], tag[2]) if tag[1] in people else "", text)
    is_addressed = calls_an_app or event.chat.type in ("p2p", "single")
    return Incoming(event.message.id, event.chat.id, event.sender.id, text, is_addressed, time.time() - event.send_time)
