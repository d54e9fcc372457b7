"""What floats above the cells: pictures, charts, shapes, controls and comments."""

import re
from collections.abc import Callable

from bridge.cells.address import OPEN
from bridge.formulas.shift import Shift, Stretch
from bridge.ooxml import xml
from bridge.workbook.references.rewrite import Move
from bridge.workbook.worksheet import Worksheet
from bridge.workbook.writer import WorkbookWriter

# The boxes of comments and controls are in VML, which Excel does not always write as well-formed XML.
_VML_SHAPE = re.compile(r"(?s)<(\w+:|)shape\b[^>]*(?<!/)>.*?</\1shape>")
_VML_ANCHOR = re.compile(r"(<(?:\w+:)?Anchor>)([^<]+)")
_VML_CELL = {"rows": re.compile(r"(<(?:\w+:)?Row>)\s*(\d+)"), "columns": re.compile(r"(<(?:\w+:)?Column>)\s*(\d+)")}


def anchors(move: Move) -> None:
    """Of pictures, charts, shapes and controls. One may move and size with its cells, only move, or do neither."""
    axis = "row" if move.shift.axis == "rows" else "col"
    drawings = move.linked(move.sheet, "drawing")
    anchors = [each for root in drawings for each in root.iter("{*}oneCellAnchor", "{*}twoCellAnchor")]
    for anchor in (*anchors, *move.sheet.root.iter("{*}anchor")):
        if anchor.get("editAs") == "absolute":
            continue
        corners = [*xml.find_all(anchor, "from", axis), *xml.find_all(anchor, "to", axis)]
        lines = [int(corner.text or 0) + 1 for corner in corners]
        keeps_size = anchor.get("editAs") == "oneCell"
        for corner, line in zip(corners, lines, strict=True):
            moved = line + move.shift.nearest(lines[0]) - lines[0] if keeps_size else move.shift.nearest(line)
            corner.text = str(min(moved, move.shift.last_line) - 1)


def comments(move: Move) -> None:
    for root in move.linked(move.sheet, "comments", "threadedComment"):
        for comment in list(root.iter("{*}comment", "{*}threadedComment")):
            if cell := move.ranges(comment.get("ref", "")):
                comment.set("ref", cell)
            else:
                xml.remove([comment])


def legacy_shapes(move: Move) -> None:
    change_legacy_drawings(
        move.writer, move.sheet, lambda vml: _VML_SHAPE.sub(lambda shape: _moved_shape(move, shape[0]), vml)
    )


def move_comment_boxes(writer: WorkbookWriter, sheet: Worksheet, new_row: Callable[[int, int], int]) -> None:
    """Each by itself, to the row that `new_row` gives for its cell's row and column."""

    def moved(shape: re.Match[str]) -> str:
        if not ((row := _VML_CELL["rows"].search(shape[0])) and (column := _VML_CELL["columns"].search(shape[0]))):
            return shape[0]
        old = int(row[2]) + 1
        stretch = Stretch(old, OPEN, new_row(old, int(column[2]) + 1) - old)
        return _moved_shape(Move(writer, Shift(sheet.name, "rows", (stretch,))), shape[0])

    change_legacy_drawings(writer, sheet, lambda vml: _VML_SHAPE.sub(moved, vml))


def change_legacy_drawings(writer: WorkbookWriter, sheet: Worksheet, change: Callable[[str], str]) -> None:
    for part in writer.package.linked(sheet.part, "vmlDrawing"):
        old = writer.package.read(part).decode(errors="surrogateescape")
        if (new := change(old)) != old:
            writer.package.put(part, new.encode(errors="surrogateescape"))


def _moved_shape(move: Move, shape: str) -> str:
    """A comment's box keeps its size and its distance from its cell, and goes when the cell does."""
    pattern, distance = _VML_CELL[move.shift.axis], None
    if cell := pattern.search(shape):
        if not (line := move.shift.line(int(cell[2]) + 1)):
            return ""
        shape, distance = pattern.sub(rf"\g<1>{line - 1}", shape), line - 1 - int(cell[2])

    def anchor(found: re.Match[str]) -> str:
        """Left, top, right and bottom, each as a line from 0 and an offset."""
        old = [int(each) for each in found[2].split(",")]
        new = list(old)
        for at in (2, 6) if move.shift.axis == "rows" else (0, 4):
            new[at] = move.shift.nearest(old[at] + 1) - 1 if distance is None else max(old[at] + distance, 0)
        return found[0] if new == old else found[1] + ", ".join(map(str, new))

    return _VML_ANCHOR.sub(anchor, shape)
