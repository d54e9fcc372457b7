"""WPS 365, whose events come over a WebSocket that Deskhand opens."""

import logging
import socket
from collections.abc import Mapping
from contextlib import suppress

from httpx2.websockets import HTTPXWSException, WebSocketSession, WebSocketUpgradeError
from wsproto.events import Message
from wsproto.utilities import ProtocolError

from bridge.bot import errors
from bridge.bot.channels.api_client import ApiClient
from bridge.bot.channels.channel import Inbox
from bridge.bot.channels.wps_frames import Credentials, Frame, incoming
from bridge.bot.channels.wps_sending import AppSender, RobotSender
from bridge.extensions.plugins.bot_part import WPS
from bridge.job import Job

_PING_SECONDS, _SILENT_SECONDS = 25.0, 90.0
_MOST_FRAME_BYTES = 4 * 10**6
_log = logging.getLogger(__name__)


class Wps:
    name = WPS
    longest = 2500  # Half the service's limit: its line ends and mentions are longer.

    def __init__(self, server: ApiClient, app_id: str, secret: str, webhooks: Mapping[str, ApiClient]) -> None:
        self._server, self._credentials = server, Credentials(app_id, secret)
        self._app = AppSender(server, self._credentials)
        self._robots = {chat_id: RobotSender(webhook) for chat_id, webhook in webhooks.items()}

    def listen(self, inbox: Inbox, job: Job) -> None:
        url = self._server.url_of("/v7/event/ws")
        connecting = self._server.http.websocket(
            url,
            headers={name.encode(): value for name, value in self._credentials.handshake(url.path).items()},
            max_message_size_bytes=_MOST_FRAME_BYTES,
            keepalive_ping_interval_seconds=_PING_SECONDS,
            keepalive_ping_timeout_seconds=_SILENT_SECONDS - _PING_SECONDS,
        )
        try:
            with self._server.translating_errors(), connecting as session:
                inbox.connected()
                self._read(session, inbox, job)
        except WebSocketUpgradeError as error:
            raise self._server.error_for(error.response.status_code, error.response.headers, {}) from None
        except (HTTPXWSException, ProtocolError) as error:
            raise errors.Unreachable(host=self._server.host, reason=type(error).__name__) from None

    def send(self, chat_id: str, text: str, key: str, job: Job) -> None:
        if robot := self._robots.get(chat_id):
            robot.send(text, job)
        else:
            self._app.send(chat_id, text)

    def _read(self, session: WebSocketSession, inbox: Inbox, job: Job) -> None:
        # Closing a socket does not wake the thread that reads it, and Python waits for that thread when it exits.
        with socket.socket(fileno=socket.dup(session.stream.get_extra_info("socket").fileno())) as line:
            try:
                while True:
                    job.check()
                    with suppress(TimeoutError):
                        if isinstance(event := session.receive(timeout=0.2), Message):
                            self._handle_frame(event.data, session, inbox)
            finally:
                with suppress(OSError):
                    line.shutdown(socket.SHUT_RDWR)

    def _handle_frame(self, data: str | bytes | bytearray, session: WebSocketSession, inbox: Inbox) -> None:
        try:
            frame = Frame.model_validate_json(data)
            if frame.type == "goaway":
                raise errors.Replaced if frame.reason == "connection_replaced" else self._goaway_error(frame)
            if frame.type and not frame.topic:
                return
            if not self._credentials.have_signed(frame):
                _log.warning("A frame with a bad signature was dropped")
                return
            session.send_json({"type": "ack", "nonce": frame.nonce, "code": 200})
            if frame.is_chat_message and (message := incoming(self._credentials.decrypted(frame))):
                inbox.receive(message)
        except ValueError as error:  # Its text may quote the message, which is not for the log.
            _log.warning("A malformed frame was dropped (%s)", type(error).__name__)

    def _goaway_error(self, frame: Frame) -> errors.TransientError:
        error = errors.Unreachable(host=self._server.host, reason=frame.reason[:80] or "goaway")
        error.seconds = frame.reconnect_ms / 1000
        return error
