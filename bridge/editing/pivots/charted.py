"""Keeping an ordinary chart of a pivot table's cells true when a refresh gives it other rows."""

from dataclasses import replace

from bridge.cells.address import Area
from bridge.editing.context import EditContext
from bridge.editing.pivots.definition import Filled
from bridge.formulas.tokens import Token, tokens_of
from bridge.notes import warning
from bridge.workbook.drawings import rewrite_chart_references
from bridge.workbook.features.ranges import reference_to
from bridge.workbook.pivot_parts import PivotTable
from bridge.workbook.sheet_names import is_same_sheet


def adjust_charts(edit: EditContext, pivot: PivotTable, filled: Filled, *, has_same_columns: bool) -> None:
    """A range of all its items grows or shrinks with them. Of any other, the user is warned."""
    rows, is_adrift = filled.layout.rows, False
    top, totals = pivot.area.top + filled.layout.first_row, sum(line.kind == "grand" for line in rows)
    is_a_list = has_same_columns and len(filled.layout.row_fields) == 1

    def adjusted(token: Token) -> str:
        nonlocal is_adrift
        if token.kind == "area" and is_same_sheet(token.sheet, pivot.sheet):
            area = Area.parse(token.text)
            if is_a_list and pivot.area.contains(area) and (area.top, area.bottom) == (top, pivot.area.bottom - totals):
                return reference_to(pivot.sheet, replace(area, bottom=filled.area.bottom - totals))
            is_adrift |= area.overlaps(pivot.area) and not (has_same_columns and area.bottom < top)
        return token.prefix + token.text

    def rewritten(formula: str) -> str:
        tokens = tokens_of(formula)
        is_concerned = any(is_same_sheet(token.sheet, pivot.sheet) for token in tokens)
        return "".join(map(adjusted, tokens)) if is_concerned else formula

    rewrite_chart_references(edit.editor.writer, rewritten)
    if is_adrift:
        en = "The pivot table {pivot} has other rows or columns now. Make the chart of its cells again."
        zh = "数据透视表 {pivot} 的行或列已变化，而引用它的图表没有随之调整。请重新制作该图表。"
        edit.notes.append(warning("chart_of_pivot", en, zh, pivot=pivot.name))
