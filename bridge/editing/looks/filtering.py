"""Filters. Excel does not apply one on opening, so its rows are hidden here, and its criteria are stored to match."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from datetime import date

from bridge.cells.address import MAX_ROWS, prefix_for
from bridge.cells.display import displayed
from bridge.cells.region import Region
from bridge.cells.values import NUMBER, Cell, Fault, as_text
from bridge.editing.context import EditContext
from bridge.editing.looks.errors import NoHeader
from bridge.editing.looks.formatting import hide_rows
from bridge.editing.looks.places import is_an_address, last_row, sheet_to_change
from bridge.editing.table import Table
from bridge.ooxml import xml
from bridge.ooxml.escapes import escape_controls
from bridge.ooxml.xml import Element
from bridge.workbook.features.defined_names import FILTER, define, undefine
from bridge.workbook.features.ranges import range_name, reference_to
from bridge.workbook.worksheet import MAIN, area_of

_MOST_VALUES = 10_000  # As many as a filter's list shows.
_OPERATORS = {">": "greaterThan", ">=": "greaterThanOrEqual", "<": "lessThan", "<=": "lessThanOrEqual"}
_COMPARISON = re.compile(r"(?<![<>])([<>]=?)\s*(-?\d+(?:\.\d+)?)(?![\w.])")

_Values = Mapping[int, Cell]
"""A column's, by row."""


def table_to_filter(edit: EditContext, given: str | None, naming: Collection[str]) -> Table:
    """A range that is only the header, as in Excel, means all the records under it."""
    if given and is_an_address(given):
        sheet, area = edit.place(given)
        if area.height == 1 and not area.is_one_cell:
            table = edit.table(prefix_for(sheet) + range_name(replace(area, bottom=MAX_ROWS)), naming, header=True)
            return replace(table, asked=None)
    if not (table := edit.table(given, naming)).header_row:
        table = edit.table(given, naming, header=True)
    if not table.header_row:
        raise NoHeader(cells=table.area)
    return table


def add_buttons(edit: EditContext, table: Table) -> Element:
    """In place of the table's old filter, or the sheet's. Gives the new one."""
    remove_filter(edit, table.sheet, table)
    element = MAIN("autoFilter", ref=replace(table.area, bottom=max(table.area.bottom, table.area.top)))
    if marked := table.excel_table:
        element.set("ref", str(replace(marked.area, bottom=marked.body.bottom)))
        edit.editor.writer.package.xml(marked.part).insert(0, element)
    else:
        sheet_to_change(edit, table.sheet).insert(element)
        define(edit.editor.writer, FILTER, table.sheet, reference_to(table.sheet, area_of(element)))
    return element


def remove_filter(edit: EditContext, sheet: str, table: Table | None) -> bool:
    """That of an Excel table or else the sheet's, or without a table, all. Says whether there was one."""
    worksheet, writer = sheet_to_change(edit, sheet), edit.editor.writer
    marked = [table.excel_table] if table else writer.source.names.tables_on(sheet)
    roots = [writer.package.xml(each.part) for each in marked if each]
    if not (table and table.excel_table):
        roots.append(worksheet.root)
        undefine(writer, FILTER, sheet)
    filters = [each for root in roots for each in xml.find_all(root, "autoFilter")]
    was_filtered = [each.attrib.pop("filterMode", "") in ("1", "true") for each in worksheet.find("sheetPr")]
    for element in filters:
        if "ref" in element.attrib and (any(was_filtered) or xml.find_all(element, "filterColumn", "*")):
            area = area_of(element)
            rows = range(area.top + 1, min(area.bottom, last_row(edit, sheet)) + 1)
            hide_rows(edit, sheet, rows, is_hidden=False)
    xml.remove(filters)
    return bool(filters)


def show_only(edit: EditContext, table: Table, rows: Collection[int], condition: str, columns: Collection[int]) -> bool:
    """Says whether the buttons show the condition. They can't where it joins columns by OR, or compares two."""
    values: dict[int, dict[int, Cell]] = {column: dict.fromkeys(table.rows, "") for column in sorted(columns)}
    cells = Region((table.sheet, row, column) for column in columns for row in table.rows)
    for (_, row, column), value in edit.calculated().read(cells):
        values[column][row] = value
    element, shown = add_buttons(edit, table), set(rows)
    area = area_of(element)
    hide_rows(edit, table.sheet, sorted(shown), is_hidden=False)
    hide_rows(
        edit, table.sheet, [row for row in range(area.top + 1, area.bottom + 1) if row not in shown], is_hidden=True
    )
    criteria = _criteria(values, set(table.rows), shown.intersection(table.rows), condition)
    element.extend(MAIN("filterColumn", each, colId=column - area.left) for column, each in criteria.items())
    if not (table.excel_table and criteria):
        sheet_to_change(edit, table.sheet).section("sheetPr").set("filterMode", "1")
    return bool(criteria)


def _criteria(values: Mapping[int, _Values], records: set[int], shown: set[int], condition: str) -> dict[int, Element]:
    """By column. None, unless together they let through exactly the rows that are shown."""
    # Comparisons go on working when the figures change, so they are preferred to a list of today's values.
    for comparisons in (_COMPARISON.findall(condition), []):
        found = {column: _criterion(each, shown, comparisons) for column, each in values.items()}
        are_exact = records.intersection(*(passing for _, passing in found.values())) == shown
        if shown and are_exact and all(len(each) <= _MOST_VALUES for each, _ in found.values()):
            return {column: each for column, (each, _) in found.items()}
    return {}


def _criterion(values: _Values, shown: set[int], comparisons: list[tuple[str, str]]) -> tuple[Element, set[int]]:
    """One that lets these rows through, and all the rows that it does."""
    held = [each for each in comparisons if shown and all(_meets(values[row], *each) for row in shown)]
    lower, upper = ([each for each in held if each[0][0] == sign] for sign in "><")
    bounds = sorted(lower, key=lambda each: float(each[1]))[-1:] + sorted(upper, key=lambda each: float(each[1]))[:1]
    if bounds:
        tests = (MAIN("customFilter", operator=_OPERATORS[sign], val=limit) for sign, limit in bounds)
        passing = {row for row, value in values.items() if all(_meets(value, *each) for each in bounds)}
        return MAIN("customFilters", *tests, **{"and": int(len(bounds) > 1)}), passing
    keys = {row: _key(value) for row, value in values.items()}
    wanted = {keys[row] for row in shown}
    element = MAIN("filters", *_items(wanted), **({"blank": 1} if "" in wanted else {}))
    return element, {row for row, key in keys.items() if key in wanted}


def _meets(value: Cell, sign: str, limit: str) -> bool:
    if not isinstance(value, NUMBER) or isinstance(value, bool):
        return False
    number, bound = float(value), float(limit)
    return "=" in sign if number == bound else (number > bound) == (">" in sign)


def _key(value: Cell) -> str | date:
    """A filter's list has days, and otherwise what the cells show."""
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    if isinstance(value, bool):
        return str(value).upper()
    return value.text if isinstance(value, Fault) else displayed(value) or as_text(value)


def _items(keys: Collection[str | date]) -> Iterator[Element]:
    for text in sorted(each for each in keys if isinstance(each, str) and each):
        yield MAIN("filter", val=escape_controls(text))
    for day in sorted(each for each in keys if isinstance(each, date)):
        yield MAIN("dateGroupItem", year=day.year, month=day.month, day=day.day, dateTimeGrouping="day")
