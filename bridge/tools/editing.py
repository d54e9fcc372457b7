"""Changing cells of a workbook in place."""

import json
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from bridge.agent.tool import Plan, Result, tool
from bridge.cells.values import NOT_CALCULATED
from bridge.comparison.differences import Difference
from bridge.job import Job
from bridge.language import Language, Text, count
from bridge.notes import routine
from bridge.protocol.views import TableView, TextView
from bridge.settings.values import Settings
from bridge.tools.results.differences import told
from bridge.tools.results.files import landed
from bridge.tools.results.tables import shown, working_of
from bridge.traits import Fact, Holds
from bridge.workspace.actions import Derive, InPlace, Write
from bridge.workspace.folder import Workspace

if TYPE_CHECKING:
    from bridge.editing.edit import Edited

_COLUMNS = (Text("Cell", "单元格"), Text("Before", "修改前"), Text("After", "修改后"), Text("Formula", "公式"))
_PENDING, _NO_FORMULA = Text("not yet calculated", "尚未计算"), Text("a value", "数值")

_FACTS = {
    "sheet": Fact.SHEET,
    "total_changed": Fact.PLAIN,
    "sources": Fact.SOURCES,
    "recalculated": Fact.CELL_FINDINGS,
    "changed": Fact.WRITTEN_CELLS,
}


@tool(Text("Edit a workbook", "修改工作簿"), returns=_FACTS, drop_rank=3)
def edit_excel(
    workspace: Workspace,
    settings: Settings,
    job: Job,
    path: Annotated[str, Holds.EDITED],
    sheet: Annotated[str | None, "One that is not there is added", Holds.SHEET] = None,
    cells: Annotated[
        dict[str, Any] | None, 'Such as {"B2": 5, "Q2!C1": "x", "D2:D99": {"formula": "=B2*C2"}}', Holds.CELLS
    ] = None,
    sql: Annotated[str | None, "As for query_tables. Its result goes in at", Holds.QUERY] = None,
    at: Annotated[
        str | None, "Its first cell; a range that is cleared for it; or end, to append by heading", Holds.QUERY_TARGET
    ] = None,
    header: Annotated[bool | None, "Also write the result's column names", Holds.WITH_HEADER] = None,
    append: Annotated[
        list[dict[str, Any] | list[Any]] | None, "Rows for the table's end, keyed by heading", Holds.APPENDED_ROWS
    ] = None,
    clear: Annotated[list[str] | str | None, "Ranges to empty", Holds.CLEARED_RANGE] = None,
    formats: Annotated[
        dict[str, Any] | None, "By range: number_format, bold, fill (a colour), width", Holds.RANGE
    ] = None,
    new_sheet: bool = False,
    save_as: Annotated[str | None, "Change a copy with this name instead", Holds.OUTPUT] = None,
) -> Plan["Edited"]:
    """Change cells of an existing workbook, keeping its formats, charts and macros. A formula given to a range is
    filled through it, and dependent formulas are recalculated. Give dates as 2025-04-14. To put worked-out figures
    in, use sql and at; never retype them."""
    from bridge.editing.edit import edit, edit_copy, needs_a_copy
    from bridge.editing.queries import grid_of
    from bridge.editing.request import Request

    source = workspace.file(path)
    file = workspace.new_file(save_as or str(source))
    editing = edit_copy if needs_a_copy(source.path, file.path if file != source else None, job) else edit
    answer, result = grid_of(sql, at, workspace, job)
    ranges = [clear] if isinstance(clear, str) else clear or []
    own = [part for part in answer.sources if part.reference.file == source] if answer else []
    request = Request(sheet, new_sheet, cells or {}, append or [], ranges, formats or {}, result, at, header, own)

    def report(edited: "Edited") -> Result:
        total, notes = edited.total_changed, [*edited.notes, *(answer.notes if answer else ())]
        facts = landed(file) | {"sheet": edited.sheet, "total_changed": total}
        facts |= {"sources": [each.model_dump() for each in working_of(answer).sources]} if answer else {}
        facts |= {"recalculated": list(map(told, edited.recalculated)), "changed": list(map(told, edited.changed))}
        summary = Text(f"Edited {file} · {count(total, 'cell')}", f"已修改 {file} · {total:,} 个单元格")
        view = _before_and_after(edited, settings.effective_language)
        return Result(summary, facts, view.but(working=working_of(answer)) if answer else view, notes=notes)

    asked = {"cells": cells, "append": append, "clear": clear, "formats": formats, "sql": sql, "at": at}
    listed = "\n".join(f"{name}: {json.dumps(given, ensure_ascii=False)}" for name, given in asked.items() if given)
    fill = partial(editing, source=source.path, request=request, job=job)
    write = Write(file, fill, TextView(text=listed), listed, scope=InPlace() if file == source else None)
    read = [*(answer.files if answer else ()), *[source] * (file != source)]
    return Plan(Derive(read, write), report)


def _before_and_after(edited: "Edited", language: Language) -> TableView:
    def line(change: Difference) -> list[str]:
        values = (
            _PENDING[language] if each == NOT_CALCULATED.text else shown(each) for each in (change.before, change.after)
        )
        old, new = change.formula_before, change.formula_after
        formula = f"{old} → {new or _NO_FORMULA[language]}" if old and old != new else new or ""
        return [f"{change.sheet}!" * (change.sheet != edited.sheet) + (change.cell or ""), *values, formula]

    changes = [*edited.changed, *edited.recalculated]
    width = len(_COLUMNS) - (not any(each.formula_before or each.formula_after for each in changes))
    are_numbers = all(not isinstance(value, str) for each in changes for value in (each.before, each.after))
    return TableView(
        columns=[each[language] for each in _COLUMNS[:width]],
        numeric=[False, are_numbers, are_numbers, False][:width],
        rows=[line(each)[:width] for each in changes],
        total_rows=len(changes),
        notes=routine(edited.notes),
        is_open=bool(changes),
    )
