"""A sheet's pictures, charts and shapes, moved to where their cells are printed."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from bridge.cells.address import Area
from bridge.conversion.office.print_copy import hidden_shapes
from bridge.conversion.office.sheets.printout import Printout
from bridge.ooxml import xml
from bridge.ooxml.package import Package
from bridge.ooxml.xml import Element
from bridge.workbook.worksheet import Worksheet

_EMU_PER_POINT, _POINTS_PER_WIDTH = 12700, 5.25


def drawn_areas(package: Package, sheet: Worksheet) -> list[Area]:
    drawings = (_printed(package.xml(part)) for part in package.linked(sheet.part, "drawing"))
    return [_area_of(anchor, sheet) for drawing in drawings for anchor in _anchors(drawing)]


def moved_drawing(drawing: Element, printout: Printout, sheet: Worksheet) -> Element:
    """A copy, without what lies wholly in cells that are not printed."""
    drawing = _printed(drawing)
    for anchor in _anchors(drawing):
        if not printout.part_of(_area_of(anchor, sheet)):
            xml.remove([anchor])
        for corner in (*xml.find_all(anchor, "from"), *xml.find_all(anchor, "to")):
            for axis, lines in (("row", printout.rows), ("col", printout.columns)):
                [line], [offset] = xml.find_all(corner, axis), xml.find_all(corner, f"{axis}Off")
                number = int(line.text or 0) + 1
                line.text = str(at := bisect_left(lines, number))
                offset.text = offset.text if lines[at : at + 1] == [number] else "0"
    return drawing


def _printed(drawing: Element) -> Element:
    drawing = xml.copy(drawing)
    xml.remove(hidden_shapes(drawing))
    for anchor in _anchors(drawing):
        is_screen_only = any(each.get("fPrintsWithSheet") in ("0", "false") for each in anchor)
        if is_screen_only or next(anchor.iter("{*}cNvPr"), None) is None:
            xml.remove([anchor])
    return drawing


def _anchors(drawing: Element) -> list[Element]:
    return list(drawing.iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor"))


def _area_of(anchor: Element, sheet: Worksheet) -> Area:
    (top, left, _, _), *others = [*_corners(anchor)] or [(1, 1, 0, 0)]
    area = Area(top, left, top, left)
    for row, column, down, across in others:  # An end that is on a cell's edge takes nothing of that cell.
        return replace(area, bottom=max(row - (not down), top), right=max(column - (not across), left))
    sizes = [*xml.find_all(anchor, "pos"), *xml.find_all(anchor, "ext")]
    width, height = (sum(int(each.get(f"c{axis}") or each.get(axis) or 0) for each in sizes) for axis in "xy")
    right, left_over = left, width / _EMU_PER_POINT
    while (left_over := left_over - max(sheet.width_of(right), 1) * _POINTS_PER_WIDTH) > 0:
        right += 1
    return replace(area, bottom=top + int(height / _EMU_PER_POINT / sheet.usual_height) + 1, right=right)


def _corners(anchor: Element) -> Iterator[tuple[int, int, int, int]]:
    """The row and the column of each, from 1, and how far into that cell it is."""
    for corner in (*xml.find_all(anchor, "from"), *xml.find_all(anchor, "to")):
        row, column, down, across = (
            int(corner.findtext(f"{{*}}{name}") or 0) for name in ("row", "col", "rowOff", "colOff")
        )
        yield row + 1, column + 1, down, across
