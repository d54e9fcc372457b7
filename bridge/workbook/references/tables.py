"""Excel tables, filters and pivot tables."""

from dataclasses import replace

from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.worksheet import area_of


def excel_tables(move: Move) -> None:
    for table in move.writer.source.names.tables:
        root = move.writer.package.xml(table.part)
        if table.sheet == move.shift.sheet and (area := move.shift.area(table.area)):
            root.set("ref", str(area))
            move.follow(root.iter("{*}sortCondition"), "ref")
            move.follow(root.iter("{*}sortState"), "ref")
            for element in xml.find_all(root, "autoFilter"):
                element.set("ref", str(replace(area, bottom=replace(table, area=area).body.bottom)))


def filters(move: Move) -> None:
    """With the sort orders, and those of custom views."""
    root = move.sheet.root
    for element in root.iter("{*}autoFilter"):
        if (
            move.shift.axis == "columns"
            and "ref" in element.attrib
            and (new := move.shift.area(old := area_of(element)))
        ):
            for criterion in xml.find_all(element, "filterColumn"):
                if column := move.shift.line(old.left + int(xml.required(criterion, "colId"))):
                    criterion.set("colId", str(column - new.left))
                else:
                    xml.remove([criterion])
    for name in ("sortCondition", "sortState", "autoFilter"):
        move.follow((each for each in root.iter(f"{{*}}{name}") if "ref" in each.attrib), "ref")


def pivot_tables(move: Move) -> None:
    for pivot in move.linked(move.sheet, "pivotTable"):
        move.follow(xml.find_all(pivot, "location"), "ref")
