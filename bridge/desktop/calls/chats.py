"""Calls about chats and turns."""

from collections.abc import Callable
from typing import Literal

from bridge.chats import export
from bridge.chats.service import Chats
from bridge.desktop.window import Window
from bridge.disk import replacing
from bridge.protocol.entries import Reply
from bridge.protocol.events import (
    Answer,
    ApprovalAnswered,
    ApprovalRequired,
    Done,
    Event,
    Failed,
    PasswordAnswered,
    PasswordRequired,
    Started,
)
from bridge.protocol.page import ChatEvent, ChatsChanged, ChatSummary, Draft, Push, Transcript
from bridge.settings.store import SettingsStore
from bridge.workspace.file_status import check_writable

_ChangesActivity = Started | ApprovalRequired | ApprovalAnswered | PasswordRequired | PasswordAnswered | Done | Failed


class ChatCalls:
    def __init__(self, chats: Chats, settings: SettingsStore, window: Window, push: Callable[[Push], None]) -> None:
        self._chats, self._store, self._settings = chats, chats.store, settings
        self._window, self._push = window, push
        self._folder = chats.workspaces.for_the_window()  # Where new chats work.
        interrupted = chats.recover()
        self._open_id = interrupted[0].id if interrupted else chats.blank_in(self._folder)
        chats.listeners.append(self._relay)

    def show_chat(self, chat_id: str | None = None) -> None:
        """Push a snapshot of this chat, or of the open one, and from then on its events."""
        self._open_id = self._store.get(chat_id or self._open_id).id
        self._chats.show(self._open_id, self._push)

    def new_chat(self) -> str:
        self.show_chat(self._chats.blank_in(self._folder))
        return self._open_id

    def choose_workspace(self) -> None:
        """A chat stays with the folder that it worked in, so another folder means a new chat."""
        if picked := self._window.pick_folder(self._store.get(self._open_id).workspace):
            self._folder = self._chats.workspaces.open(picked).root
            self._settings.save({"workspace": str(self._folder)})
            self.new_chat()

    def list_chats(self, query: str) -> list[ChatSummary]:
        return self._chats.summaries(query)

    def earlier_entries(self, chat_id: str, before: str) -> Transcript:
        return self._chats.transcript(chat_id, before)

    def save_draft(self, chat_id: str, draft: Draft) -> None:
        self._store.save_draft(chat_id, draft)

    def send(self, chat_id: str, draft: Draft, instead_of: str | None = None) -> None:
        self._chats.send(chat_id, draft, instead_of)

    def retry(self, chat_id: str) -> None:
        self._chats.retry(chat_id)

    def stop(self, chat_id: str) -> None:
        self._chats.stop(chat_id)

    def answer(self, chat_id: str, approval_id: str, answer: Answer) -> None:
        self._chats.answer(chat_id, approval_id, answer)

    def give_password(self, chat_id: str, question_id: str, password: str | None) -> None:
        """None skips the file."""
        self._chats.give_password(chat_id, question_id, password)

    def clear_context(self, chat_id: str) -> None:
        self._chats.clear_context(chat_id)

    def rename_chat(self, chat_id: str, title: str) -> None:
        self._store.rename(chat_id, " ".join(title.split()) or self._store.get(chat_id).title)
        self._push(ChatsChanged())

    def delete_chat(self, chat_id: str) -> None:
        self._chats.delete(chat_id)
        self._push(ChatsChanged())
        if chat_id == self._open_id:
            self.new_chat()

    def export_chat(self, chat_id: str, kind: Literal["md", "json"]) -> str | None:
        """Ask where to save, and return the path."""
        chat, entries = self._store.get(chat_id), self._store.entries(chat_id)
        if (path := self._window.pick_destination(chat.workspace, export.file_name(chat, kind))) is None:
            return None
        if kind == "md":
            text = export.as_markdown(chat, entries, self._settings.language)
        else:
            text = export.as_json(chat, entries, self._store.entries(chat_id, replaced=True))
        with replacing(path) as file:
            file.write(text.encode())
        return str(path)

    def save_reply(self, chat_id: str, entry_id: str) -> str | None:
        """Ask where to save it as a Word document, and return the path."""
        chat, reply = self._store.get(chat_id), self._store.entry(chat_id, entry_id)
        if not isinstance(reply, Reply):
            return None
        if (path := self._window.pick_destination(chat.workspace, export.file_name(chat, "docx"))) is None:
            return None
        document = export.as_word(reply, self._chats.workspaces.open(chat.workspace), self._settings.language)
        check_writable(path)
        with replacing(path) as file:
            file.write(document)
        return str(path)

    def _relay(self, chat_id: str, event: Event) -> None:
        if chat_id == self._open_id:
            self._push(ChatEvent(chat_id=chat_id, event=event))
        if isinstance(event, _ChangesActivity):
            self._push(ChatsChanged())
