"""What could make an answer wrong. A doubt stops the queries that it could harm, and no others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bridge.cells.region import consecutive
from bridge.language import Text
from bridge.notes import Level, Note, Phrase, phrase

Use = Literal["shown", "saved", "counted", "matched", "ordered", "calculated"]
"""What a query does with a column. One that is shown or saved passes through unchanged."""

COMPUTING: tuple[Use, ...] = ("counted", "matched", "ordered", "calculated")
ALL_BUT_SHOWING: tuple[Use, ...] = (*COMPUTING, "saved")
ROWS = "*"
"""Stands for a table's rows, as a column that count(*) uses."""


@dataclass(frozen=True)
class Remedy:
    option: Phrase
    """To add to the table's name."""
    purpose: Text


@dataclass(frozen=True)
class Doubt:
    kind: str
    cause: Phrase
    remedies: tuple[Remedy, ...]
    columns: tuple[str, ...]
    harms: tuple[Use, ...] = ALL_BUT_SHOWING
    unless_under: tuple[str, ...] = ()
    """Functions with which a query sees to the matter itself."""
    unless_using: tuple[str, ...] = ()
    """Other columns that show, when a query works with them, that it sees to the matter itself."""
    unless_parted_by: tuple[str, ...] = ()
    """Columns that tell the rows' units. A sum is safe within one of their values."""
    harms_a_copy: bool = False
    """Whether even a copy of the whole table would be wrong."""

    def as_note(self, level: Level = "note") -> Note:
        return Note(self.kind, level, self.cause)


def remedy(option: str, en: str, zh: str, /, **values: object) -> Remedy:
    return Remedy(phrase(option, option, **values), Text(en, zh))


def take_as_is(column: str, en: str = "to take it as it is read", zh: str = "按现有内容计算") -> Remedy:
    return remedy("as_is={column}", en, zh, column=column)


def correct_or_accept(column: str) -> tuple[Remedy, Remedy]:
    """For figures of which some may be misread."""
    return (
        remedy(
            "correct=CELL:VALUE", "with a cell such as D5 and what the user says it holds", "按用户告知的值更正单元格"
        ),
        take_as_is(column, "if the user accepts the rows as they were read", "用户同意按读到的内容计算"),
    )


def row_options(rows: Sequence[int]) -> str:
    """As skip_rows takes them: 3,5-9."""
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in consecutive(rows))


def skip_or_keep(rows: Sequence[int]) -> tuple[Remedy, Remedy]:
    return (
        remedy(f"skip_rows={row_options(rows)}", "to leave out", "不计入"),
        remedy(f"keep_rows={row_options(rows)}", "to count as records", "作为记录计入"),
    )
