"""Rows and columns that are cut and inserted elsewhere, and cells that are cut and pasted."""

from collections.abc import Sequence
from dataclasses import replace

from bridge.cells.address import MAX_COLUMNS, MAX_ROWS, OPEN, address
from bridge.cells.notes import first_cells
from bridge.cells.region import Region
from bridge.editing.context import EditContext
from bridge.editing.structure import lines
from bridge.editing.structure.lines import Places
from bridge.editing.structure.side_effects import shift_and_warn
from bridge.errors import Invalid
from bridge.formulas.cell_move import Paste
from bridge.formulas.shift import Axis, Reorder
from bridge.language import Text
from bridge.notes import note, warning
from bridge.workbook.errors import PastTheEdge

_ONE_PLACE = Text("either before or after", "before 或 after 之一")


class NamedTwice(Invalid):
    en = "The range names a row or a column twice. Name each once."
    zh = "range 中有重复的行或列，每个只能出现一次。"


class ToAnotherSheet(Invalid):
    en = "Cells move only within their sheet. To take them to another, copy them there, and then clear or delete them."
    zh = "单元格只能在同一张工作表内移动。要移到别的工作表，请先复制过去，再清除或删除。"


def move_rows(edit: EditContext, places: Places, before: int | None, after: int | None) -> None:
    if (before is None) == (after is None):
        raise lines.Missing(what=_ONE_PLACE)
    _reorder(edit, "rows", lines.rows_given(edit, places), before or (after or 0) + 1)


def move_columns(edit: EditContext, places: Places, before: str | None, after: str | None) -> None:
    if bool(before) == bool(after):
        raise lines.Missing(what=_ONE_PLACE)
    blocks, place = lines.columns_given(edit, places), lines.columns_given(edit, before or after or "")
    _reorder(edit, "columns", blocks, place[0].start if before else place[-1].stop)


def move_cells(edit: EditContext, place: str, to: str) -> None:
    edit.sheet, source = edit.place(place)
    sheet, corner = edit.place(to)
    if sheet != edit.sheet:
        raise ToAnotherSheet
    workbook, down, right = edit.current(), corner.top - source.top, corner.left - source.left
    if source.bottom == OPEN and down:
        source = replace(source, bottom=max(workbook.formulas[sheet].last_row, source.top))
    target = source.moved(down, right)
    if MAX_ROWS < target.bottom < OPEN or MAX_COLUMNS < target.right < OPEN or (source.right == OPEN and right):
        raise PastTheEdge(cells=to)
    if target == source:
        _tell_of_no_move(edit)
        return
    overwritten = Region(
        cell for cell, _ in workbook.read(Region.of_area(sheet, target) - Region.of_area(sheet, source))
    )
    shift_and_warn(edit, Paste(sheet, source, target))
    edit.notes.append(
        note(
            "moved",
            "Moved {cells} to {to}.",
            "已将 {cells} 移到 {to}。",
            cells=place,
            to=address(corner.top, corner.left),
        )
    )
    if overwritten:
        cells = first_cells(overwritten)
        edit.notes.append(
            told := warning("moved_over", "The move overwrites {cells}.", "移动会覆盖 {cells}。", cells=cells)
        )
        edit.ask_first(told.text)


def _reorder(edit: EditContext, axis: Axis, blocks: Sequence[range], before: int) -> None:
    if sum(map(len, blocks)) != sum(map(len, lines.blocks_of(line for block in blocks for line in block))):
        raise NamedTwice
    reorder = Reorder.moving(edit.sheet, axis, blocks, before)
    if before > reorder.last_line + 1:
        raise PastTheEdge(cells=str(before))
    if reorder.changes_nothing:
        _tell_of_no_move(edit)
        return
    shift_and_warn(edit, reorder)
    now = range(reorder.nearest(blocks[0].start), reorder.nearest(blocks[-1][-1]) + 1)
    en, zh = "Moved {old} of {sheet} to {new}.", "已将 {sheet} 的 {old} 移到 {new}。"
    edit.notes.append(
        note(
            "moved",
            en,
            zh,
            old=lines.listed_blocks(blocks, axis),
            sheet=edit.sheet,
            new=lines.listed_blocks([now], axis),
        )
    )


def _tell_of_no_move(edit: EditContext) -> None:
    edit.changes(edit.sheet)
    edit.notes.append(note("moved", "They stand there already, so nothing moved.", "它们本来就在该位置，未作移动。"))
