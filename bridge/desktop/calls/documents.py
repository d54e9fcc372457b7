"""Calls that save a reply as a document."""

from bridge.chats import export
from bridge.chats.service import Chats
from bridge.desktop.window import Window
from bridge.disk import replacing
from bridge.protocol.entries import Reply
from bridge.settings.store import SettingsStore
from bridge.workspace.file_status import check_writable


class DocumentCalls:
    def __init__(self, chats: Chats, settings: SettingsStore, window: Window) -> None:
        self._chats, self._settings, self._window = chats, settings, window

    def save_reply(self, chat_id: str, entry_id: str) -> str | None:
        """Ask where to save it as a Word document, and return the path."""
        chat, reply = self._chats.store.get(chat_id), self._chats.store.entry(chat_id, entry_id)
        if not isinstance(reply, Reply):
            return None
        if (path := self._window.pick_destination(chat.workspace, export.file_name(chat, "docx"))) is None:
            return None
        document = export.as_word(reply, self._chats.workspaces.open(chat.workspace), self._settings.language)
        check_writable(path)
        with replacing(path) as file:
            file.write(document)
        return str(path)
