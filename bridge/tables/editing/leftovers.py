"""What a query's result leaves standing when it is shorter than the one it is written over."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bridge.notes import Note, note
from bridge.tables.address import Area
from bridge.tables.editing.editor import Editor
from bridge.tables.formulas.region import Region


def leftover_notes(editor: Editor, sheet: str, written: Area) -> Iterator[Note]:
    """Only the user knows whether those cells are an old result or their own, so they are named and not cleared."""
    if sheet in editor.added:
        return
    filled = list(_filled_from(editor, sheet, written))
    if filled and filled[-1] > written.bottom:
        left = replace(written, top=written.bottom + 1, bottom=filled[-1])
        yield note(
            "left_over",
            "{cells}, directly under the result, is as it was. If it is left from a longer result, clear it. "
            "A range in at, such as {area}, is emptied first.",
            "紧挨在结果下方的 {cells} 保持原样。如果它是上次较长的结果留下的，请清除。",
            cells=f"{sheet}!{left}",
            area=replace(left, top=written.top),
        )


def _filled_from(editor: Editor, sheet: str, written: Area) -> Iterator[int]:
    """The rows that held values, from the result's last on, until one is empty or has a formula, as a total does."""
    edits, formulas, cells = editor.edits[sheet], editor.book.formulas[sheet], Region()
    start = replace(written, top=max(written.top, written.bottom))
    below = replace(written, top=written.bottom + 1, bottom=formulas.last_row)
    ends = (max(run.top, below.top) - 1 for run in formulas.runs if run.area.overlaps(below))
    cells.add_area(sheet, replace(start, bottom=min(ends, default=formulas.last_row)))
    spots = (spot for spot, value in editor.book.read(cells) if value != "")
    for expected, (row, found) in enumerate(groupby(spots, lambda spot: spot[1]), start.top):
        if row != expected or (row > written.bottom and all(edits.replaces(row, column) for *_, column in found)):
            return
        yield row
