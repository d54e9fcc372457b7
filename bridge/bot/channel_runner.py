"""Runs one channel: keeps it connected, filters and queues its messages, and delivers the replies."""

import random
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

from bridge.bot import errors
from bridge.bot.channels.channel import Channel, Incoming
from bridge.bot.dispatcher import Dispatcher
from bridge.bot.mentions import MENTION
from bridge.bot.recent_set import RecentSet
from bridge.bot.splitting import pieces
from bridge.errors import DeskhandError, explain
from bridge.job import Job, Stopped
from bridge.language import Text
from bridge.protocol.bot import Connection
from bridge.protocol.entries import new_id

MOST_WAITING = 200
STALE_SECONDS = 600
_FIRST_WAIT, _LONGEST_WAIT = 1.0, 60.0
_STEADY_SECONDS = 60  # A connection that lasted this long begins its back-off anew.
_REMEMBERED = 10_000
_ELSEWHERE = Text("someone in another group", "其他群的一位成员")


class ChannelRunner:
    def __init__(self, channel: Channel, dispatcher: Dispatcher) -> None:
        self.connection = Connection(channel=channel.name, state="connecting")
        self._channel, self._dispatcher, self._job = channel, dispatcher, Job()
        self._queues, self._seen, self._members = (
            ChatQueues(MOST_WAITING),
            RecentSet(_REMEMBERED),
            RecentSet(_REMEMBERED),
        )
        self._has_worked = False
        self.admits, self.report = dispatcher.admits, dispatcher.report

    @property
    def has_failed(self) -> bool:
        return self.connection.state == "failed"

    def start(self) -> None:
        threading.Thread(target=self._stay_connected, daemon=True, name=f"bot-{self._channel.name}").start()

    def stop(self) -> None:
        self._job.stop.set()

    def connected(self) -> None:
        self._has_worked = True
        self._set_state("connected")

    def receive(self, message: Incoming) -> None:
        if message.age_seconds > STALE_SECONDS or not self._seen.add(message.id) or not self.admits(message.chat_id):
            return
        try:
            answer = self._dispatcher.dispatch(
                message.text, message.chat_id, message.user_id, is_addressed=message.is_addressed
            )
            self._members.add(message.user_id)
            if answer and not self._queues.submit(message.chat_id, partial(self._serve, message.chat_id, answer)):
                raise errors.Flooded(chat=message.chat_id, limit=MOST_WAITING)
        except DeskhandError as error:
            self.report(error)

    def _stay_connected(self) -> None:
        waits = _backoff()
        with suppress(Stopped):
            while True:
                began = time.monotonic()
                try:
                    self._channel.listen(self, self._job)
                    self._job.sleep(_FIRST_WAIT)  # A plugin's channel may poll once and return.
                except Exception as error:
                    if not self._is_transient(cause := explain(error)):
                        return self._set_state("failed", cause)
                    self._set_state("retrying", cause)
                    waits = _backoff() if time.monotonic() - began > _STEADY_SECONDS else waits
                    self._job.sleep(_retry_delay(next(waits), cause))
        return None

    def _is_transient(self, cause: DeskhandError) -> bool:
        """Once the address has worked, a refusal is more likely a proxy's, or that of a server which is starting."""
        is_final = isinstance(cause, errors.NotAuthorized | errors.Replaced)
        return isinstance(cause, errors.TransientError) or (self._has_worked and not is_final)

    def _serve(self, chat_id: str, answer: Dispatcher.Answer) -> None:
        try:
            self._job.check()
            for piece in pieces(MENTION.sub(self._mention_if_member, answer()), self._channel.longest):
                self._deliver(chat_id, piece)
        except Stopped:
            pass
        except Exception as error:
            self.report(explain(error))

    def _mention_if_member(self, found: re.Match[str]) -> str:
        """An id from another platform, or from the try-out, would mention nobody here, or the wrong person."""
        return found[0] if found[1] in self._members else _ELSEWHERE[self._dispatcher.language]

    def _deliver(self, chat_id: str, text: str) -> None:
        key, deadline = new_id(), time.monotonic() + STALE_SECONDS
        for wait in _backoff():
            self._job.check()
            try:
                return self._channel.send(chat_id, text, key, self._job)
            except errors.TransientError as error:
                if time.monotonic() > deadline:
                    raise
                self._job.sleep(_retry_delay(wait, error))
        return None

    def _set_state(self, state: Literal["connected", "retrying", "failed"], cause: DeskhandError | None = None) -> None:
        if self.connection != (now := self.connection.but(state=state, problem=cause and cause.text)):
            self.connection = now
            self._dispatcher.changed()


def _backoff() -> Iterator[float]:
    """Doubling waits with jitter, so that a server's clients don't all return at the same moment."""
    wait = _FIRST_WAIT
    while True:
        yield wait * random.uniform(0.75, 1)
        wait = min(wait * 2, _LONGEST_WAIT)


def _retry_delay(seconds: float, error: DeskhandError) -> float:
    return min(max(seconds, error.seconds if isinstance(error, errors.TransientError) else 0), STALE_SECONDS)


class ChatQueues:
    """A queue and a thread for each group, so that its messages keep their order and a slow one holds up no other."""

    def __init__(self, most_waiting: int) -> None:
        self._most_waiting = most_waiting
        self._queues: dict[str, deque[Callable[[], None]]] = {}
        self._lock = threading.Lock()

    def submit(self, chat_id: str, work: Callable[[], None]) -> bool:
        """Queue the work. Returns False if the queue is full."""
        with self._lock:
            if chat_id not in self._queues:
                self._queues[chat_id] = deque()
                threading.Thread(target=self._run, args=[chat_id], daemon=True, name="bot-queue").start()
            if has_room := len(self._queues[chat_id]) < self._most_waiting:
                self._queues[chat_id].append(work)
            return has_room

    def _run(self, chat_id: str) -> None:
        while work := self._next(chat_id):
            work()

    def _next(self, chat_id: str) -> Callable[[], None] | None:
        with self._lock:
            if self._queues[chat_id]:
                return self._queues[chat_id].popleft()
            del self._queues[chat_id]
            return None
