"""Making an Excel table of a range."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count

from bridge.calculation.region_settings import is_chinese
from bridge.cells.address import Area
from bridge.cells.display import displayed
from bridge.cells.region import Region
from bridge.cells.values import as_text
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import InTheWay, NameTaken, NoHeader
from bridge.editing.looks.filtering import remove_filter
from bridge.editing.looks.names import check_name
from bridge.editing.looks.places import sheet_to_change
from bridge.editing.table import Table
from bridge.formulas.names import in_brackets
from bridge.formulas.runs import Formula
from bridge.formulas.shift import Shift
from bridge.language import Text
from bridge.workbook.changes import LiteralText
from bridge.workbook.features.excel_tables import (
    LONGEST_HEADING,
    TOTAL_FUNCTIONS,
    add_table,
    add_total_row,
)
from bridge.workbook.guards import indivisible_ranges
from bridge.workbook.worksheet import area_of


def table_to_make(edit: EditContext, given: str | None) -> Table:
    """A range is taken as it is given, with its empty rows and columns. Only totals at its end are left out."""
    edit.calculated()  # A heading may be a formula.
    table = edit.table(given)
    if not (asked := table.asked) or asked.is_open:
        return table
    if not table.header_row or table.header_row < asked.top:
        table = edit.table(given, header=True)
    totals = [row for row in table.total_rows if table.body.bottom < row <= asked.bottom]
    return replace(table, body=replace(table.body, bottom=totals[0] - 1 if totals else asked.bottom))


def make_table(
    edit: EditContext, table: Table, name: str | None, style: str, totals: Mapping[int, str]
) -> tuple[str, Area]:
    """`totals` are the functions of a total row, by column. Gives the table's name and its cells."""
    if not table.header_row:
        raise NoHeader(cells=table.area)
    sheet, name = table.sheet, _free_name(edit, name)
    area = replace(table.area, bottom=max(table.area.bottom, table.area.top + 1))  # It needs a row for records.
    under = replace(area, top=area.bottom + 1, bottom=area.bottom + 1)
    # A total row that the sheet has already is the one to replace.
    has_total = under.top in table.total_rows
    if totals and not has_total and any(edit.editor.workbook.read(Region.of_area(sheet, under))):
        edit.shift(Shift.inserting(sheet, "rows", {under.top: 1}))
        edit.current()
    whole = replace(area, bottom=under.bottom) if totals else area
    _check_is_free(edit, sheet, whole)
    headings = _write_headings(edit, table)
    if any(
        "ref" in each.attrib and area_of(each).overlaps(whole)
        for each in sheet_to_change(edit, sheet).find("autoFilter")
    ):
        remove_filter(edit, sheet, table)
    root = add_table(edit.editor.writer, sheet_to_change(edit, sheet), name, area, headings, style)
    if totals:
        label = "合计" if is_chinese([], headings) else "Total"
        add_total_row(root, label, totals)
        edit.current()  # The totals name the table's columns, and take their formats from them.
        edit.changes(sheet).clear(under)
        edit.changes(sheet).put(under.top, area.left, [[label]])
        for column, function in totals.items():
            cells = f"{name}[{in_brackets(headings[column - area.left])}]"
            edit.changes(sheet).put(under.top, column, [[Formula(f"SUBTOTAL({TOTAL_FUNCTIONS[function]},{cells})")]])
        if has_total:
            edit.ask_first(
                Text(f"The totals in {sheet}!{under} will be replaced.", f"{sheet}!{under} 原有的合计将被替换。")
            )
    edit.current()  # So that later steps know the table.
    return name, whole


def _free_name(edit: EditContext, wanted: str | None) -> str:
    names = edit.editor.names
    taken = {name for _, name in names.defined} | {table.name.lower() for table in names.tables}
    if wanted is None:
        return next(name for number in count(1) if (name := f"Table{number}").lower() not in taken)
    check_name(wanted)
    if wanted.lower() in taken:
        raise NameTaken(name=wanted)
    return wanted


def _check_is_free(edit: EditContext, sheet: str, area: Area) -> None:
    worksheet = sheet_to_change(edit, sheet)
    merges = ((each, Text(f"the merged cells {each}", f"合并区域 {each}")) for each in worksheet.merges())
    for obstacle, what in (*indivisible_ranges(edit.editor.workbook, worksheet), *merges):
        if obstacle.overlaps(area):
            raise InTheWay(cells=area, obstacle=what)


def _write_headings(edit: EditContext, table: Table) -> list[str]:
    """Excel wants each to be a text, and unlike the others."""
    sheet, workbook, header = table.sheet, edit.editor.workbook, replace(table.area, bottom=table.area.top)
    cells = {column: value for (*_, column), value in workbook.read(Region.of_area(sheet, header))}
    stored = {column: value for (*_, column), value in workbook.stored(Region.of_area(sheet, header))}
    formulas = {column for _, column, _ in workbook.formulas[sheet].within(header)}
    headings: dict[str, str] = {}
    for column in range(header.left, header.right + 1):
        value = cells.get(column, "")
        text = (
            (displayed(value) or as_text(value))[:LONGEST_HEADING]
            if value != ""
            else f"Column{column - header.left + 1}"
        )
        heading = next(each for each in _numbered(text) if each.lower() not in headings)
        headings[heading.lower()] = heading
        if heading != stored.get(column) or column in formulas:
            edit.changes(sheet).put(header.top, column, [[LiteralText(heading)]])
    if formulas:
        en = f"A table's headings can't be formulas, so those in {sheet}!{header} will become text."
        edit.ask_first(Text(en, f"表的列标题不能是公式，{sheet}!{header} 中的公式将变为文本。"))
    return list(headings.values())


def _numbered(text: str) -> Iterator[str]:
    yield text
    yield from (f"{text[: LONGEST_HEADING - 5]}{number}" for number in count(2))
