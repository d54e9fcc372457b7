"""What private mode keeps for one chat, in the chat store: its tokens, its findings, and each request as it left."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from pydantic import Field

from bridge.language import well_formed
from bridge.protocol.privacy import Kind, SentRequest
from bridge.protocol.record import Record


class PrivateCells(Record):
    """What is private in one tool's result. It is kept, since the files that told may change or go."""

    columns: dict[int, Kind] = Field(default_factory=dict)
    places: dict[str, Kind] = Field(default_factory=dict)  # Of columns in the files that it read, as Sheet1!C.
    names: dict[str, Kind] = Field(default_factory=dict)  # Of the same, by heading in lower case.
    split: Kind | None = None  # Of the column whose values name the files that it saved.
    first_row: int = 0  # Rows before it are titles and headings.
    body_start: int | None = None  # The same, as a row's number on the sheet, for a grid. Its columns are `places`.
    has_marks: bool = False  # Whether what the tool read has marked columns, in its result or not.
    is_traced: bool = True
    names_from_rows: bool = False
    """Whether files or sheets are named after cells, which may be in rows that the result does not show."""
    is_derived: bool = False  # An extension was given a marked value, and may have spelled it in any way.
    marks: list[str] | None = None  # Those in force when this was found. With None, it is to be found again.


class PrivacyStore:
    def __init__(self, run: Callable[..., list[Any]], chat_id: str) -> None:
        self._run, self._chat_id = run, chat_id

    def tokens(self) -> list[tuple[str, str]]:
        return self._run("SELECT label, value FROM tokens WHERE chat_id = ? ORDER BY rowid", self._chat_id)

    def add_tokens(self, tokens: Iterable[tuple[str, str]]) -> None:
        for label, value in tokens:
            self._run("INSERT INTO tokens VALUES (?, ?, ?)", self._chat_id, label, value)

    def private_cells(self) -> dict[str, PrivateCells]:
        rows = self._run("SELECT entry_id, data FROM exposures WHERE chat_id = ?", self._chat_id)
        return {entry_id: PrivateCells.model_validate_json(data) for entry_id, data in rows}

    def set_private_cells(self, entry_id: str, private_cells: PrivateCells) -> None:
        self._run("REPLACE INTO exposures VALUES (?, ?, ?)", self._chat_id, entry_id, private_cells.model_dump_json())

    def reviews(self) -> dict[str, bool]:
        rows = self._run("SELECT key, is_allowed FROM reviews WHERE chat_id = ?", self._chat_id)
        return {key: bool(is_allowed) for key, is_allowed in rows}

    def set_review(self, key: str, *, is_allowed: bool) -> None:
        self._run("REPLACE INTO reviews VALUES (?, ?, ?)", self._chat_id, key, is_allowed)

    def marked_words(self) -> list[str]:
        return [word for (word,) in self._run("SELECT word FROM marked_words WHERE chat_id = ?", self._chat_id)]

    def add_marked_words(self, words: Iterable[str]) -> None:
        for word in words:
            self._run("INSERT OR IGNORE INTO marked_words VALUES (?, ?)", self._chat_id, well_formed(word))

    def derived_columns(self) -> set[tuple[frozenset[str], str]]:
        """From all chats: a table's headings, and the one of them under which a tool put private values."""
        rows = self._run("SELECT headings, heading FROM derived_columns")
        return {(frozenset(json.loads(headings)), heading) for headings, heading in rows}

    def add_derived_column(self, headings: Iterable[str], heading: str) -> None:
        self._run("INSERT OR IGNORE INTO derived_columns VALUES (?, ?)", _json(sorted(headings)), heading)

    def add_request(self, host: str, body: dict[str, Any]) -> None:
        """Each request repeats the one before, so a message is stored once and requests name runs of them."""
        parts = [self._part_id(body | {"messages": []}), *map(self._part_id, body["messages"])]
        row = (self._chat_id, time.time(), host, len(_json(body).encode()), json.dumps(list(_runs(parts))))
        self._run("INSERT INTO requests (chat_id, sent, host, bytes, parts) VALUES (?, ?, ?, ?, ?)", *row)

    def requests(self) -> list[SentRequest]:
        rows = self._run("SELECT id, sent, host, bytes FROM requests WHERE chat_id = ? ORDER BY id", self._chat_id)
        return [SentRequest(id=request_id, sent=sent, host=host, bytes=size) for request_id, sent, host, size in rows]

    def body(self, request_id: int) -> dict[str, Any] | None:
        between = "SELECT data FROM request_parts WHERE chat_id = ? AND number BETWEEN ? AND ? ORDER BY number"
        for (runs,) in self._run("SELECT parts FROM requests WHERE chat_id = ? AND id = ?", self._chat_id, request_id):
            rows = (row for run in json.loads(runs) for row in self._run(between, self._chat_id, *run))
            frame, *messages = (json.loads(data) for (data,) in rows)
            return {**frame, "messages": messages}
        return None

    def _part_id(self, part: object) -> int:
        data = _json(part)
        key = self._chat_id, hashlib.sha256(data.encode()).digest()
        following = "SELECT coalesce(max(number), 0) + 1 FROM request_parts WHERE chat_id = ?1"
        self._run(f"INSERT OR IGNORE INTO request_parts VALUES (?1, ({following}), ?2, ?3)", *key, data)
        [(number,)] = self._run("SELECT number FROM request_parts WHERE chat_id = ? AND digest = ?", *key)
        return int(number)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _runs(numbers: list[int]) -> Iterator[tuple[int, int]]:
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield run[0], run[-1]
