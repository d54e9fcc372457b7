"""Steps on a table's records."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from bridge.editing.steps.base import BaseStep
from bridge.steps import as_list
from bridge.traits import Holds

if TYPE_CHECKING:
    from bridge.editing.context import EditContext

_DIRECTIONS = {
    "order": {"asc": "asc", "ascending": "asc", "升序": "asc", "desc": "desc", "descending": "desc", "降序": "desc"},
    "descending": {"true": "desc", "false": "asc"},
    "ascending": {"true": "asc", "false": "desc"},
}


def _sort_keys(given: object) -> object:
    """Models also write keys in one text, or one as -金额 or as {"column": "金额", "order": "desc"}."""

    def spelled(key: object) -> object:
        if isinstance(key, int):
            return str(key)
        if isinstance(key, str) and re.fullmatch(r"-\w+", key):
            return f"{key[1:]} desc"
        if not isinstance(key, dict) or not isinstance(column := key.get("column"), str):
            return key
        is_descending = key.get("descending") is True or key.get("ascending") is False
        return f"{column} {key.get('order') or key.get('direction') or ('desc' if is_descending else 'asc')}"

    if isinstance(given, str) and "(" not in given:
        given = [key.strip() for key in given.split(",")]
    return list(map(spelled, given)) if isinstance(given, list) else [spelled(given)]


Columns = Annotated[list[str], BeforeValidator(as_list), Holds.COLUMN]
TableRange = Annotated[
    str | None,
    Field(description="Without it, the sheet's table. It may end in a query's options, as in A1:F99?header_row=0"),
    Holds.RANGE,
]
Where = Annotated[
    str | None,
    Field(description="SQL on headings or letters. A subquery may name other sheets or files, and this table as this"),
    Holds.CONDITION,
]
HasHeader = Annotated[bool | None, Field(description="Whether the first row is a header, if that can't be seen")]


class Sort(BaseStep):
    """Sort records in Excel's order, with Chinese by pinyin and empty cells last. Ties keep their order. Cells move
    with their formats, formulas and comments. Subtotals stay, and each of their groups is sorted by itself.
    Such as {"by": ["金额 desc", "姓名"]}"""

    action: Literal["sort"]
    by: Annotated[list[str], BeforeValidator(_sort_keys), Holds.CONDITION] = Field(
        min_length=1, description="Headings, letters or SQL expressions, each perhaps followed by desc"
    )
    range: TableRange = None
    order: Annotated[dict[str, list[str]] | list[str], Holds.TEXT] = Field(
        default=[], description='Values in their own order, such as {"级别": ["高", "中", "低"]}'
    )
    blocks: bool = Field(
        default=False,
        description="Sort each block by itself. Empty rows, repeated headers or the first column's labels part them, "
        "and stay in place",
    )
    header: HasHeader = None
    across: bool = Field(
        default=False, description="Sort the range's columns from left to right. by then has rows' numbers or labels"
    )

    @model_validator(mode="before")
    @classmethod
    def _with_directions_in_by(cls, given: Any) -> Any:
        """Models also give them as order, as descending or as ascending: one for all keys, or one for each."""
        if not isinstance(given, dict) or not isinstance(keys := _sort_keys(given.get("by")), list):
            return given
        for name, directions in _DIRECTIONS.items():
            each = given[name] if isinstance(given.get(name), list) else [given.get(name)] * len(keys)
            found = [directions.get(str(one).lower()) for one in each]
            if all(found) and len(found) == len(keys) and all(isinstance(key, str) for key in keys):
                bare = (re.sub(r"(?i)\s+(?:asc|desc)$", "", key) for key in keys)
                by = [f"{key} {direction}" for key, direction in zip(bare, found, strict=True)]
                return {field: value for field, value in given.items() if field != name} | {"by": by}
        return given

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.sorting import sort
        from bridge.editing.records.sorting_across import sort_across

        if self.across:
            order = next(iter(self.order.values()), []) if isinstance(self.order, dict) else self.order
            sort_across(edit, self.range, self.by, order)
        else:
            sort(edit, self.range, self.by, self.order, header=self.header, blocks=self.blocks)


class RemoveDuplicates(BaseStep):
    """Delete the records that repeat another, whatever their letter case and the spaces around them. What stands beside
    the table stays. Such as {"columns": ["工号"], "keep": "last"}"""

    action: Literal["remove_duplicates"]
    columns: Columns = Field(default=[], description="Those that must agree. Without them, all")
    keep: Literal["first", "last"] = "first"
    range: TableRange = None
    header: HasHeader = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.duplicates import remove_duplicates

        remove_duplicates(edit, self.range, self.columns, self.keep, self.header)


class UpdateRows(BaseStep):
    """Give new contents to columns of the records, or of those that meet a condition. A new heading adds a column.
    Such as {"where": "部门 = '销售'", "set": {"备注": "已调"}, "set_sql": "工资 = round(工资 * 1.05, 2)"}"""

    action: Literal["update_rows"]
    set: Annotated[dict[str, Any], Holds.ROWS] = Field(
        default={}, description='By heading or letter: a value, null, or {"formula": "=B2*C2"} as for the first record'
    )
    set_sql: Annotated[str | None, Holds.ASSIGNMENTS] = Field(
        default=None, description="As after SET in SQL. The results are written as values"
    )
    where: Where = None
    range: TableRange = None
    header: HasHeader = None

    def apply(self, edit: "EditContext") -> None:
        from bridge.editing.records.updating import update_rows

        update_rows(edit, self.range, self.set, self.set_sql, self.where, self.header)
