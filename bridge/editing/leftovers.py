"""What a query's result leaves standing when it is shorter than the one it is written over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bridge.cells.address import Area
from bridge.cells.region import Region
from bridge.editing import errors
from bridge.editing.editor import Editor
from bridge.notes import phrase


def check_no_leftovers(editor: Editor, sheet: str, written: Area) -> None:
    """Only the user knows whether those cells are an old result or their own. A single figure is no list."""
    if sheet in editor.added or written.height == written.width == 1:
        return
    filled = list(_filled_from(editor, sheet, written))
    if filled and filled[-1] > written.bottom:
        left = replace(written, top=written.bottom + 1, bottom=filled[-1])
        keep = phrase(" As {area}, it keeps them.", "写 {area} 则保留。", area=written) if written.height else ""
        raise errors.LeftOver(cells=f"{sheet}!{left}", whole=replace(left, top=written.top), keep=keep)


def _filled_from(editor: Editor, sheet: str, written: Area) -> Iterator[int]:
    """The rows that held values, from the result's last on, until one is empty or has a formula, as a total does."""
    edits, formulas, cells = editor.edits[sheet], editor.book.formulas[sheet], Region()
    start = replace(written, top=max(written.top, written.bottom))
    below = replace(written, top=written.bottom + 1, bottom=formulas.last_row)
    ends = (max(run.top, below.top) - 1 for run in formulas.runs if run.area.overlaps(below))
    cells.add_area(sheet, replace(start, bottom=min(ends, default=formulas.last_row)))
    positions = (position for position, value in editor.book.read(cells) if value != "")
    for expected, (row, found) in enumerate(groupby(positions, lambda position: position[1]), start.top):
        if row != expected or (row > written.bottom and all(edits.replaces(row, column) for *_, column in found)):
            return
        yield row
