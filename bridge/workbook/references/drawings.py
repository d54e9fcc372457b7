"""What floats above the cells: pictures, charts, shapes, controls and comments."""

import re
from collections.abc import Callable
from dataclasses import astuple
from functools import partial

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, Area
from bridge.formulas.shift import Reorder
from bridge.ooxml import xml
from bridge.ooxml.package import RELATIONSHIPS
from bridge.ooxml.xml import Element
from bridge.workbook import vml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter

_NewCell = Callable[[int, int], tuple[int, int] | None]
_NewPlace = Callable[[Area], Area]

_EMBEDDED = f"{{{RELATIONSHIPS}}}embed"
_CORNERS = (("from", "row"), ("from", "col"), ("to", "row"), ("to", "col"))
_VML_ANCHOR = re.compile(r"(<(?:\w+:)?Anchor>)([^<]+)")


def anchors(move: Move) -> None:
    """Of pictures, charts, shapes and controls. One may move and size with its cells, only move, or do neither."""
    package = move.writer.package
    for part in package.linked(move.sheet.part, "drawing"):
        every = list(package.xml(part).iter("{*}oneCellAnchor", "{*}twoCellAnchor"))
        _remove_pictures(move.writer, part, [each for each in every if _goes_with_its_cells(move, each)])
        for anchor in every:
            _move_anchor(move, anchor)
    for anchor in move.sheet.root.iter("{*}anchor"):
        _move_anchor(move, anchor)


def _cells_under(anchor: Element) -> Area:
    top, left, bottom, right = (anchor.findtext(f"{{*}}{corner}/{{*}}{axis}") for corner, axis in _CORNERS)
    return Area(*(int(line or 0) + 1 for line in (top, left, bottom or top, right or left)))


def _goes_with_its_cells(move: Move, anchor: Element) -> bool:
    """A record's photo does, or it would seem to be the next one's."""
    is_tied = xml.find_all(anchor, "pic") and xml.find_all(anchor, "to") and anchor.get("editAs") != "absolute"
    return bool(is_tied and move.of_whole("rows")) and not move.cells.area(_cells_under(anchor))


def _remove_pictures(writer: WorkbookWriter, drawing: str, anchors: list[Element]) -> None:
    """With their files, unless another part shows them too."""
    if not anchors:
        return
    package = writer.package
    shown = {each.get(_EMBEDDED, "") for anchor in anchors for each in anchor.iter()}
    xml.remove(anchors)
    unused = shown - {each.get(_EMBEDDED, "") for each in package.xml(drawing).iter()}
    files = {link.part for link in package.links(drawing) if link.id in unused}
    package.unlink(drawing, unused)
    for file in files - {link.part for part in package.parts for link in package.links(part)}:
        package.drop(file)


def _move_anchor(move: Move, anchor: Element) -> None:
    if anchor.get("editAs") == "absolute":
        return
    old = _cells_under(anchor)
    new = _place_after(move, old, keeps_size=anchor.get("editAs") == "oneCell")
    # Excel would squash a chart that stands beside deleted records, which nobody wants.
    if xml.find_all(anchor, "graphicFrame") and (new.height < old.height or new.width < old.width):
        new = _place_after(move, old, keeps_size=True)
    for (corner, axis), line in zip(_CORNERS, astuple(new), strict=True):
        for element in xml.find_all(anchor, corner, axis):
            element.text = str(line - 1)


def _place_after(move: Move, old: Area, *, keeps_size: bool) -> Area:
    """Whatever it is set to do, nothing shrinks to nothing."""
    shift, new = move.of_whole("rows") or move.of_whole("columns"), move.cells.area(old)
    if not shift:
        return new if new and (new.height, new.width) == (old.height, old.width) else old
    first, last = shift.extent(old)
    new_first, new_last = shift.nearest(first), shift.nearest(last)
    if keeps_size or new_first == new_last or isinstance(shift, Reorder):
        new_last = min(new_first + last - first, shift.last_line)
    return shift.with_extent(old, new_first, new_last)


def comments(move: Move) -> None:
    for root in move.linked("comments", "threadedComment"):
        for comment in list(root.iter("{*}comment", "{*}threadedComment")):
            if cell := comment.get("ref") and move.range(xml.required(comment, "ref")):
                comment.set("ref", cell)
            else:
                xml.remove([comment])


def legacy_shapes(move: Move) -> None:
    _move_legacy_shapes(move.writer, move.sheet, move.cells.cell, partial(_place_after, move, keeps_size=False))


def move_comment_boxes(writer: WorkbookWriter, sheet: Worksheet, new_row: Callable[[int, int], int]) -> None:
    """Each by itself, to the row that `new_row` gives for its cell's row and column."""
    _move_legacy_shapes(writer, sheet, lambda row, column: (new_row(row, column), column), lambda cells: cells)


def _move_legacy_shapes(writer: WorkbookWriter, sheet: Worksheet, new_cell: _NewCell, new_place: _NewPlace) -> None:
    vml.substitute(writer.package, sheet.part, vml.SHAPE, lambda shape: _moved_shape(shape[0], new_cell, new_place))


def _moved_shape(shape: str, new_cell: _NewCell, new_place: _NewPlace) -> str:
    """A comment's box keeps its size and its distance from its cell, and goes when the cell does."""
    distance = None
    if old_cell := vml.cell_of(shape):
        if not (cell := new_cell(*old_cell)):
            return ""
        shape, distance = vml.with_cell(shape, *cell), (cell[0] - old_cell[0], cell[1] - old_cell[1])

    def anchor(found: re.Match[str]) -> str:
        """Left, top, right and bottom, each as a line from 0 and an offset."""
        old = [int(each) for each in found[2].split(",")]
        cells = Area(old[2] + 1, old[0] + 1, old[6] + 1, old[4] + 1)
        cells = cells.moved(*distance) if distance else new_place(cells)
        new = list(old)
        new[0:8:4] = (min(max(line, 1), MAX_COLUMNS) - 1 for line in (cells.left, cells.right))
        new[2:8:4] = (min(max(line, 1), MAX_ROWS) - 1 for line in (cells.top, cells.bottom))
        return found[0] if new == old else found[1] + ", ".join(map(str, new))

    return _VML_ANCHOR.sub(anchor, shape)
