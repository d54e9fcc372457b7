"""What is laid over a table and grows with it: its title, filter, print area and rules, and an Excel table."""

from collections.abc import Callable
from dataclasses import replace

from bridge.cells.address import Area
from bridge.formulas.names import ExcelTable
from bridge.formulas.runs import Formula
from bridge.formulas.tokens import Token, absolute, filler, spelled, tokens_of
from bridge.ooxml.xml import Element
from bridge.workbook.changes import Content, LiteralText
from bridge.workbook.features.defined_names import FILTER, PRINT_AREA, define, definition
from bridge.workbook.features.excel_tables import LONGEST_HEADING, add_column, is_filled_by_a_query
from bridge.workbook.features.ranges import range_name
from bridge.workbook.features.rules import change_rule_ranges
from bridge.workbook.formula_places import places_in
from bridge.workbook.neighbours.columns import NewColumns
from bridge.workbook.neighbours.surroundings import Surroundings
from bridge.workbook.worksheet import MAIN, area_of

_TITLE_ROWS = 4


def grow_sideways(around: Surroundings, new: NewColumns) -> list[tuple[Area, Area]]:
    """Gives each merge that grew, with the cells that it gained."""
    cells, sheet = new.cells, around.sheet

    def widened(area: Area) -> Area:
        is_beside = area.right == cells.left - 1 and area.top <= cells.bottom and cells.top <= area.bottom
        return replace(area, right=cells.right) if is_beside else area

    def widened_rule(rule: Element, areas: list[Area]) -> list[Area]:
        """Only one that colours whole rows, and so reads no cell by its own column."""
        tokens = [token for each in places_in(rule) for token in tokens_of(each.formula) if token.kind == "area"]
        is_by_formula = all(each.get("type") == "expression" for each in rule.iter("{*}cfRule"))
        is_for_rows = is_by_formula and all(token.text.startswith("$") for token in tokens)
        return [widened(area) if is_for_rows and area.width > 1 else area for area in areas]

    for element in sheet.find("autoFilter"):
        if "ref" in element.attrib and widened(area := area_of(element)) != area:
            element.set("ref", str(widened(area)))
    for name in (FILTER, PRINT_AREA):
        _change_name(around, name, widened)
    change_rule_ranges(sheet, "conditionalFormatting", widened_rule)
    _merge_headings(around, new)
    return _widen_titles(around, cells)


def grow_downwards(around: Surroundings, cells: Area) -> None:
    """A print area that ended with the table would leave the new rows out."""

    def lengthened(area: Area) -> Area:
        is_above = area.overlaps(replace(cells, top=cells.top - 1, bottom=cells.top - 1))
        return replace(area, bottom=max(area.bottom, cells.bottom)) if is_above else area

    _change_name(around, PRINT_AREA, lengthened)


def widen_excel_table(around: Surroundings, table: ExcelTable) -> None:
    """As in Excel, it takes in the empty columns to its right that are given a heading."""
    if not table.has_header or is_filled_by_a_query(around.writer, table):
        return
    area, taken = table.area, {each.lower() for each in table.columns}
    others = [*around.merges, *(each.area for each in around.writer.source.names.tables_on(table.sheet))]
    while True:
        area = replace(area, left=area.right + 1, right=area.right + 1)
        heading = around.new(area.top, area.left)
        if not (isinstance(heading, str) and 0 < len(heading) <= LONGEST_HEADING) or heading.lower() in taken:
            return
        around.read_columns([area.left])
        contents = [around.new(row, area.left) for row in range(table.body.top, table.body.bottom + 1)]
        spills = "" in contents and any(isinstance(each, Formula) and each.kind != "plain" for each in contents)
        if spills or any(map(area.overlaps, others)) or any(around.old(*cell).is_filled for cell in area.cells()):
            return
        around.changes.contents[area.top][area.left] = LiteralText(heading)
        column = add_column(around.writer.package.xml(table.part), heading, _column_formula(contents))
        if table.has_totals and isinstance(total := around.new(area.bottom, area.left), Formula):
            column.set("totalsRowFunction", "custom")
            column.append(MAIN("totalsRowFormula", total.text))
        taken.add(heading.lower())


def _column_formula(contents: list[Content]) -> str | None:
    first = contents[0] if contents else None
    if not isinstance(first, Formula) or first.kind != "plain":
        return None
    filled = filler(first.text)
    return first.text if all(each == Formula(filled(down)) for down, each in enumerate(contents)) else None


def _change_name(around: Surroundings, name: str, change: Callable[[Area], Area]) -> None:
    def changed(token: Token) -> Token:
        if token.kind != "area" or (new := change(old := Area.parse(token.text))) == old:
            return token
        return token._replace(text=absolute(range_name(new)))

    if old := definition(around.writer, name, around.sheet.name):
        define(around.writer, name, around.sheet.name, spelled(map(changed, tokens_of(old))))


def _merge_headings(around: Surroundings, new: NewColumns) -> None:
    """Beside a heading that is merged down through a header of several rows."""
    merge = around.merges_in_column(new.cells.left - 1).get(new.heading_row)
    if not merge or merge.width > 1 or merge.height == 1:
        return
    for column in range(new.cells.left, new.cells.right + 1):
        area = replace(merge, left=column, right=column)
        if _is_free(around, replace(area, top=area.top + 1)) and not any(map(area.overlaps, around.merges)):
            around.sheet.merge([area])


def _widen_titles(around: Surroundings, cells: Area) -> list[tuple[Area, Area]]:
    """And footnotes."""
    grown = []
    for element in around.sheet.find("mergeCells", "mergeCell"):
        merge = area_of(element)
        is_near = 0 < cells.top - merge.bottom <= _TITLE_ROWS or 0 < merge.top - cells.bottom <= _TITLE_ROWS
        if is_near and merge.width > 1 and merge.right == cells.left - 1:
            gained = replace(merge, left=cells.left, right=cells.right)
            if _is_free(around, gained):
                element.set("ref", str(replace(merge, right=cells.right)))
                grown.append((merge, gained))
    return grown


def _is_free(around: Surroundings, area: Area) -> bool:
    is_filled = any(around.old(*cell).is_filled or around.new(*cell) != "" for cell in area.cells())
    return not (is_filled or any(map(area.overlaps, around.merges)))
