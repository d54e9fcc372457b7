"""Calls about the tables in a chat."""

from typing import TYPE_CHECKING

from pydantic import NonNegativeInt

from bridge.chats.errors import NoSuchChat
from bridge.chats.service import Chats
from bridge.protocol.entries import ToolRun
from bridge.protocol.views import Order, TableView

if TYPE_CHECKING:
    from bridge.chats.shown_table import ShownTable


class TableCalls:
    def __init__(self, chats: Chats) -> None:
        self._chats = chats

    def table_page(self, chat_id: str, entry_id: str, offset: NonNegativeInt, order: Order | None) -> list[list[str]]:
        return self._table(chat_id, entry_id).page(offset, order)

    def table_for_pasting(self, chat_id: str, entry_id: str, order: Order | None) -> str:
        return self._table(chat_id, entry_id).for_pasting(order)

    def _table(self, chat_id: str, entry_id: str) -> "ShownTable":
        from bridge.chats.shown_table import ShownTable

        match self._chats.store.entry(chat_id, entry_id):
            case ToolRun(view=TableView() as view):
                return ShownTable(view, self._chats.results_of(chat_id))
        raise NoSuchChat
