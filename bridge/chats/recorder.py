"""Saving a turn's events as they happen, rendering its replies, and remembering what a reloaded page must be told."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from bridge.chats.kept_results import KeptResults
from bridge.chats.store import ChatStore
from bridge.protocol.entries import Reply
from bridge.protocol.events import (
    ApprovalRequired,
    EntryChanged,
    Event,
    PasswordRequired,
    Progress,
    Started,
    Status,
    Token,
)
from bridge.protocol.working import Figure

if TYPE_CHECKING:
    from bridge.chats.evidence import Evidence
    from bridge.render.figures import Judge
    from bridge.render.numerals import Numeral


class Recorder:
    def __init__(self, store: ChatStore, chat_id: str, results: KeptResults) -> None:
        self._store, self._chat_id, self.results = store, chat_id, results
        self._streaming: _Streaming | None = None
        self._pending: ApprovalRequired | PasswordRequired | Progress | Status | None = None

    def record(self, event: Event) -> Iterator[Event]:
        """Yield what the views are to get for `event`."""
        self._pending = event if isinstance(event, ApprovalRequired | PasswordRequired | Progress | Status) else None
        match event:
            case Token():
                yield from self._add(event)
            case EntryChanged(entry=Reply() as reply):
                yield from self._finish(reply)
            case EntryChanged(entry=entry):
                self._store.save(self._chat_id, entry)
                if "_evidence" in vars(self):
                    self._evidence.add(entry)
                yield event
            case _:
                yield event

    def unfinished_reply(self) -> Reply | None:
        return self._streaming.reply() if self._streaming else None

    def save_unfinished_reply(self) -> None:
        if self._streaming and self._streaming.unsaved:
            self._store.save(self._chat_id, self._streaming.reply())
            self._streaming.unsaved = False

    def live(self) -> Iterator[Event]:
        yield Started()
        if self._streaming:
            yield EntryChanged(entry=self._streaming.reply())
            yield self._streaming.markdown.so_far()
        if self._pending:
            yield self._pending

    def _add(self, token: Token) -> Iterator[Event]:
        if self._streaming is None:
            self._streaming = _Streaming(token.entry_id, token.parent, self._judge)
            yield EntryChanged(entry=self._streaming.reply())
        self._streaming.tokens.append(token)
        self._streaming.unsaved = True
        yield token
        if token.text and (html := self._streaming.markdown.add(token.text)):
            yield html

    def _finish(self, reply: Reply) -> Iterator[Event]:
        streaming, self._streaming = self._streaming, None
        if streaming is None or streaming.reply().text != reply.text:
            streaming = _Streaming(reply.id, reply.parent, self._judge)
        html = streaming.markdown.finish(reply.text)
        reply = reply.but(figures=streaming.marker.figures)
        self._store.save(self._chat_id, reply)
        yield EntryChanged(entry=reply)
        yield html

    def _judge(self, numeral: "Numeral") -> Figure | None:
        return self._evidence.judge(numeral)

    @cached_property
    def _evidence(self) -> "Evidence":
        """Gathered at the first number, which many replies never reach."""
        from bridge.chats.evidence import Evidence

        return Evidence(self._store.entries(self._chat_id))


class _Streaming:
    def __init__(self, entry_id: str, parent: str, judge: "Judge") -> None:
        from bridge.render.figures import FigureMarker
        from bridge.render.streaming import StreamedMarkdown

        self.entry_id, self._parent = entry_id, parent
        self.marker = FigureMarker(judge)
        self.markdown = StreamedMarkdown(entry_id, self.marker.mark)
        self.tokens: list[Token] = []
        self.unsaved = False

    def reply(self) -> Reply:
        text, reasoning = "".join(t.text for t in self.tokens), "".join(t.reasoning for t in self.tokens)
        return Reply(id=self.entry_id, text=text, reasoning=reasoning, parent=self._parent)
