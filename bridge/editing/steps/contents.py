"""Steps on what cells hold: filling, replacing, cleaning, copying, splitting and joining."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator, Field, StrictFloat, StrictInt

from bridge.editing.steps.base import BaseStep
from bridge.editing.steps.records import Columns, HasHeader, TableRange, Where
from bridge.steps import as_list
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

_COLUMNS = "Headings or letters. Only their records and totals are meant"
_SPELLINGS = {"numbers": "number", "dates": "date", "datetime": "date", "string": "text"}
_SPELLINGS |= {"value": "values", "format": "formats"}


def _respelled(given: object) -> object:
    return _SPELLINGS.get(given, given) if isinstance(given, str) else given


SheetRange = Annotated[str | None, Field(description="Without it or columns, the whole sheet"), Holds.RANGE]


class FillDown(BaseStep):
    """Fill each empty cell from the nearest filled one above it: a label that was written once, or a formula, which is
    adjusted. Totals are passed over. Such as {"columns": ["部门"]} or {"range": "D2:F99"}"""

    action: Literal["fill_down"]
    columns: Columns = Field(default=[], description="Headings or letters")
    range: Annotated[str | None, Holds.RANGE] = None
    overwrite: bool = Field(default=False, description="Fill every cell from the first, also those that are not empty")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.filling import fill_down

        fill_down(edit, self.range, self.columns, overwrite=self.overwrite)


class Replace(BaseStep):
    """Find and replace. Text stays text and keeps its fonts. A number or a date stays one, and a part of it is replaced
    only where its range or column is given. To replace whatever is no number, use convert.
    Such as {"old": "有限责任公司", "new": "有限公司"}"""

    rare_fields = ("match_case", "formulas")

    action: Literal["replace"]
    old: Annotated[str, Holds.PASSAGE] = Field(
        description='"" means the empty cells of the range, or else of the records'
    )
    new: Annotated[StrictInt | StrictFloat | str, Holds.TEXT]
    columns: Columns = Field(default=[], description=_COLUMNS)
    range: SheetRange = None
    whole_cell: bool = Field(default=False, description="Only where it is all that the cell holds")
    match_case: bool = False
    regex: bool = Field(default=False, description="old is an RE2 pattern, whose groups new may name as $1")
    formulas: bool = Field(default=False, description="Also in the text of formulas")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.filling import fill_empty
        from bridge.editing.records.replacing import Search, replace_text

        if self.old == "" or (self.regex and self.old == "^$"):
            fill_empty(edit, self.range, self.columns, self.new)
        else:
            search = Search(self.old, self.new, self.whole_cell, self.match_case, self.regex)
            replace_text(edit, self.range, self.columns, search, in_formulas=self.formulas)


class Trim(BaseStep):
    """Take spaces and invisible characters off the ends of texts, and leave one space between words."""

    action: Literal["trim"]
    columns: Columns = Field(default=[], description=_COLUMNS)
    range: SheetRange = None
    all_spaces: bool = Field(default=False, description="Also take out those within, as in 张 三")

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.replacing import trim

        trim(edit, self.range, self.columns, removes_all=self.all_spaces)


class Convert(BaseStep):
    """Turn text such as ¥1,200.50, 15%, 3万, 2025.4.1 or 20250401 into real numbers or dates, or numbers into text.
    Codes with leading zeros or over 15 digits stay text. Such as {"to": "number", "columns": ["金额"]}"""

    action: Literal["convert"]
    to: Annotated[Literal["number", "date", "text"], BeforeValidator(_respelled)]
    columns: Columns = Field(default=[], description=_COLUMNS)
    range: Annotated[str | None, Holds.RANGE] = None
    spelling: Literal["dmy", "mdy", "ymd", "comma", "point"] | None = Field(
        default=None, description="The order of a date, or the decimal sign, where the column does not show it"
    )
    otherwise: Annotated[StrictInt | StrictFloat | str | None, Holds.TEXT] = Field(
        default=None, description='What replaces the words and errors that can\'t be converted, such as 0 or ""'
    )

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.converting import convert

        convert(edit, self.range, self.columns, self.to, self.spelling, self.otherwise)


class CopyRange(BaseStep):
    """Copy and paste, with formats, merges, rules and adjusted formulas, and with widths and heights where nothing else
    is in those columns or rows. Such as {"range": "A1:F99", "to": "华东!A1", "where": "地区 = '华东'"}"""

    action: Literal["copy_range"]
    range: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="Without it, the sheet's table with its header and totals"
    )
    to: Annotated[str | None, Holds.RANGE] = Field(
        default=None, description="The copy's first cell. A missing sheet is added. Without it, values replace formulas"
    )
    only: Annotated[Literal["values", "formats"] | None, BeforeValidator(_respelled)] = None
    transpose: bool = False
    where: Where = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.copying import copy_range

        copy_range(edit, self.range, self.to, self.only, self.where, transpose=self.transpose)


class SplitColumn(BaseStep):
    """Split a column's texts into new columns on its right. It stays as it is, and nothing is overwritten. Codes keep
    their leading zeros. Such as {"column": "科目", "separator": "-", "into": ["代码", "名称"]}"""

    rare_fields = ("widths", "range", "header")

    action: Literal["split_column"]
    column: Annotated[str, Holds.COPIED_COLUMN]
    separator: Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(as_list), Holds.TEXT] = Field(
        default=[], description="One, or a list of several"
    )
    widths: list[Annotated[int, Field(gt=0)]] = Field(default=[], description="In characters, instead of a separator")
    into: Annotated[list[str], Holds.TEXT] = Field(
        default=[], description="New headings, or those of empty columns. The last takes the rest"
    )
    range: TableRange = None
    header: HasHeader = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.splitting import split_column

        split_column(
            edit, self.range, self.column, self.into, separators=self.separator, widths=self.widths, header=self.header
        )


class JoinColumns(BaseStep):
    """Join what columns show into one text, passing over empty cells.
    Such as {"columns": ["省", "市"], "into": "地区", "separator": "-"}"""

    rare_fields = ("range", "header")

    action: Literal["join_columns"]
    columns: Annotated[list[str], BeforeValidator(as_list), Holds.COPIED_COLUMN] = Field(min_length=1)
    into: Annotated[str | None, Holds.TEXT] = Field(
        default=None, description="The heading of a new column after them, or a column that is there"
    )
    separator: Annotated[str, Holds.TEXT] = ""
    range: TableRange = None
    header: HasHeader = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.splitting import join_columns

        join_columns(edit, self.range, self.columns, self.into, self.separator, self.header)
