"""A table as the engine reads it: a plain CSV file, and what its columns hold."""

from collections import Counter
from pathlib import Path

from bridge.cells.units import Unit
from bridge.cells.values import Kind, heading_key
from bridge.notes import Note
from bridge.protocol.record import Record
from bridge.tables.doubts import Doubt
from bridge.tables.totals.findings import Role


class Field(Record):
    name: str
    position: int
    kind: Kind
    csv_type: str
    sql_type: str
    is_empty: bool
    holds_codes: bool
    marks: str
    """The reasons for which any of its cells has one."""
    keeps_text: bool
    """Whether numbers that it stores as text are to be copied as text."""
    format: str
    """Of the cells whose mark gives no other."""
    is_percent: bool
    unit: Unit | None
    unit_is_stated: bool
    mixes_units: bool
    conventions: list[str]
    """Those that can read all its cells."""
    is_guessed: bool
    may_vary_in_spelling: bool
    notes: list[Note]

    @property
    def storage(self) -> tuple[object, ...]:
        """What a scan of the copy must know."""
        return (
            self.name,
            self.position,
            self.csv_type,
            self.sql_type,
            self.is_empty,
            self.marks,
            self.unit and self.unit.name,
        )


class Stored(Record):
    csv: Path
    separator: str
    line_end: str
    fields: list[Field]
    sheet: str | None
    sheets: list[str]
    hidden_columns: list[str]
    rows_read: int
    rows_skipped: int
    has_totals: bool
    notes: list[Note]
    doubts: list[Doubt]
    labels: dict[str, dict[str, Role]]
    """By column, the texts that only its totals have."""

    @property
    def by_key(self) -> dict[str, Field]:
        return dict(zip(keys_of([field.name for field in self.fields]), self.fields, strict=True))


def keys_of(names: list[str]) -> list[str]:
    """What matches a column with its namesakes in other tables: 姓 名 is 姓名, unless the table has both."""
    keys = list(map(heading_key, names))
    times = Counter(keys)
    return [key if times[key] == 1 else name.lower() for key, name in zip(keys, names, strict=True)]
