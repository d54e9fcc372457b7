"""Excel tables, filters and pivot tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from bridge.cells.address import Area
from bridge.formulas.insertion import Insertion
from bridge.formulas.names import ExcelTable
from bridge.ooxml import xml
from bridge.ooxml.package import LINK_ID
from bridge.ooxml.xml import Element
from bridge.workbook.features.ranges import bounded
from bridge.workbook.formula_places import places_in
from bridge.workbook.references.rewrite import Move
from bridge.workbook.rows import Row, StoredCell, value_xml
from bridge.workbook.worksheet import MAIN, area_of


def excel_tables(move: Move) -> None:
    """Once the cells have moved."""
    for table in move.cells.tables:
        if area := _area_after(move, table):
            _reshape(move, table, replace(table, area=area, has_totals=move.cells.remains_of(table).has_totals))
        else:
            _remove_table(move, table)


def _area_after(move: Move, table: ExcelTable) -> Area | None:
    cells = move.cells
    takes_in = isinstance(cells, Insertion) and (cells.axis == "rows" or cells.widened_table == table.name)
    return cells.stretched(table.area) if takes_in else cells.area(table.area)


def _reshape(move: Move, old: ExcelTable, new: ExcelTable) -> None:
    root = move.writer.package.xml(old.part)
    if new.area != old.area:
        root.set("ref", str(new.area))
    if old.has_totals and not new.has_totals:
        del root.attrib["totalsRowCount"]
    for element in xml.find_all(root, "autoFilter"):
        _move_filter(move, element, replace(new.area, bottom=new.body.bottom))
    _move_sort_orders(move, root)
    for section in xml.find_all(root, "tableColumns"):
        _move_columns(move, section, old, new)


def _move_columns(move: Move, section: Element, old: ExcelTable, new: ExcelTable) -> None:
    kept = {}
    for at, element in enumerate(section):
        cells = _column(old.body, old.area.left + at)
        if not (moved := move.cells.area(cells) if move.is_sideways else _column(new.body, new.area.left + at)):
            continue
        kept[moved.left] = element
        for place in places_in(element):
            if xml.local_name(place.element) == "totalsRowFormula":
                move.places([place], old.sheet)
            else:
                move.filled_places([place], [cells], [moved])
    columns = range(new.area.left, new.area.right + 1)
    names = dict(zip((each for each in columns if each not in kept), _free_names(old.columns), strict=False))
    numbers = count(max(int(each.get("id") or 0) for each in section) + 1)
    kept |= {column: MAIN("tableColumn", id=next(numbers), name=name) for column, name in names.items()}
    section[:] = [kept[column] for column in columns]
    if "count" in section.attrib:
        section.set("count", str(len(section)))

    def write_headings(row: Row) -> None:
        for column, name in names.items():
            row.cells.setdefault(column, StoredCell()).hold(*value_xml(name))

    if names and new.has_header:  # Excel calls a table corrupt unless its cells have its headings.
        move.sheet.change_rows([new.area.top], write_headings)


def _column(area: Area, column: int) -> Area:
    return replace(area, left=column, right=column)


def _free_names(taken: Iterable[str]) -> Iterator[str]:
    known = {name.lower() for name in taken}
    return (name for name in map("Column{}".format, count(1)) if name.lower() not in known)


def _remove_table(move: Move, table: ExcelTable) -> None:
    package, sheet = move.writer.package, move.sheet
    links = {link.id for link in package.links(sheet.part) if link.part == table.part}
    xml.remove_from_lists(each for each in sheet.find("tableParts", "tablePart") if each.get(LINK_ID) in links)
    package.unlink(sheet.part, links)
    package.drop(table.part)


def filters(move: Move) -> None:
    """With the sort orders, and those of custom views."""
    for element in [each for each in move.sheet.root.iter("{*}autoFilter") if "ref" in each.attrib]:
        if new := move.cells.stretched(area_of(element)):
            _move_filter(move, element, new)
        else:
            xml.remove_from_lists([element])
    _move_sort_orders(move, move.sheet.root)


def _move_filter(move: Move, element: Element, new: Area) -> None:
    old = area_of(element) if "ref" in element.attrib else new
    if move.is_sideways:
        criteria = {}
        for criterion in xml.find_all(element, "filterColumn"):
            element.remove(criterion)
            column = old.left + int(xml.required(criterion, "colId"))
            if (moved := move.cells.area(_column(old, column))) and moved.overlaps(new):
                criteria[moved.left] = xml.copy(criterion, colId=moved.left - new.left)
        element[:0] = [criteria[column] for column in sorted(criteria)]
    if new != old:
        element.set("ref", str(bounded(new)))


def _move_sort_orders(move: Move, root: Element) -> None:
    for name in ("sortCondition", "sortState"):
        move.follow((each for each in root.iter(f"{{*}}{name}") if "ref" in each.attrib), "ref")
    for state in list(root.iter("{*}sortState")):
        # It is only a record of the last sort, and Excel refuses one whose keys are outside it.
        if not (
            len(state) and all(area_of(state).overlaps(area_of(key)) for key in xml.find_all(state, "sortCondition"))
        ):
            xml.remove_from_lists([state])


def pivot_tables(move: Move) -> None:
    for pivot in move.linked("pivotTable"):
        move.follow(xml.find_all(pivot, "location"), "ref")
