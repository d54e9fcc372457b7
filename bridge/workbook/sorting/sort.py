"""Carrying out a new order of rows: the cells move, and with them their merges, links, comments and pictures."""

from dataclasses import replace

from bridge.ooxml import xml
from bridge.ooxml.xml import Element
from bridge.workbook.references.drawings import move_comment_boxes
from bridge.workbook.sorting.cells import in_new_order
from bridge.workbook.sorting.formulas import with_formulas_adjusted
from bridge.workbook.sorting.reordering import Reordering
from bridge.workbook.worksheet import Worksheet, area_of
from bridge.workbook.writer import WorkbookWriter


def reorder_rows(writer: WorkbookWriter, order: Reordering) -> None:
    sheet, formulas = writer.worksheet(order.sheet), writer.source.formulas[order.sheet]
    tables = [writer.package.xml(table.part) for table in writer.source.names.tables_on(order.sheet)]
    is_filtered = any(True for root in (sheet.root, *tables) for _ in root.iter("{*}filterColumn"))
    if formulas.runs:
        sheet.rows = with_formulas_adjusted(sheet.rows, formulas, order)
        writer.drop_calculation_chain()
    sheet.rows = in_new_order(sheet.rows, order, writer.styles, is_filtered=is_filtered)
    for element in (*sheet.find("mergeCells", "mergeCell"), *sheet.find("hyperlinks", "hyperlink")):
        _follow(element, order)
    for root in _linked(writer, sheet, "comments", "threadedComment"):
        for comment in root.iter("{*}comment", "{*}threadedComment"):
            _follow(comment, order)
    move_comment_boxes(writer, sheet, order.row)
    for root in _linked(writer, sheet, "drawing"):
        _move_pictures(root, order)
    # Its arrows would show the old order, and Reapply would bring that back.
    states = [state for root in (sheet.root, *tables) for state in root.iter("{*}sortState")]
    xml.remove(state for state in states if area_of(state).overlaps(order.area))


def _linked(writer: WorkbookWriter, sheet: Worksheet, *kinds: str) -> list[Element]:
    return [writer.package.xml(part) for kind in kinds for part in writer.package.linked(sheet.part, kind)]


def _follow(element: Element, order: Reordering) -> None:
    """For what belongs to cells of one row."""
    cells = area_of(element)
    if cells.height == 1 and (row := order.row(cells.top, cells.left)) != cells.top:
        element.set("ref", str(replace(cells, top=row, bottom=row)))


def _move_pictures(drawing: Element, order: Reordering) -> None:
    """Those that stand within one record's row, as a photograph in a list of staff does."""
    for anchor in drawing.iter("{*}oneCellAnchor", "{*}twoCellAnchor"):
        rows = [*xml.find_all(anchor, "from", "row"), *xml.find_all(anchor, "to", "row")]
        lines, column = [int(each.text or 0) + 1 for each in rows], int(anchor.findtext("{*}from/{*}col") or 0) + 1
        ends_at_the_edge = anchor.findtext("{*}to/{*}rowOff") == "0"
        is_a_chart = anchor.find("{*}graphicFrame") is not None
        if lines[-1] - lines[0] <= ends_at_the_edge and anchor.get("editAs") != "absolute" and not is_a_chart:
            for element, line in zip(rows, lines, strict=True):
                element.text = str(line - 1 + order.row(lines[0], column) - lines[0])
