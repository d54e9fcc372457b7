"""Steps that lay a sheet out: merged cells, its view, filters, groups, Excel tables and protection."""

import re
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, address
from bridge.editing.looks.errors import GiveOne, NothingGiven
from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.formats import CELLS_OR_HEADINGS, spellings
from bridge.notes import listed, note
from bridge.traits import Holds
from bridge.workbook.styles import Format

if TYPE_CHECKING:
    from bridge.editing.context import EditContext
    from bridge.editing.table import Table

_TABLE_STYLE = (
    r"(?i)^(?:none|(?:TableStyle)?(?:Light(?:1?[1-9]|10|2[01])|Medium(?:1?[1-9]|10|2[0-8])|Dark(?:[1-9]|1[01])))$"
)
_Total = Annotated[Literal["sum", "average", "count", "min", "max"], spellings({"avg": "average", "mean": "average"})]


class Merge(BaseStep):
    """Merge cells, and centre them. A merge keeps its first value, and the user is asked before another is lost.
    {"action": "merge", "range": "部门", "by": "equal_values"}"""

    action: Literal["merge"]
    range: Annotated[str, Holds.RANGE] = Field(description=CELLS_OR_HEADINGS)
    by: Annotated[
        Literal["range", "row", "equal_values"],
        spellings({"all": "range", "rows": "row", "across": "row", "equal": "equal_values", "same": "equal_values"}),
    ] = Field(
        default="range",
        description="One merge, one in each row, or one for each run of equal values down a column. Those keep every "
        "cell's value, so that formulas still find it",
    )
    center: bool = True

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.merging import merge, merge_equal_values
        from bridge.editing.looks.places import place_of

        place = place_of(edit, self.range)
        look = Format(align="center", vertical_align="center") if self.center else Format()
        if self.by == "equal_values":
            areas = merge_equal_values(edit, place, look)
        else:
            areas = merge(edit, place, look, each_row=self.by == "row")
        if areas:
            edit.notes.append(note("merged", "Merged {cells}.", "已合并 {cells}。", cells=listed(areas)))
        else:
            edit.notes.append(note("no_merges", "There was nothing to merge.", "没有可合并的单元格。"))


class Unmerge(BaseStep):
    """Part merged cells again."""

    action: Literal["unmerge"]
    range: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="Without it, all the sheet's merges, or with fill, those among the records"
    )
    fill: bool = Field(default=False, description="Put the value into each of the cells")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.merging import unmerge
        from bridge.editing.looks.places import place_of

        place = place_of(edit, self.range or (None if self.fill else "A:XFD"))
        if areas := unmerge(edit, place.sheet, place.areas, fills=self.fill):
            edit.notes.append(note("unmerged", "Unmerged {cells}.", "已取消合并 {cells}。", cells=listed(areas)))
        else:
            edit.notes.append(note("no_merges", "No cells were merged there.", "该处没有合并单元格。"))


class Freeze(BaseStep):
    """Keep the first rows or columns in view. With nothing given, the rows down to the table's header."""

    other_names = {"range": "at", "cell": "at", "cols": "columns"}

    action: Literal["freeze"]
    rows: int | None = Field(default=None, ge=0, lt=MAX_ROWS, description="How many. 0 unfreezes them")
    columns: int | None = Field(default=None, ge=0, lt=MAX_COLUMNS)
    at: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="Or the first cell that scrolls, such as B3"
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.places import sheet_to_change
        from bridge.workbook.features.views import freeze

        sheet, rows, columns = edit.sheet, self.rows or 0, self.columns or 0
        if self.at and (rows or columns):
            raise GiveOne(fields="rows (columns), at")
        if self.at:
            sheet, area = edit.place(self.at)
            rows, columns = area.top - 1, area.left - 1
        elif self.rows is None and self.columns is None:
            rows = edit.table(None).header_row or 1
        freeze(edit.editor.writer, sheet_to_change(edit, sheet), rows, columns)
        if rows or columns:
            en, zh = "Froze what is above and left of {cell}.", "已冻结 {cell} 上方和左侧的窗格。"
            edit.notes.append(note("frozen", en, zh, cell=address(rows + 1, columns + 1)))
        else:
            edit.notes.append(note("unfrozen", "Unfroze the panes.", "已取消冻结窗格。"))


class View(BaseStep):
    """Set how the sheet shows on screen. For paper, see page_setup."""

    other_names = {"show_gridlines": "gridlines"}

    action: Literal["view"]
    gridlines: bool | None = None
    zoom: int | None = Field(default=None, ge=10, le=400, description="Per cent")

    def apply(self, edit: "EditContext") -> None:
        from bridge.workbook.features.views import views_of

        if self.gridlines is None and self.zoom is None:
            raise NothingGiven(fields="gridlines, zoom")
        for view in views_of(edit.editor.writer, edit.worksheet(edit.sheet)):
            if self.gridlines is not None:
                view.set("showGridLines", f"{self.gridlines:d}")
            if self.zoom:
                view.set("zoomScale", str(self.zoom))
        edit.notes.append(note("view", "Set how {sheet} shows on screen.", "已设置 {sheet} 的视图。", sheet=edit.sheet))


class Filter(BaseStep):
    """Put filter buttons on the table's header, in place of any old filter. With where, the other rows are hidden.
    {"action": "filter", "where": "部门 = '销售' AND 金额 > 100"}"""

    action: Literal["filter"]
    range: Annotated[str | None, Holds.RANGE] = None
    where: Annotated[str | None, Holds.CONDITION] = Field(default=None, description="An SQL condition on the headings")
    remove: bool = Field(default=False, description="Take the buttons away, and show the rows again")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.conditions import names_in_sql, rows_where
        from bridge.editing.looks import filtering

        if self.remove:
            self._remove(edit)
            return
        named = names_in_sql(self.where)
        table = filtering.table_to_filter(edit, self.range, named)
        if not self.where:
            filtering.add_buttons(edit, table)
            edit.notes.append(
                note("filter", "Put filter buttons on {cells}.", "已为 {cells} 添加筛选。", cells=table.area)
            )
            return
        rows = rows_where(edit, table, self.where)
        en, zh = "The filter shows {shown:,} of {all:row}.", "筛选后显示 {all:,} 行中的 {shown:,} 行。"
        edit.notes.append(note("filtered", en, zh, shown=len(rows), all=len(table.rows)))
        if not filtering.show_only(edit, table, rows, self.where, set(filter(None, map(table.find_column, named)))):
            en = "Filter buttons can't show this condition. The other rows are hidden all the same."
            edit.notes.append(note("filter_unshown", en, "筛选按钮无法表达此条件，因此按钮上看不到它；其余行已隐藏。"))

    def _remove(self, edit: "EditContext") -> None:
        from bridge.editing.looks.filtering import remove_filter

        edit.current()
        table = edit.table(self.range) if self.range else None
        if remove_filter(edit, table.sheet if table else edit.sheet, table):
            edit.notes.append(note("filter_removed", "Removed the filter.", "已取消筛选。"))
        else:
            edit.notes.append(note("no_filter", "There was no filter.", "原本没有筛选。"))


class Group(BaseStep):
    """Group rows or columns, so that a button folds them away. Groups may nest."""

    action: Literal["group"]
    range: Annotated[str, Holds.RANGE] = Field(
        description="Such as 3:9 or C:E, without the total. Several go with commas"
    )
    collapsed: bool | None = None
    remove: bool = False

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.grouping import group
        from bridge.editing.looks.places import place_of

        place = place_of(edit, self.range)
        group(edit, place.sheet, place.whole_columns, is_collapsed=self.collapsed, removes=self.remove)
        if self.remove:
            en, zh = "Ungrouped {cells}.", "已取消 {cells} 的组合。"
        else:
            en, zh = "Grouped {cells}.", "已组合 {cells}。"
        edit.notes.append(note("grouped", en, zh, cells=self.range))


class MakeTable(BaseStep):
    """Make an Excel table, which is striped, has filter buttons and grows with its records.
    {"action": "make_table", "name": "Sales", "total": {"金额": "sum"}}"""

    rare_fields = ("style", "total")

    action: Literal["make_table"]
    range: Annotated[str | None, Holds.RANGE] = Field(default=None, description="With its header")
    name: Annotated[str | None, Holds.TEXT] = None
    style: str = Field(
        default="Medium2", pattern=_TABLE_STYLE, description="Light1 to 21, Medium1 to 28, Dark1 to 11 or none"
    )
    total: Annotated[bool | dict[str, _Total], Holds.COLUMN] = Field(
        default=False,
        description="A total row: by heading, sum, average, count, min or max. true sums the last column of numbers",
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.tables import make_table, table_to_make

        table = table_to_make(edit, self.range)
        short = re.sub("(?i)^TableStyle", "", self.style).capitalize()
        style = "" if short == "None" else f"TableStyle{short}"
        name, area = make_table(edit, table, self.name, style, self._totals(table))
        en, zh = "Made the table {name} of {cells}.", "已将 {cells} 设为表 {name}。"
        edit.notes.append(note("table_made", en, zh, name=name, cells=area))

    def _totals(self, table: "Table") -> dict[int, str]:
        if isinstance(self.total, dict):
            return {table.column(heading): function for heading, function in self.total.items()}
        numbers = [
            each.index + 1 for each in table.found.columns if each.kind == "number" and each.index + 1 in table.headings
        ]
        if not self.total:
            return {}
        return {numbers[-1]: "sum"} if numbers else {table.body.right: "count"}


class Protect(BaseStep):
    """Protect the sheet, without a password. First format the cells that are to be filled in, with "locked": false."""

    action: Literal["protect"]
    remove: bool = Field(default=False, description="Unprotect it, once the user agrees, unless it has a password")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.looks.protection import protect, unprotect

        (unprotect if self.remove else protect)(edit, edit.sheet)
