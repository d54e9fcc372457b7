"""Excel tables: making one, and changing its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bridge.cells.address import Area
from bridge.formulas.names import ExcelTable
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import LINKING, MAIN, Worksheet, area_of
from bridge.workbook.writer import WorkbookWriter

LONGEST_HEADING = 255
TOTAL_FUNCTIONS = {"average": 101, "count": 103, "max": 104, "min": 105, "sum": 109}
"""Each with its number in SUBTOTAL."""


def add_table(
    writer: WorkbookWriter, sheet: Worksheet, name: str, area: Area, headings: Sequence[str], style: str
) -> Element:
    """The area's first row must hold the headings, as text."""
    taken = (int(writer.package.xml(table.part).get("id") or 0) for table in writer.source.names.tables)
    columns = [MAIN("tableColumn", id=at, name=stored_heading(each)) for at, each in enumerate(headings, 1)]
    look = MAIN("tableStyleInfo", showFirstColumn=0, showLastColumn=0, showRowStripes=1, showColumnStripes=0)
    if style:
        look.set("name", style)
    children = MAIN("autoFilter", ref=area), MAIN("tableColumns", *columns, count=len(columns)), look
    root = MAIN("table", *children, id=max(taken, default=0) + 1, name=name, displayName=name, ref=area)
    _, link = writer.add_part(sheet.part, "table", "tables/table{}.xml", root)
    (parts := sheet.section("tableParts")).append(LINKING("tablePart", **{LINK_ID: link}))
    parts.set("count", str(len(parts)))
    return root


def add_total_row(table: Element, label: str, functions: Mapping[int, str]) -> None:
    """Under the table. `functions` are by column, and the label is for the first, unless that has one."""
    area = area_of(table)
    xml.set_attributes(table, ref=replace(area, bottom=area.bottom + 1), totalsRowCount=1)
    for column, element in enumerate(columns_of_table(table), area.left):
        if column in functions:
            element.set("totalsRowFunction", functions[column])
        elif column == area.left:
            element.set("totalsRowLabel", label)


def add_column(table: Element, heading: str, formula: str | None) -> Element:
    """At its right. Excel gives the formula, which is as for the first record, to each new record."""
    columns = columns_of_table(table)
    column = MAIN("tableColumn", id=max(int(each.get("id") or 0) for each in columns) + 1, name=stored_heading(heading))
    if formula:
        column.append(MAIN("calculatedColumnFormula", formula))
    columns[-1].addnext(column)
    xml.find_all(table, "tableColumns")[0].set("count", str(len(columns) + 1))
    for element in (table, *xml.find_all(table, "autoFilter")):
        area = area_of(element)
        element.set("ref", str(replace(area, right=area.right + 1)))
    return column


def columns_of_table(table: Element) -> list[Element]:
    return xml.find_all(table, "tableColumns", "tableColumn")


def is_filled_by_a_query(writer: WorkbookWriter, table: ExcelTable) -> bool:
    """Its columns are then listed in another part too."""
    return writer.package.xml(table.part).get("tableType", "worksheet") != "worksheet"


def stored_heading(heading: str) -> str:
    return escape_controls(heading).replace("\n", "_x000a_").replace("\t", "_x0009_")
