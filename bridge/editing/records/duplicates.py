"""Removing the records that repeat another."""

import re
from collections.abc import Sequence
from typing import Literal

from bridge.cells.display import plain
from bridge.cells.values import EXACT_DIGITS, Cell, as_text
from bridge.editing.context import EditContext
from bridge.editing.structure.deleting import delete_records
from bridge.notes import listed, note, phrase
from bridge.tables.doubts import ROWS, Doubt, take_as_is

_SHORTENED = re.compile(rf"[1-9][0-9]{{{EXACT_DIGITS - 1}}}0+")


def remove_duplicates(
    edit: EditContext, place: str | None, columns: Sequence[str], keep: Literal["first", "last"], header: bool | None
) -> None:
    table = edit.records(place, columns, header)
    if not table.asked:
        table.check(each for each in table.found.doubts if each.kind == "other_table")
    keys = table.whole.columns(columns) or list(table.headings)
    records = [(row, tuple(map(_compared, cells))) for row, cells in table.values(keys)]
    unkeyed = sum(not any(key) for _, key in records)
    kept = set({key: row for row, key in (records if keep == "last" else reversed(records))}.values())
    if repeated := [row for row, key in records if row not in kept and any(key)]:
        # Long numbers that lost their last digits look alike, and a label that is written once leaves others empty.
        names = {table.whole.headings.get(column) for column in keys}
        unsure = ("shortened", "labels_written_once", "mixed_units", "not_calculated")
        table.check(each for each in table.found.doubts if each.kind in unsure and names.intersection(each.columns))
        gone = set(repeated)
        if row := next((row for row, key in records if row in gone and all(map(_SHORTENED.fullmatch, key))), None):
            table.check([_shortened(row)])
        delete_records(edit, table, repeated)
        en = "Removed {count:duplicate row}, and {left:,} remain. Removed: row {rows}."
        zh = "已删除 {count:,} 行重复记录，保留 {left:,} 行。删除的是第 {rows} 行。"
        left = len(records) - len(repeated)
        edit.notes.append(note("duplicates", en, zh, count=len(repeated), left=left, rows=listed(repeated, 10)))
    else:
        edit.changes(table.sheet)
        edit.notes.append(note("no_duplicates", "No row repeats another.", "没有重复的行。"))
    if unkeyed > 1:
        en, zh = "Kept {rows:row} in which those columns are empty.", "这些列为空的 {rows:,} 行均已保留。"
        edit.notes.append(note("empty_keys", en, zh, rows=unkeyed))


def _shortened(row: int) -> Doubt:
    cause = phrase(
        "The key of row {row} may be a long number that Excel shortened to 15 digits, so that different ones look "
        "alike. Compare another column too.",
        "第 {row} 行的编号可能被 Excel 截成了 15 位有效数字，不同的编号会因此看起来相同。请同时比较其他列。",
        row=row,
    )
    return Doubt("shortened", cause, (take_as_is(ROWS, "if they are whole", "编号是完整的"),), (ROWS,))


def _compared(cell: Cell) -> str:
    """As in Excel, letter case makes no difference, and neither does whether a number is stored as text."""
    return plain(cell) if isinstance(cell, float) else as_text(cell).casefold()
