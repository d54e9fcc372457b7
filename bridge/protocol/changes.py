"""A workspace's history, as the window and `deskhand changes` show it."""

from typing import Literal

from bridge.language import Text
from bridge.protocol.record import Record


class ChangedFile(Record):
    id: int
    action: Literal["created", "changed", "moved", "deleted"]
    path: str  # A folder's ends in a slash.
    moved_from: str | None
    is_undone: bool
    is_lost: bool  # What would be put back was never saved, or is damaged.
    # It changed during a command or after one, perhaps by hand. Undo keeps it unless told otherwise.
    may_be_yours: bool


class ChangeSummary(Record):
    id: int
    title: str
    made: float
    summary: Text
    state: Literal["done", "partly_undone", "undone"]
    can_undo: bool
    can_redo: bool
    undo_first: list[int]  # The later changes that held back its last undo.
    has_doubtful_files: bool  # Some that are not undone may be the user's.
    problem: Text | None
    files: list[ChangedFile]  # The first of `total_files`.
    total_files: int


class HistoryPage(Record):
    changes: list[ChangeSummary]
    has_more: bool
    used_bytes: int
    quota_bytes: int
    warnings: list[Text]


class Difference(Record):
    lines: str  # A unified diff, or empty where there is only the note.
    note: Text | None = None
