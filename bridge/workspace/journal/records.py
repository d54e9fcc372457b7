"""The journal's SQLite file. A change is one turn's work; an item is one file or folder, followed through its steps."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bridge.database import open_database
from bridge.language import Text, well_formed
from bridge.workspace.journal.errors import NoSuchChange
from bridge.workspace.journal.steps import Step, Version

# Append only: a journal at version N has had the first N applied.
MIGRATIONS = [
    """
    CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        turn TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL,
        made REAL NOT NULL,
        last_undone REAL NOT NULL DEFAULT 0
    );
    CREATE TABLE items (
        id INTEGER PRIMARY KEY,
        change INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
        undone INTEGER NOT NULL DEFAULT 0,
        rounds INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE steps (
        id INTEGER PRIMARY KEY,
        item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
        round INTEGER NOT NULL,
        data TEXT NOT NULL
    );
    CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE INDEX items_by_change ON items (change);
    CREATE INDEX steps_by_item ON steps (item);
    INSERT INTO state VALUES ('store', json_quote('saved-' || lower(hex(randomblob(4)))));
    """,
    # Version 1 did not say who made a file. One that Deskhand wrote, unlike a copy or an attachment, was brand new.
    """
    ALTER TABLE items ADD COLUMN obstacle TEXT;
    CREATE INDEX steps_by_target ON steps (json_extract(data, '$[1]'));
    UPDATE steps SET data = json_insert(data, '$[#]', json('[true]'))
    WHERE round = 0 AND json_extract(data, '$[2]') IS NULL AND json_extract(data, '$[3][0]') = 'file' AND EXISTS (
        SELECT 1 FROM items JOIN changes ON change = changes.id
        WHERE items.id = item AND json_extract(data, '$[3][3]') / 1e9 > made - 60
            AND instr(', ' || title || ', ', ', ' || json_extract(data, '$[1]') || ', ') = 0
    );
    """,
]

State = Literal["store", "work", "waves", "wave", "snapshot", "fingerprint"]


class Turn(NamedTuple):
    id: str
    title: str


class Numbered(NamedTuple):
    number: int
    step: Step


class Obstacle(NamedTuple):
    """Why the last undo or redo of an item did nothing."""

    found: Version | None  # At the item's name then.
    later_change: int | None

    @classmethod
    def parse(cls, data: str) -> "Obstacle":
        found, later_change = json.loads(data)
        return cls(found and Version(*found), later_change)


@dataclass(frozen=True)
class Item:
    id: int
    is_undone: bool
    rounds: dict[int, list[Numbered]]  # Round 0 is the turn's own; odd ones are undos, and even ones redos.
    obstacle: Obstacle | None

    @property
    def first(self) -> Step:
        return self.rounds[0][0].step

    @property
    def last(self) -> Step:
        return self.rounds[0][-1].step

    @property
    def before(self) -> Version | None:
        """A move reads no contents, so they are known only from the first step that replaced them."""
        return next((step for _, step in self.rounds[0] if not step.is_move), self.first).before

    @property
    def after(self) -> Version | None:
        return next((step for _, step in reversed(self.rounds[0]) if not step.is_move), self.last).after

    @property
    def is_folder(self) -> bool:
        return self.first.is_folder

    @property
    def is_gone_unsaved(self) -> bool:
        return self.after is None and self.before is not None and self.before.kind == "file" and not self.before.content

    @property
    def may_be_users(self) -> bool:
        return any(step.may_be_users for _, step in self.rounds[0])

    @property
    def name(self) -> str:
        """The path at which the item was last left."""
        return steps[-1].step.target if (steps := self.steps_to_reverse()) else self.first.source

    def steps_to_reverse(self) -> list[Numbered]:
        """The steps that last brought the item to its present state."""
        return self.rounds.get(max((n for n in self.rounds if n % 2 == self.is_undone), default=-1), [])


@dataclass(frozen=True)
class Record:
    id: int
    title: str
    made: float
    items: list[Item]


class Records:
    def __init__(self, folder: Path) -> None:
        name = Text("The undo history", "撤销记录")
        self._connection, self.warnings = open_database(folder / "journal.sqlite3", MIGRATIONS, name)
        self._connection.execute("PRAGMA synchronous = FULL")

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def get(self, name: State) -> Any:
        return next((json.loads(value) for (value,) in self._run("SELECT value FROM state WHERE name = ?", name)), None)

    def set(self, name: State, value: object) -> None:
        self._run("REPLACE INTO state VALUES (?, ?)", name, json.dumps(value))

    def ids(self, *, last_undone_first: bool = False) -> list[int]:
        order = "last_undone DESC, id" if last_undone_first else "id DESC"
        return [change_id for (change_id,) in self._run(f"SELECT id FROM changes ORDER BY {order}")]

    def id_of(self, turn_id: str) -> int | None:
        return next((change_id for (change_id,) in self._run("SELECT id FROM changes WHERE turn = ?", turn_id)), None)

    def record(self, change_id: int) -> Record:
        for title, made in self._run("SELECT title, made FROM changes WHERE id = ?", change_id):
            items: dict[int, Item] = {}
            for item_id, undone, obstacle, number, round_, data in self._run(
                "SELECT item, undone, obstacle, steps.id, round, data FROM items JOIN steps ON item = items.id "
                "WHERE change = ? ORDER BY steps.id",
                change_id,
            ):
                item = items.setdefault(item_id, Item(item_id, bool(undone), {}, obstacle and Obstacle.parse(obstacle)))
                item.rounds.setdefault(round_, []).append(Numbered(number, Step.parse(json.loads(data))))
            return Record(change_id, title, made, list(items.values()))
        raise NoSuchChange(id=change_id)

    def steps_into(self, name: str) -> list[Step]:
        """The steps whose target is `name`, newest first."""
        query = "SELECT data FROM steps WHERE json_extract(data, '$[1]') = json_extract(?, '$') ORDER BY id DESC"
        return [Step.parse(json.loads(data)) for (data,) in self._run(query, json.dumps(name))]

    def steps_after(self, change_id: int) -> Iterator[tuple[int, Step]]:
        """The steps of later changes that are not undone, in order, each with its change's id."""
        query = (
            "SELECT change, data FROM items JOIN steps ON item = items.id WHERE change > ? AND NOT (undone OR round)"
        )
        for later, data in self._run(f"{query} ORDER BY steps.id", change_id):
            yield later, Step.parse(json.loads(data))

    def add(self, turn: Turn, steps: Sequence[Step]) -> None:
        if not steps:
            return
        if (change_id := self.id_of(turn.id)) is None:
            insert = "INSERT INTO changes (turn, title, made) VALUES (?, ?, ?)"
            change_id = self._run(insert, turn.id, well_formed(turn.title), time.time()).lastrowid
        assert change_id
        untouched = [item for item in self.record(change_id).items if len(item.rounds) == 1 and not item.is_undone]
        untouched.sort(key=lambda item: item.rounds[0][-1].number)
        # A file that takes the place of a folder is another item.
        latest = {(item.last.target, item.is_folder): item.last._replace(item=item.id) for item in untouched}
        for step in steps:
            earlier = latest.pop((step.source, step.is_folder), None)
            if earlier and step.follows(earlier):
                item_id = earlier.item
            else:
                item_id = self._run("INSERT INTO items (change) VALUES (?)", change_id).lastrowid
            latest[step.target, step.is_folder] = step._replace(item=item_id)
            self._run("INSERT INTO steps (item, round, data) VALUES (?, 0, ?)", item_id, json.dumps(step))

    def add_reversal(self, item_ids: Collection[int], steps: Sequence[Step]) -> None:
        flip = "UPDATE items SET undone = NOT undone, rounds = rounds + 1, obstacle = NULL WHERE id = ?"
        self._connection.executemany(flip, [(item_id,) for item_id in item_ids])
        insert = "INSERT INTO steps (item, round, data) SELECT id, rounds, ? FROM items WHERE id = ?"
        self._connection.executemany(insert, [(json.dumps(step), step.item) for step in steps])
        stamp = "UPDATE changes SET last_undone = ? WHERE id = (SELECT change FROM items WHERE id = ? AND undone)"
        self._run(stamp, time.time(), min(item_ids, default=None))

    def set_obstacles(self, by_item: Mapping[int, Obstacle]) -> None:
        with self.transaction():
            values = [(json.dumps(obstacle), item_id) for item_id, obstacle in by_item.items()]
            self._connection.executemany("UPDATE items SET obstacle = ? WHERE id = ?", values)

    def forget(self, change_id: int) -> None:
        self._run("DELETE FROM changes WHERE id = ?", change_id)

    def digests(self) -> Iterator[str]:
        for pair in self._run("SELECT json_extract(data, '$[2][4]'), json_extract(data, '$[3][4]') FROM steps"):
            yield from filter(None, pair)

    def _run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)
