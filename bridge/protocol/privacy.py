"""What the page shows of private mode."""

from typing import Literal

from bridge.protocol.record import Record

# VALUE is a cell of a marked or sensitive column, or what was worked out from one. TEXT is any other masked cell.
# WORD is a part of a title or of a file's name that is not known to be impersonal.
Kind = Literal["NAME", "ID", "PHONE", "EMAIL", "ACCOUNT", "VALUE", "TEXT", "WORD"]
# Why a column is masked, and why it is sent.
Reason = Literal["marked", "personal", "sensitive", "derived", "unknown", "chosen", "figures", "category", "ordinary"]


class SentRequest(Record):
    id: int
    sent: float
    host: str
    bytes: int


class SentMessage(Record):
    role: str
    text: str


class SentBody(Record):
    messages: list[SentMessage]
    whole: str  # The request's JSON.


class PrivateColumn(Record):
    heading: str
    is_sent: bool
    is_sent_by_default: bool
    reason: Reason
    choices: list[str]  # What the user has listed, to mask or to send, that applies to it.


class PrivateTable(Record):
    names: list[str]  # Of all the files and sheets that have these columns.
    columns: list[PrivateColumn]


class PrivateColumns(Record):
    tables: list[PrivateTable]
    is_complete: bool
