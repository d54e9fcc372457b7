"""Differences between cells, for the model and as a table on the screen."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import chain, islice

from bridge.cells.values import NOT_CALCULATED, Value
from bridge.comparison.differences import MOST_KEPT, Change, Comparison, Difference
from bridge.job import Job
from bridge.language import Language, Text
from bridge.notes import routine
from bridge.protocol.views import TableView
from bridge.tools.results.tables import shown, table_view, with_all_rows

_CHANGES: dict[Change, Text] = {
    "added": Text("Row added", "新增行"),
    "removed": Text("Row removed", "删除行"),
    "moved": Text("Row moved", "移动行"),
    "changed": Text("Changed", "修改"),
    "formula changed": Text("Formula changed", "公式修改"),
    "recalculated": Text("Result changed", "结果变化"),
    "unit changed": Text("Unit changed", "单位变化"),
    "total changed": Text("Total changed", "合计变化"),
    "column added": Text("Column added", "新增列"),
    "column removed": Text("Column removed", "删除列"),
    "sheet added": Text("Sheet added", "新增工作表"),
    "sheet removed": Text("Sheet removed", "删除工作表"),
    "sheet renamed": Text("Sheet renamed", "工作表改名"),
}
_CHANGE, _PLACE = Text("Change", "变化"), Text("Where", "位置")
_LAST = (Text("Column", "列"), Text("Before", "原内容"), Text("After", "新内容"))


def differences_view(comparison: Comparison, language: Language, job: Job) -> TableView:
    every = chain.from_iterable(_lines(each, comparison.key, language) for each in comparison.differences)
    lines, notes = list(islice(every, MOST_KEPT)), routine(comparison.notes)
    if next(every, None) or comparison.counts.total() > MOST_KEPT:
        cut = Text(f"Only the first {MOST_KEPT:,} lines are listed.", f"仅列出前 {MOST_KEPT:,} 行。")
        notes = [cut, *notes]
    columns = [_CHANGE[language], *(comparison.key or [_PLACE[language]]), *(each[language] for each in _LAST)]
    return with_all_rows(table_view(columns, lines, len(lines), notes, ["text"] * len(columns)), lines, job)


def _lines(difference: Difference, key: list[str], language: Language) -> Iterator[list[str]]:
    before, after = difference.before, difference.after
    place = "!".join(filter(None, (difference.sheet, difference.cell)))
    where = list(map(shown, difference.key.values())) if difference.key else [place, *[""] * (len(key) - 1)]
    start = [_CHANGES[difference.change][language], *where]
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        yield from ([*start, name, shown(before[name]), shown(after[name])] for name in after)
    elif difference.change == "moved":
        yield [*start, "", shown(difference.was_at), shown(difference.cell)]
    else:
        sides = _side(before, difference.formula_before), _side(after, difference.formula_after)
        yield [*start, difference.column or "", *sides]


def _side(held: Value | Mapping[str, Value], formula: str | None) -> str:
    if isinstance(held, Mapping):
        return " · ".join(shown(cell) for cell in held.values() if cell is not None)
    if formula is None:
        return shown(held)
    return formula if held in (None, NOT_CALCULATED.text) else f"{shown(held)} ({formula})"


def difference_facts(difference: Difference) -> dict[str, object]:
    """Without the fields that do not apply. A cell that was or is empty still says so."""
    kept = ("before", "after") if difference.change in ("changed", "formula changed", "recalculated") else ()
    return {name: value for name, value in asdict(difference).items() if value is not None or name in kept}
