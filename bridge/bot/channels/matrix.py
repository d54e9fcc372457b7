"""Matrix, by long polling. Rooms must not be encrypted."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from bridge.bot import errors
from bridge.bot.channels.api_client import ApiClient
from bridge.bot.channels.channel import Inbox
from bridge.bot.channels.matrix_events import Event, content_for, incoming
from bridge.extensions.plugins.bot_part import MATRIX
from bridge.job import Job
from bridge.models.prompt import Json
from bridge.protocol.entries import new_id

_POLL_MS, _POLL_MS_WHILE_INVITED = 30_000, 4000
_PAGE, _MOST_PAGES = 100, 10
_EVENTS = {"types": ["m.room.message", "m.room.encrypted", "m.room.member"], "limit": _PAGE}
_NOTHING: Json = {"types": []}
_ROOMS = {"timeline": _EVENTS, "state": _NOTHING, "ephemeral": _NOTHING, "account_data": _NOTHING}


class _Timeline(BaseModel):
    events: list[Any] = []
    limited: bool = False
    prev_batch: str = ""


class _Room(BaseModel):
    timeline: _Timeline = _Timeline()


class _Rooms(BaseModel):
    join: dict[str, _Room] = {}
    invite: dict[str, Any] = {}
    leave: dict[str, Any] = {}


class _Sync(BaseModel):
    next_batch: str
    rooms: _Rooms = _Rooms()


class Matrix:
    name = MATRIX
    longest = 4000

    def __init__(self, server: ApiClient, user: str, secret: str) -> None:
        """With no user, the secret is an access token."""
        self._server, self._user, self._secret = server, user, secret
        self._token, self._own_id, self._since = "", "", ""
        self._invitations: set[str] = set()  # The server tells of each once, and the owner may list its room later.
        # Synapse answers a request that it had lately from a cache, whose old position would bring messages again.
        unique = {**_NOTHING, "not_types": [new_id()]}
        self._filter = json.dumps({"room": _ROOMS, "presence": _NOTHING, "account_data": unique})

    def listen(self, inbox: Inbox, job: Job) -> None:
        self._own_id = str(self._request("GET", "/account/whoami").get("user_id"))
        wait = 0
        while True:
            since = {"since": self._since} if self._since else {}
            answer = self._request("GET", "/sync", params={"filter": self._filter, "timeout": wait, **since})
            job.check()
            try:
                self._handle_sync(_Sync.model_validate(answer), inbox)
            except ValidationError:
                raise errors.BadResponse(host=self._server.host) from None
            inbox.connected()
            wait = _POLL_MS_WHILE_INVITED if self._invitations else _POLL_MS

    def send(self, chat_id: str, text: str, key: str, job: Job) -> None:
        self._request("PUT", f"{_room(chat_id)}/send/m.room.message/{key}", json=content_for(text))

    def _handle_sync(self, sync: _Sync, inbox: Inbox) -> None:
        if self._since:  # The first sync holds only what was said before the bot started.
            for room_id, room in sync.rooms.join.items():
                self._deliver(room_id, room.timeline, inbox)
        self._since = sync.next_batch
        self._invitations = {*self._invitations, *sync.rooms.invite} - {*sync.rooms.join, *sync.rooms.leave}
        for room_id in list(filter(inbox.admits, self._invitations)):
            try:
                self._request("POST", f"{_room(room_id)}/join", json={})
            except errors.Rejected as error:
                inbox.report(error)
            self._invitations.remove(room_id)

    def _deliver(self, room_id: str, timeline: _Timeline, inbox: Inbox) -> None:
        for event in self._new_events(room_id, timeline):
            if event.type == "m.room.encrypted" and inbox.admits(room_id):
                inbox.report(errors.Encrypted(chat=room_id))
            elif message := incoming(event, room_id, self._own_id):
                inbox.receive(message)

    def _new_events(self, room_id: str, timeline: _Timeline) -> list[Event]:
        """The events since the last sync, or since the bot joined, oldest first."""
        events = []
        for raw in self._newest_first(room_id, timeline):
            try:
                event = Event.model_validate(raw)
            except ValidationError:
                logging.getLogger(__name__).warning("A malformed event in %s was dropped", room_id)
                continue
            if event.is_arrival_of(self._own_id):
                break
            events.append(event)
        return events[::-1]

    def _newest_first(self, room_id: str, timeline: _Timeline) -> Iterator[object]:
        """After a break or a burst, the server gives only the end, and the rest must be asked for."""
        yield from reversed(timeline.events)
        start = timeline.prev_batch if timeline.limited else None
        for _ in range(_MOST_PAGES):
            if not start:
                return
            span = {"from": start, "to": self._since, "dir": "b", "limit": _PAGE, "filter": json.dumps(_EVENTS)}
            page = self._request("GET", f"{_room(room_id)}/messages", params=span)
            yield from page.get("chunk", [])
            start = page.get("end")

    def _log_in(self) -> str:
        """Always log in as the same device, or each start would register another."""
        who = {"identifier": {"type": "m.id.user", "user": self._user}, "device_id": "DESKHAND"}
        body = {"type": "m.login.password", "password": self._secret, **who}
        try:
            return str(self._server.request("POST", "/_matrix/client/v3/login", json=body).get("access_token"))
        except errors.Rejected as error:  # Trying a wrong password again might lock the account.
            raise errors.NotAuthorized(host=self._server.host, said=error.said) if error.said else error from None

    def _request(self, method: str, path: str, **options: Any) -> Json:
        if self._user and self._token:
            with suppress(errors.NotAuthorized):  # The account may have been signed out.
                return self._request_once(method, path, options)
        self._token = self._log_in() if self._user else self._secret
        return self._request_once(method, path, options)

    def _request_once(self, method: str, path: str, options: Json) -> Json:
        headers = {"Authorization": f"Bearer {self._token}".encode()}
        return self._server.request(method, f"/_matrix/client/v3{path}", headers=headers, **options)


def _room(room_id: str) -> str:
    return f"/rooms/{quote(room_id, safe='')}"
